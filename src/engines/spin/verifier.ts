import type { EngineLimits } from '../engine';
import type { FileTree } from './clang';
import { compilePan, greatestDepth, type PanBuild, search, type Search, type Violation } from './pan';
import type { Toolchain } from './toolchain';

const DEFAULT_MEMORY_BYTES = 2 ** 31;
const FIRST_DEPTH = 1_000_000;
/** A breadth-first pan keeps no stack, so its depth costs nothing. */
const ANY_DEPTH = 2 ** 30;
/** Optimising saves about 40% of a search, so it repays one that lasts this many times as long as compiling. */
const PATIENCE = 2.5;

export interface Finding extends Violation {
  /** The verifier that can replay the trail. */
  pan: WebAssembly.Module;
}

export interface Verification {
  findings: Finding[];
  /** The last search. Only when it is complete do the other questions hold. */
  last: Search;
}

/** One model's pan.c, with each build of it that has been needed. */
export class Verifier {
  private readonly builds = new Map<string, WebAssembly.Module>();

  /** `statements` is the model's size, which decides when optimising is worth its time. */
  constructor(
    private readonly toolchain: Toolchain,
    private readonly files: FileTree,
    private readonly statements: number,
    private readonly stateBytes: number,
  ) {}

  /** Searches until `wanted` violations are found, again with other settings where those were the obstacle. */
  async verify(goal: { claim?: string; wanted: number }, limits: EngineLimits): Promise<Verification> {
    const memoryBytes = limits.memoryBytes ?? DEFAULT_MEMORY_BYTES;
    const deepest = greatestDepth(memoryBytes);
    const patience = PATIENCE * (3000 + this.statements);
    const findings = new Map<number | undefined, Finding>();
    const build: PanBuild = {
      search: goal.claim ? 'cycles' : 'breadth',
      optimised: false,
      stateBytes: this.stateBytes,
    };
    build.optimised = this.builds.has(JSON.stringify({ ...build, optimised: true }));
    for (let depth = Math.min(FIRST_DEPTH, deepest); ;) {
      const pan = await this.compiled(build, limits);
      // Most searches are too short to repay optimising. One that proves long enough is begun again.
      const mayOptimise = !build.optimised && limits.deadline - Date.now() > 3 * patience;
      limits.onProgress?.({ activity: 'Searching' });
      const last = search(pan, {
        ...goal,
        depth: build.search === 'breadth' ? ANY_DEPTH : depth,
        stopAtDepth: depth < deepest,
        memoryBytes,
        deadline: mayOptimise ? Date.now() + patience : limits.deadline,
        onStates: (states) => limits.onProgress?.({ activity: 'Searching', states }),
      });
      for (const violation of last.violations) {
        if (!findings.has(violation.question)) findings.set(violation.question, { ...violation, pan });
      }
      if (last.ending === 'time' && mayOptimise) build.optimised = true;
      else if (last.ending === 'depth' && depth < deepest) depth = Math.min(8 * depth, deepest);
      // A breadth-first pan writes its trail by recursion.
      else if (last.ending === 'stack' && build.search === 'breadth') build.search = 'depth';
      else return { findings: [...findings.values()], last };
      if (Date.now() > limits.deadline)
        return { findings: [...findings.values()], last: { violations: [], ending: 'time' } };
    }
  }

  private async compiled(build: PanBuild, limits: EngineLimits): Promise<WebAssembly.Module> {
    const key = JSON.stringify(build);
    if (!this.builds.has(key)) {
      limits.onProgress?.({
        activity: build.optimised ? 'Optimising the verifier' : 'Compiling the verifier',
      });
      this.builds.set(key, await compilePan(this.toolchain.llvm, this.files, build));
    }
    return this.builds.get(key)!;
  }
}
