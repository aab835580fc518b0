import type { NusmvRunner } from './runner';

/** What the default export of a host's `nusmv.js` must be. */
type Factory = (settings: {
  noInitialRun: true;
  print(line: string): void;
  printErr(line: string): void;
}) => Promise<{
  FS: { writeFile(path: string, text: string): void };
  callMain(args: string[]): number;
}>;

const MODEL_PATH = '/model.smv';

/** Whether the host has put a NuSMV there, in place of the empty module that the build leaves. */
export async function isHosted(script: URL): Promise<boolean> {
  const module: { default?: unknown } = await import(/* @vite-ignore */ script.href).catch(() => ({}));
  return typeof module.default === 'function';
}

/** Runs an Emscripten build of NuSMV. It can be stopped only when it prints, or by ending the worker. */
export function hostedRunner(script: URL): NusmvRunner {
  return async (options, model, deadline) => {
    const { default: create }: { default: Factory } = await import(/* @vite-ignore */ script.href);
    const stdout: string[] = [];
    const stderr: string[] = [];
    const outOfTime = new Error('The time is up.');
    // An instance serves one run.
    const nusmv = await create({
      noInitialRun: true,
      print(line) {
        if (Date.now() > deadline) throw outOfTime;
        stdout.push(line);
      },
      printErr: (line) => stderr.push(line),
    });
    nusmv.FS.writeFile(MODEL_PATH, model);
    let failed = true;
    try {
      failed = nusmv.callMain([...options, MODEL_PATH]) !== 0;
    } catch (error) {
      stderr.push(String(error));
    }
    const ending = Date.now() > deadline ? 'time' : failed ? 'failed' : 'done';
    return { stdout: stdout.join('\n'), stderr: stderr.join('\n'), ending };
  };
}
