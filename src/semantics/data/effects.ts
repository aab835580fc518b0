import { holdsFunction } from '../../code/may-assign';
import type { Expression, Instruction } from '../../code/syntax';
import type { Code } from '../../model/element';
import { didYouMean } from '../../source/suggestion';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, equals, FALSE, not, TRUE, type Term } from '../../system/term';
import { chooseAmong } from '../emit/choice';
import { COMPOUND } from '../facts/symbols';
import { assignValue, free } from './assignment';
import { certain } from './condition';
import { domainOf } from './domain';
import { Evaluation, isSelf } from './evaluation';
import { compileCondition } from './guards';
import type { DataOwner, Scope } from './scope';
import type { Slot } from './slot';
import {
  arrayValue,
  hasTag,
  itemsOf,
  numberValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type Value,
} from './value';

type InstructionOf<Kind> = Extract<Instruction, { kind: Kind }>;

/** A slot that a target stands for while `when` is true. `vague` means some unknown part of it. */
interface Location {
  when: Term;
  owner: DataOwner;
  slot: Slot;
  vague?: boolean;
}

/** Compiles an effect, entry or exit text. */
export function compileEffect(written: Code, scope: Scope): Statement[] {
  const text = written.text.trim();
  const { effects } = scope.instance.context.settings;
  const code = { ...written, text: Object.hasOwn(effects, text) ? effects[text] : text };
  return new Effect(scope, code, text).instructions(scope.instance.context.program.instructions(code.text));
}

/** Turns the instructions of one piece of code into statements. */
export class Effect {
  readonly evaluation: Evaluation;
  private readonly instance: DataOwner;

  /** `written` is the text as the settings know it. */
  constructor(
    private readonly scope: Scope,
    private readonly code: Code,
    private readonly written = code.text.trim(),
  ) {
    this.instance = scope.instance;
    this.evaluation = new Evaluation(scope, code);
  }

  instructions(instructions: Instruction[]): Statement[] {
    const { betweenStatements } = this.scope;
    return instructions.flatMap((instruction, index) => {
      const statements = this.instruction(instruction);
      return [
        ...(betweenStatements && index > 0 ? [betweenStatements] : []),
        ...this.evaluation.takeFaults(),
        ...statements,
        ...this.sideEffects(),
        this.instance.freeGuards.forget(),
      ];
    });
  }

  private instruction(instruction: Instruction): Statement[] {
    const { evaluation, instance } = this;
    switch (instruction.kind) {
      case 'assign':
        return this.assign(instruction.target, this.storable(evaluation, instruction.value), {
          ...this.code,
          text: evaluation.source(instruction.value),
        });
      case 'declare':
        return this.declare(instruction);
      case 'if': {
        const test = compileCondition(evaluation, instruction.test, {});
        const calls = this.sideEffects();
        const branches = when(
          test.value,
          this.instructions(instruction.whenTrue),
          this.instructions(instruction.whenFalse),
        );
        return [...test.prepare, ...calls, ...branches];
      }
      case 'select':
        return this.select(instruction);
      case 'assert': {
        const test = compileCondition(evaluation, instruction.test, {});
        return [
          ...test.prepare,
          ...when(not(test.value), [this.failedAssertion('assert', evaluation.source(instruction.test))]),
        ];
      }
      case 'send':
        return instance.actions.send(
          evaluation,
          instruction.signal,
          instruction.arguments,
          instruction.target,
        );
      case 'channel':
        return instruction.direction === 'send'
          ? instance.actions.send(evaluation, instruction.channel, instruction.arguments)
          : this.unreadable(evaluation.source(instruction), instruction.arguments.flatMap(rootName));
      case 'expression':
        return this.expression(instruction.expression);
      case 'unreadable':
        if (!instruction.defines) return this.unreadable(instruction.text, instruction.mayAssign);
        // A function's body runs when it is called, not where it stands.
        instance.store.learnScripted(instruction.mayAssign);
        return [];
    }
  }

  /** A text that is pieced together could grow without end, so a variable keeps it only if it is constant. */
  storable(evaluation: Evaluation, expression: Expression): Value {
    const value = evaluation.value(expression);
    const { builder } = this.instance;
    const { symbols } = this.instance.context;
    if (
      value.tags.includes(COMPOUND) &&
      this.instance.dynamic &&
      rootName(expression).some((name) => name !== '_event')
    ) {
      const text = evaluation.source(expression);
      builder.assumeAt(this.instance.name, {
        id: `copy ${text}`,
        kind: 'copy',
        text: `"${text}" is copied where the host would share it.`,
        position: this.code.position,
      });
    }
    const joins =
      expression.kind === 'binary' &&
      expression.operator === '+' &&
      value.tags.some((tag) => symbols.isText(tag));
    return joins && !isLiteralSum(expression) ? UNKNOWN_VALUE : value;
  }

  assign(target: Expression, value: Value, source: Code): Statement[] {
    const locations = this.locate(target);
    if (!locations) return this.unreadable(`${this.evaluation.source(target)} = ${source.text}`, []);
    // A chain, because the first write may change what the later conditions read.
    return locations.reduceRight<Statement[]>(
      (otherwise, { when: applies, owner, slot, vague }) =>
        when(applies, vague ? free(owner, slot) : assignValue(owner, slot, value, source), otherwise),
      [],
    );
  }

  private variable(owner: DataOwner, name: string): Location[] {
    const { store } = owner;
    if (store.declaresData && !store.declared.has(name) && !owner.facts.localVariables.has(name)) {
      this.evaluation.warn(
        'undeclared-name',
        `"${name}" is assigned but not declared.${didYouMean(name, store.declared.keys())}`,
      );
    }
    return store.belongsToHost(name) ? [] : [{ when: TRUE, owner, slot: store.findOrCreate(name) }];
  }

  private locate(target: Expression): Location[] | undefined {
    const { evaluation, instance } = this;
    if (target.kind === 'name') {
      if (isSelf(target) || target.name === '_event' || this.scope.locals?.has(target.name)) return undefined;
      return this.variable(instance, target.name);
    }
    if (target.kind !== 'member' && target.kind !== 'index') return undefined;
    const { peers } = instance;
    const { symbols } = instance.context;
    const container = evaluation.value(target.object);
    const references = container.tags.filter(
      (tag) => symbols.isReference(tag) && peers.has(symbols.label(tag)),
    );
    if (target.kind === 'member' && references.length > 0) {
      return references.flatMap((tag) =>
        this.variable(peers.get(symbols.label(tag))!, target.name).map((location) => ({
          ...location,
          when: hasTag(container, tag),
        })),
      );
    }
    const keys =
      target.kind === 'member'
        ? [{ when: TRUE, text: target.name }]
        : evaluation.keyCases(evaluation.value(target.index), itemsOf(container).length, target);
    return this.locate(target.object)?.flatMap((outer) =>
      keys.map((key) => {
        const vague = outer.vague || key.text === undefined || !container.tags.includes(COMPOUND);
        return {
          ...outer,
          when: and(outer.when, key.when),
          slot: vague ? outer.slot : outer.slot.field(key.text!),
          vague,
        };
      }),
    );
  }

  private declare({ name, type, length, value, hoisted }: InstructionOf<'declare'>): Statement[] {
    const { instance } = this;
    instance.facts.localVariables.add(name);
    const slot = instance.store.findOrCreate(name);
    if (hoisted && !value && instance.dynamic) return [];
    if (length === undefined) slot.declare(domainOf(instance.context, type));
    const given = value
      ? this.storable(this.evaluation, value)
      : type
        ? numberValue(constant(0))
        : UNDEFINED_VALUE;
    const filled =
      length !== undefined && !given.tags.includes(COMPOUND)
        ? length <= 256
          ? arrayValue(Array(length).fill(given))
          : UNKNOWN_VALUE
        : given;
    const source = value ? { ...this.code, text: this.evaluation.source(value) } : this.code;
    return [...(hoisted ? [] : this.redeclared(name)), ...assignValue(instance, slot, filled, source)];
  }

  /** Code has no scopes here, so a local cannot hide the attribute of its name. */
  private redeclared(name: string): Statement[] {
    const { instance } = this;
    if (!instance.store.declared.has(name)) return [];
    const { builder } = instance;
    const assumed = builder.assume(instance.name, {
      id: `redeclared ${instance.name} ${name}`,
      kind: 'redeclared',
      text: `${name} is declared again in "${shortened(this.written)}". Both are taken to be one variable.`,
      position: this.code.position,
    });
    return [assumed];
  }

  private select({ options }: InstructionOf<'select'>): Statement[] {
    const { instance, evaluation } = this;
    const conditions = options.map(({ guard }) =>
      guard === 'else' ? undefined : guard ? compileCondition(evaluation, guard, {}) : certain(TRUE),
    );
    const anyOpen = anyOf(conditions.map((condition) => condition?.value ?? FALSE));
    const open = conditions.map((condition) => condition?.value ?? not(anyOpen));
    const { statements, variable } = chooseAmong(instance, 'option', open);
    return [
      ...conditions.flatMap((condition) => condition?.prepare ?? []),
      ...statements,
      ...when(not(anyOf(open)), [
        this.failedAssertion('no-way-out', `Some option of "${shortened(this.written)}" is open`),
      ]),
      ...options.flatMap(({ body }, index) => when(equals(variable, index + 1), this.instructions(body))),
    ];
  }

  private failedAssertion(code: string, subject: string): Statement {
    const { name, builder } = this.instance;
    return builder.mark({
      kind: 'assertion',
      object: name,
      code,
      subject,
      position: this.code.position,
    });
  }

  private expression(expression: Expression): Statement[] {
    const callee = expression.kind === 'call' ? expression.callee : expression;
    if (callee.kind !== 'name' && callee.kind !== 'member')
      return this.unreadable(this.evaluation.source(expression), []);
    const given = expression.kind === 'call' ? expression.arguments : [];
    const receiver = callee.kind === 'member' ? callee.object : undefined;
    const defined = this.instance.dynamic
      ? undefined
      : this.instance.actions.invoke(this.evaluation, callee.name, given, receiver);
    return defined ?? this.hostCall(callee.name, [...(receiver ? [receiver] : []), ...given]);
  }

  /** What the calls inside the expressions evaluated so far may do, besides giving a value. */
  sideEffects(evaluation = this.evaluation): Statement[] {
    return evaluation.takeCalls().flatMap((call) => {
      const { callee } = call;
      const name = callee.kind === 'name' || callee.kind === 'member' ? callee.name : '';
      const hasBody = [...this.instance.peers.values()].some((other) => other.operation(name)?.body.length);
      if (hasBody || name === 'send') return this.unreadable(evaluation.source(call), []);
      const changed = this.changedBy([
        ...(callee.kind === 'member' ? [callee.object] : []),
        ...call.arguments,
      ]);
      return changed.length > 0 ? this.unreadable(evaluation.source(call), changed) : [];
    });
  }

  /** A call may change the records that it is given, and whatever the chart's unreadable scripts assign. */
  private changedBy(given: Expression[]): string[] {
    const { store } = this.instance;
    const records = given
      .flatMap(rootName)
      .filter((root) => store.find(root)?.read().tags.includes(COMPOUND));
    return [...records, ...store.scripted()];
  }

  hostCall(name: string, given: Expression[]): Statement[] {
    const { instance } = this;
    const { builder } = instance;
    const { mentions } = instance.context;
    const changed = this.changedBy(given);
    const markMeaning = { kind: 'called', object: instance.name, name } as const;
    const called = mentions.has(name) ? builder.mark(markMeaning) : builder.incidentalMark(markMeaning, []);
    if (changed.length > 0) return [called, ...this.unreadable(this.written, changed)];
    if (!instance.store.declaresData) return [called];
    const assumed = builder.assume(instance.name, {
      id: `call ${this.written}`,
      kind: 'host-call',
      text: `"${shortened(this.written)}" calls what the model does not define. That is taken to change no variable.`,
      replaceable: { kind: 'effect', text: this.written },
      position: this.code.position,
    });
    return [called, assumed];
  }

  unreadable(text: string, mayAssign: string[]): Statement[] {
    const { instance } = this;
    const { builder } = instance;
    const names = [...new Set(mayAssign)].filter((name) => instance.store.find(name));
    if (holdsFunction(text)) instance.store.learnScripted(names);
    const freed = names.length > 0 ? ` It may give any value to ${names.join(', ')}, and` : ' It';
    const assumed = builder.assume(instance.name, {
      id: `effect ${this.written}`,
      kind: 'effect',
      text: `The effect "${shortened(text)}" cannot be read.${freed} is taken to do nothing else.`,
      replaceable: { kind: 'effect', text: this.written },
      position: this.code.position,
    });
    return [assumed, ...names.flatMap((name) => free(instance, instance.store.find(name)!))];
  }
}

function rootName(expression: Expression): string[] {
  if (expression.kind === 'member')
    return isSelf(expression.object) ? [expression.name] : rootName(expression.object);
  if (expression.kind === 'index') return rootName(expression.object);
  return expression.kind === 'name' ? [expression.name] : [];
}

function isLiteralSum(expression: Expression): boolean {
  if (expression.kind === 'binary') return isLiteralSum(expression.left) && isLiteralSum(expression.right);
  return expression.kind === 'string' || expression.kind === 'number';
}

function shortened(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > 80 ? `${line.slice(0, 77)}...` : line;
}
