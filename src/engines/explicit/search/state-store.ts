import type { Valuation } from '../../../system/interpreter';
import type { System } from '../../../system/system';
import { allocate, LimitReached } from '../../budget';
import {
  compileSearch,
  type CompiledSearch,
  type SearchExports,
  type SearchImports,
} from '../compile/compile-search';
import {
  BATCH_CAPACITY,
  NO_STATE,
  REGISTER,
  STATE,
  STEP,
  type Layout,
  type Watches,
} from '../compile/layout';
import type { GraphBuilder } from '../graph/graph';

const [SOURCE_WORD, COMMAND_WORD, TARGET_WORD] = [STEP.source >> 2, STEP.command >> 2, STEP.target >> 2];
const PAGE_BYTES = 65536;
const FIRST_SLOTS = 2048;
const FULLEST_TABLE = 0.75;
/** Below this size a table grows fourfold, as the time saved matters more than the memory. */
const LARGE_TABLE_SLOTS = 2 ** 22;
/** WebAssembly moves to optimised code only between calls, so long loops are cut into calls of this many states. */
const STATES_PER_CALL = 512;

/** A step, as its source and its place among that source's steps. */
export interface StepPlace {
  source: number;
  ordinal: number;
}

/** A set of timers. Up to 32 fit a number, which is much the cheaper key. */
export type TimerBits = number | bigint;

/** The compiled search of one System, and the memory in which it keeps its states. */
export class StateStore {
  /** Told of each batch of steps, which `copySteps`, `commandOf` and `targetOf` can then read. */
  onBatch: (size: number) => void = () => {};
  readonly chooses: CompiledSearch['chooses'];
  private readonly layout: Layout;
  private readonly memory: WebAssembly.Memory;
  private readonly code: SearchExports;
  private words: Int32Array;
  private slots = 0;
  private capacity = 0;

  constructor(
    private readonly system: System,
    watches: Watches,
  ) {
    const { layout, bytes, chooses } = compileSearch(system, watches);
    this.layout = layout;
    this.chooses = chooses;
    this.memory = allocate(() => new WebAssembly.Memory({ initial: Math.ceil(layout.states / PAGE_BYTES) }));
    this.words = new Int32Array(this.memory.buffer);
    const host: SearchImports = {
      memory: this.memory,
      onBatch: (size) => this.onBatch(size),
      outOfRange: (variable, value) => {
        const { name, min, max } = system.variables[variable];
        throw new Error(`The System gives ${name} the value ${value}, outside ${min}..${max}.`);
      },
    };
    const instance = new WebAssembly.Instance(new WebAssembly.Module(bytes), { host });
    this.code = instance.exports as unknown as SearchExports;
    watches.invariants.forEach((_, index) => (this.words[layout.unbroken / 4 + (index >>> 5)] |= 1 << index));
  }

  get size(): number {
    return this.read(REGISTER.stateCount);
  }

  get usedBytes(): number {
    return this.layout.states + this.size * this.layout.stateBytes + 4 * this.slots;
  }

  /** Makes sure that another batch of new states fits, within `limitBytes` in all. */
  makeRoom(limitBytes: number): void {
    const needed = this.size + BATCH_CAPACITY;
    if (needed <= this.capacity) return;
    const { states, stateBytes } = this.layout;
    const capacityWith = (slots: number): number =>
      Math.floor(Math.min(slots * FULLEST_TABLE, (limitBytes - states - 4 * slots) / stateBytes));
    const sizes = [this.slots < LARGE_TABLE_SLOTS ? 4 : 2, 2].map((by) => this.slots * by || FIRST_SLOTS);
    const slots = sizes.reduce((best, size) => (capacityWith(size) > capacityWith(best) ? size : best));
    if (capacityWith(slots) < needed) throw new LimitReached('memory');
    this.rebuildTable(slots, capacityWith(slots));
  }

  /** Emits all the steps from one state, or with NO_STATE the outcomes of `start`. */
  emitSteps(source: number): void {
    if (source === NO_STATE) {
      this.loadInitialValues();
      this.code.start();
    } else {
      this.code.expand(source);
    }
    this.code.flush();
  }

  /** In a search in time: only the steps that fire this timer, or with NO_TIMER those that fire none. */
  emitStepsFiring(source: number, timer: number): void {
    this.write(REGISTER.firing, timer);
    this.emitSteps(source);
  }

  /** Of the state whose steps were emitted last. The sets have a bit for each timer. */
  pace(): { urgent: boolean; running: TimerBits; binding: TimerBits } {
    return {
      urgent: this.read(REGISTER.urgent) !== 0,
      running: this.timerBits(this.layout.runningTimers),
      binding: this.timerBits(this.layout.bindingTimers),
    };
  }

  timersStartedBy(step: number): TimerBits {
    const { batch, stepBytes, words } = this.layout;
    return this.timerBits(batch + step * stepBytes + STEP.words + 4 * words);
  }

  /** Expands some more states. False when there are none left. */
  advance(): boolean {
    const end = this.read(REGISTER.cursor) + STATES_PER_CALL;
    this.code.expandUpTo(end);
    return this.read(REGISTER.cursor) === end;
  }

  /** Drops any step that was interrupted. From now on steps are looked up, and no state is added. */
  freeze(): void {
    for (const register of [REGISTER.batchSize, REGISTER.choicesMade, REGISTER.choicesGiven])
      this.write(register, 0);
    this.write(REGISTER.lookUpOnly, 1);
  }

  /** Adds the batch's steps, but for those of `start`, to a graph. */
  copySteps(size: number, builder: GraphBuilder): void {
    const { words, layout } = this;
    const stride = layout.stepBytes >>> 2;
    for (let at = layout.batch >>> 2, end = at + size * stride; at < end; at += stride) {
      const source = words[at + SOURCE_WORD];
      if (source !== NO_STATE) builder.addEdge(source, words[at + COMMAND_WORD] + 1, words[at + TARGET_WORD]);
    }
  }

  commandOf(step: number): number {
    return this.read(this.layout.batch + step * this.layout.stepBytes + STEP.command);
  }

  targetOf(step: number): number {
    return this.read(this.layout.batch + step * this.layout.stepBytes + STEP.target);
  }

  parentOf(state: number): number {
    return this.read(this.addressOf(state) + STATE.parent);
  }

  /** Labels `32 * word` to `32 * word + 31` of an expanded state. */
  labelsOf(state: number, word: number): number {
    return this.read(this.addressOf(state) + STATE.words + 4 * (this.layout.words + word));
  }

  valuationOf(state: number): Valuation {
    return this.layout.fields.map((field, variable) => {
      if (!field) return 0;
      const word = this.read(this.addressOf(state) + STATE.words + 4 * field.word);
      return (((word >>> field.shift) & field.mask) >>> 0) + this.system.variables[variable].min;
    });
  }

  /** The first state found that breaks one of the watched invariants. */
  breakerOf(invariant: number): number | undefined {
    const unbroken = this.read(this.layout.unbroken + 4 * (invariant >>> 5)) & (1 << invariant);
    return unbroken ? undefined : this.read(this.layout.breakers + 4 * invariant);
  }

  /** The first step found that passes one of the watched marks. */
  firstPassOf(mark: number): StepPlace | undefined {
    const address = this.layout.passes + 8 * mark;
    return this.read(address)
      ? { source: this.read(address + 4), ordinal: this.read(address) - 1 }
      : undefined;
  }

  private timerBits(address: number): TimerBits {
    if (this.layout.timerWords <= 1) return this.layout.timerWords && this.read(address);
    let bits = 0n;
    for (let word = this.layout.timerWords; word-- > 0;)
      bits = (bits << 32n) | BigInt(this.read(address + 4 * word) >>> 0);
    return bits;
  }

  private read(address: number): number {
    return this.words[address >>> 2];
  }

  private write(address: number, value: number): void {
    this.words[address >>> 2] = value;
  }

  private addressOf(state: number): number {
    return this.layout.states + state * this.layout.stateBytes;
  }

  private loadInitialValues(): void {
    const first = this.layout.current / 4;
    this.words.fill(0, first, first + this.layout.words);
    this.system.variables.forEach(({ initial, min }, variable) => {
      const field = this.layout.fields[variable];
      if (field) this.words[first + field.word] |= (initial - min) << field.shift;
    });
  }

  /** The table follows the states. It is rebuilt from them, so they can grow over its old place. */
  private rebuildTable(slots: number, capacity: number): void {
    const table = this.addressOf(capacity);
    const oldBytes = this.memory.buffer.byteLength;
    allocate(() => this.memory.grow(Math.max(0, Math.ceil((table + 4 * slots - oldBytes) / PAGE_BYTES))));
    this.words = new Int32Array(this.memory.buffer);
    this.words.fill(0, table / 4, table / 4 + slots);
    this.slots = slots;
    this.capacity = capacity;
    this.write(REGISTER.table, table);
    this.write(REGISTER.tableMask, slots - 1);
    for (let first = 0; first < this.size; first += STATES_PER_CALL)
      this.code.rehash(first, Math.min(this.size, first + STATES_PER_CALL));
  }
}
