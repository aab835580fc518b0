import { nextSteps, stateKey } from '../system/interpreter';
import type { Move, Run, System } from '../system/system';
import { replayRun, type Replay } from './replay';

/** Roughly the number of variables and guards that shortening may touch. */
const EFFORT = 20_000_000;

/** Replaces the moves between two steps. Neither the loop's start nor its end may lie strictly between them. */
function spliced(run: Run, from: number, to: number, inserted: Move[]): Run {
  const moves = run.moves.toSpliced(from, to - from, ...inserted);
  const { startChoices, loopStart } = run;
  if (loopStart === undefined) return { startChoices, moves };
  const shift = to <= loopStart ? moves.length - run.moves.length : 0;
  return { startChoices, moves, loopStart: loopStart + shift };
}

/** A depth-first search wanders. This keeps cutting detours out of its run while `isEvidence` stays true. */
class Shortener {
  private effort = 0;

  constructor(
    private readonly system: System,
    public best: Replay,
    private readonly isEvidence: (replay: Replay) => boolean,
  ) {}

  private get isSpent(): boolean {
    return this.effort > EFFORT;
  }

  private attempt(run: Run): boolean {
    if (this.isSpent) return false;
    this.effort += run.moves.length * (this.system.variables.length + 50);
    const replayed = replayRun(this.system, run);
    if (!replayed.ok || !this.isEvidence(replayed.replay)) return false;
    this.best = replayed.replay;
    return true;
  }

  private keys(): string[] {
    this.effort += this.best.steps.length * this.system.variables.length;
    return this.best.steps.map(({ state }) => stateKey(this.system, state));
  }

  /** The step at which the stem or the loop that begins at or contains `step` ends. */
  private sectionEnd(step: number): number {
    const { loopStart, moves } = this.best.run;
    return loopStart !== undefined && step < loopStart ? loopStart : moves.length;
  }

  /** Ends the run where it first returns to a state, if that loop will do. */
  closeEarly(): void {
    const { run } = this.best;
    if (run.loopStart === undefined) return;
    const firstVisit = new Map<string, number>();
    for (const [step, key] of this.keys().entries()) {
      const loopStart = firstVisit.get(key);
      if (loopStart === undefined) firstVisit.set(key, step);
      else if (this.attempt({ ...run, moves: run.moves.slice(0, step), loopStart })) return;
    }
  }

  /** From each state, jumps to the latest state of the run that is the same or one step away. */
  takeShortcuts(): void {
    let keys = this.keys();
    for (let from = 0; from < this.best.run.moves.length && !this.isSpent; from++) {
      const end = this.sectionEnd(from);
      const ways = new Map<string, Move[]>();
      for (const { state, move } of nextSteps(this.system, this.best.steps[from].state)) {
        ways.set(stateKey(this.system, state), [move]);
        this.effort += this.system.variables.length;
        if (this.isSpent) return;
      }
      ways.set(keys[from], []);
      this.effort += this.system.commands.length + end - from;
      for (let to = end; to > from; to--) {
        const way = ways.get(keys[to]);
        if (!way || way.length >= to - from || !this.attempt(spliced(this.best.run, from, to, way))) continue;
        keys = this.keys();
        break;
      }
    }
  }

  /** Leaves out steps that the rest does not need, such as those of objects that play no part. */
  dropMoves(): void {
    for (let from = this.best.run.moves.length - 1; from >= 0 && !this.isSpent; from--) {
      this.attempt(spliced(this.best.run, from, from + 1, []));
    }
  }
}

export function shorten(system: System, replay: Replay, isEvidence: (replay: Replay) => boolean): Replay {
  const shortener = new Shortener(system, replay, isEvidence);
  for (let length = Infinity; shortener.best.steps.length < length;) {
    length = shortener.best.steps.length;
    shortener.takeShortcuts();
    shortener.closeEarly();
    shortener.dropMoves();
  }
  return shortener.best;
}
