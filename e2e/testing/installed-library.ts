import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, preview } from 'vite';

const checkout = new URL('../../', import.meta.url);
const [, example] = /```js\n([^]*?)```/.exec(readFileSync(new URL('docs/library.md', checkout), 'utf8'));
/** What the example's comments say that it prints. */
const printed = [...example.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map(([, line]) => line);

function runInNode(folder, script) {
  writeFileSync(join(folder, 'script.mjs'), script);
  return execFileSync(process.execPath, ['script.mjs'], { cwd: folder, encoding: 'utf8' }).trim();
}

export function assertExampleRunsInNode(folder) {
  assert.deepEqual(runInNode(folder, example).split('\n'), printed);
}

export function assertLibraryChecks(folder, engine) {
  const script = `import { readFileSync } from 'node:fs';
    import { check } from 'counterplay';
    const files = [{ name: 'copier.scxml', bytes: readFileSync('copier.scxml') }];
    const { results } = await check(files, { engine: '${engine}', timeoutSeconds: 1e6 });
    const { verdict, engine } = results.find(({ kind }) => kind === 'deadlock-free');
    console.log(verdict, engine);`;
  assert.equal(runInNode(folder, script), `fails ${engine}`);
}

/** The directive fails where the declarations are missing or say `any`. */
export function assertTyped(folder) {
  const program = `import { check, type Report } from 'counterplay';
    const report: Report = await check([{ name: 'a', bytes: new Uint8Array() }], { settings: { validEnds: [] } });
    // @ts-expect-error There is no such verdict.
    if (report.results[0].verdict === 'true') throw new Error();`;
  writeFileSync(join(folder, 'typed.mts'), program);
  const tsc = fileURLToPath(new URL('node_modules/typescript/bin/tsc', checkout));
  const flags = ['--noEmit', '--strict', '--skipDefaultLibCheck', '--module', 'nodenext'];
  execFileSync(process.execPath, [tsc, ...flags, 'typed.mts'], { cwd: folder, stdio: 'inherit' });
}

export async function assertExampleRunsInWorker(context, folder, browser) {
  const [imports, ...body] = example.replaceAll('console.log', 'lines.push').split('\n');
  const files = {
    'index.html': '<script type="module" src="./page.js"></script>',
    'page.js': `const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }) => document.body.append(Object.assign(document.createElement('pre'), { textContent: data }));`,
    'worker.js': `${imports}\nconst lines = [];
      (async () => {${body.join('\n')}})().then(() => postMessage(lines.join('\\n')), (error) => postMessage(String(error)));`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const config = { root: folder, configFile: false, logLevel: 'error' };
  await build(config);
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  context.after(() => server.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  assert.deepEqual((await page.locator('pre').textContent({ timeout: 120_000 })).split('\n'), printed);
}
