// Not among the page's tests, because packing builds dist anew while they would be reading it.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdtempSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../scripts/browser';
import { builtManifest } from '../wasm/spin/folder';
import {
  assertExampleRunsInNode,
  assertExampleRunsInWorker,
  assertLibraryChecks,
  assertTyped,
} from './testing/installed-library';

const checkout = new URL('../', import.meta.url);

function npm(cwd, args, env = {}) {
  execFileSync('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], {
    cwd,
    env: { ...process.env, ...env },
    stdio: 'pipe',
  });
}

/** An empty project outside the checkout, with a chart whose two regions can each hold what the other needs. */
function emptyProject(context) {
  const folder = mkdtempSync(join(tmpdir(), 'counterplay-install-'));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), '{}');
  copyFileSync(new URL('static/examples/copier.scxml', checkout), join(folder, 'copier.scxml'));
  return folder;
}

function assertChecks(command, folder, engine) {
  const args = ['check', 'copier.scxml', '--engine', engine, '--timeout', '1e6', '--json'];
  const { status, stdout } = spawnSync(command, args, { cwd: folder, encoding: 'utf8' });
  const deadlock = JSON.parse(stdout).results.find(({ kind }) => kind === 'deadlock-free');
  assert.deepEqual([status, deadlock.verdict, deadlock.engine], [1, 'fails', engine]);
}

function assertRefusesFullDisk(command, folder) {
  if (!existsSync('/dev/full')) return;
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
  const { status, stderr } = spawnSync(command, ['check', 'copier.scxml'], {
    cwd: folder,
    stdio,
    encoding: 'utf8',
  });
  assert.equal(status, 2);
  assert.match(stderr, /^counterplay: error: .*\[unwritable-file\]\n$/m);
}

async function assertServes(context, command, folder) {
  const server = spawn(command, ['serve', '--port', '0'], { cwd: folder });
  context.after(() => server.kill());
  const [greeting] = await once(server.stdout, 'data');
  const browser = await chromium.launch(chromiumOptions());
  context.after(() => browser.close());
  const page = await browser.newPage({ serviceWorkers: 'block' });
  page.setDefaultTimeout(120_000);
  await page.goto(/http:\/\/localhost:\d+\//.exec(String(greeting))[0]);
  await page.locator('input[type=file]').setInputFiles(join(folder, 'copier.scxml'));
  await page.locator('[data-verdict=fails]').first().click();
  await page.locator('[data-active=true]').first().waitFor();
  return browser;
}

test('installed from npm pack, the command checks and serves, and the library runs in Node and in a worker', async (context) => {
  const folder = emptyProject(context);
  npm(fileURLToPath(checkout), ['pack', '--ignore-scripts', '--pack-destination', folder]);
  npm(folder, ['install', `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`]);
  const command = join(folder, 'node_modules/.bin/counterplay');
  for (const engine of ['explicit', 'symbolic', ...(builtManifest().available ? ['spin'] : [])]) {
    assertChecks(command, folder, engine);
  }
  assertRefusesFullDisk(command, folder);
  assertExampleRunsInNode(folder);
  assertLibraryChecks(folder, builtManifest().available ? 'spin' : 'symbolic');
  assertTyped(folder);
  await assertExampleRunsInWorker(context, folder, await assertServes(context, command, folder));
});

const skip = !existsSync(new URL('.git', checkout)) && 'this is no git checkout';

// This installs the last commit. It goes without SPIN's source, as on a system that has none.
test('installed globally from a git URL, the command and the library work', { skip }, async (context) => {
  const folder = emptyProject(context);
  npm(folder, ['install', '--global', '--prefix', folder, `git+${checkout.href.replace(/\/$/, '')}`], {
    SPIN_SOURCE: join(folder, 'absent'),
  });
  const command = join(folder, 'bin/counterplay');
  for (const engine of ['explicit', 'symbolic']) assertChecks(command, folder, engine);
  // A script in this folder finds the packages in its node_modules.
  assertExampleRunsInNode(join(folder, 'lib'));
  assertTyped(join(folder, 'lib'));
  await assertServes(context, command, folder);
});
