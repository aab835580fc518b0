import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';
import { App, expect, test } from './testing/app';

let host;
let appUrl;

test.beforeAll(async () => {
  const config = {
    configFile: false,
    logLevel: 'error',
    root: fileURLToPath(new URL('testing/xstate-app', import.meta.url)),
    build: { outDir: test.info().outputPath('xstate-app'), emptyOutDir: true },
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
});

test("XState 5's messages are taken from the opener, and from no other window", async ({
  app,
  page,
  baseURL,
}) => {
  const actor = (id) => ({
    type: '@xstate.actor',
    sessionId: id,
    definition: JSON.stringify({ id, initial: 'idle', states: { idle: { on: { GO: 'busy' } }, busy: {} } }),
    snapshot: { status: 'active', value: 'idle' },
  });
  await app.page.goto(appUrl.href + `?inspector=${encodeURIComponent(baseURL)}`);
  const opened = page.waitForEvent('popup');
  await page.evaluate(async (url) => {
    window.inspector = window.open(url);
    await new Promise((resolve) =>
      addEventListener('message', ({ data }) => data.type === '@statelyai.connected' && resolve()),
    );
  }, baseURL);
  const inspector = new App(await opened);

  await inspector.page.evaluate((message) => postMessage(message, '*'), actor('stray'));
  await page.evaluate((message) => window.inspector.postMessage(message, '*'), actor('job'));
  await inspector.expectActive('idle');
  await expect(inspector.page.getByRole('heading', { level: 1 })).toHaveText('job');
  await expect(inspector.page.getByLabel('Running machine')).toHaveCount(0);

  const snapshot = {
    type: '@xstate.snapshot',
    sessionId: 'job',
    snapshot: { status: 'active', value: 'busy' },
  };
  await page.evaluate((message) => window.inspector.postMessage(message, '*'), snapshot);
  await inspector.expectActive('busy');
});
