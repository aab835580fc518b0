// Compiles wasm/kernel into wasm/build/kernel.ts. As a module with the binary in a string, it loads alike in
// Node, in a worker and in a bundle.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { commands } from '@yowasp/clang';
import { runClang } from '../src/engines/spin/clang';

const sourceFolder = new URL('kernel/', import.meta.url);
const target = new URL('build/kernel.ts', import.meta.url);

const names = readdirSync(sourceFolder).sort();
const sources = Object.fromEntries(
  names.map((name) => [name, readFileSync(new URL(name, sourceFolder), 'utf8')]),
);
const args = [
  ...['-O2', '-std=c11', '-Wall', '-Wextra', '-Werror', '-mbulk-memory', '-nostdlib'],
  ...['-Wl,--no-entry', '-Wl,--strip-all'],
  ...names.filter((name) => name.endsWith('.c')),
];
const digest = createHash('sha256')
  .update(JSON.stringify([args, sources]))
  .digest('hex');
const header = `// Built from wasm/kernel (${digest}).\n`;

if (!existsSync(target) || !readFileSync(target, 'utf8').startsWith(header)) {
  const binary = await runClang(commands.clang, args, sources);
  mkdirSync(new URL('.', target), { recursive: true });
  writeFileSync(
    target,
    `${header}export const kernelBase64: string = '${Buffer.from(binary).toString('base64')}';\n`,
  );
  console.log(`Built the decision-diagram kernel (${binary.length} bytes).`);
}
