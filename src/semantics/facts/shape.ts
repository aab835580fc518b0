import type { Readers, Solver } from './solver';
import { COMPOUND } from './symbols';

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
  domain?: Domain;
}

const NO_FIELDS: ReadonlySet<string> = new Set();

function union<Item>(known: Item[], added: Item[]): Item[] {
  if (added.every((item) => known.includes(item))) return known;
  return known.concat(added.filter((item) => !known.includes(item)));
}

/** What either of two values can be. */
export function joined(one: Possibilities, other: Possibilities): Possibilities {
  const numbers =
    one.numbers === 'many' || other.numbers === 'many' ? undefined : union(one.numbers, other.numbers);
  return {
    tags: union(one.tags, other.tags),
    numbers: numbers && numbers.length <= MAX_TRACKED_NUMBERS ? numbers : 'many',
    boolean: one.boolean && other.boolean,
    sometimesBoolean: one.sometimesBoolean || other.sometimesBoolean,
  };
}

/**
 * All that one slot can hold. Code that only writes the slot depends on its structure and not on its values, which
 * grow far more often, so the two have their own readers.
 */
export class Shape {
  private state: ShapeState = {
    tags: [],
    numbers: [],
    boolean: true,
    sometimesBoolean: false,
    domain: undefined,
  };
  private fieldNames?: Set<string>;
  private readonly valueReaders: Readers = new Set();
  private readonly structureReaders: Readers = new Set();

  constructor(
    private readonly solver: Solver,
    private readonly topic: string,
  ) {}

  /** The same object until the values grow. */
  get current(): Readonly<ShapeState> {
    this.solver.read(this.valueReaders);
    return this.state;
  }

  get fields(): ReadonlySet<string> {
    this.solver.read(this.structureReaders);
    return this.fieldNames ?? NO_FIELDS;
  }

  get domain(): Domain | undefined {
    this.solver.read(this.structureReaders);
    return this.state.domain;
  }

  get mayBeRecord(): boolean {
    this.solver.read(this.structureReaders);
    return this.state.tags.includes(COMPOUND);
  }

  join(value: Possibilities): void {
    const { state } = this;
    const { tags, numbers, boolean, sometimesBoolean } = joined(state, value);
    if (
      tags === state.tags &&
      numbers === state.numbers &&
      boolean === state.boolean &&
      sometimesBoolean === state.sometimesBoolean
    )
      return;
    this.solver.grow(this.valueReaders, this.topic);
    if (tags.includes(COMPOUND) && !state.tags.includes(COMPOUND))
      this.solver.grow(this.structureReaders, this.topic);
    this.state = { tags, numbers, boolean, sometimesBoolean, domain: state.domain };
  }

  addField(name: string): void {
    if (this.fieldNames?.has(name)) return;
    this.solver.grow(this.structureReaders, this.topic);
    (this.fieldNames ??= new Set()).add(name);
  }

  /** The first declaration stands. */
  declare(domain: Domain | undefined): void {
    if (!domain || this.state.domain) return;
    this.solver.grow(this.valueReaders, this.topic);
    this.solver.grow(this.structureReaders, this.topic);
    this.state = { ...this.state, domain };
  }
}
