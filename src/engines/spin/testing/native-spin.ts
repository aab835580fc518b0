import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const hasNativeSpin = spawnSync('spin', ['-V']).status === 0 && spawnSync('gcc', ['-v']).status === 0;

/** Runs `spin -a` on the text in a folder of its own, then lets `use` run more there. */
export function withNativeSpin<T>(
  promela: string,
  use: (run: (...command: string[]) => string, said: string) => T,
): T {
  const cwd = mkdtempSync(join(tmpdir(), 'promela-'));
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  try {
    writeFileSync(join(cwd, 'model.pml'), promela);
    return use(run, run('spin', '-a', 'model.pml'));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
