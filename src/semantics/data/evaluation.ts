import { parseExpression } from '../../code/parse-expression';
import type { Expression } from '../../code/syntax';
import type { Code } from '../../model/element';
import { didYouMean } from '../../source/suggestion';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, compare, constant, FALSE, isFalse, not, or, TRUE, type Term } from '../../system/term';
import type { Context } from '../context';
import { COMPOUND, NULL, NUMBER } from '../facts/symbols';
import { applyOperator } from './operators';
import type { DataOwner, Evaluator, Scope } from './scope';
import { overTexts, TEXT_FUNCTIONS } from './texts';
import {
  arrayValue,
  booleanValue,
  compoundValue,
  fieldOf,
  hasTag,
  isNothing,
  isUnknown,
  itemsOf,
  MAX_MAGNITUDE,
  NO_VALUE,
  numberValue,
  select,
  selectAmong,
  symbolValue,
  textCases,
  textValue,
  truthy,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type Value,
} from './value';

type Call = Extract<Expression, { kind: 'call' }>;

const SELF = new Set(['this', 'self', 'me', '_data']);
/** In code with one of these, such as `n / 2.0`, a division may not be one of integers. */
const REALS = /\b(\d+\.|\d+([eE][-+]?\d+|[fFdD])\b|(float|double|real)\b)/;
const STATE_TESTS = new Set(['In', 'in', 'inState', 'isInState', 'oclInState', 'oclIsInState', 'IS_IN']);

export function isSelf(expression: Expression): boolean {
  return expression.kind === 'name' && SELF.has(expression.name);
}

/** Turns the expressions of one piece of code into Values. */
export class Evaluation implements Evaluator {
  private readonly context: Context;
  private readonly instance: DataOwner;
  private readonly faults: Statement[] = [];
  private readonly calls: Call[] = [];
  private reached: Term = TRUE;

  constructor(
    readonly scope: Scope,
    readonly code: Code,
  ) {
    this.instance = scope.instance;
    this.context = scope.instance.context;
  }

  /** The value of the whole text. */
  whole(): Value {
    const parsed = parseExpression(this.code.text);
    return parsed.ok ? this.value(parsed.expression) : UNKNOWN_VALUE;
  }

  source(expression: Pick<Expression, 'from' | 'to'>): string {
    return this.code.text.slice(expression.from, expression.to).replace(/\s+/g, ' ').trim();
  }

  /** The assertions, such as that a divisor is not zero, of all that was evaluated since the last call. */
  takeFaults(): Statement[] {
    return this.faults.splice(0);
  }

  /** The calls whose results were unknown, since the last time that this was asked. */
  takeCalls(): Call[] {
    return this.calls.splice(0);
  }

  /** Evaluates what is reached only while `condition` is true. */
  provided<T>(condition: Term, evaluate: () => T): T {
    const before = this.reached;
    this.reached = and(before, condition);
    const result = evaluate();
    this.reached = before;
    return result;
  }

  fault(condition: Term, code: string, subject: string): void {
    if (this.instance.dynamic || isFalse(condition)) return;
    const markMeaning = {
      kind: 'assertion',
      object: this.instance.name,
      code,
      subject,
      position: this.code.position,
    } as const;
    this.faults.push(...when(and(this.reached, condition), [this.instance.builder.mark(markMeaning)]));
  }

  value(expression: Expression): Value {
    switch (expression.kind) {
      case 'number':
        return Number.isInteger(expression.value) && expression.value <= MAX_MAGNITUDE
          ? numberValue(constant(expression.value))
          : UNKNOWN_VALUE;
      case 'boolean':
        return booleanValue(expression.value ? TRUE : FALSE);
      case 'string':
        return textValue(this.context.symbols, expression.value);
      case 'nothing':
        return this.instance.dynamic && /^\W*null\W*$/.test(this.source(expression))
          ? symbolValue(NULL, 'null')
          : UNDEFINED_VALUE;
      case 'name':
        return this.lookUp(expression.name) ?? this.undeclared(expression.name, this.instance);
      case 'member':
        return this.member(expression.object, expression.name);
      case 'index':
        return this.index(expression);
      case 'call':
        return this.call(expression);
      case 'unary':
        return this.unary(expression);
      case 'binary':
        return this.binary(expression);
      case 'conditional':
        return this.branch(
          this.value(expression.test),
          () => this.value(expression.whenTrue),
          () => this.value(expression.whenFalse),
        );
      case 'array':
        return arrayValue(expression.items.map((item) => this.value(item)));
      case 'record':
        return compoundValue(expression.fields.map(({ name, value }) => [name, this.value(value)]));
    }
  }

  /** Undefined for a name that means nothing here. */
  lookUp(name: string): Value | undefined {
    const { instance, context } = this;
    if (SELF.has(name)) return symbolValue(context.symbols.reference(instance.name), instance.name);
    const known =
      this.scope.locals?.get(name) ??
      this.attribute(instance, name) ??
      instance.translator.eventValue?.(name, this.scope);
    if (known) return known;
    if (this.isLiteral(name)) return textValue(context.symbols, name);
    if (instance.isScxml || !instance.peers.has(name)) return undefined;
    instance.facts.namedObjects.add(name);
    return symbolValue(context.symbols.reference(name), name);
  }

  private isLiteral(name: string): boolean {
    const { model, settings } = this.context;
    const declared = [...model.enumerations, ...settings.variables].some(({ literals }) =>
      literals?.includes(name),
    );
    return (
      declared ||
      [...this.instance.store.declared.values()].some(
        ({ type }) => type?.startsWith('{') && type.split(/[{},\s]+/).includes(name),
      )
    );
  }

  attribute(owner: DataOwner, name: string): Value | undefined {
    const derivation = owner.store.derivation(name);
    if (!derivation) return owner.store.find(name)?.read() ?? owner.referenced(name);
    const key = `${owner.name}.${name}`;
    const within = this.scope.within ?? [];
    return within.includes(key)
      ? UNKNOWN_VALUE
      : new Evaluation({ instance: owner, within: [...within, key] }, derivation).whole();
  }

  private undeclared(name: string, owner: Pick<DataOwner, 'store'>): Value {
    if (!this.scope.quiet && owner.store.declaresData && !name.startsWith('_')) {
      this.warn(
        'undeclared-name',
        `"${name}" is not declared, so its value is taken as unknown.${didYouMean(name, owner.store.names())}`,
      );
    }
    return UNKNOWN_VALUE;
  }

  warn(code: string, message: string): void {
    this.instance.builder.report({ severity: 'warning', code, message, position: this.code.position });
  }

  private member(object: Expression, name: string): Value {
    if (
      object.kind === 'name' &&
      this.context.model.enumerations.some(
        (type) => type.name === object.name && type.literals.includes(name),
      )
    ) {
      return textValue(this.context.symbols, name);
    }
    const owner = this.value(object);
    const { symbols } = this.context;
    const { peers } = this.instance;
    const plain = owner.tags.filter((tag) => !symbols.isReference(tag));
    if (plain.length === owner.tags.length) return this.field(owner, name);
    const objects = owner.tags
      .filter((tag) => symbols.isReference(tag))
      .map((tag): [Term, Value] => {
        const instance = peers.get(symbols.label(tag));
        return [
          hasTag(owner, tag),
          instance ? (this.attribute(instance, name) ?? this.undeclared(name, instance)) : UNKNOWN_VALUE,
        ];
      });
    return selectAmong([...objects, [TRUE, plain.length > 0 ? UNKNOWN_VALUE : NO_VALUE]]);
  }

  private field(owner: Value, name: string): Value {
    if (owner.tags.length === 0) return fieldOf(owner, name);
    // Texts, numbers and arrays have properties that only the host knows, and only ECMAScript defines a missing one.
    const missing = !owner.fields.has(name) && (!this.instance.dynamic || owner.fields.has('length'));
    if (
      missing &&
      !this.instance.dynamic &&
      owner.fields.size > 0 &&
      !owner.fields.has('length') &&
      !this.scope.quiet
    ) {
      this.warn(
        'unknown-attribute',
        `There is no attribute "${name}", so its value is taken as unknown.${didYouMean(name, owner.fields.keys())}`,
      );
    }
    return missing ? UNKNOWN_VALUE : select(hasTag(owner, COMPOUND), fieldOf(owner, name), UNKNOWN_VALUE);
  }

  private index(expression: Extract<Expression, { kind: 'index' }>): Value {
    const [owner, key] = [this.value(expression.object), this.value(expression.index)];
    if (key.tags.length === 0 || owner.tags.length === 0) return NO_VALUE;
    const cases = this.keyCases(key, itemsOf(owner).length, expression);
    return selectAmong(
      cases.map(({ when, text }) => [when, text === undefined ? UNKNOWN_VALUE : this.field(owner, text)]),
    );
  }

  /** The fields that an index can select, in an array with this many items or in a record. */
  keyCases(key: Value, length: number, expression: Expression): { when: Term; text?: string }[] {
    const isIndex = key.tags.includes(NUMBER) && !(this.instance.dynamic && key.sometimesBoolean);
    if (length === 0 || !isIndex) return textCases(this.context.symbols, key);
    const isNumber = hasTag(key, NUMBER);
    const inside = and(compare('>=', key.number, FALSE), compare('<', key.number, constant(length)));
    this.fault(and(isNumber, not(inside)), 'index', `${this.source(expression)} stays within its array`);
    const cells = Array.from({ length }, (_, index) => ({
      when: and(isNumber, compare('==', key.number, constant(index))),
      text: String(index),
    }));
    return [...cells, { when: not(and(isNumber, inside)) }].filter(({ when }) => !isFalse(when));
  }

  private call(expression: Call): Value {
    const { callee, arguments: given } = expression;
    const name = callee.kind === 'name' || callee.kind === 'member' ? callee.name : '';
    const last = given.at(-1);
    if (STATE_TESTS.has(name) && last) {
      const subject = given.length > 1 ? given[0] : callee.kind === 'member' ? callee.object : undefined;
      return this.stateTest(subject, last.kind === 'string' ? last.value : this.source(last));
    }
    const textFunction = this.instance.dynamic ? TEXT_FUNCTIONS.get(name) : undefined;
    if (textFunction) {
      const operands = callee.kind === 'member' ? [callee.object, ...given] : given;
      return overTexts(
        this.context,
        operands.map((operand) => this.value(operand)),
        textFunction,
      );
    }
    if (name === 'empty' && callee.kind === 'name' && given.length === 1)
      return this.isEmpty(this.value(given[0]));
    if (
      !['min', 'max', 'abs'].includes(name) ||
      (callee.kind === 'member' && this.source(callee.object) !== 'Math')
    ) {
      this.calls.push(expression);
      return UNKNOWN_VALUE;
    }
    const values = given.map((argument) => this.value(argument));
    if (name === 'abs' && values.length === 1) values.push(this.operate('-', numberValue(FALSE), values[0]));
    if (values.length !== 2) return UNKNOWN_VALUE;
    return this.branch(
      this.operate(name === 'min' ? '<' : '>', values[0], values[1]),
      () => values[0],
      () => values[1],
    );
  }

  /** JEXL's test for a value that is missing or an empty text. */
  private isEmpty(value: Value): Value {
    const empty = or(isNothing(value), hasTag(value, this.context.symbols.text('')));
    return select(or(isUnknown(value), hasTag(value, COMPOUND)), UNKNOWN_VALUE, booleanValue(empty));
  }

  private stateTest(subject: Expression | undefined, state: string): Value {
    const { symbols } = this.context;
    const { peers } = this.instance;
    const inState = (instance: DataOwner | undefined): Value => {
      const active = instance?.translator.inState(state);
      if (active) return booleanValue(active);
      this.warn(
        'unknown-state',
        `There is no state "${state}", so the test for it is taken as unknown.${didYouMean(state, instance?.translator.stateNames() ?? [])}`,
      );
      return UNKNOWN_VALUE;
    };
    const quiet = new Evaluation({ ...this.scope, quiet: true }, this.code);
    const owner = subject && quiet.value(subject);
    if (!owner?.tags.some((tag) => symbols.isReference(tag))) {
      // A tool's own prefix, such as `ALH.`, names no object.
      return owner?.tags.includes(COMPOUND) ? UNKNOWN_VALUE : inState(this.instance);
    }
    return selectAmong(
      owner.tags.map((tag) => [
        hasTag(owner, tag),
        symbols.isReference(tag) ? inState(peers.get(symbols.label(tag))) : UNKNOWN_VALUE,
      ]),
    );
  }

  private unary({ operator, operand }: Extract<Expression, { kind: 'unary' }>): Value {
    if (operator === 'typeof') return UNKNOWN_VALUE;
    const value = this.value(operand);
    if (operator === '-') return this.operate('-', numberValue(FALSE), value);
    return this.branch(
      value,
      () => booleanValue(FALSE),
      () => booleanValue(TRUE),
    );
  }

  private operate(operator: Parameters<typeof applyOperator>[1], left: Value, right: Value): Value {
    const { dynamic, store } = this.instance;
    const hasFractions = operator === '/' && (dynamic || store.hasReals || REALS.test(this.code.text));
    return applyOperator(this.context, operator, left, right, hasFractions);
  }

  private binary(expression: Extract<Expression, { kind: 'binary' }>): Value {
    const { operator } = expression;
    const left = this.value(expression.left);
    if (operator === '&&' || operator === '||') {
      const asResult = (value: Value): Value =>
        this.instance.dynamic
          ? value
          : this.branch(
              value,
              () => booleanValue(TRUE),
              () => booleanValue(FALSE),
            );
      const [first, second] = [
        (): Value => asResult(left),
        (): Value => asResult(this.value(expression.right)),
      ];
      return operator === '&&' ? this.branch(left, second, first) : this.branch(left, first, second);
    }
    const right = this.value(expression.right);
    if (operator === '/' || operator === '%') {
      this.fault(
        and(hasTag(right, NUMBER), compare('==', right.number, FALSE)),
        'division',
        `${this.source(expression)} does not divide by zero`,
      );
    }
    // An event that a chart asks for by name must be one that the environment can send.
    for (const [side, other] of [
      [expression.left, expression.right],
      [expression.right, expression.left],
    ]) {
      if (other.kind === 'string' && /^_event\W+name$/.test(this.source(side))) {
        this.instance.facts.testedEvents.add(other.value);
      }
    }
    const spelling = this.instance.dynamic ? expression.spelling : undefined;
    if (spelling === '=') this.doubtLoneEquals(expression);
    return this.operate(spelling && spelling !== '=' ? spelling : operator, left, right);
  }

  private doubtLoneEquals(expression: Expression): void {
    const text = `"${this.source(expression)}" is read as a comparison, but in ECMAScript "=" assigns. Write "==".`;
    this.warn('lone-equals', text);
    const { position } = this.code;
    this.instance.builder.assumeAt(this.instance.name, { id: text, kind: 'lone-equals', text, position });
  }

  private branch(test: Value, then: () => Value, otherwise: () => Value): Value {
    if (test.tags.length === 0) return NO_VALUE;
    const [unknown, holds] = [isUnknown(test), truthy(this.context.symbols, test)];
    const known = select(holds, this.provided(holds, then), this.provided(not(holds), otherwise));
    return select(unknown, UNKNOWN_VALUE, known);
  }
}
