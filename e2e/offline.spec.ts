import { preview } from 'vite';
import { hasSpin } from '../src/engines/spin/testing/built-spin';
import { expect, test } from './testing/app';
import { door } from './testing/models';

test.use({ serviceWorkers: 'allow' });

test('after one visit the page works with its host gone, and SPIN too once used', async ({
  app,
  page,
  context,
}) => {
  test.skip(!hasSpin, 'SPIN is not built');
  test.slow();
  const host = await preview({ base: '/course/', preview: { port: 0 }, logLevel: 'error' });
  try {
    await page.goto(host.resolvedUrls.local[0]);
    await app.drop(door());
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await app.chooseEngine('spin');
    await app.row('Deadlock').click({ timeout: 200_000 });
    await expect(page.getByText('Engine: SPIN')).toBeVisible();
    await app.saved();
    const devtools = await context.newCDPSession(page);
    const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
    expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
    await devtools.send('Network.clearBrowserCache');
  } finally {
    await host.close();
  }

  await context.setOffline(true);
  await page.reload();
  await app.ask('G (in(open) -> !in(closed))');
  await app.expectVerdict('G (in(open)', 'holds', { timeout: 200_000 });
  await app.row('G (in(open)').click();
  await expect(page.getByText('Engine: SPIN')).toBeVisible();

  await page.getByRole('link', { name: 'Counterplay' }).click();
  await page.getByRole('button', { name: /Copier deadlock/ }).click();
  await expect(app.state('scanning')).toBeVisible();
});
