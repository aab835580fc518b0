/**
 * The set of states. States lie in the order in which they were found, which is also the search's queue. An
 * open-addressing table points at them: an entry's low bits are 1 + a state's number, and the others repeat
 * its hash, so that a probe seldom has to visit a state that differs.
 *
 * Steps are looked up a batch at a time. A first pass only touches their entries: those reads do not depend
 * on each other, so the processor waits for all their cache misses at once.
 */
import { BATCH_CAPACITY, NO_STATE, REGISTER, STATE, STEP, type Layout } from './layout';
import * as wasm from './wasm-encoder';
import {
  add,
  bitAnd,
  get,
  int,
  load,
  long,
  set,
  store,
  tee,
  type Code,
  type ModuleBuilder,
} from './wasm-encoder';

export interface TableFunctions {
  /** Given a command, puts the step to `next` in the batch, and makes `next` ready for another step. */
  emit: number;
  flush: number;
  /** Enters the states from one number up to another in a table that lacks them. */
  rehash: number;
}

const GOLDEN_RATIO = 0x9e3779b97f4a7c15n;

export function eachWord(count: number, code: (offset: number, word: number) => Code): Code[] {
  return Array.from({ length: count }, (_, word) => code(4 * word, word));
}

export function stateAddress(layout: Layout, state: Code): Code {
  return add(wasm.multiply(state, int(layout.stateBytes)), int(layout.states));
}

/** Makes `next` equal to `current`, but for the pulses. */
export function resetNext(layout: Layout): Code {
  return eachWord(layout.words, (offset, word) => {
    const value = load(layout.current + offset);
    const rested = wasm.bitOr(bitAnd(value, int(~layout.pulseBits[word])), int(layout.restingPulses[word]));
    return store(layout.next + offset, layout.pulseBits[word] ? rested : value);
  });
}

/** A sum of the words, each times its own odd constant, mixed once. */
function hashCode(words: Code[], sum: number): Code {
  let factor = GOLDEN_RATIO;
  const products = words.map((word) => {
    factor = BigInt.asUintN(64, (factor ^ (factor >> 29n)) * GOLDEN_RATIO) | 1n;
    return long.add([], long.multiply(long.fromInt(word), long.constant(factor)));
  });
  const high = (value: Code): Code => long.shiftRight(value, long.constant(32n));
  const folded = long.bitXor(tee(sum, [long.constant(0n), products]), high(get(sum)));
  return long.toInt(high(long.multiply(folded, long.constant(GOLDEN_RATIO))));
}

/** Runs the body for each value of a local, from its present one up to `end`. */
function upTo(local: number, end: Code, stride: number, body: Code): Code {
  return wasm.ifThen(
    wasm.lessUnsigned(get(local), end),
    wasm.loop(body, wasm.jumpIf(0, wasm.lessUnsigned(tee(local, add(get(local), int(stride))), end))),
  );
}

function defineFlush(module: ModuleBuilder, layout: Layout, onBatch: number): number {
  const [step, end, table, mask, count, hash, slot, entry, state, target] = Array(10).keys();
  const slotAddress = (index: Code): Code => add(get(table), wasm.shiftLeft(index, int(2)));
  const eachStep = (body: Code): Code => [
    set(step, int(layout.batch)),
    upTo(step, get(end), layout.stepBytes, body),
  ];
  const stepWord = (offset: number): Code => load(STEP.words + offset, get(step));

  const leaveIfSame = wasm.block(
    wasm.jumpIf(0, wasm.greaterUnsigned(wasm.bitXor(get(entry), get(hash)), get(mask))),
    set(state, stateAddress(layout, tee(target, wasm.subtract(bitAnd(get(entry), get(mask)), int(1))))),
    eachWord(layout.words, (offset) =>
      wasm.jumpIf(0, wasm.unequal(load(STATE.words + offset, get(state)), stepWord(offset))),
    ),
    // Out of this block, the `if`, the probing loop and the block round the insertion.
    wasm.jump(3),
  );
  const insert = [
    set(state, stateAddress(layout, tee(target, get(count)))),
    store(STATE.parent, load(STEP.source, get(step)), get(state)),
    eachWord(layout.words, (offset) => store(STATE.words + offset, stepWord(offset), get(state))),
    set(count, add(get(count), int(1))),
    store(
      0,
      wasm.bitOr(bitAnd(get(hash), wasm.bitXor(get(mask), int(-1))), get(count)),
      slotAddress(get(slot)),
    ),
  ];
  const lookUp = wasm.block(
    set(slot, bitAnd(tee(hash, load(STEP.target, get(step))), get(mask))),
    wasm.loop(
      wasm.ifThen(tee(entry, load(0, slotAddress(get(slot)))), [
        leaveIfSame,
        set(slot, bitAnd(add(get(slot), int(1)), get(mask))),
        wasm.jump(1),
      ]),
    ),
    wasm.ifThen(load(REGISTER.lookUpOnly), set(target, int(NO_STATE)), insert),
  );
  const touch = load(0, slotAddress(bitAnd(load(STEP.target, get(step)), get(mask))));

  return module.define(
    { ints: 10 },
    set(end, add(wasm.multiply(load(REGISTER.batchSize), int(layout.stepBytes)), int(layout.batch))),
    set(table, load(REGISTER.table)),
    set(mask, load(REGISTER.tableMask)),
    set(count, load(REGISTER.stateCount)),
    eachStep(set(entry, add(get(entry), touch))),
    store(REGISTER.sink, get(entry)),
    eachStep([lookUp, store(STEP.target, get(target), get(step))]),
    store(REGISTER.stateCount, get(count)),
    wasm.call(onBatch, load(REGISTER.batchSize)),
    store(REGISTER.batchSize, int(0)),
  );
}

function defineEmit(module: ModuleBuilder, layout: Layout, flush: number): number {
  const [command, size, step, word, sum] = Array(5).keys();
  const copiedWords = eachWord(layout.words, (offset) => [
    store(STEP.words + offset, tee(word, load(layout.next + offset)), get(step)),
    get(word),
  ]);
  return module.define(
    { parameters: 1, ints: 3, longs: 1 },
    set(
      step,
      add(wasm.multiply(tee(size, load(REGISTER.batchSize)), int(layout.stepBytes)), int(layout.batch)),
    ),
    store(STEP.target, hashCode(copiedWords, sum), get(step)),
    store(STEP.source, load(REGISTER.source), get(step)),
    store(STEP.command, get(command), get(step)),
    eachWord(layout.timerWords, (offset) => [
      store(STEP.words + 4 * layout.words + offset, load(layout.startedTimers + offset), get(step)),
      store(layout.startedTimers + offset, int(0)),
    ]),
    resetNext(layout),
    store(REGISTER.ordinal, add(load(REGISTER.ordinal), int(1))),
    store(REGISTER.batchSize, add(get(size), int(1))),
    wasm.ifThen(wasm.equal(get(size), int(BATCH_CAPACITY - 1)), wasm.call(flush)),
  );
}

function defineRehash(module: ModuleBuilder, layout: Layout): number {
  const [first, end, index, table, mask, state, hash, slot, touched, sum] = Array(10).keys();
  const slotAddress = add(get(table), wasm.shiftLeft(bitAnd(get(slot), get(mask)), int(2)));
  const eachState = (body: Code): Code => [set(index, get(first)), upTo(index, get(end), 1, body)];
  const words = eachWord(layout.words, (offset) => load(STATE.words + offset, get(state)));
  const locate = [set(state, stateAddress(layout, get(index))), set(slot, tee(hash, hashCode(words, sum)))];
  const entry = wasm.bitOr(bitAnd(get(hash), wasm.bitXor(get(mask), int(-1))), add(get(index), int(1)));
  return module.define(
    { parameters: 2, ints: 7, longs: 1 },
    set(table, load(REGISTER.table)),
    set(mask, load(REGISTER.tableMask)),
    eachState([locate, set(touched, add(get(touched), load(0, slotAddress)))]),
    store(REGISTER.sink, get(touched)),
    eachState([
      locate,
      wasm.loop(wasm.ifThen(load(0, slotAddress), [set(slot, add(get(slot), int(1))), wasm.jump(1)])),
      store(0, entry, slotAddress),
    ]),
  );
}

/** `onBatch` is told the size of each batch once its targets are known, and must leave room for another. */
export function defineTable(module: ModuleBuilder, layout: Layout, onBatch: number): TableFunctions {
  const flush = defineFlush(module, layout, onBatch);
  return { flush, emit: defineEmit(module, layout, flush), rehash: defineRehash(module, layout) };
}
