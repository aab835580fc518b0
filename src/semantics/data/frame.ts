import type { Language } from '../../code/language';
import type { Expression, Extent, Instruction } from '../../code/syntax';
import type { Action } from '../../model/action';
import type { Code } from '../../model/element';
import { anyOf, isFalse, read, TRUE, type Term } from '../../system/term';
import type { Context } from '../context';
import type { OpenQuestion } from '../lowered';
import type { Condition } from './condition';
import type { DataType } from './data-type';
import type { Emitter } from './emitter';
import type { GuardUse } from './free-guards';
import type { Label } from './jumps';
import { languagesOf } from './languages';
import type { Memory } from './memory';
import type { DataOwner, Scope } from './scope';
import type { Slot } from './slot';
import {
  compoundValue,
  hasTag,
  NO_VALUE,
  select,
  UNKNOWN_VALUE,
  withTags,
  type SymbolicValue,
} from './value';

export interface Local {
  slot: Slot;
  constant?: boolean;
}

/** The locals of one scope. A name with no Local is declared further down. */
export class Environment {
  readonly names = new Map<string, Local | undefined>();

  constructor(readonly outer?: Environment) {}

  /** The innermost scope that has the name. */
  scopeOf(name: string): Environment | undefined {
    return this.names.has(name) ? this : this.outer?.scopeOf(name);
  }
}

/** What the frames of one block share. */
export interface Execution {
  readonly emitter: Emitter;
  readonly memory: Memory;
  /** Where an error goes that nothing catches. */
  failure: Label;
  catcher?: { label: Label; slot: Slot };
  /** The functions and operations that are being expanded. */
  readonly calls: string[];
  /** How many more instructions loops and recursion may expand to. */
  budget: number;
  /** The frame in which each function value was made. */
  readonly closures: Map<number, Frame>;
  /** Expressions that have been evaluated already. */
  readonly given: Map<Expression, SymbolicValue>;
  /** In a guard: the free choices that it shares with other guards. */
  readonly guard?: { use: GuardUse; written: Code; choices: Condition[] };
  value(frame: Frame, expression: Expression): SymbolicValue;
  test(frame: Frame, expression: Expression): Term;
  run(frame: Frame, instructions: Instruction[]): void;
  perform(frame: Frame, actions: Action[]): void;
}

/** Its text states the default reading. */
type Question = Pick<OpenQuestion, 'kind' | 'text' | 'addsRuns'>;

export interface Exits {
  break?: Label;
  continue?: Label;
  return?: { label: Label; result?: Slot; type?: DataType };
}

export function shortened(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > 80 ? `${line.slice(0, 77)}...` : line;
}

/** The most cases that are tried one after another. */
const MAX_CHAIN = 32;

const ERROR = compoundValue(['name', 'message', 'stack'].map((field) => [field, UNKNOWN_VALUE]));

/** A place in a piece of code, as it is compiled. */
export class Frame {
  readonly instance: DataOwner;
  readonly context: Context;
  readonly emitter: Emitter;
  readonly memory: Memory;
  readonly syntax: Language;
  readonly language: Language;
  environment = new Environment();
  exits: Exits = {};
  /** ECMAScript's `this`, inside a function. */
  self?: SymbolicValue;
  /** It is inside a function or an operation. */
  isCalled = false;
  /** It is a chart's top-level script, all of whose declarations last. */
  isSetup = false;
  /** A name that is not declared is the host's, and gets no warning. */
  isLenient = false;
  /** The settings gave this text, in the place of the written one. */
  isReplaced = false;

  /** `written` is the text by which the settings can replace it. */
  constructor(
    readonly execution: Execution,
    readonly scope: Scope,
    readonly code: Code,
    readonly written = code.text.trim(),
  ) {
    this.instance = scope.instance;
    this.context = scope.instance.context;
    this.emitter = execution.emitter;
    this.memory = execution.memory;
    ({ syntax: this.syntax, meaning: this.language } = languagesOf(
      code,
      this.instance.plan,
      this.instance.store.language,
    ));
  }

  with(
    changes: Partial<
      Pick<Frame, 'environment' | 'exits' | 'self' | 'isCalled' | 'isSetup' | 'isLenient' | 'isReplaced'>
    >,
  ): Frame {
    const frame = new Frame(this.execution, this.scope, this.code, this.written);
    const { environment, exits, self, isCalled, isSetup, isLenient, isReplaced } = this;
    return Object.assign(
      frame,
      { environment, exits, self, isCalled, isSetup, isLenient, isReplaced },
      changes,
    );
  }

  /** A frame for another piece of code in the same block. */
  enter(code: Code, scope = this.scope, written?: string): Frame {
    return new Frame(this.execution, scope, code, written);
  }

  get isEcmascript(): boolean {
    return this.language === 'ecmascript';
  }

  value(expression: Expression): SymbolicValue {
    return this.execution.value(this, expression);
  }

  /** Whether it is true. Where that is unknown, it is a free choice. */
  test(expression: Expression): Term {
    return this.execution.test(this, expression);
  }

  run(instructions: Instruction[]): void {
    this.execution.run(this, instructions);
  }

  source({ from, to }: Extent): string {
    return this.code.text.slice(from, to).replace(/\s+/g, ' ').trim();
  }

  /** Names a local of this code, by its offset. */
  site(name: string, { from }: Pick<Extent, 'from'>): string {
    return `${shortened(name)} at ${this.context.program.numberOf(this.code.text)}:${from}`;
  }

  hold(value: SymbolicValue, node: Extent): SymbolicValue {
    return this.memory.hold(value, this.site('the value', node));
  }

  /** Runs the first case that applies. The cases cover every possibility. */
  cases(cases: [Term, () => SymbolicValue | void][]): SymbolicValue {
    const possible = cases.filter(([when]) => !isFalse(when));
    return possible.length > 0 ? this.firstOf(possible) : NO_VALUE;
  }

  /** A long list, as of an array's cells, is halved, so that the statements stay shallow. */
  private firstOf(cases: [Term, () => SymbolicValue | void][]): SymbolicValue {
    if (cases.length === 1) return cases[0][1]() ?? NO_VALUE;
    const first = cases.slice(0, cases.length > MAX_CHAIN ? cases.length >> 1 : 1);
    const { test, then, otherwise } = this.emitter.branch(
      first.length === 1 ? first[0][0] : anyOf(first.map(([when]) => when)),
      () => this.firstOf(first),
      () => this.firstOf(cases.slice(first.length)),
    );
    return select(test, then ?? NO_VALUE, otherwise ?? NO_VALUE);
  }

  byTag(
    value: SymbolicValue,
    act: (single: SymbolicValue, tag: number) => SymbolicValue | void,
  ): SymbolicValue {
    if (value.tags.length === 1) return act(value, value.tags[0]) ?? NO_VALUE;
    return this.cases(value.tags.map((tag) => [hasTag(value, tag), () => act(withTags(value, [tag]), tag)]));
  }

  warn(code: string, message: string): void {
    this.instance.builder.report({ severity: 'warning', code, message, position: this.code.position });
  }

  /** The real step may differ from here on. */
  assume(kind: string, text: string, isReplaceable = false): void {
    if (!this.emitter.reachable) return;
    const { name, builder } = this.instance;
    const guard = this.execution.guard?.written.text.trim();
    const replaceable = { kind: guard ? 'guard' : 'effect', text: guard ?? this.written } as const;
    const id = isReplaceable ? `${kind} ${replaceable.text}` : `${kind} ${text}`;
    this.emitter.emit([
      builder.assume(name, {
        id,
        kind,
        text,
        position: this.code.position,
        ...(isReplaceable && { replaceable }),
      }),
    ]);
  }

  private questionOf(question: Question): OpenQuestion {
    const { name } = this.instance;
    return {
      ...question,
      id: `${question.kind} ${name} ${question.text}`,
      object: name,
      position: this.code.position,
    };
  }

  /** Lists a question that the file leaves open. */
  ask(question: Question): void {
    this.instance.builder.otherReading(this.questionOf(question));
  }

  /** Whether this lowering takes the other reading. The question is listed if a run can come here, unless that is left for later. */
  otherReading(question: Question, isAsked = this.emitter.reachable): boolean {
    if (isAsked) this.ask(question);
    return this.context.variant.hasOtherReading(this.questionOf(question).id);
  }

  failAssertion(condition: Term, code: string, subject: string): void {
    if (isFalse(condition)) return;
    const { name, builder } = this.instance;
    const meaning = { kind: 'assertion', object: name, code, subject, position: this.code.position } as const;
    this.emitter.branch(
      condition,
      () => this.emitter.reachable && this.emitter.emit([builder.mark(meaning)]),
    );
  }

  /** An error that nothing catches ends the block. A chart raises it as an event, and elsewhere it fails an assertion. */
  throwIf(
    condition: Term,
    details: { thrown?: SymbolicValue; event?: string; sendId?: SymbolicValue } = {},
  ): void {
    if (isFalse(condition)) return;
    const { emitter, execution, instance } = this;
    emitter.branch(condition, () => {
      if (!emitter.reachable) return;
      const { catcher, guard } = execution;
      const isEventless = guard !== undefined && !this.scope.events;
      if (catcher) this.memory.store(catcher.slot, details.thrown ?? ERROR);
      else if (instance.translator.raiseError)
        emitter.emit(
          instance.translator.raiseError(details.event ?? 'error.execution', { ...details, isEventless }),
        );
      else this.failAssertion(TRUE, 'throws', `"${shortened(this.written)}" does not throw`);
      emitter.jump(catcher?.label ?? execution.failure);
    });
  }

  /** For what the host supplies, which may be missing or may throw. A chart that expects this gets both outcomes. */
  mayThrowIf(condition: Term): void {
    const { emitter, execution, instance } = this;
    const { name, builder, translator } = instance;
    if (isFalse(condition) || !(translator.awaitsErrors || execution.catcher)) return;
    // A guard that throws is false, which one that asks the host can be anyway.
    if (execution.guard && !execution.catcher && !translator.hearsErrors?.()) return;
    const kind = 'host-error';
    const question = {
      kind,
      text: 'The data and functions that the host supplies are taken to raise no error.',
      addsRuns: true,
    };
    if (!execution.catcher && !translator.awaitsErrors?.() && !this.otherReading(question)) return;
    emitter.branch(condition, () => {
      if (!emitter.reachable) return;
      const fails = emitter.choice('the host fails');
      const text = `"${shortened(this.written)}" relies on the host, so it may raise an error.`;
      const note = { id: `${kind} ${this.written}`, kind, text, position: this.code.position };
      emitter.emit([builder.overApproximate(name, note, { onlyIf: [fails] })]);
      this.throwIf(read(fails));
    });
  }
}

/** Runs code that an error ends, and goes on after it. */
export function attempt<T>({ emitter, execution }: Frame, run: () => T): T {
  return emitter.labelled((label) => {
    const outer = execution.failure;
    execution.failure = label;
    const result = run();
    execution.failure = outer;
    return result;
  });
}
