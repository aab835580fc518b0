import { join } from 'node:path';
import { findNusmv, processRunner } from '../src/engines/nusmv/process-runner';
import { examplePath, expect, test } from './testing/app';

/** A folder that holds an Emscripten build of NuSMV, as nusmv.js and nusmv.wasm. */
const hostedBuild = process.env.NUSMV_WASM;
const PROPERTY = 'F in(stoped)';

async function expectLoopThroughWorking(app) {
  await expect(app.player).toBeVisible();
  const visited = (await app.stepToEnd()).flat();
  expect(visited).toContain('working');
  expect(visited).not.toContain('stoped');
  await expect(app.player).toContainText('this repeats for ever');
}

test('NuSMV is not offered where the host has none, and no request fails', async ({ app, page, context }) => {
  const asked = context.waitForEvent('response', (response) => response.url().endsWith('/engines/nusmv.js'));
  await app.open(examplePath('client-server.xmi'));
  expect((await asked).status()).toBe(200);
  await expect(page.getByLabel('Engine').locator('option[value=spin]')).toBeAttached();
  await expect(page.getByLabel('Engine').locator('option[value=nusmv]')).toHaveCount(0);
});

test("the host's NuSMV finds a counterexample, which plays", async ({ app, page, context }) => {
  test.skip(!hostedBuild, 'NUSMV_WASM names no build of NuSMV');
  const served = [];
  await context.route('**/engines/nusmv.*', (route) => {
    served.push(route.request().url().split('/').at(-1));
    return route.fulfill({ path: join(hostedBuild, served.at(-1)) });
  });
  await app.open(examplePath('client-server.xmi'));
  await app.chooseEngine('nusmv');
  await app.ask('EF in(working)');
  await app.expectVerdict('EF in(working)', 'holds');
  await app.ask(PROPERTY);
  await app.expectVerdict(PROPERTY, 'fails');
  await app.row(PROPERTY).click();
  await expect(page.getByText('Engine: NuSMV')).toBeVisible();
  await expectLoopThroughWorking(app);
  expect(served).toContain('nusmv.wasm');
});

test('a trace that NuSMV printed for the downloaded SMV plays when it is dropped', async ({ app }) => {
  test.skip(!findNusmv(), 'There is no NuSMV on PATH or in NUSMV');
  await app.open(examplePath('client-server.xmi'));
  await app.ask(PROPERTY);
  await app.expectVerdict(PROPERTY, 'fails');
  await app.button('SMV').click();
  const { text } = await app.download(() => app.button('Download .smv').click());
  const { stdout } = await processRunner()([], text, Infinity);
  await app.drop({ name: 'nusmv-output.txt', text: stdout });
  await expect(app.player).toContainText('nusmv-output.txt');
  await expectLoopThroughWorking(app);
});
