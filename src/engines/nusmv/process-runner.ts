import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { NusmvOutput, NusmvRunner } from './runner';

/** The longest delay that a timer takes. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** The program that NUSMV names, or else the NuSMV on PATH. */
export function findNusmv(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = env.PATH?.split(delimiter) ?? [];
  const onPath = (name: string): string[] => folders.map((folder) => resolve(folder, name));
  const candidates = env.NUSMV
    ? [resolve(env.NUSMV), ...onPath(env.NUSMV)]
    : ['NuSMV', 'NuSMV.exe', 'nusmv'].flatMap(onPath);
  return candidates.find((path) => existsSync(path));
}

export function processRunner(program: string | undefined = findNusmv()): NusmvRunner {
  return async (options, model, deadline) => {
    if (!program) throw new Error('none was found. Put NuSMV on PATH, or set NUSMV to the program');
    const cwd = await mkdtemp(join(tmpdir(), 'counterplay-'));
    try {
      await writeFile(join(cwd, 'model.smv'), model);
      const timeout = Math.min(LONGEST_TIMEOUT, Math.max(1, Math.ceil(deadline - Date.now())));
      return await new Promise<NusmvOutput>((done, fail) => {
        execFile(
          program,
          [...options, 'model.smv'],
          { cwd, timeout, killSignal: 'SIGKILL', maxBuffer: Infinity },
          (error, stdout, stderr) => {
            // A code that is text, such as EACCES, means that the program never started.
            if (typeof error?.code === 'string') fail(error);
            else done({ stdout, stderr, ending: !error ? 'done' : error.killed ? 'time' : 'failed' });
          },
        );
      });
    } finally {
      await rm(cwd, { recursive: true });
    }
  };
}
