import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';
import { App, expect, test } from './testing/app';

let host;
let appUrl;

test.beforeAll(async () => {
  const root = fileURLToPath(new URL('testing/xstate-app', import.meta.url));
  const config = {
    configFile: false,
    logLevel: 'error',
    root,
    build: {
      outDir: test.info().outputPath('xstate-app'),
      emptyOutDir: true,
      rolldownOptions: { input: ['index.html', 'five.html'].map((name) => `${root}/${name}`) },
    },
    preview: { port: 0 },
  };
  await build(config);
  host = await preview(config);
  appUrl = new URL(host.resolvedUrls.local[0]);
});

test.afterAll(() => host.close());

test('a running XState 4 app on another port is drawn, followed and checked', async ({
  app,
  page,
  context,
  baseURL,
}) => {
  const hosts = new Set();
  context.on('request', (request) => hosts.add(new URL(request.url()).host));
  await page.goto(`${appUrl}?inspector=${encodeURIComponent(baseURL)}`);
  const [popup] = await Promise.all([page.waitForEvent('popup'), app.button('Inspect').click()]);
  const inspector = new App(popup);

  await expect(popup.getByText(`Live from ${appUrl.origin}`)).toBeVisible();
  await inspector.expectActive('off');
  await app.button('Press').click();
  await inspector.expectActive('on', 'dim');
  await inspector.expectVerdict('Deadlock', 'fails');
  await inspector.ask('EF in(bright)');
  await inspector.expectVerdict('EF in(bright)', 'holds');
  expect([...hosts].sort()).toEqual([appUrl.host, new URL(baseURL).host].sort());

  await page.close();
  await expect(popup.getByText('This machine ran in')).toBeVisible();
});

test('a running XState 5 app is followed through a reload and a stop, and no other window is heard', async ({
  app,
  page,
  context,
  baseURL,
}) => {
  const hosts = new Set();
  context.on('request', (request) => hosts.add(new URL(request.url()).host));
  await page.goto(`${appUrl}five.html?inspector=${encodeURIComponent(baseURL)}`);
  const [popup] = await Promise.all([page.waitForEvent('popup'), app.button('Inspect').click()]);
  const inspector = new App(popup);
  await inspector.expectActive('player', 'stopped.idle', 'stopped');
  await inspector.ask('EF in(playing)');
  await inspector.expectVerdict('EF in(playing)', 'holds');
  await inspector.saved();

  await page.reload();
  await Promise.all([popup.waitForEvent('load'), app.button('Inspect').click()]);
  await inspector.expectVerdict('EF in(playing)', 'holds');
  const stray = { type: '@xstate.actor', sessionId: 'stray', definition: '{"id":"stray","states":{"a":{}}}' };
  await popup.evaluate((message) => postMessage(message, '*'), stray);
  await app.button('Play').click();
  await inspector.expectActive('player', 'playing.idle', 'playing');
  await expect(popup.getByLabel('Running machine')).toHaveCount(0);

  await app.button('Stop').click();
  await expect(popup.getByText('This machine ran in')).toBeVisible();
  await inspector.expectActive();
  await popup.getByRole('link', { name: 'Counterplay' }).click();
  await expect(popup.getByRole('region', { name: 'Your projects' }).getByRole('listitem')).toHaveCount(1);
  expect([...hosts].sort()).toEqual([appUrl.host, new URL(baseURL).host].sort());
});
