// `npm run build:spin`: builds spin.wasm, and packs it with the C compiler for the page and the command.
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { commands } from '@yowasp/clang';
import { type FileTree, runClang } from '../../src/engines/spin/clang';
import { HOW_TO_ADD_SPIN, MANIFEST, type Manifest } from '../../src/engines/spin/manifest';
import { compilerResources, compilerScript, compilerVersion } from './compiler-files';
import { BUILT_SPIN, builtManifest } from './folder';
import { findSource, generateParser } from './source';

/** Well under the 25 MB that common static hosts allow for one file. */
const PIECE_BYTES = 8 * 2 ** 20;
const HERE = fileURLToPath(new URL('.', import.meta.url));

function hash(...parts: (string | Uint8Array)[]): string {
  return parts
    .reduce((sum, part) => sum.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);
}

function readCFiles(folder: string): Record<string, Buffer> {
  const names = readdirSync(folder).filter((name) => /\.[ch]$/.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
}

function currentStamp(): string {
  const recipe = ['build.ts', 'compiler-files.ts', 'host.c', 'termios.h'];
  return hash(compilerVersion(), ...recipe.map((name) => readFileSync(join(HERE, name))));
}

interface SpinSource {
  files: Record<string, Buffer>;
  licence: Buffer;
}

function readSource(): SpinSource | undefined {
  const scratch = mkdtempSync(join(tmpdir(), 'spin-source-'));
  try {
    const folder = findSource(process.env.SPIN_SOURCE, scratch);
    generateParser(folder, scratch);
    return {
      files: { ...readCFiles(folder), ...readCFiles(scratch), ...readCFiles(HERE) },
      licence: readFileSync(join(folder, 'LICENSE')),
    };
  } catch (error) {
    console.warn(`Could not get SPIN's source: ${(error as Error).message}\n${HOW_TO_ADD_SPIN}`);
    return undefined;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

async function compileSpin({ files }: SpinSource): Promise<Uint8Array> {
  const flags = ['-w', '-O2', '-std=gnu99', '-I.', '-DNXT', '-D_WASI_EMULATED_SIGNAL'];
  const sources = Object.keys(files).filter((name) => name.endsWith('.c'));
  const objects: FileTree = {};
  for (const source of sources.sort()) {
    objects[`${source}.o`] = await runClang(commands.clang, [...flags, '-c', source], files);
  }
  const linkFlags = [
    '-lwasi-emulated-signal',
    '-Wl,-z,stack-size=8388608,--stack-first,--strip-all,--wrap=tl_emalloc',
  ];
  return runClang(commands.clang, [...Object.keys(objects), ...linkFlags], objects);
}

function write(name: string, contents: string | Uint8Array): string {
  writeFileSync(new URL(name, BUILT_SPIN), contents);
  return name;
}

/** The pieces end in `.bin`, since some hosts mark a `.gz` file as encoded and browsers then unpack it. */
function pack(name: string, contents: Uint8Array): { pieces: string[]; size: number } {
  const packed = gzipSync(contents);
  const id = hash(packed);
  const pieces = Array.from({ length: Math.ceil(packed.length / PIECE_BYTES) }, (_, index) =>
    write(`${name}-${id}-${index}.bin`, packed.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES)),
  );
  return { pieces, size: packed.length };
}

async function build(stamp: string): Promise<void> {
  console.log('Building SPIN for WebAssembly. This takes about a minute, once.');
  const source = readSource();
  const spin = source && (await compileSpin(source));
  rmSync(BUILT_SPIN, { recursive: true, force: true });
  mkdirSync(BUILT_SPIN, { recursive: true });
  let manifest: Manifest = { available: false };
  if (source && spin) {
    const script = compilerScript();
    const files = Object.entries({ 'spin.wasm': spin, ...compilerResources() });
    write('LICENSE.txt', source.licence);
    manifest = {
      available: true,
      stamp,
      script: write(`clang-${hash(script)}.js`, script),
      files: Object.fromEntries(files.map(([name, contents]) => [name, pack(name, contents)])),
    };
  }
  write(MANIFEST, JSON.stringify(manifest, null, 2));
}

const stamp = currentStamp();
const built = builtManifest();
if (!built.available || built.stamp !== stamp) await build(stamp);
