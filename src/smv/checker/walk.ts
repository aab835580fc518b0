import { pick, type Assignment } from '../bdd/assignments';
import type { Bdd } from '../bdd/kernel';
import type { Machine } from './machine';
import { Search } from './search';

/** The work that is spent on making a stretch of a CTL or LTL trace as short as possible. */
const PATIENCE = 200_000;

/** A path under construction. Each step but the last carries the inputs that leave it. */
export class Walk {
  readonly steps: Assignment[] = [];
  loopStart?: number;
  impossible?: string;

  /** The first state is chosen from `starts` as late as possible. */
  constructor(
    private readonly base: Machine,
    private starts: Bdd,
  ) {}

  /** Where the walk may be now. */
  here(): Bdd {
    return this.steps.length > 0 ? this.base.singleton(this.steps.at(-1)!) : this.starts;
  }

  /** Commits to being in the set, which must be possible. */
  narrow(set: Bdd): void {
    this.starts = this.base.space.bdds.and(this.starts, set);
  }

  /** Fixes the first state if that is still open, and returns the last. */
  settle(): Assignment {
    const { bdds, layout } = this.base.space;
    if (this.steps.length === 0) this.steps.push(pick(bdds, this.starts, layout.blank()));
    return this.steps.at(-1)!;
  }

  /** Continues by a path that starts where the walk is. */
  follow(machine: Machine, path: Assignment[]): void {
    this.steps.pop();
    path.forEach((state, index) =>
      this.steps.push(index + 1 < path.length ? machine.withInputs(state, path[index + 1]) : state),
    );
  }

  goTo(machine: Machine, target: Bdd, within: Bdd): void {
    const { bdds } = machine.space;
    bdds.withHeld((held) => {
      const search = new Search(machine, bdds.and(this.here(), within), within, PATIENCE, held);
      this.follow(machine, search.pathTo(target));
    });
  }

  stepInto(machine: Machine, target: Bdd): void {
    const { bdds } = machine.space;
    const from = this.settle();
    const to = bdds.discarding(() => pick(bdds, machine.step(this.here(), 'forward', target), from));
    this.follow(machine, [from, to]);
  }

  /** The last state is the one at `index` again. */
  closeLoop(index: number): void {
    this.steps.pop();
    this.loopStart = index;
  }
}
