import { commands, type Tree } from '@yowasp/clang';

/** Runs clang on files in memory and returns those that it leaves. A failure throws with clang's own words. */
export async function clang(args: string[], files: Tree): Promise<Tree> {
  const messages: Uint8Array[] = [];
  const stderr = (bytes: Uint8Array | null): void => void (bytes && messages.push(bytes.slice()));
  const output = await Promise.resolve(
    commands.clang(args, files, { stderr, fetchProgress: () => {} }),
  ).catch(
    // The package's error carries every file, which would flood the terminal.
    (error: Error) => void messages.push(Buffer.from(error.message)),
  );
  if (!output) throw new Error(`clang failed:\n${Buffer.concat(messages).toString()}`);
  return output;
}
