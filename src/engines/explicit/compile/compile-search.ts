import { IDLE, type Command, type System } from '../../../system/system';
import { BodyCode, BODY_SIGNATURE } from './body-code';
import { bodyFacts } from './body-facts';
import { dispatchCode, outline } from './dispatch-code';
import { layOut, NO_STATE, NO_TIMER, REGISTER, STATE, wordsFor, type Layout, type Watches } from './layout';
import { defineTable, eachWord, resetNext, stateAddress } from './table-code';
import { TermCode } from './term-code';
import * as wasm from './wasm-encoder';
import { call, get, int, load, store, type Code, type ModuleBuilder } from './wasm-encoder';

export interface SearchImports extends WebAssembly.ModuleImports {
  memory: WebAssembly.Memory;
  onBatch: (size: number) => void;
  outOfRange: (variable: number, value: number) => never;
}

export interface SearchExports {
  /** Emits the outcomes of `start`, from the values in `current`. */
  start(): void;
  /** Emits a stored state's steps, and checks and labels the state. */
  expand(state: number): void;
  /** Expands the states that wait, and those that they add, up to this number. */
  expandUpTo(end: number): void;
  flush(): void;
  rehash(first: number, end: number): void;
}

export interface CompiledSearch {
  layout: Layout;
  bytes: Uint8Array<ArrayBuffer>;
  /** Whether a command's body, or with IDLE `start`, has a `choose`. */
  chooses: (command: number) => boolean;
}

function setBit(address: number, bit: number): Code {
  const word = address + 4 * (bit >>> 5);
  return store(word, wasm.bitOr(load(word), int(1 << bit)));
}

/** An invariant that is broken costs nothing more, and 32 of them are skipped with one test. */
function invariantChecks(module: ModuleBuilder, layout: Layout, terms: TermCode, watches: Watches): Code[] {
  return eachWord(wordsFor(watches.invariants.length), (offset, word) => {
    const unbroken = layout.unbroken + offset;
    const checks = watches.invariants
      .slice(32 * word, 32 * word + 32)
      .map((condition, bit) =>
        wasm.block(
          wasm.jumpIf(0, wasm.isZero(wasm.bitAnd(load(unbroken), int(1 << bit)))),
          wasm.jumpIf(0, terms.test(condition)),
          store(unbroken, wasm.bitXor(load(unbroken), int(1 << bit))),
          store(layout.breakers + 4 * (32 * word + bit), load(REGISTER.source)),
        ),
      );
    return wasm.ifThen(load(unbroken), outline(module, checks));
  });
}

/** Compiles a breadth-first search of one System. */
export function compileSearch(system: System, watches: Watches): CompiledSearch {
  const factsOf = bodyFacts(system);
  const bodies = [system.start, ...system.commands.map(({ body }) => body)];
  const mostChoices = bodies.reduce((most, body) => Math.max(most, factsOf(body).choices), 0);
  const layout = layOut(system, watches, mostChoices);

  const module = new wasm.ModuleBuilder();
  const onBatch = module.importFunction('onBatch', { parameters: 1 });
  const outOfRange = module.importFunction('outOfRange', { parameters: 2 });
  const { emit, flush, rehash } = defineTable(module, layout, onBatch);
  const bodyCode = new BodyCode({ system, layout, watches, module, factsOf, emit, outOfRange });
  const terms = new TermCode(system, layout, 'current');

  // These run after the steps, which note on their way the commands that are enabled.
  const inspection = outline(module, [
    ...invariantChecks(module, layout, terms, watches),
    ...watches.labels.map(({ term }, label) => wasm.ifThen(terms.test(term), setBit(layout.labels, label))),
    ...(watches.timers ?? []).map(({ running }, timer) =>
      wasm.ifThen(terms.test(running), setBit(layout.runningTimers, timer)),
    ),
  ]);
  const whenFiring = (timer: number, code: Code): Code =>
    watches.timers ? wasm.ifThen(wasm.equal(load(REGISTER.firing), int(timer)), code) : code;
  const notePace = ({ urgent, timer }: Command): Code => [
    urgent ? store(REGISTER.urgent, int(1)) : [],
    timer === undefined ? [] : setBit(layout.bindingTimers, timer),
  ];
  const steps = dispatchCode(system, module, terms, (command) => [
    terms.readsEnabled ? setBit(layout.enabledCommands, command) : [],
    system.commands[command].optional ? [] : store(REGISTER.busy, int(1)),
    watches.timers ? notePace(system.commands[command]) : [],
    whenFiring(
      system.commands[command].timer ?? NO_TIMER,
      bodyCode.outcomes(command, system.commands[command].body),
    ),
  ]);
  const clear = (address: number, words: number): Code =>
    eachWord(words, (at) => store(address + at, int(0)));
  const begin = (source: Code): Code => [
    store(REGISTER.source, source),
    store(watches.timers ? REGISTER.urgent : REGISTER.ordinal, int(0)),
    clear(layout.runningTimers, layout.timerWords),
    clear(layout.bindingTimers, layout.timerWords),
    resetNext(layout),
  ];

  // Without pulses, the idle step leads to no new state.
  const idleMatters = watches.keepsGraph || layout.pulseBits.some((bits) => bits !== 0);
  // Local 0 is the state's number only until the first body runs.
  const address = 1;
  const expand = module.define(
    { parameters: 1, ints: 1 },
    wasm.set(address, stateAddress(layout, get(0))),
    eachWord(layout.words, (at) => store(layout.current + at, load(STATE.words + at, get(address)))),
    begin(get(0)),
    store(REGISTER.busy, int(0)),
    clear(layout.labels, layout.labelWords),
    clear(layout.enabledCommands, terms.readsEnabled ? wordsFor(system.commands.length) : 0),
    steps,
    idleMatters
      ? wasm.ifThen(wasm.isZero(load(REGISTER.busy)), whenFiring(NO_TIMER, call(emit, int(IDLE))))
      : [],
    inspection,
    eachWord(layout.labelWords, (at) =>
      store(STATE.words + 4 * layout.words + at, load(layout.labels + at), get(address)),
    ),
  );
  const [end, cursor] = [0, 1];
  const expandUpTo = module.define(
    { parameters: 1, ints: 1 },
    wasm.set(cursor, load(REGISTER.cursor)),
    wasm.loop(
      wasm.ifThen(wasm.equal(get(cursor), load(REGISTER.stateCount)), call(flush)),
      wasm.jumpIf(1, wasm.equal(get(cursor), load(REGISTER.stateCount))),
      call(expand, get(cursor)),
      store(REGISTER.cursor, wasm.tee(cursor, wasm.add(get(cursor), int(1)))),
      wasm.jumpIf(0, wasm.less(get(cursor), get(end))),
    ),
  );
  const start = module.define(BODY_SIGNATURE, begin(int(NO_STATE)), bodyCode.outcomes(IDLE, system.start));

  for (const [name, index] of Object.entries({ start, expand, expandUpTo, flush, rehash }))
    module.exportFunction(name, index);
  return { layout, bytes: module.encode(), chooses: (command) => factsOf(bodies[command + 1]).choices > 0 };
}
