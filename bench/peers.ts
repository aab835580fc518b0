import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readVerdicts } from '../src/engines/nusmv/output';
import { processRunner } from '../src/engines/nusmv/process-runner';
import { LIMIT_SECONDS, type Measurement } from './jobs';

function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}

/** Undefined when NuSMV is not done within `limit` seconds. The verdicts are in the order of printing. */
export async function runNusmv(
  text: string,
  flags: string[],
  limit = LIMIT_SECONDS,
): Promise<Measurement | undefined> {
  const start = performance.now();
  const { stdout, stderr, ending } = await processRunner()(
    ['-r', '-dcx', ...flags],
    text,
    Date.now() + 1000 * limit,
  );
  if (ending === 'time') return undefined;
  if (ending === 'failed') throw new Error(`NuSMV failed: ${stderr}`);
  return {
    seconds: secondsSince(start),
    verdicts: [
      ...readVerdicts(stdout).map(({ holds }) => (holds ? 'holds' : 'fails')),
      ...[...stdout.matchAll(/^-- the result of [^]*?is (\d+|infinity|undefined)$/gm)].map(
        ([, distance]) => distance,
      ),
    ],
    states: /^reachable states: (\S+)/m.exec(stdout)?.[1],
  };
}

export function hasNativeSpin(): boolean {
  return ['spin -V', 'gcc -v'].every((command) => spawnSync(command, { shell: true }).status === 0);
}

export interface PanSettings {
  compilerFlags: string[];
  /** About how many states there are, so that pan's table and stack are neither short nor wasteful. */
  states: number;
  claim?: string;
}

export interface PanMeasurement extends Measurement {
  /** Of `seconds`, the part after `spin -a` and gcc. */
  searchSeconds: number;
}

/** `work` can run programs in a folder that holds `model.pml`. */
function inScratchFolder<Result>(
  promela: string,
  work: (run: (program: string, ...args: string[]) => string) => Result,
): Result {
  const cwd = mkdtempSync(join(tmpdir(), 'counterplay-pan-'));
  try {
    writeFileSync(join(cwd, 'model.pml'), promela);
    return work((program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' }));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Runs `spin -a`, gcc and pan on a text with one question. */
export function runNativeSpin(
  promela: string,
  { compilerFlags, states, claim }: PanSettings,
): PanMeasurement {
  // The printf lines serve only to read trails back. `-o2` keeps every variable, so that the counts can agree.
  return inScratchFolder(promela.replace(/^ *printf\("(step|choice|idle).*$/gm, 'skip;'), (run) => {
    const start = performance.now();
    run('spin', '-o2', '-a', 'model.pml');
    run(
      'gcc',
      '-w',
      '-DNOREDUCE',
      '-DNOBOUNDCHECK',
      '-DNOFAIR',
      ...compilerFlags,
      ...(claim ? [] : ['-DSAFETY']),
      '-o',
      'pan',
      'pan.c',
    );
    const searchStart = performance.now();
    const isBreadthFirst = compilerFlags.includes('-DBFS');
    const depth = isBreadthFirst ? 2 ** 30 : 10_000 + states * (claim ? 8 : 2);
    const output = run(
      './pan',
      '-n',
      `-w${Math.max(16, Math.ceil(Math.log2(states)))}`,
      `-m${depth}`,
      ...(claim ? ['-a'] : []),
    );
    const number = (pattern: RegExp): number => {
      const found = pattern.exec(output);
      if (!found) throw new Error(`pan printed nothing like ${pattern}:\n${output}`);
      return Number(found[1]);
    };
    const hasFailed = number(/errors: (\d+)/) > 0;
    const isComplete = !/too small|not completed/.test(output);
    const inner = isBreadthFirst ? number(/(\S+) atomic steps/) : 0;
    return {
      seconds: secondsSince(start),
      searchSeconds: secondsSince(searchStart),
      verdicts: [hasFailed ? 'fails' : isComplete ? 'holds' : 'unknown'],
      states: claim || hasFailed ? undefined : `${number(/(\S+) states, stored/) - inner - 1}`,
      bytes: 2 ** 20 * number(/(\S+)\s+(?:total actual memory usage|memory usage \(Mbyte\))/),
    };
  });
}

/** Runs `spin -a`, gcc and pan as a user would for a check of safety, with partial-order reduction on. */
export function runSpinWithReduction(promela: string, size: number, optimisation: string): PanMeasurement {
  return inScratchFolder(promela, (run) => {
    const start = performance.now();
    run('spin', `-DN=${size}`, '-a', 'model.pml');
    run('gcc', '-w', optimisation, '-DSAFETY', '-DVECTORSZ=2048', '-o', 'pan', 'pan.c');
    const searchStart = performance.now();
    const output = run('./pan', '-n', '-m1000000');
    const verdict = !output.includes('errors: 0')
      ? 'fails'
      : /too small|not completed/.test(output)
        ? 'unknown'
        : 'holds';
    return {
      seconds: secondsSince(start),
      searchSeconds: secondsSince(searchStart),
      verdicts: [verdict],
      states: /(\S+) states, stored/.exec(output)?.[1],
    };
  });
}
