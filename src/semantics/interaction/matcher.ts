// Follows a requirement along the events of a run. A position is one state of the requirement's unfolding.
import { commandSteps, evaluate, type Valuation } from '../../system/interpreter';
import { assign } from '../../system/statement';
import type { System } from '../../system/system';
import { allOf, and, anyOf, not, read, TRUE, type Term } from '../../system/term';
import { allEvents, type Requirement } from './requirements';
import type { MessageEnd, MessageUse } from './tree';
import type { Copy, InteractionMove } from './moves';
import { Unfolding } from './unfolding';

/** An event as a run shows it. */
export interface Letter {
  key: string;
  lifeline: string;
  name: string;
  /** The diagram draws it somewhere. One that only a `consider` names matters only there. */
  drawn: boolean;
}

export class TooLarge {}

const MAX_POSITIONS = 30_000;

function isImpossible(move: InteractionMove): boolean {
  const guard = move.kind === 'option' ? move.choice.options[move.option].operand?.guard : undefined;
  return (
    move.kind === 'option' &&
    guard?.text.trim() === 'false' &&
    !move.choice.options.some(({ operand }) => operand?.guard?.text.trim() === 'true')
  );
}

export class Matcher {
  private readonly system: System = {
    name: '',
    variables: [],
    queues: [],
    procedures: [],
    start: [],
    commands: [],
    marks: [],
    fairness: [],
    justice: [],
  };
  private readonly unfolding: Unfolding;
  private readonly positions: Valuation[] = [];
  private readonly indices = new Map<string, number>();
  private readonly closures = new Map<number, number[]>();
  /** For each move: the key of its letter, or nothing if no run shows it. */
  private readonly keys: (string | undefined)[];
  private readonly concurrent: Set<string | undefined>;
  private readonly done: Term;
  private readonly owed: Term;
  readonly start: number[];

  constructor(requirement: Requirement, keyOf: (event: MessageEnd) => string | undefined) {
    const { system } = this;
    const variable = (name: string, max: number): number =>
      system.variables.push({ name, type: 'integer', min: 0, max, initial: 0, lifetime: 'state' }) - 1;
    this.unfolding = new Unfolding(requirement.root, {
      variable,
      procedure: (name, body) => ({ kind: 'call', procedure: system.procedures.push({ name, body }) - 1 }),
      windowFull: () => [],
    });
    const { moves, copies, complete } = this.unfolding;
    const begun = variable('the subject has begun', 1);
    const first = copies.findIndex(({ part }) => part === requirement.subject);
    const own = new Set(copies.slice(first));
    this.keys = moves.map((move) => (move.kind === 'event' ? keyOf(move.event) : undefined));
    system.commands = moves.map((move, index) => {
      const begins = this.keys[index] !== undefined && own.has(move.copy) ? [assign(begun, TRUE)] : [];
      return {
        name: '',
        guard: isImpossible(move) ? not(TRUE) : move.guard,
        body: [...move.effect, ...begins, ...move.tidy],
        optional: false,
      };
    });
    this.concurrent = new Set(requirement.concurrent.map(keyOf));
    for (const event of allEvents(requirement.root)) this.concurrent.delete(keyOf(event));
    // The empty trace satisfies an `assert`, and matches no `neg` or scenario.
    this.done = requirement.kind === 'assert' ? complete : and(complete, read(begun));
    this.owed = and(
      allOf([...copies[first].before.values()]),
      requirement.unannounced ? read(begun) : TRUE,
      not(complete),
    );
    this.start = this.closure(this.indexOf(system.variables.map(() => 0)));
  }

  private indexOf(state: Valuation): number {
    const key = state.join();
    if (!this.indices.has(key)) this.indices.set(key, this.positions.push(state) - 1);
    if (this.positions.length > MAX_POSITIONS) throw new TooLarge();
    return this.indices.get(key)!;
  }

  private holds(term: Term, position: number): boolean {
    return evaluate(this.system, term, this.positions[position]) !== 0;
  }

  private after(move: number, position: number): number[] {
    return [...commandSteps(this.system, move, this.positions[position])].map(({ state }) =>
      this.indexOf(state),
    );
  }

  /** Makes every choice that is due, and every move that no run shows. Their order does not matter. */
  private closure(from: number): number[] {
    const known = this.closures.get(from);
    if (known) return known;
    const { moves } = this.unfolding;
    const [seen, settled] = [new Set([from]), new Array<number>()];
    for (const position of seen) {
      const silent = moves.flatMap((_, index) =>
        this.keys[index] === undefined && this.holds(this.system.commands[index].guard, position)
          ? [index]
          : [],
      );
      // A loop whose window is full may go on later, so that choice stays open.
      const waits = (index: number): boolean =>
        moves.some(
          (move) =>
            move.copy === moves[index].copy && move.kind === 'round' && this.holds(move.crowded, position),
        );
      const urgent = silent.find((index) => !waits(index));
      if (urgent === undefined) settled.push(position);
      for (const index of silent.filter(
        (other) => urgent === undefined || moves[other].copy === moves[urgent].copy,
      )) {
        for (const next of this.after(index, position)) seen.add(next);
      }
    }
    this.closures.set(from, settled);
    return settled;
  }

  /** A frame that covers a lifeline with no event in it lasts there until the frame is over. */
  private isWithin({ part, live, before, outcome }: Copy, lifeline: string, position: number): boolean {
    const covers = 'covered' in part && (part.covered.length === 0 || part.covered.includes(lifeline));
    const over = outcome.settled.get(lifeline) ?? (covers ? outcome.complete : TRUE);
    return this.holds(and(live, before.get(lifeline) ?? TRUE, not(over)), position);
  }

  private ignores(position: number, { key, lifeline, name, drawn }: Letter): boolean {
    const { copies } = this.unfolding;
    if (this.concurrent.has(key) || !this.isWithin(copies[0], lifeline, position)) return true;
    let ignored = !drawn;
    for (const copy of copies) {
      const { part } = copy;
      if (
        !('fragment' in part) ||
        (part.kind !== 'consider' && part.kind !== 'ignore') ||
        !this.isWithin(copy, lifeline, position)
      )
        continue;
      const listed = part.fragment.messageNames?.includes(name) ?? false;
      ignored = part.kind === 'consider' ? !listed : ignored || listed;
    }
    return ignored;
  }

  /** The positions after an event, and the messages that it completes. */
  step(positions: number[], letter: Letter): { positions: number[]; matched: MessageUse[] } {
    const [next, matched] = [new Set<number>(), new Set<MessageUse>()];
    this.unfolding.moves.forEach((move, index) => {
      if (this.keys[index] !== letter.key || move.kind !== 'event') return;
      for (const position of positions
        .flatMap((from) => this.after(index, from))
        .flatMap((at) => this.closure(at))) {
        next.add(position);
        if (this.isLastEnd(move.event)) matched.add(move.event.use);
      }
    });
    for (const position of positions) if (this.ignores(position, letter)) next.add(position);
    return { positions: [...next], matched: [...matched] };
  }

  private isLastEnd({ end, use }: MessageEnd): boolean {
    const receives = (move: InteractionMove, index: number): boolean =>
      move.kind === 'event' &&
      move.event.use === use &&
      move.event.end === 'receive' &&
      this.keys[index] !== undefined;
    return end === 'receive' || !this.unfolding.moves.some(receives);
  }

  isDone(position: number): boolean {
    return this.holds(this.done, position);
  }

  isOver(position: number): boolean {
    return this.holds(this.unfolding.complete, position);
  }

  /** All that leads up to the fragment has happened, and the fragment is not over. */
  owes(position: number): boolean {
    return this.holds(this.owed, position);
  }

  /** A run may be ahead of what the position can follow. */
  isCrowded(position: number): boolean {
    return this.holds(
      anyOf(this.unfolding.moves.flatMap((move) => (move.kind === 'round' ? [move.crowded] : []))),
      position,
    );
  }
}
