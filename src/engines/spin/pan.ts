import { type Clang, compile, type FileTree, link } from './clang';
import { MODEL_FILE } from './pan-source';
import { Interruption, type ProgramOptions, type ProgramResult, runProgram } from './program';

const PAGE_BYTES = 2 ** 16;
const INITIAL_BYTES = 2 ** 25;
const MOST_BYTES = 2 ** 32 - 2 ** 20;
/** What a depth-first pan sets aside, at the start, for each step that it may go deep. */
const BYTES_PER_DEPTH = 36;

export interface PanBuild {
  /** Both kinds of safety search ignore the claims. */
  search: 'breadth' | 'depth' | 'cycles';
  optimised: boolean;
  stateBytes: number;
}

// NOCOMP stores a state with its few bytes of padding, which is quicker. A search for cycles cannot do with it.
const SEARCH_FLAGS = {
  breadth: ['-DNOCLAIM', '-DSAFETY', '-DNOCOMP', '-DBFS'],
  depth: ['-DNOCLAIM', '-DSAFETY', '-DNOCOMP'],
  cycles: ['-DNOFAIR'],
};

export async function compilePan(llvm: Clang, files: FileTree, build: PanBuild): Promise<WebAssembly.Module> {
  const object = await compile(llvm, files, 'verifier.c', [
    ...['-Isystem', build.optimised ? '-O2' : '-O0', ...SEARCH_FLAGS[build.search]],
    // With one process there is nothing to reduce.
    ...['-DNOREDUCE', '-DFREQ=100000', `-DVECTORSZ=${build.stateBytes}`],
    // An optimiser may assume that no divisor is 0.
    ...['-fsanitize=integer-divide-by-zero', '-fsanitize-trap=integer-divide-by-zero'],
  ]);
  const program = await link(llvm, object, [
    ...['-z', 'stack-size=4194304', '--stack-first', '--strip-all', '--import-memory', '--export-memory'],
    ...[`--initial-memory=${INITIAL_BYTES}`, `--max-memory=${MOST_BYTES}`],
  ]);
  return WebAssembly.compile(program);
}

function runPan(pan: WebAssembly.Module, memoryBytes: number, options: ProgramOptions): ProgramResult {
  const maximum = Math.floor(Math.min(MOST_BYTES, Math.max(INITIAL_BYTES, memoryBytes)) / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: INITIAL_BYTES / PAGE_BYTES, maximum });
  return runProgram(pan, { ...options, args: ['pan', ...options.args], memory });
}

/** The greatest depth whose stack takes half the memory. Past 32 bits pan's own sum would wrap. */
export function greatestDepth(memoryBytes: number): number {
  return Math.floor(Math.min(memoryBytes, MOST_BYTES) / 2 / BYTES_PER_DEPTH);
}

export interface SearchOptions {
  /** Looks for a cycle that this claim accepts. Without it, looks for failing checks. */
  claim?: string;
  /** The search ends when it has found this many violations. */
  wanted: number;
  depth: number;
  /** Whether to give up on reaching the depth, or to search the rest. */
  stopAtDepth: boolean;
  memoryBytes: number;
  deadline: number;
  onStates?(states: number): void;
}

export interface Violation {
  /** The number in the failing check. Undefined for a cycle. */
  question?: number;
  trail: Uint8Array;
}

export type Search = { violations: Violation[] } & (
  | { ending: 'complete'; states: number }
  /** `found`: it ended at the last wanted violation. `stack`: the host's call stack overflowed. */
  | { ending: 'found' | 'time' | 'memory' | 'depth' | 'stack' }
  | { ending: 'error'; message: string }
);

/** Reads pan's output, in which neither the exit code nor `errors: 0` says that a search was complete. */
class Transcript {
  readonly trails: { question?: number; file: string }[] = [];
  readonly lines: string[] = [];
  tooDeep = false;
  fault?: string;
  private question?: number;
  private cycle = false;

  read(line: string): void {
    const [, question] = /^question (\d+)$/.exec(line) ?? [];
    const [, error] = /^pan:\d+: (.*?) \(at depth/.exec(line) ?? [];
    const [, file] = /^pan: wrote (.*)$/.exec(line) ?? [];
    if (question) this.question = Number(question);
    else if (error === 'acceptance cycle') this.cycle = true;
    // Before "aborting" comes a line with the cause.
    else if (error && this.question === undefined)
      this.fault ??= (error === 'aborting' && this.lines.at(-1)) || error;
    else if (file && (this.cycle || this.question !== undefined)) {
      this.trails.push({ question: this.question, file });
      [this.question, this.cycle] = [undefined, false];
    } else if (line.includes('max search depth too small')) this.tooDeep = true;
    else if (!line.startsWith('Depth=')) this.lines.push(line);
  }

  has(pattern: RegExp): boolean {
    return this.lines.some((line) => pattern.test(line));
  }

  number(pattern: RegExp): number | undefined {
    const match = this.lines.map((line) => pattern.exec(line)).find(Boolean);
    return match ? Number(match[1]) : undefined;
  }
}

export function search(pan: WebAssembly.Module, options: SearchOptions): Search {
  const { claim, wanted, depth, memoryBytes, deadline } = options;
  const transcript = new Transcript();
  const tableBits = memoryBytes < 2 ** 27 ? 18 : 22;
  const { ending, files } = runPan(pan, memoryBytes, {
    args: ['-n', `-w${tableBits}`, `-m${depth}`, `-c${wanted}`, ...(claim ? ['-a', '-N', claim] : ['-e'])],
    files: {},
    onLine(line) {
      if (line.startsWith('progress ')) {
        options.onStates?.(Number(line.split(' ')[1]));
        if (Date.now() > deadline) throw new Interruption();
      } else transcript.read(line);
      if (transcript.tooDeep && options.stopAtDepth) throw new Interruption();
    },
  });
  const violations = transcript.trails.map(({ question, file }) => ({ question, trail: files.get(file)! }));
  if (ending instanceof Interruption) {
    return { violations, ending: transcript.tooDeep && options.stopAtDepth ? 'depth' : 'time' };
  }
  if (ending instanceof Error) {
    // It may have been writing the last trail.
    violations.pop();
    const trapped = ending instanceof WebAssembly.RuntimeError && !/out of bounds/.test(ending.message);
    return trapped
      ? { violations, ending: 'error', message: ending.message }
      : { violations, ending: 'stack' };
  }
  if (violations.length >= wanted) return { violations, ending: 'found' };
  if (transcript.has(/out of memory|reached -DMEMLIM/)) return { violations, ending: 'memory' };
  if (transcript.fault) return { violations, ending: 'error', message: transcript.fault };
  if (transcript.tooDeep) return { violations, ending: 'depth' };
  const stored = transcript.number(/^\s*(\S+) states, stored/);
  const complete =
    ending === 0 &&
    stored !== undefined &&
    transcript.number(/, errors: (\d+)$/) === violations.length &&
    !transcript.has(/Search not completed|Search incomplete/) &&
    (claim
      ? transcript.has(/acceptance\s+cycles\s+\+/) &&
        transcript.has(new RegExp(`never claim\\s+\\+ \\(${claim}\\)`))
      : transcript.has(/never claim\s+-/) && transcript.has(/assertion violations\s+\+/));
  if (!complete)
    return { violations, ending: 'error', message: transcript.lines.find(Boolean) ?? 'it printed nothing' };
  // A breadth-first pan also stores the states inside an atomic sequence.
  const inner = transcript.has(/Breadth-First Search/)
    ? (transcript.number(/^\s*(\S+) atomic steps/) ?? NaN)
    : 0;
  return { violations, ending: 'complete', states: stored - inner };
}

/** What the model prints along a trail, with pan's line for the start of a cycle. */
export function replayTrail(pan: WebAssembly.Module, trail: Uint8Array, claim?: string): string[] {
  const lines: string[] = [];
  runPan(pan, MOST_BYTES, {
    args: ['-S', '-A', '-n', '-w10', ...(claim ? ['-N', claim] : [])],
    files: { [`${MODEL_FILE}.trail`]: trail },
    onLine: (line) => lines.push(line),
  });
  return lines;
}
