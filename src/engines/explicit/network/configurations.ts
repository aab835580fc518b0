import { allocate } from '../../budget';
import { NO_MESSAGE, type LocalStep, type Network, type Start } from './network';
import type { Place } from './local-execution';

/** Process p has its local state at 2p, and at 2p + 1 the number that stands for its inbox's contents. */
export type Configuration = Int32Array<ArrayBuffer>;

const EMPTY = 0;
const NO_STEPS: LocalStep[] = [];
const BYTES_PER_CONTENTS = 100;

/** How a network's configurations follow from each other. */
export class Transitions {
  /** For each number that stands for an inbox's contents: its length, its first message, and the others. */
  readonly lengths = [0];
  readonly heads = [NO_MESSAGE];
  readonly rests = [EMPTY];
  private readonly appended = new Map<number, number>();

  constructor(readonly network: Network) {}

  get usedBytes(): number {
    return this.lengths.length * BYTES_PER_CONTENTS;
  }

  configurationOf(places: NonNullable<Start['places']>): Configuration {
    return Int32Array.from(
      places.flatMap(({ local, messages }) => [
        local,
        messages.reduce((contents, message) => this.append(contents, message), EMPTY),
      ]),
    );
  }

  *messagesIn(process: number, at: Configuration): Generator<number> {
    for (let contents = at[2 * process + 1]; contents !== EMPTY; contents = this.rests[contents])
      yield this.heads[contents];
  }

  /** The steps that a process would take if all depended on itself. */
  stepsOf(process: number, from: Configuration): LocalStep[] {
    const { stepsAt } = this.network.processes[process];
    return stepsAt[from[2 * process]][this.heads[from[2 * process + 1]]] ?? NO_STEPS;
  }

  fits({ to, ahead }: Place, from: Configuration): boolean {
    return this.lengths[from[2 * to + 1]] + ahead < this.network.processes[to].capacity;
  }

  isPossible({ sends, overflow }: LocalStep, from: Configuration): boolean {
    if (overflow && this.fits(overflow, from)) return false;
    for (const send of sends) if (!this.fits(send, from)) return false;
    return true;
  }

  possibleSteps(from: Configuration): LocalStep[] {
    const possible: LocalStep[] = [];
    for (let process = 0; 2 * process < from.length; process++)
      for (const step of this.stepsOf(process, from)) if (this.isPossible(step, from)) possible.push(step);
    return possible;
  }

  /** Changes a configuration by a step that is possible there and does not halt. */
  perform({ process, target, takes, sends }: LocalStep, at: Configuration): Configuration {
    at[2 * process] = target;
    if (takes) at[2 * process + 1] = this.rests[at[2 * process + 1]];
    for (const { to, message } of sends) at[2 * to + 1] = this.append(at[2 * to + 1], message);
    return at;
  }

  private append(contents: number, message: number): number {
    const key = contents * this.network.messageCount + message;
    const known = this.appended.get(key);
    if (known !== undefined) return known;
    this.rests.push(contents === EMPTY ? EMPTY : this.append(this.rests[contents], message));
    this.heads.push(contents === EMPTY ? message : this.heads[contents]);
    allocate(() => this.appended.set(key, this.lengths.length));
    return this.lengths.push(this.lengths[contents] + 1) - 1;
  }
}

/** Numbers configurations in the order in which they are added. */
export class ConfigurationSet {
  size = 0;
  private words: Int32Array;
  /** Open addressing. An entry is 1 + a configuration's number. */
  private table = new Int32Array(16);

  constructor(private readonly width: number) {
    this.words = new Int32Array((width * this.table.length) / 2);
  }

  /** With room for the next time that it grows. */
  get neededBytes(): number {
    return 3 * (this.words.byteLength + this.table.byteLength);
  }

  read(index: number, into: Configuration = new Int32Array(this.width)): Configuration {
    const { words, width } = this;
    for (let at = 0; at < width; at++) into[at] = words[index * width + at];
    return into;
  }

  add(configuration: Configuration): number {
    const { words, width, table } = this;
    const mask = table.length - 1;
    let slot = this.hash(configuration, 0) & mask;
    for (; table[slot] !== 0; slot = (slot + 1) & mask) {
      const first = (table[slot] - 1) * width;
      let at = 0;
      while (at < width && words[first + at] === configuration[at]) at++;
      if (at === width) return table[slot] - 1;
    }
    words.set(configuration, this.size * width);
    table[slot] = ++this.size;
    if (2 * this.size === table.length) allocate(() => this.grow());
    return this.size - 1;
  }

  private hash(words: Int32Array, first: number): number {
    let hash = 0;
    for (let at = first; at < first + this.width; at++) {
      hash = Math.imul(hash ^ words[at], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  private grow(): void {
    const words = new Int32Array(2 * this.words.length);
    words.set(this.words);
    const table = new Int32Array(2 * this.table.length);
    for (let index = 0, mask = table.length - 1; index < this.size; index++) {
      let slot = this.hash(words, index * this.width) & mask;
      while (table[slot] !== 0) slot = (slot + 1) & mask;
      table[slot] = index + 1;
    }
    [this.words, this.table] = [words, table];
  }
}
