import { expect, test } from './testing/app';
import { door } from './testing/models';

test('a link shows its trace without the first screen, ELK or the encoding detector', async ({
  app,
  stranger,
}) => {
  await app.open(door());
  await app.row('Deadlock').click();
  const link = await app.share();
  const requested = [];
  stranger.page.context().on('request', (request) => requested.push(request.url()));
  await stranger.page.goto(link);
  await stranger.expectActive('closed');
  expect(requested.join()).toContain('explicit-engine');
  expect(requested.join()).not.toMatch(/examples\/|elk\.|detect-encoding/);
});

test('the first screen says so when the rest of the page cannot be loaded', async ({ app, page }) => {
  await page.route('**/workbench-*.js', (route) => route.abort());
  await page.goto('./');
  await app.button('New model').click();
  await expect(app.alert).toContainText('could not be loaded');
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
});

test('the encoding detector loads while a file is being chosen', async ({ page }) => {
  await page.goto('./');
  const requested = page
    .context()
    .waitForEvent('request', (request) => request.url().includes('detect-encoding'));
  const chooser = page.waitForEvent('filechooser');
  await page.locator('label:has(input[type=file])').click();
  expect((await chooser).isMultiple()).toBe(true);
  await requested;
});
