// Compiles the C kernels into modules under wasm/build. With the binary in a string, each loads alike in Node, in a
// worker and in a bundle.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { commands } from '@yowasp/clang';
import { runClang } from '../src/engines/spin/clang';

const FLAGS = [
  ...['-O2', '-std=c11', '-Wall', '-Wextra', '-Werror', '-mbulk-memory', '-nostdlib'],
  ...['-Wl,--no-entry', '-Wl,--strip-all'],
];

/** `variants` gives the further flags for each binary, by the name under which the module exports it. */
async function build(folder: string, variants: Record<string, string[]>): Promise<void> {
  const sourceFolder = new URL(`${folder}/`, import.meta.url);
  const target = new URL(`build/${folder}.ts`, import.meta.url);
  const names = readdirSync(sourceFolder).sort();
  const sources = Object.fromEntries(
    names.map((name) => [name, readFileSync(new URL(name, sourceFolder), 'utf8')]),
  );
  const args = [...FLAGS, ...names.filter((name) => name.endsWith('.c'))];
  const digest = createHash('sha256')
    .update(JSON.stringify([args, variants, sources]))
    .digest('hex');
  let text = `// Built from wasm/${folder} (${digest}).\n`;
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(text)) return;

  for (const [name, flags] of Object.entries(variants)) {
    const binary = await runClang(commands.clang, [...flags, ...args], sources);
    text += `export const ${name}: string = '${Buffer.from(binary).toString('base64')}';\n`;
  }
  mkdirSync(new URL('.', target), { recursive: true });
  writeFileSync(target, text);
  console.log(`Built wasm/${folder}.`);
}

await build('kernel', { kernelBase64: [] });
await build('zones', { narrowBase64: [], wideBase64: ['-DWIDE'] });
