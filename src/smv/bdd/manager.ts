import { rowsOf, WORDS_PER_EVENT, type EventTable, type LocalRelation } from './event-table';
import { instantiateKernel, MAX_EVENTS, WORK_PER_POLL, type Bdd, type Kernel } from './kernel';

export const FALSE: Bdd = 0;
export const TRUE: Bdd = 1;

export function not(f: Bdd): Bdd {
  return f ^ 1;
}

export type Resource = 'time' | 'memory';

/** Ends an operation that passed a limit. The diagrams stay usable. */
export class Exhausted extends Error {
  constructor(readonly resource: Resource) {
    super(`Out of ${resource}`);
  }
}

export interface BddLimits {
  deadline: number;
  memoryBytes: number;
  /** For tests: start with tiny tables, collect garbage at every chance, and pass every `threshold`. */
  stress?: boolean;
}

const WORDS_PER_NODE = 4;
const OPERATIONS_PER_POLL = 4096;
/** A number of nodes that is not worth any trouble. */
const SMALL = 2000;

/**
 * The kernel, with the roots that its collector needs. Every result stays alive until the enclosing `scope`
 * ends; what must live longer goes into a list that `withHeld` or `hold` has made a root.
 */
export class BddManager {
  /** Cache misses so far: a measure of effort that is the same on every machine. */
  work = 0;
  /** Called now and then, also from inside an operation, which it may end by throwing. */
  onWork?: (work: number) => void;
  private readonly kernel: Kernel;
  private readonly temporaries: Bdd[] = [];
  private readonly held = new Set<Bdd[]>([this.temporaries]);
  private readonly nodesAddress: number;
  private words = new Uint32Array();
  private operations = 0;
  private nextTableKey = 0;
  private loadedTable?: EventTable;

  constructor(
    module: WebAssembly.Module,
    private readonly limits: BddLimits,
  ) {
    this.kernel = instantiateKernel(module, {
      poll: () => this.spend(WORK_PER_POLL),
      outOfMemory: () => {
        throw new Exhausted('memory');
      },
      markRoots: () => this.held.forEach((list) => list.forEach((f) => this.kernel.mark(f))),
    });
    this.nodesAddress = this.kernel.initialise(
      limits.stress ? 16 : 1 << 16,
      Math.min(limits.memoryBytes, 2 ** 31 - 1),
    );
    if (limits.stress) this.kernel.collectAtEverySafePoint();
  }

  private spend(work: number): void {
    this.work += work;
    if (Date.now() > this.limits.deadline) throw new Exhausted('time');
    this.onWork?.(this.work);
  }

  /** A size or an effort past which a method for large models is used. Under stress, small models test it too. */
  threshold(usual: number): number {
    return this.limits.stress ? -1 : usual;
  }

  /** A list whose members stay alive until it is released. */
  hold(): Bdd[] {
    const list: Bdd[] = [];
    this.held.add(list);
    return list;
  }

  release(list: Bdd[]): void {
    this.held.delete(list);
  }

  /** Runs `body` with a list whose members stay alive meanwhile, and frees all else that it made. */
  withHeld<T>(body: (list: Bdd[]) => T): T {
    const list = this.hold();
    try {
      return this.discarding(() => body(list));
    } finally {
      this.release(list);
    }
  }

  /** Frees every diagram that `body` made and did not hold. */
  discarding<T>(body: () => T): T {
    const length = this.temporaries.length;
    try {
      return body();
    } finally {
      this.temporaries.length = length;
    }
  }

  /** Frees every diagram that `body` made, but for its result. */
  scope(body: () => Bdd): Bdd {
    const result = this.discarding(body);
    this.temporaries.push(result);
    return result;
  }

  /** Applies `step` until nothing changes, and frees each value as the next arrives. */
  fixedPoint(start: Bdd, step: (current: Bdd) => Bdd): Bdd {
    return this.scope(() => {
      const slot = this.temporaries.push(start) - 1;
      for (let current = start; ;) {
        const next = this.discarding(() => step(current));
        if (next === current) return current;
        current = this.temporaries[slot] = next;
      }
    });
  }

  private track(result: Bdd): Bdd {
    if (result > TRUE) this.temporaries.push(result);
    if (++this.operations % OPERATIONS_PER_POLL === 0) this.spend(OPERATIONS_PER_POLL);
    this.kernel.safePoint();
    return result;
  }

  /** `level` lies above those of both branches. */
  node(level: number, low: Bdd, high: Bdd): Bdd {
    return this.track(this.kernel.make(level, low, high));
  }

  variable(level: number): Bdd {
    return this.node(level, FALSE, TRUE);
  }

  cube(levels: Iterable<number>): Bdd {
    return [...levels].sort((a, b) => b - a).reduce((rest, level) => this.node(level, FALSE, rest), TRUE);
  }

  and(f: Bdd, g: Bdd): Bdd {
    if (f === TRUE || g === TRUE) return f === TRUE ? g : f;
    return this.track(this.kernel.and(f, g));
  }

  or(f: Bdd, g: Bdd): Bdd {
    return not(this.and(not(f), not(g)));
  }

  xor(f: Bdd, g: Bdd): Bdd {
    return f <= TRUE || g <= TRUE ? f ^ g : this.track(this.kernel.xor(f, g));
  }

  choose(condition: Bdd, then: Bdd, otherwise: Bdd): Bdd {
    return this.track(this.kernel.choose(condition, then, otherwise));
  }

  /**
   * Works from the bottom up, so that each step rebuilds little. The result is arbitrary outside `care`, to which
   * a conjunction is confined once it outgrows that.
   */
  all(operands: Bdd[], care: Bdd = TRUE): Bdd {
    if (operands.length <= 2 && care === TRUE) return this.and(operands[0] ?? TRUE, operands[1] ?? TRUE);
    return this.scope(() => {
      const slot = this.temporaries.push(TRUE) - 1;
      for (const operand of operands.toSorted((a, b) => this.level(b) - this.level(a))) {
        const { work } = this;
        const result = this.and(this.temporaries[slot], operand);
        const hasOutgrown =
          care !== TRUE && this.work > work && this.size(result) > 2 * this.size(care) + SMALL;
        this.temporaries[slot] = hasOutgrown ? this.and(result, care) : result;
        this.temporaries.length = slot + 1;
      }
      return this.temporaries[slot];
    });
  }

  any(operands: Bdd[], care: Bdd = TRUE): Bdd {
    return not(this.all(operands.map(not), care));
  }

  intersects(f: Bdd, g: Bdd): boolean {
    return this.kernel.intersects(f, g) === TRUE;
  }

  /** A diagram, usually smaller, that agrees with `f` wherever `care` holds. */
  simplify(f: Bdd, care: Bdd): Bdd {
    const simplified = this.track(this.kernel.simplify(f, care));
    return this.size(simplified) < this.size(f) ? simplified : f;
  }

  andExists(f: Bdd, g: Bdd, cube: Bdd): Bdd {
    return this.track(this.kernel.andExists(f, g, cube));
  }

  exists(f: Bdd, cube: Bdd): Bdd {
    return this.andExists(f, TRUE, cube);
  }

  prime(f: Bdd, written: Bdd): Bdd {
    return this.track(this.kernel.prime(f, written));
  }

  unprime(f: Bdd): Bdd {
    return this.track(this.kernel.unprime(f));
  }

  holdUnwritten(f: Bdd, written: Bdd): Bdd {
    return this.track(this.kernel.holdUnwritten(f, written));
  }

  compose(first: Bdd, second: Bdd, written: Bdd): Bdd {
    return this.track(this.kernel.compose(first, second, written));
  }

  /** The caller keeps the relations and cubes alive. */
  eventTable(events: LocalRelation[]): EventTable {
    if (events.length > MAX_EVENTS) throw new Exhausted('memory');
    const rows = rowsOf(this, events);
    const key = this.nextTableKey;
    this.nextTableKey += events.length;
    return { rows, key };
  }

  private load(table: EventTable): number {
    if (this.loadedTable !== table) this.memory().set(table.rows, this.kernel.eventTable() / 4);
    this.loadedTable = table;
    return table.rows.length / WORDS_PER_EVENT;
  }

  /** The states one event after (or before) those given. */
  step(states: Bdd, table: EventTable, backward: boolean): Bdd {
    return this.track(this.kernel.step(states, this.load(table), table.key, backward));
  }

  /** The states any number of events after (or before) those given, by paths that stay inside `within`. */
  saturate(states: Bdd, within: Bdd, table: EventTable, backward: boolean): Bdd {
    const start = this.and(states, within);
    return this.track(this.kernel.saturate(start, within, this.load(table), table.key, backward));
  }

  size(f: Bdd): number {
    return this.kernel.size(f);
  }

  /** The levels that `f` depends on, from the top down. */
  support(f: Bdd, levelCount: number): number[] {
    const address = this.kernel.support(f, levelCount);
    const flags = new Uint8Array(this.memory().buffer, address, levelCount);
    const levels: number[] = [];
    for (let level = flags.indexOf(1); level >= 0; level = flags.indexOf(1, level + 1)) levels.push(level);
    return levels;
  }

  /** A view is emptied when the memory grows. */
  private memory(): Uint32Array {
    if (this.words.length === 0) this.words = new Uint32Array(this.kernel.memory.buffer);
    return this.words;
  }

  /** For a constant, a number past every level. */
  level(f: Bdd): number {
    return this.memory()[this.nodesAddress / 4 + (f >> 1) * WORDS_PER_NODE];
  }

  branch(f: Bdd, value: number): Bdd {
    return this.memory()[this.nodesAddress / 4 + (f >> 1) * WORDS_PER_NODE + 1 + value] ^ (f & 1);
  }
}
