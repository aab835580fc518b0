import { contains, pick } from '../bdd/assignments';
import { FALSE, not, type BddManager } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import type { Direction, Machine } from './machine';
import { recurrentMoves } from './recurrent-moves';
import type { Walk } from './walk';

/** Something that happens again and again on a fair path: a visit to one of `states`, or one of `steps`. */
export interface Recurrence {
  states: Bdd;
  /** Over the state and the inputs; disjoint from `states`. */
  steps: Bdd;
}

export interface Constraints {
  justice: Recurrence[];
  compassion: { premise: Recurrence; response: Recurrence }[];
}

/** After so many unfair components in a row, the search for a fair one prunes before it goes on. */
const NEARBY_ATTEMPTS = 3;

/** With fewer moves than this, no time is spent on finding those that lie on no cycle. */
const MANY_MOVES = 8;
/** The work after which that is done. */
const PATIENCE = 100_000;

/** The fair paths of a machine. Whatever it makes for its own use goes into `held`. */
export class Fairness {
  private readonly bdds: BddManager;
  private readonly restrictions = new Map<Bdd, Machine>();

  constructor(
    readonly machine: Machine,
    readonly constraints: Constraints,
    private readonly held: Bdd[],
  ) {
    this.bdds = machine.space.bdds;
  }

  private machineOf(steps: Bdd): Machine {
    if (!this.restrictions.has(steps))
      this.restrictions.set(steps, this.machine.restrictedTo(steps, this.held));
    return this.restrictions.get(steps)!;
  }

  /** The states of `region` at which the recurrence happens without leaving it. */
  private occurrences({ states, steps }: Recurrence, region: Bdd, direction: Direction = 'backward'): Bdd {
    const { bdds } = this;
    const stepping = steps === FALSE ? FALSE : this.machineOf(steps).step(region, direction, region);
    return bdds.or(bdds.and(region, states), stepping);
  }

  /**
   * Emerson and Lei's fixed point: a subset that holds every fair cycle of `region`, and in which each state leads
   * to one. The premises of compassion must be conditions on states alone. Past the limit, it stops with a superset.
   */
  core(region: Bdd, direction: Direction = 'backward', workLimit = Infinity): Bdd {
    const { bdds, machine } = this;
    const leadingTo = (recurrence: Recurrence, set: Bdd): Bdd =>
      machine.closure(this.occurrences(recurrence, set, direction), direction, set);
    const prunings = [
      ...this.constraints.justice.map((recurrence) => (set: Bdd) => leadingTo(recurrence, set)),
      ...this.constraints.compassion.map(
        ({ premise, response }) =>
          (set: Bdd) =>
            bdds.or(bdds.and(set, not(premise.states)), leadingTo(response, set)),
      ),
    ];
    const trim = (set: Bdd, until: number): Bdd =>
      bdds.fixedPoint(set, (rest) => (bdds.work > until ? rest : machine.step(rest, direction, rest)));
    return bdds.fixedPoint(region, (start) => {
      const { work } = bdds;
      const pruned = prunings.reduce(
        (set, prune) => (bdds.work > workLimit ? set : bdds.scope(() => prune(set))),
        start,
      );
      // One component's fairness often frees its neighbour; turning round follows such a chain either way.
      prunings.reverse();
      // Either kind of step may be the one that makes headway, so both get about the same effort.
      return trim(pruned, Math.min(workLimit, pruned === start ? Infinity : 2 * bdds.work - work));
    });
  }

  /** As `core`, for a region that lies inside `bound`, a small diagram. Fewer states may lead to the fair cycles. */
  narrowCore(region: Bdd, bound: Bdd): Bdd {
    const { bdds, machine } = this;
    if (machine.moves.length < bdds.threshold(MANY_MOVES)) return this.core(region);
    const workLimit = bdds.work + bdds.threshold(PATIENCE);
    const rest = this.core(region, 'backward', workLimit);
    if (bdds.work <= workLimit) return rest;
    return bdds.scope(() =>
      bdds.withHeld((held) =>
        new Fairness(recurrentMoves(machine, bound, held), this.constraints, held).core(rest),
      ),
    );
  }

  private isFair(component: Bdd): boolean {
    const occurs = (recurrence: Recurrence): boolean =>
      this.bdds.discarding(
        () =>
          this.bdds.intersects(component, recurrence.states) ||
          this.occurrences(recurrence, component) !== FALSE,
      );
    return (
      this.machine.step(component, 'forward', component) !== FALSE &&
      this.constraints.justice.every(occurs) &&
      this.constraints.compassion.every(({ premise, response }) => !occurs(premise) || occurs(response))
    );
  }

  /** A fair strongly connected component that a state of the core leads to. Each last one in the core is fair. */
  private componentAhead(start: Bdd, core: Bdd): Bdd {
    const { bdds, machine } = this;
    for (let attempt = 0, seed = start, region = core; ; attempt++) {
      const ahead = machine.closure(seed, 'forward', region);
      const component = machine.closure(seed, 'backward', ahead);
      if (this.isFair(component)) return component;
      region = bdds.and(ahead, not(component));
      if (attempt >= NEARBY_ATTEMPTS) region = this.core(this.core(region, 'forward'));
      const candidates = attempt < NEARBY_ATTEMPTS ? machine.step(component, 'forward', region) : region;
      seed = machine.singleton(pick(bdds, candidates, machine.space.layout.blank()));
    }
  }

  /** Ends the walk with a fair loop. It stays inside `region`, whose core is given. */
  loop(walk: Walk, region: Bdd, core: Bdd): void {
    const { bdds, machine, constraints } = this;
    walk.goTo(machine, core, region);
    const component = this.componentAhead(walk.here(), core);
    walk.goTo(machine, component, core);
    const [entry, loopStart] = [walk.here(), walk.steps.length - 1];
    const due = constraints.compassion.filter(({ premise }) => bdds.intersects(component, premise.states));
    for (const recurrence of [...constraints.justice, ...due.map(({ response }) => response)]) {
      const loop = walk.steps.slice(loopStart);
      if (loop.some((step) => contains(bdds, recurrence.states, step))) continue;
      if (loop.slice(0, -1).some((step) => contains(bdds, recurrence.steps, step))) continue;
      bdds.discarding(() => walk.goTo(machine, this.occurrences(recurrence, component), component));
      if (!contains(bdds, recurrence.states, walk.settle()))
        walk.stepInto(this.machineOf(recurrence.steps), component);
    }
    if (walk.steps.length === loopStart + 1) walk.stepInto(machine, component);
    walk.goTo(machine, entry, component);
    walk.closeLoop(loopStart);
  }
}

/** Splits a condition that may read inputs. `isMet` and `isMissed` hold for valid inputs only. */
export function recurrenceOf(machine: Machine, isMet: Bdd, isMissed: Bdd, held: Bdd[]): Recurrence {
  const { bdds, inputLevels } = machine.space;
  const states = not(bdds.exists(isMissed, bdds.cube(inputLevels)));
  const steps = bdds.and(isMet, not(states));
  held.push(states, steps);
  return { states, steps };
}
