import { gzipSync } from 'node:zlib';
import { hasSpin } from '../src/engines/spin/testing/built-spin';
import { examplePath, expect, test } from './testing/app';
import { door } from './testing/models';

test.describe('with the service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test("a dropped chart leads to SPIN's counterexample, and nothing leaves the machine", async ({
    app,
    page,
    context,
    baseURL,
  }) => {
    test.skip(!hasSpin, 'SPIN is not built');
    const requests = [];
    context.on('request', (request) => requests.push(request));

    await app.open(examplePath('client-server.xmi'));
    for (const name of ['ready', 'listening', 'working', 'stoped', 'listening2-a']) {
      await expect(app.state(name)).toBeVisible();
    }
    await expect(page.getByText('Every check holds')).toBeVisible();

    await app.chooseEngine('spin');
    await app.ask('F in(stoped)');
    await app.expectVerdict('F in(stoped)', 'fails', { timeout: 100_000 });
    await app.row('F in(stoped)').click();
    await expect(page.getByText('Engine: SPIN')).toBeVisible();
    const visited = (await app.stepToEnd()).flat();
    expect(visited).toContain('working');
    expect(visited).not.toContain('stoped');
    await expect(app.player).toContainText('this repeats for ever');
    await app.share();

    // The compiler is fetched by a worker, so its being here shows that the workers' requests are seen too.
    expect(requests.some((request) => request.url().includes('/spin/llvm'))).toBe(true);
    for (const request of requests) {
      expect(request.url().startsWith(baseURL), request.url()).toBe(true);
      expect(new URL(request.url()).search).toBe('');
      expect(['GET', 'HEAD']).toContain(request.method());
      expect(request.url() + JSON.stringify(request.headers())).not.toMatch(/stoped|listening|#v1/);
    }
  });
});

test('the first screen explains itself in under 150 kB', async ({ app, page }) => {
  const responses = [];
  page.on('response', (response) => responses.push(response));
  await page.goto('./');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('diagram');
  await expect(page.getByRole('button', { name: /Cash machine/ })).toBeVisible();
  await page.evaluate(() => document.fonts.ready);
  await expect(app.page.locator('[data-drop-zone] input[type=file]')).toHaveCount(1);
  const sizes = await Promise.all(responses.map(async (response) => gzipSync(await response.body()).length));
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(150_000);
});

test('CTL is answered without the compiler, and the loop plays', async ({ app, page, context }) => {
  const requested = [];
  context.on('request', (request) => requested.push(request.url()));
  await app.open(examplePath('client-server.xmi'));
  await app.chooseEngine('symbolic');
  await app.ask('AG EF in(stoped)');
  // stoped leads on to the final state, from which there is no way back.
  await app.expectVerdict('AG EF in(stoped)', 'fails');
  await app.ask('AF in(stoped)');
  await app.expectVerdict('AF in(stoped)', 'fails');
  await app.row('AF in(stoped)').click();
  await page.getByLabel('Speed').selectOption('4');
  await app.button('Play').click();
  await page.locator('[data-marker]').first().waitFor();
  await page.locator('[data-state="working"][data-active="true"]').waitFor();
  await app.button('Pause').click();

  await app.button('Confirm with another engine').click();
  await expect(page.getByText('Explicit search agrees.')).toBeVisible();
  expect(requested.filter((url) => url.includes('/spin/'))).toEqual([]);
});

test('a deadlock is found unasked, and the keys and the scrubber move through it', async ({ app, page }) => {
  const { name, text } = door();
  await page.goto('./');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name, mimeType: 'text/xml', buffer: Buffer.from(text) });
  await expect(page.locator('[data-verdict]').first()).toContainText('Deadlock');
  await app.row('Deadlock').click();
  await app.expectActive('closed');
  await page.keyboard.press('ArrowRight');
  await app.expectActive('opening');
  await page.getByRole('slider', { name: 'Step' }).fill('2');
  await app.expectActive('jammed');
  await app.button('Previous step').click();
  await app.expectActive('opening');
});

test('pasted text opens like a dropped file', async ({ app, page }) => {
  await page.goto('./');
  await page.evaluate((text) => navigator.clipboard.writeText(text), door().text);
  await page.keyboard.press('ControlOrMeta+V');
  await expect(app.state('jammed')).toBeVisible();
  await app.expectVerdict('Deadlock', 'fails');
});

test('a link opens the same model, property and step in another browser', async ({ app, page, stranger }) => {
  await app.open(door());
  await app.ask('!in(open)');
  await app.row('!in(open)').click();
  await app.button('Next step').click();
  const link = await app.share();
  expect(link).toMatch(/\/#v1\./);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);

  await stranger.page.goto(link);
  await stranger.expectVerdict('!in(open)', 'fails');
  await expect(stranger.player).toContainText('Step 1 of 2');
  await stranger.expectActive('opening');
});

test('Promela and SMV are shown, light up with the step, select on the diagram and download', async ({
  app,
  page,
}) => {
  await app.open(door());
  await app.row('Deadlock').click();
  await app.button('Next step').click();
  for (const [language, extension, keyword] of [
    ['Promela', 'pml', 'proctype'],
    ['SMV', 'smv', 'MODULE main'],
  ]) {
    await app.button(language).click();
    await expect(page.locator('.cm-lit', { hasText: 'opening' }).first()).toBeVisible();
    await page.locator('.cm-lit', { hasText: 'opening' }).first().click();
    await expect(page.locator('svg .halo').first()).toBeAttached();
    const file = await app.download(() => app.button(`Download .${extension}`).click());
    expect(file.name).toBe(`door.${extension}`);
    expect(file.text).toContain(keyword);
  }
});
