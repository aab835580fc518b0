import type { Readers, Solver } from './solver';

/** A set of numbers that grows past this size is widened to `many`. */
export const MAX_TRACKED_NUMBERS = 12;

/** What is known of a value before the model runs. */
export interface Possibilities {
  /** Empty when no value arrives here, or none has yet in the analysis. */
  tags: number[];
  numbers: number[] | 'many';
  /** Every number that it can be is a truth value. */
  boolean: boolean;
  /** Some number that it can be is a truth value. */
  sometimesBoolean: boolean;
}

/** The declared type of a slot, where it has one. */
export type Domain =
  { kind: 'boolean' } | { kind: 'range'; min: number; max: number } | { kind: 'literals'; tags: number[] };

export interface ShapeState extends Possibilities {
  fields: string[];
  domain?: Domain;
}

function union<Item>(known: Item[], added: Item[]): Item[] {
  const fresh = added.filter((item) => !known.includes(item));
  return fresh.length > 0 ? [...known, ...fresh] : known;
}

/** All that one slot can hold. */
export class Shape {
  private state: ShapeState = { tags: [], numbers: [], boolean: true, sometimesBoolean: false, fields: [] };
  private readonly readers: Readers = new Set();

  constructor(
    private readonly solver: Solver,
    private readonly topic: string,
  ) {}

  /** The same object until the shape grows. */
  get current(): Readonly<ShapeState> {
    this.solver.read(this.readers);
    return this.state;
  }

  join(value: Possibilities): void {
    const { state } = this;
    const numbers =
      state.numbers === 'many' || value.numbers === 'many' ? undefined : union(state.numbers, value.numbers);
    this.update({
      tags: union(state.tags, value.tags),
      numbers: numbers && numbers.length <= MAX_TRACKED_NUMBERS ? numbers : 'many',
      boolean: state.boolean && value.boolean,
      sometimesBoolean: state.sometimesBoolean || value.sometimesBoolean,
    });
  }

  addField(name: string): void {
    this.update({ fields: union(this.state.fields, [name]) });
  }

  /** The first declaration stands. */
  declare(domain: Domain | undefined): void {
    this.update({ domain: this.state.domain ?? domain });
  }

  private update(changes: Partial<ShapeState>): void {
    const keys = Object.keys(changes) as (keyof ShapeState)[];
    if (keys.every((key) => changes[key] === this.state[key])) return;
    this.solver.grow(this.readers, this.topic);
    this.state = { ...this.state, ...changes };
  }
}
