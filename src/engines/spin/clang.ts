import type { Command, Tree } from '@yowasp/clang';

export type Clang = Command;
export type FileTree = Tree;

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
    throw new Error(`clang failed: ${(await new Blob(messages).text()) || String(error)}`);
  }
  return new Uint8Array(await new Blob(output).arrayBuffer());
}

export interface CProgram {
  /** Sources and headers, by name; a folder is a nested object. */
  files: FileTree;
  /** The names of the files to compile. */
  sources: string[];
  compileFlags: string[];
  linkFlags: string[];
}

/** Compiles and links a C program for WASI. Throws clang's messages when that fails. */
export async function buildProgram(clang: Clang, program: CProgram): Promise<Uint8Array<ArrayBuffer>> {
  const objects: FileTree = {};
  for (const source of program.sources) {
    objects[`${source}.o`] = await runClang(clang, [...program.compileFlags, '-c', source], program.files);
  }
  return runClang(clang, [...Object.keys(objects), ...program.linkFlags], objects);
}
