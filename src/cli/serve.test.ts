import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from './serve';

test('the page is served to this machine alone, and a port in use is refused', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'counterplay-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'index.html'), '<title>page</title>');
  writeFileSync(join(folder, 'worker.js'), '');
  const pageFolder = pathToFileURL(`${folder}/`);
  const { value: server } = await serve(pageFolder, 0);
  onTestFinished(() => void server.close());
  const { address, port } = server.address();
  const get = (path) => fetch(`http://localhost:${port}${path}`);

  expect(address).toBe('127.0.0.1');
  expect(await (await get('/?embed')).text()).toBe('<title>page</title>');
  expect((await get('/worker.js')).headers.get('content-type')).toContain('javascript');
  rmSync(join(folder, 'worker.js'));
  expect((await get('/worker.js')).status).toBe(404);
  expect((await serve(pageFolder, port)).diagnostics).toMatchObject([{ code: 'port-unavailable' }]);
});
