import type { Statement, System } from '../../../system/system';
import type { Term } from '../../../system/term';
import { termRange, within, type Range } from '../../../system/analysis/intervals';
import type { BodyFacts } from './body-facts';
import { masksOf, REGISTER, type Layout, type Watches } from './layout';
import { conjunctsOf, TermCode } from './term-code';
import * as wasm from './wasm-encoder';
import { call, get, int, load, store, type Code, type ModuleBuilder } from './wasm-encoder';

/** A function that holds a body needs one local, in which values wait for their range check. */
export const BODY_SIGNATURE = { ints: 1 };
const ANY_VALUE: Range = { min: -Infinity, max: Infinity };

export interface BodyContext {
  system: System;
  layout: Layout;
  watches: Watches;
  module: ModuleBuilder;
  factsOf: (body: Statement[]) => BodyFacts;
  /** The function that takes a finished step, given its command. */
  emit: number;
  /** The function that reports a variable and a value outside its range. */
  outOfRange: number;
}

/** Compiles bodies to change the packed `next` state in place. Procedures and queue operations are compiled once. */
export class BodyCode {
  private readonly terms: TermCode;
  private readonly functions = new Map<string, number>();
  private readonly watchedMarks: Set<number>;
  /** For each mark, the bits that it sets, counted from address 0. */
  private readonly bitsOfMark = new Map<number, number[]>();

  constructor(private readonly context: BodyContext) {
    this.terms = new TermCode(context.system, context.layout, 'next');
    this.watchedMarks = new Set(context.watches.marks);
    const { layout, watches } = context;
    const setAt = (mark: number, bit: number): void =>
      void this.bitsOfMark.set(mark, [...(this.bitsOfMark.get(mark) ?? []), bit]);
    watches.labels.forEach(({ marks }, label) =>
      marks.forEach((mark) => setAt(mark, 8 * layout.labels + label)),
    );
    watches.timers?.forEach(({ started }, timer) => setAt(started, 8 * layout.startedTimers + timer));
  }

  /** Emits every outcome of a body. One with choices runs again for each combination that it meets. */
  outcomes(command: number, body: Statement[]): Code {
    const { readFirst, choices } = this.context.factsOf(body);
    const once = [this.zero([...readFirst]), this.statements(body), call(this.context.emit, int(command))];
    return choices > 0 ? wasm.loop(once, wasm.jumpIf(0, call(this.nextCombination()))) : once;
  }

  private shared(key: string, signature: wasm.Signature, body: () => Code): number {
    if (!this.functions.has(key)) this.functions.set(key, this.context.module.define(signature, body()));
    return this.functions.get(key)!;
  }

  private zero(scratch: number[]): Code {
    const stores = (): Code => scratch.map((variable) => this.write(variable, int(0)));
    return scratch.length <= 4 ? stores() : call(this.shared(`zero ${scratch.join()}`, {}, stores));
  }

  private statements(body: Statement[]): Code {
    return body.map((statement) => this.statement(statement));
  }

  private statement(statement: Statement): Code {
    switch (statement.kind) {
      case 'assign':
        return this.assign(statement.variable, statement.value);
      case 'if': {
        const then = this.statements(statement.then);
        return statement.otherwise.length === 0
          ? this.terms.guarded(conjunctsOf(statement.test), then)
          : wasm.ifThen(this.terms.test(statement.test), then, this.statements(statement.otherwise));
      }
      case 'choose': {
        const choice = call(this.choose(), int(statement.min), int(statement.max));
        return this.checkedWrite(statement.variable, choice, statement, 0);
      }
      case 'send':
        return call(this.send(statement.queue), ...statement.values.map((term) => this.terms.value(term)));
      case 'take':
        return call(this.take(statement.queue), this.terms.value(statement.position));
      case 'call': {
        const { body } = this.context.system.procedures[statement.procedure];
        return call(this.shared(`call ${statement.procedure}`, BODY_SIGNATURE, () => this.statements(body)));
      }
      case 'mark':
        return this.mark(statement.mark);
    }
  }

  private assign(variable: number, term: Term): Code {
    return this.checkedWrite(
      variable,
      this.terms.value(term),
      termRange(term, this.context.system.variables),
      0,
    );
  }

  /** A value out of range would spill into its neighbours, and so into a wrong verdict. */
  private checkedWrite(variable: number, value: Code, range: Range, local: number): Code {
    const declared = this.context.system.variables[variable];
    if (within(range, declared)) return this.write(variable, value);
    const distance = wasm.subtract(wasm.tee(local, value), int(declared.min));
    return [
      wasm.ifThen(
        wasm.greaterUnsigned(distance, int(declared.max - declared.min)),
        this.fault(variable, get(local)),
      ),
      this.write(variable, get(local)),
    ];
  }

  private fault(variable: number, value: Code): Code {
    return [call(this.context.outOfRange, int(variable), value), wasm.UNREACHABLE];
  }

  private write(variable: number, value: Code): Code {
    const { layout, system } = this.context;
    const field = layout.fields[variable];
    if (!field) return store(layout.scratch + 4 * variable, value);
    const { min } = system.variables[variable];
    const address = layout.next + 4 * field.word;
    const bits = wasm.shiftLeft(min === 0 ? value : wasm.subtract(value, int(min)), int(field.shift));
    return store(address, wasm.bitOr(bits, wasm.bitAnd(load(address), int(~(field.mask << field.shift)))));
  }

  private mark(mark: number): Code {
    const { layout } = this.context;
    const labelled = masksOf(this.bitsOfMark.get(mark) ?? []).map(([word, mask]) =>
      store(4 * word, wasm.bitOr(load(4 * word), int(mask))),
    );
    if (!this.watchedMarks.has(mark)) return labelled;
    const notePass = this.shared('pass', { parameters: 1 }, () => [
      store(0, wasm.add(load(REGISTER.ordinal), int(1)), get(0)),
      store(4, load(REGISTER.source), get(0)),
    ]);
    const address = layout.passes + 8 * mark;
    return [labelled, wasm.ifThen(wasm.isZero(load(address)), call(notePass, int(address)))];
  }

  private send(queue: number): number {
    const { length, slots } = this.context.system.queues[queue];
    const fields = slots[0]?.length ?? 0;
    return this.shared(`send ${queue}`, { parameters: fields, ints: 1 }, () => {
      const fill = (slot: number[], position: number): [number, Code] => [
        position,
        [
          slot.map((variable, field) => this.checkedWrite(variable, get(field), ANY_VALUE, fields)),
          this.write(length, int(position + 1)),
          wasm.leave(),
        ],
      ];
      return [
        wasm.switchOn(this.terms.variable(length), new Map(slots.map(fill))),
        this.fault(length, int(slots.length + 1)),
      ];
    });
  }

  private take(queue: number): number {
    const { length, slots } = this.context.system.queues[queue];
    const [position, count] = [0, 1];
    return this.shared(`take ${queue}`, { parameters: 1, ints: 1 }, () => [
      wasm.set(count, this.terms.variable(length)),
      this.checkedWrite(length, wasm.subtract(get(count), int(1)), ANY_VALUE, count),
      slots.map((slot, index) => {
        const moves = slot.map((variable, field) =>
          this.write(
            variable,
            index + 1 < slots.length ? this.terms.variable(slots[index + 1][field]) : int(0),
          ),
        );
        return [
          wasm.ifThen(wasm.atMost(get(position), int(index)), moves),
          wasm.jumpIf(0, wasm.equal(get(count), int(index))),
        ];
      }),
    ]);
  }

  /** Repeats the given choices, and beyond them takes the least value. */
  private choose(): number {
    const { choices } = this.context.layout;
    const [min, max, made, entry] = [0, 1, 2, 3];
    return this.shared('choose', { parameters: 2, returns: true, ints: 2 }, () => [
      wasm.set(entry, wasm.shiftLeft(wasm.tee(made, load(REGISTER.choicesMade)), int(3))),
      store(REGISTER.choicesMade, wasm.add(get(made), int(1))),
      wasm.ifThen(wasm.atLeast(get(made), load(REGISTER.choicesGiven)), [
        store(choices, get(min), get(entry)),
        store(choices + 4, get(max), get(entry)),
      ]),
      load(choices, get(entry)),
    ]);
  }

  /** Raises the last choice that can be raised, in the interpreter's order. Gives 0 when there is none. */
  private nextCombination(): number {
    const { choices } = this.context.layout;
    const [made, entry] = [0, 1];
    return this.shared('next combination', { returns: true, ints: 2 }, () => [
      wasm.set(made, load(REGISTER.choicesMade)),
      store(REGISTER.choicesMade, int(0)),
      wasm.loop(
        store(REGISTER.choicesGiven, get(made)),
        wasm.ifThen(wasm.isZero(get(made)), wasm.leave(int(0))),
        wasm.set(entry, wasm.shiftLeft(wasm.tee(made, wasm.subtract(get(made), int(1))), int(3))),
        wasm.jumpIf(0, wasm.atLeast(load(choices, get(entry)), load(choices + 4, get(entry)))),
      ),
      store(choices, wasm.add(load(choices, get(entry)), int(1)), get(entry)),
      int(1),
    ]);
  }
}
