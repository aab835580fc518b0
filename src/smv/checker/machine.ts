import { cofactor, pick, singleton, type Assignment } from '../bdd/assignments';
import { FALSE, not, TRUE, type BddManager } from '../bdd/manager';
import { topOf, type EventTable, type LocalRelation } from '../bdd/event-table';
import type { Bdd } from '../bdd/kernel';
import type { Layout } from '../encoding/layout';
import { schedule, type Stage } from './clusters';
import { squaredRelation } from './iterative-squaring';

/** An event as diagrams: a conjunction over the state, the inputs and the next values of the written bits. */
export interface Move {
  parts: Bdd[];
  /** Current-state levels, and their cube. */
  levels: number[];
  written: Bdd;
}

export interface Space {
  bdds: BddManager;
  layout: Layout;
  /** From the top down. */
  stateLevels: number[];
  inputLevels: number[];
  /** Holds every state that is asked about, and all their successors. */
  care: Bdd;
}

export type Direction = 'forward' | 'backward';

/** Moves of one part go to the kernel together; the others are products, computed part by part. */
interface Plan {
  all: EventTable;
  /** Without the moves that change nothing. */
  changing: EventTable;
  locals: LocalRelation[];
  products: ({ written: Bdd } & Record<Direction, Stage[]>)[];
}

/** A transition relation. Whatever it makes for its own use goes into `held`. */
export class Machine {
  private readonly bdds: BddManager;
  private madePlan?: Plan;
  private squaredTable?: EventTable;

  constructor(
    readonly space: Space,
    readonly moves: Move[],
    private readonly held: Bdd[],
  ) {
    this.bdds = space.bdds;
    for (const { parts, written } of moves) held.push(written, ...parts);
  }

  private get plan(): Plan {
    return (this.madePlan ??= this.bdds.discarding(() => this.makePlan()));
  }

  private makePlan(): Plan {
    const { bdds, held } = this;
    const { inputLevels, layout } = this.space;
    const inputs = bdds.cube(inputLevels);
    const locals: LocalRelation[] = [];
    const latestAlike = new Map<string, LocalRelation>();
    const products: Plan['products'] = [];
    for (const { parts, levels, written } of this.moves) {
      if (parts.length > 1) {
        const stages = (own: number[]): Stage[] =>
          schedule(bdds, parts, [...own, ...inputLevels], layout.levelCount);
        const [forward, backward] = [stages(levels), stages(levels.map((level) => level + 1))];
        for (const { finished } of [...forward, ...backward]) held.push(finished);
        products.push({ written, forward, backward });
        continue;
      }
      const relation = bdds.exists(parts[0], inputs);
      const key = `${written} ${topOf(bdds, { relation, written })}`;
      const alike = latestAlike.get(key);
      const union = alike ? bdds.or(alike.relation, relation) : relation;
      if (alike && bdds.size(union) <= 2 * (bdds.size(alike.relation) + bdds.size(relation))) {
        alike.relation = union;
      } else {
        locals.push({ relation, written });
        latestAlike.set(key, locals.at(-1)!);
      }
    }
    for (const { relation } of locals) held.push(relation);
    const changing = locals.filter(({ written }) => written !== TRUE);
    return {
      all: bdds.eventTable(locals),
      changing: bdds.eventTable(changing),
      locals: changing,
      products,
    };
  }

  /** As the plan's `changing`, but with relations that take many steps at once where that is cheap. */
  private get squared(): EventTable {
    const { bdds, plan, space, held } = this;
    if (!this.squaredTable) {
      const squared = plan.locals.map((local) => squaredRelation(bdds, space.layout, local, held));
      this.squaredTable = squared.every((power, index) => power === plan.locals[index])
        ? plan.changing
        : bdds.eventTable(squared);
    }
    return this.squaredTable;
  }

  private multiply(states: Bdd, product: Plan['products'][number], direction: Direction): Bdd {
    const { bdds } = this;
    return bdds.scope(() => {
      const start =
        direction === 'forward'
          ? states
          : bdds.prime(bdds.simplify(states, this.space.care), product.written);
      const stages = product[direction];
      // Going backwards, the last stage would spend most of its work on states that are out of reach.
      const prunedAt = direction === 'backward' ? stages.length - 1 : -1;
      const result = stages.reduce(
        (f, { part, finished }, index) =>
          bdds.andExists(index === prunedAt ? bdds.simplify(f, this.space.care) : f, part, finished),
        start,
      );
      return direction === 'forward' ? bdds.unprime(result) : result;
    });
  }

  /** The states inside `within` that lie one step after, or before, those given. */
  step(states: Bdd, direction: Direction, within: Bdd): Bdd {
    const { bdds, plan } = this;
    return bdds.scope(() =>
      plan.products.reduce(
        (found, product) => bdds.or(found, bdds.and(within, this.multiply(states, product, direction))),
        bdds.and(within, bdds.step(states, plan.all, direction === 'backward')),
      ),
    );
  }

  /** The states any number of steps after, or before, those given, by paths that stay inside `within`. */
  closure(states: Bdd, direction: Direction, within: Bdd): Bdd {
    const { bdds, plan } = this;
    // A squared relation skips the states in between, so it needs a set that no step leaves.
    const table = within === this.space.care ? this.squared : plan.changing;
    const saturate = (set: Bdd): Bdd => bdds.saturate(set, within, table, direction === 'backward');
    if (plan.products.length === 0) return bdds.scope(() => saturate(states));
    return bdds.scope(() =>
      bdds.withHeld((seen) =>
        bdds.fixedPoint(saturate(states), (start) =>
          plan.products.reduce((reached, product, index) => {
            const before = seen[index] ?? FALSE;
            if (reached === before || reached === within || product.written === TRUE) return reached;
            const frontier = bdds.simplify(reached, not(before));
            seen[index] = reached;
            return saturate(bdds.or(reached, this.multiply(frontier, product, direction)));
          }, start),
        ),
      ),
    );
  }

  /** For each event that changes something, a function from states to their successors by it. */
  eventImages(): ((states: Bdd) => Bdd)[] {
    const { bdds, plan } = this;
    return [
      ...plan.locals.map((local) => {
        const table = bdds.eventTable([local]);
        return (states: Bdd) => bdds.step(states, table, false);
      }),
      ...plan.products.map((product) => (states: Bdd) => this.multiply(states, product, 'forward')),
    ];
  }

  /** The machine of those steps that meet a condition on the state, the inputs and the next state. */
  restrictedTo(condition: Bdd, held: Bdd[]): Machine {
    const { bdds, space } = this;
    const readsNext = bdds.support(condition, space.layout.levelCount).some((level) => level & 1);
    return bdds.discarding(() => {
      const moves = this.moves.flatMap((move) => {
        const own = readsNext ? bdds.holdUnwritten(condition, move.written) : condition;
        if (!move.parts.every((part) => bdds.intersects(part, own))) return [];
        return [
          {
            ...move,
            parts: move.parts.length > 1 ? [own, ...move.parts] : [bdds.and(move.parts[0], own)],
          },
        ];
      });
      return new Machine(space, moves, held);
    });
  }

  /** Whether some step starts from these states with these inputs. */
  canLeave(statesAndInputs: Bdd): boolean {
    const { bdds, plan } = this;
    return (
      this.moves.some(({ parts }) => parts.length === 1 && bdds.intersects(statesAndInputs, parts[0])) ||
      plan.products.some((product) => this.multiply(statesAndInputs, product, 'forward') !== FALSE)
    );
  }

  singleton(state: Assignment): Bdd {
    return singleton(this.bdds, this.space.stateLevels, state);
  }

  /** `from`, with inputs under which it steps to `to`. */
  withInputs(from: Assignment, to: Assignment): Assignment {
    const { bdds, space } = this;
    const { owners } = space.layout;
    const changed = space.stateLevels.filter((level) => from[level >> 1] !== to[level >> 1]);
    const valueAt = (level: number): number | undefined =>
      owners[level >> 1].role === 'input' ? undefined : (level & 1 ? to : from)[level >> 1];
    const blank = from.slice();
    for (const level of space.inputLevels) blank[level >> 1] = 0;
    return bdds.discarding(() => {
      for (const { parts, levels } of this.moves) {
        if (!changed.every((level) => levels.includes(level))) continue;
        const inputs = bdds.all(parts.map((part) => cofactor(bdds, part, valueAt)));
        if (inputs !== FALSE) return pick(bdds, inputs, blank);
      }
      throw new Error('No move joins two states of a path');
    });
  }
}
