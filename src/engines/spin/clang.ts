import type { Command, Tree } from '@yowasp/clang';

export type Clang = Command;
export type FileTree = Tree;

/** The preprocessor writes each token by itself, and a Blob of so many parts is slow. */
function joined(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const part of parts) {
    whole.set(part, end);
    end += part.length;
  }
  return whole;
}

/**
 * Runs clang with `-o -` and returns what it writes. The compiler's own file system copies a whole file on
 * every write, so this is several times quicker than letting it write a file.
 */
export async function runClang(
  clang: Clang,
  args: string[],
  files: FileTree,
): Promise<Uint8Array<ArrayBuffer>> {
  const output: Uint8Array<ArrayBuffer>[] = [];
  const messages: Uint8Array<ArrayBuffer>[] = [];
  try {
    // Loading is a call of its own, since only then is the package's progress log silenced.
    await clang(undefined, {}, { fetchProgress: () => {} });
    await clang([...args, '-o', '-'], files, {
      stdout: (bytes) => bytes && output.push(bytes.slice()),
      stderr: (bytes) => bytes && messages.push(bytes.slice()),
      decodeASCII: false,
    });
  } catch (error) {
    // The package's error carries every file, so it is not passed on.
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`clang failed: ${new TextDecoder().decode(joined(messages)) || String(error)}`);
  }
  return joined(output);
}

// `llvm` is the package's bare command. Its `clang` starts LLVM twice for each job, first as the driver, and a start
// is a large part of a small job. So the functions below give the arguments that the driver would.
const FRONT_END = ['clang', '-cc1', '-triple', 'wasm32-unknown-wasip1', '-w', '-disable-free'];

export function preprocess(llvm: Clang, text: string, flags: string[]): Promise<Uint8Array<ArrayBuffer>> {
  return runClang(llvm, [...FRONT_END, '-E', '-P', ...flags, 'text.c'], { 'text.c': text });
}

export function compile(
  llvm: Clang,
  files: FileTree,
  source: string,
  flags: string[],
): Promise<Uint8Array<ArrayBuffer>> {
  const args = [
    ...[...FRONT_END, '-emit-obj', '-disable-llvm-verifier', '-discard-value-names'],
    ...['-mrelocation-model', 'static', '-fvisibility=hidden', '-fgnuc-version=4.2.1'],
    ...['-internal-isystem', '/usr/include', '-internal-isystem', '/usr/include/wasm32-wasip1'],
  ];
  return runClang(llvm, [...args, ...flags, source], files);
}

export function link(llvm: Clang, object: Uint8Array, flags: string[]): Promise<Uint8Array<ArrayBuffer>> {
  const args = [
    ...['wasm-ld', '/usr/lib/wasm32-wasip1/crt1-command.o', 'program.o', '/usr/lib/wasm32-wasip1/libc.a'],
    '/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a',
  ];
  return runClang(llvm, [...args, ...flags], { 'program.o': object });
}
