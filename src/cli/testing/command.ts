import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll } from 'vitest';
import { runCommand } from '../run-command';

export const folder = mkdtempSync(join(tmpdir(), 'counterplay-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function saved(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export async function counterplay(...args) {
  const seen = { out: '', error: '' };
  const code = await runCommand(args, {
    out: (text) => (seen.out += text),
    error: (text) => (seen.error += text),
    hasColours: false,
    pageFolder: pathToFileURL(`${folder}/`),
  });
  return { code, ...seen, json: args.includes('--json') ? JSON.parse(seen.out) : undefined };
}
