import type { Lowered } from '../semantics/lowered';
import type { Formula } from '../system/question';
import { allOf, compare, constant, FALSE, TRUE, type Comparison, type Term } from '../system/term';
import { deadlockTerm, type Atom, type NamedValue } from './atom';
import {
  atom,
  binary,
  isPathOperator,
  isQuantifier,
  operandsOf,
  unary,
  type BinaryKind,
} from '../system/formula/formula';
import { eventAtom, findAttribute, stateAtom } from './names';
import { parseProperty } from './parse';
import { reading, Refusal, type PropertyProblem, type PropertyOutcome } from './problem';
import { mentionsIn, nodesOf, type InfixOperator, type Syntax } from './syntax';
import { timedRuleOf } from './timed-rule';
import { hasTruthValues, isCondition, ValueReader, type Operand } from './values';

export type Property = Formula<Atom>;

const CONNECTIVES: Partial<Record<InfixOperator, BinaryKind>> = {
  '&&': 'and',
  '||': 'or',
  '->': 'implies',
  '<->': 'iff',
  U: 'U',
  W: 'W',
  R: 'R',
};
const COMPARISONS: Comparison[] = ['==', '!=', '<', '<=', '>', '>='];
/** Each `<->` inside another doubles the formula that an engine gets. */
const MAX_NESTED_EQUIVALENCES = 8;

function stateCondition(
  text: string,
  phrase: string,
  denial: string,
  term: Term,
  reads: NamedValue[] = [],
): Property {
  return atom({ kind: 'state', text, phrase, denial, term, reads });
}

class Resolver {
  readonly values: ValueReader;

  constructor(
    private readonly lowered: Lowered,
    text: string,
    private readonly warnings: PropertyProblem[],
  ) {
    this.values = new ValueReader(lowered, text);
  }

  /** It can only be true or false, whatever its names stand for. */
  isLogical(syntax: Syntax): boolean {
    switch (syntax.kind) {
      case 'number':
      case 'string':
        return false;
      case 'name':
        return this.builtIn(syntax) !== undefined;
      case 'boolean':
      case 'predicate':
        return true;
      case 'prefix':
        return syntax.operator !== '-';
      case 'infix':
        return !['+', '-', '*', '/', '%'].includes(syntax.operator);
    }
  }

  private builtIn(syntax: Syntax & { kind: 'name' }): Property | undefined {
    const { name } = syntax;
    if (name === 'deadlock') {
      return stateCondition(name, 'there is a deadlock', 'there is no deadlock', deadlockTerm(this.lowered));
    }
    if (name !== 'terminated') return undefined;
    const active = this.lowered.objects.filter(({ kind }) => kind !== 'passive');
    const term = allOf(active.map(({ finished }) => finished));
    return stateCondition(name, 'everything has finished', 'not everything has finished', term);
  }

  condition(syntax: Syntax): Property {
    const text = this.values.textOf(syntax);
    switch (syntax.kind) {
      case 'boolean':
        return stateCondition(
          text,
          `"${text}" holds`,
          `"${text}" does not hold`,
          syntax.value ? TRUE : FALSE,
        );
      case 'predicate':
        return this.predicate(syntax, text);
      case 'name':
        return this.builtInOrAttribute(syntax, text);
      case 'prefix':
        if (syntax.operator === '-') return this.truthOf(syntax, text);
        return {
          ...unary(syntax.operator === '!' ? 'not' : syntax.operator, this.operand(syntax.operand, syntax)),
          ...(syntax.bound && { bound: syntax.bound }),
        };
      case 'infix':
        return this.infix(syntax, text);
      case 'number':
      case 'string':
        return this.truthOf(syntax, text);
    }
  }

  private operand(syntax: Syntax, parent: Syntax & { kind: 'prefix' }): Property {
    if (parent.operator !== '!' || this.isLogical(syntax)) return this.condition(syntax);
    return this.truthOf(syntax, this.values.textOf(syntax), ' "!" binds tightest: write !(a == b).');
  }

  private builtInOrAttribute(syntax: Syntax & { kind: 'name' }, text: string): Property {
    const builtIn = this.builtIn(syntax);
    if (builtIn && findAttribute(this.lowered, syntax.name, syntax)) {
      const message = `This is the built-in "${text}". For the attribute, put its object's name before it.`;
      this.warnings.push({
        severity: 'warning',
        code: 'shadowed-name',
        message,
        from: syntax.from,
        to: syntax.to,
      });
    }
    return builtIn ?? this.truthOf(syntax, text);
  }

  private truthOf(syntax: Syntax, text: string, hint = ` Compare it, as in ${text} == 1.`): Property {
    const { term, type, reads } = this.values.value(syntax);
    if (!isCondition(type)) {
      throw new Refusal(
        'property-type',
        `"${text}" is a value, but a condition is needed here.${hint}`,
        syntax,
      );
    }
    return stateCondition(
      text,
      `${text} is true`,
      `${text} is false`,
      compare('==', term, constant(1)),
      reads,
    );
  }

  private predicate(syntax: Syntax & { kind: 'predicate' }, text: string): Property {
    const { predicate, name, argument } = syntax;
    if (predicate === 'in') return atom(stateAtom(this.lowered, name, text, argument));
    const found = eventAtom(this.lowered, predicate, name, text, argument);
    if (found.kind === 'event' && found.marks.length === 0) {
      const message = `${text} is never true: no step of the model does that.`;
      this.warnings.push({
        severity: 'warning',
        code: 'never-true',
        message,
        from: syntax.from,
        to: syntax.to,
      });
    }
    return atom(found);
  }

  private infix(syntax: Syntax & { kind: 'infix' }, text: string): Property {
    const { operator, left, right } = syntax;
    const connective = CONNECTIVES[operator];
    if (connective) return binary(this.condition(left), connective, this.condition(right));
    const isEquality = operator === '==' || operator === '!=';
    const [literal, other] = left.kind === 'boolean' ? [left, right] : [right, left];
    if (isEquality && literal.kind === 'boolean' && !this.isLogical(other)) {
      // What is `undefined` is equal to neither `true` nor `false`.
      const { term, type, reads } = this.values.value(other);
      const test = compare(operator, term, constant(Number(literal.value)));
      if (hasTruthValues(type)) return stateCondition(text, text, `${text} does not hold`, test, reads);
    }
    if (operator === 'xor' || (isEquality && (this.isLogical(left) || this.isLogical(right)))) {
      const same = binary(this.condition(left), 'iff', this.condition(right));
      return operator === '==' ? same : unary('not', same);
    }
    const comparison = COMPARISONS.find((known) => known === operator);
    if (!comparison) return this.truthOf(syntax, text);
    const { term, reads } = this.values.comparison(comparison, left, right);
    return stateCondition(text, text, `${text} does not hold`, term, reads);
  }
}

function nestedEquivalences(formula: Property): number {
  return Number(formula.kind === 'iff') + Math.max(0, ...operandsOf(formula).map(nestedEquivalences));
}

function hasBarePathOperator(formula: Property, isQuantified = false): boolean {
  if (isPathOperator(formula) && !isQuantified) return true;
  return operandsOf(formula).some((operand) => hasBarePathOperator(operand, isQuantifier(formula)));
}

function requireOneLogic(syntax: Syntax, property: Property): void {
  const quantifier = nodesOf(syntax).find((node) => node.kind === 'prefix' && 'AE'.includes(node.operator));
  if (quantifier && hasBarePathOperator(property)) {
    const message =
      'This mixes CTL (AG, EF, ...) with LTL (G, F, X, U). Use the operators of only one of them.';
    throw new Refusal('mixed-logics', message, quantifier);
  }
  const bounded = nodesOf(syntax).find((node) => node.kind === 'prefix' && node.bound);
  if (bounded && !timedRuleOf(property)) {
    const message =
      'A time bound cannot be checked here. It stands before a condition, under only G, X, && and "condition ->", as in G (p -> F[0,5s] q).';
    throw new Refusal('unsupported-time-bound', message, bounded);
  }
  if (nestedEquivalences(property) > MAX_NESTED_EQUIVALENCES) {
    const message = `More than ${MAX_NESTED_EQUIVALENCES} equivalences are nested here. Split the property.`;
    throw new Refusal('property-too-large', message, syntax);
  }
}

function readWith<T>(
  lowered: Lowered,
  text: string,
  read: (resolver: Resolver, syntax: Syntax) => T,
): PropertyOutcome<T> {
  const parsed = parseProperty(text);
  if (!parsed.ok) return parsed;
  return reading((warnings) => {
    warnings.push(...parsed.problems);
    return read(new Resolver(lowered, text, warnings), parsed.value);
  });
}

/** `lowered` must have been made with the `mentionsOf` this text. */
export function readProperty(lowered: Lowered, text: string): PropertyOutcome<Property> {
  return readWith(lowered, text, (resolver, syntax) => {
    const property = resolver.condition(syntax);
    requireOneLogic(syntax, property);
    return property;
  });
}

export type Watched = { kind: 'property'; property: Property } | ({ kind: 'value' } & Operand);

/** A property or a value. It may read variables that are only shown. */
export function readWatch(lowered: Lowered, text: string): PropertyOutcome<Watched> {
  const variables = lowered.system.variables.map((variable) =>
    variable.lifetime === 'sliced' ? { ...variable, lifetime: 'state' as const } : variable,
  );
  return readWith({ ...lowered, system: { ...lowered.system, variables } }, text, (resolver, syntax) =>
    resolver.isLogical(syntax)
      ? { kind: 'property', property: resolver.condition(syntax) }
      : { kind: 'value', ...resolver.values.value(syntax) },
  );
}

/** Sorted, so that equal lists mean equal lowerings. */
export function mentionsOf(texts: string[]): string[] {
  const names = texts.flatMap((text) => {
    const parsed = parseProperty(text);
    return parsed.ok ? mentionsIn(parsed.value) : [];
  });
  return [...new Set(names)].sort();
}
