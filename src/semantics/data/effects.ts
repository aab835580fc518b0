import { holdsFunction } from '../../code/may-assign';
import { parseInstructions } from '../../code/parse-instructions';
import type { Expression, Instruction } from '../../code/syntax';
import type { Code } from '../../model/element';
import { didYouMean } from '../../source/suggestion';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, equals, FALSE, not, TRUE, type Term } from '../../system/term';
import { chooseAmong } from '../core/choice';
import type { Actor } from '../objects/actor';
import { invoke, sendSignal } from '../objects/signals';
import { assignValue, free } from './assignment';
import { Evaluation, isSelf, type Scope } from './evaluation';
import { certain } from './guards';
import type { Slot } from './slot';
import { domainOf } from './store';
import { COMPOUND } from './symbols';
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
  owner: Actor;
  slot: Slot;
  vague?: boolean;
}

/** Compiles an effect, entry or exit text. */
export function compileEffect(written: Code, scope: Scope): Statement[] {
  const text = written.text.trim();
  const { effects } = scope.actor.world.settings;
  const code = { ...written, text: Object.hasOwn(effects, text) ? effects[text] : text };
  return new Effect(scope, code, text).instructions(
    scope.actor.world.builder.once(`instructions ${code.text}`, () => parseInstructions(code.text)),
  );
}

/** Turns the instructions of one piece of code into statements. */
export class Effect {
  readonly evaluation: Evaluation;
  private readonly actor: Actor;

  /** `written` is the text as the settings know it. */
  constructor(
    private readonly scope: Scope,
    private readonly code: Code,
    private readonly written = code.text.trim(),
  ) {
    this.actor = scope.actor;
    this.evaluation = new Evaluation(scope, code);
  }

  instructions(instructions: Instruction[]): Statement[] {
    return instructions.flatMap((instruction) => {
      const statements = this.instruction(instruction);
      return [
        ...this.evaluation.takeFaults(),
        ...statements,
        ...this.sideEffects(),
        this.actor.guards.forget(),
      ];
    });
  }

  private instruction(instruction: Instruction): Statement[] {
    const { evaluation, actor } = this;
    switch (instruction.kind) {
      case 'assign':
        return this.assign(instruction.target, this.storable(evaluation, instruction.value), {
          ...this.code,
          text: evaluation.source(instruction.value),
        });
      case 'declare':
        return this.declare(instruction);
      case 'if': {
        const test = actor.guards.expression(evaluation, instruction.test, {});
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
        const test = actor.guards.expression(evaluation, instruction.test, {});
        return [
          ...test.prepare,
          ...when(not(test.value), [this.failedAssertion('assert', evaluation.source(instruction.test))]),
        ];
      }
      case 'send':
        return sendSignal(evaluation, instruction.signal, instruction.arguments, instruction.target);
      case 'channel':
        return instruction.direction === 'send'
          ? sendSignal(evaluation, instruction.channel, instruction.arguments)
          : this.unreadable(evaluation.source(instruction), instruction.arguments.flatMap(rootName));
      case 'expression':
        return this.expression(instruction.expression);
      case 'unreadable':
        if (!instruction.defines) return this.unreadable(instruction.text, instruction.mayAssign);
        // A function's body runs when it is called, not where it stands.
        actor.store.learnScripted(instruction.mayAssign);
        return [];
    }
  }

  /** A text that is pieced together could grow without end, so a variable keeps it only if it is constant. */
  storable(evaluation: Evaluation, expression: Expression): Value {
    const value = evaluation.value(expression);
    const { symbols, builder } = this.actor.world;
    if (
      value.tags.includes(COMPOUND) &&
      this.actor.dynamic &&
      rootName(expression).some((name) => name !== '_event')
    ) {
      const text = evaluation.source(expression);
      builder.assumeThroughout(this.actor.name, {
        id: `copy ${text}`,
        effect: 'hides-runs',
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

  private variable(owner: Actor, name: string): Location {
    const { store } = owner;
    if (
      store.declaresData &&
      !store.declared.has(name) &&
      !owner.world.knowledge.knows(`locals of ${owner.name}`, name)
    ) {
      this.evaluation.warn(
        'undeclared-name',
        `"${name}" is assigned but not declared.${didYouMean(name, store.declared.keys())}`,
      );
    }
    return { when: TRUE, owner, slot: store.findOrCreate(name) };
  }

  private locate(target: Expression): Location[] | undefined {
    const { evaluation, actor } = this;
    if (target.kind === 'name') {
      if (isSelf(target) || target.name === '_event' || this.scope.locals?.has(target.name)) return undefined;
      return [this.variable(actor, target.name)];
    }
    if (target.kind !== 'member' && target.kind !== 'index') return undefined;
    const { symbols, actors } = actor.world;
    const container = evaluation.value(target.object);
    const references = container.tags.filter(
      (tag) => symbols.isReference(tag) && actors.has(symbols.label(tag)),
    );
    if (target.kind === 'member' && references.length > 0) {
      return references.map((tag) => ({
        ...this.variable(actors.get(symbols.label(tag))!, target.name),
        when: hasTag(container, tag),
      }));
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
    const { actor } = this;
    actor.world.knowledge.learn(`locals of ${actor.name}`, name);
    const slot = actor.store.findOrCreate(name);
    if (hoisted && !value && actor.dynamic) return [];
    if (length === undefined) slot.domain ??= domainOf(actor.world, type);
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
    return [...(hoisted ? [] : this.redeclared(name)), ...assignValue(actor, slot, filled, source)];
  }

  /** Code has no scopes here, so a local cannot hide the attribute of its name. */
  private redeclared(name: string): Statement[] {
    const { actor } = this;
    if (!actor.store.declared.has(name)) return [];
    const { builder } = actor.world;
    const assumed = builder.assume(actor.name, {
      id: `redeclared ${actor.name} ${name}`,
      effect: 'hides-runs',
      text: `${name} is declared again in "${shortened(this.written)}". Both are taken to be one variable.`,
      position: this.code.position,
    });
    return [builder.mark(assumed)];
  }

  private select({ options }: InstructionOf<'select'>): Statement[] {
    const { actor, evaluation } = this;
    const conditions = options.map(({ guard }) =>
      guard === 'else' ? undefined : guard ? actor.guards.expression(evaluation, guard, {}) : certain(TRUE),
    );
    const anyOpen = anyOf(conditions.map((condition) => condition?.value ?? FALSE));
    const open = conditions.map((condition) => condition?.value ?? not(anyOpen));
    const { statements, variable } = chooseAmong(actor, 'option', open);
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
    const { name, world } = this.actor;
    return world.builder.mark({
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
    const defined = this.actor.dynamic ? undefined : invoke(this.evaluation, callee.name, given, receiver);
    return defined ?? this.hostCall(callee.name, [...(receiver ? [receiver] : []), ...given]);
  }

  /** What the calls inside the expressions evaluated so far may do, besides giving a value. */
  sideEffects(evaluation = this.evaluation): Statement[] {
    return evaluation.takeCalls().flatMap((call) => {
      const { callee } = call;
      const name = callee.kind === 'name' || callee.kind === 'member' ? callee.name : '';
      const hasBody = [...this.actor.world.actors.values()].some(
        (other) => other.operation(name)?.body.length,
      );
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
    const { store } = this.actor;
    const records = given
      .flatMap(rootName)
      .filter((root) => store.find(root)?.read().tags.includes(COMPOUND));
    return [...records, ...store.scripted()];
  }

  hostCall(name: string, given: Expression[]): Statement[] {
    const { actor } = this;
    const { builder, mentions } = actor.world;
    const changed = this.changedBy(given);
    const markMeaning = { kind: 'called', object: actor.name, name } as const;
    const called = mentions.has(name) ? builder.mark(markMeaning) : builder.incidentalMark(markMeaning, []);
    if (changed.length > 0) return [called, ...this.unreadable(this.written, changed)];
    builder.assume(actor.name, {
      id: `call ${this.written}`,
      effect: 'reading',
      text: `"${shortened(this.written)}" calls what the model does not define. That is taken to change no variable and to send nothing.`,
      replaceable: { kind: 'effect', text: this.written },
      position: this.code.position,
    });
    return [called];
  }

  unreadable(text: string, mayAssign: string[]): Statement[] {
    const { actor } = this;
    const { builder } = actor.world;
    const names = [...new Set(mayAssign)].filter((name) => actor.store.find(name));
    if (holdsFunction(text)) actor.store.learnScripted(names);
    const freed = names.length > 0 ? ` It may give any value to ${names.join(', ')}, and` : ' It';
    const assumed = builder.assume(actor.name, {
      id: `effect ${this.written}`,
      effect: 'hides-runs',
      text: `The effect "${shortened(text)}" cannot be read.${freed} is taken to do nothing else.`,
      replaceable: { kind: 'effect', text: this.written },
      position: this.code.position,
    });
    return [builder.mark(assumed), ...names.flatMap((name) => free(actor, actor.store.find(name)!))];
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
