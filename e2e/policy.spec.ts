import { expect, test } from '@playwright/test';

test('on a host that sends no policy, the page still allows no inline script and no other origin', async ({
  page,
  baseURL,
}) => {
  await page.route(baseURL, async (route) =>
    route.fulfill({ contentType: 'text/html', body: await (await route.fetch()).body() }),
  );
  await page.goto('./');
  // The same test server under another name is another origin.
  const elsewhere = baseURL.replace('localhost', '127.0.0.1');
  await page.evaluate((address) => {
    window.blocked = [];
    document.addEventListener('securitypolicyviolation', (event) =>
      window.blocked.push(event.effectiveDirective),
    );
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    fetch(address).catch(() => {});
  }, elsewhere);
  await expect
    .poll(() => page.evaluate(() => window.blocked.sort()))
    .toEqual(['connect-src', 'script-src-elem']);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});
