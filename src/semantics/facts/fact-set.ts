import type { Readers, Solver } from './solver';

/** A set that only grows, in the order in which its items were found. */
export class FactSet<Item = string> {
  private readonly list: Item[] = [];
  private readonly indices = new Map<unknown, number>();
  private readonly readers: Readers = new Set();

  constructor(
    private readonly solver: Solver,
    private readonly topic: string,
    private readonly keyOf: (item: Item) => unknown = (item) => item,
  ) {}

  add(item: Item): void {
    const key = this.keyOf(item);
    if (this.indices.has(key)) return;
    this.solver.grow(this.readers, `${this.topic}: ${key}`);
    this.indices.set(key, this.list.push(item) - 1);
  }

  items(): readonly Item[] {
    this.solver.read(this.readers);
    return this.list;
  }

  /** -1 for an item that is not in the set. */
  indexOf(item: Item): number {
    const index = this.indices.get(this.keyOf(item));
    if (index === undefined) this.solver.read(this.readers);
    return index ?? -1;
  }

  has(item: Item): boolean {
    return this.indexOf(item) >= 0;
  }
}

/** False until some site finds it true. */
export class FactFlag {
  private value = false;
  private readonly readers: Readers = new Set();

  constructor(
    private readonly solver: Solver,
    private readonly topic: string,
  ) {}

  set(): void {
    if (!this.value) this.solver.grow(this.readers, this.topic);
    this.value = true;
  }

  get isSet(): boolean {
    this.solver.read(this.readers);
    return this.value;
  }
}
