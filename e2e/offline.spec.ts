import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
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

test('a new version on the host is offered, and takes over with the project still open', async ({
  app,
  page,
}) => {
  const outDir = test.info().outputPath('site');
  cpSync(process.env.COUNTERPLAY_DIST ?? 'dist', outDir, {
    recursive: true,
    filter: (path) => !/spin\/(?!manifest)/.test(path),
  });
  const host = await preview({
    configFile: false,
    build: { outDir },
    preview: { port: 0 },
    logLevel: 'error',
  });
  try {
    await page.goto(host.resolvedUrls.local[0]);
    await app.drop(door());
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await expect(app.button('Update Counterplay')).toHaveCount(0);

    appendFileSync(`${outDir}/index.html`, '<meta name="release" content="next">');
    const worker = readFileSync(`${outDir}/sw.js`, 'utf8');
    writeFileSync(`${outDir}/sw.js`, worker.replace(/(url:\s*.index\.html.,\s*revision:\s*.)/, '$1next'));
    await page.reload();
    await expect(app.button('Update Counterplay')).toBeVisible();
    await expect(page.locator('meta[name=release]')).toHaveCount(0);
    await app.button('Update Counterplay').click();
    await expect(page.locator('meta[name=release]')).toHaveCount(1);
    await app.expectVerdict('Deadlock', 'fails');
    await expect(app.button('Update Counterplay')).toHaveCount(0);
  } finally {
    await host.close();
  }
});
