import { readFileSync } from 'node:fs';

const PACKAGE = new URL('../../node_modules/@yowasp/clang/', import.meta.url);
const SYSROOT = 'llvm-resources.tar';
const TAR_BLOCK = 512;

/** What pan.c needs of the sysroot: the C headers and the C library. */
const NEEDED = [
  /^(include|lib|lib\/[^/]+)$/,
  /^include\/wasm32-wasip1(?!\/(eh|noeh|c\+\+))/,
  /^include\/(__std\w*|std\w*|limits|float|inttypes)\.h$/,
  /\/(libc\.a|crt1-command\.o|libclang_rt\.builtins\.a)$/,
];

function packageFile(path: string): Buffer {
  return readFileSync(new URL(path, PACKAGE));
}

/** Entries are copied as they are, because the compiler's tar reader is strict about folder names. */
function trimSysroot(tar: Buffer): Buffer {
  const kept: Buffer[] = [];
  for (let offset = 0; tar[offset];) {
    const name = tar.toString('utf8', offset, offset + 100).split('\0')[0];
    const size = parseInt(tar.toString('ascii', offset + 124, offset + 136), 8);
    const end = offset + TAR_BLOCK * (1 + Math.ceil(size / TAR_BLOCK));
    if (NEEDED.some((pattern) => pattern.test(name))) kept.push(tar.subarray(offset, end));
    offset = end;
  }
  return Buffer.concat([...kept, Buffer.alloc(2 * TAR_BLOCK)]);
}

export function compilerVersion(): string {
  return JSON.parse(packageFile('package.json').toString()).version;
}

/** The files that the compiler asks for, by name. */
export function compilerResources(): Record<string, Buffer> {
  const modules = ['', '2', '3', '4'].map((number) => `llvm.core${number}.wasm`);
  return {
    ...Object.fromEntries(modules.map((name) => [name, packageFile(`gen/${name}`)])),
    [SYSROOT]: trimSysroot(packageFile(`gen/${SYSROOT}`)),
  };
}

/** The compiler's script, with one more export: `useFetch`, which says where its resources come from. */
export function compilerScript(): string {
  const script = packageFile('gen/bundle.js').toString();
  if (!script.includes('var fetch_default = '))
    throw new Error('@yowasp/clang has changed how it loads files.');
  return `${script}export function useFetch(replacement) {\n  fetch_default = replacement;\n}\n`;
}
