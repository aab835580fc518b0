import type { BinaryOperator } from '../../code/syntax';
import {
  and,
  anyOf,
  arithmetic,
  compare,
  conditional,
  constant,
  FALSE,
  not,
  or,
  TRUE,
  type Arithmetic,
  type Comparison,
  type Term,
} from '../../system/term';
import type { Context } from '../context';
import { COMPOUND, NULL, NUMBER } from '../facts/symbols';
import { overTexts } from './texts';
import {
  anyUnknown,
  booleanValue,
  hasTag,
  isMixed,
  isNothing,
  MAX_MAGNITUDE,
  NO_VALUE,
  numberValue,
  select,
  UNKNOWN_VALUE,
  type Value,
} from './value';

function bothNumbers(left: Value, right: Value): Term {
  return and(hasTag(left, NUMBER), hasTag(right, NUMBER));
}

function isText(context: Context, value: Value, accept: (text: string) => boolean = () => true): Term {
  const { symbols } = context;
  const tags = value.tags.filter((tag) => symbols.isText(tag) && accept(symbols.label(tag)));
  return anyOf(tags.map((tag) => hasTag(value, tag)));
}

function isSame(context: Context, left: Value, right: Value): Term {
  const shared = left.tags.filter((tag) => right.tags.includes(tag));
  const label = context.symbols.label(shared[0] ?? NUMBER);
  const sameTag =
    shared.length > 1
      ? compare('==', left.tag, right.tag)
      : and(hasTag(left, shared[0], label), hasTag(right, shared[0], label));
  const sameNumber = shared.includes(NUMBER) ? [compare('==', left.number, right.number)] : [];
  return and(sameTag, ...sameNumber);
}

function equality(context: Context, left: Value, right: Value): Value {
  // Whether '1' equals 1, or [] equals 0, depends on the language, and records compare by identity.
  const numeric = (text: string): boolean => !Number.isNaN(Number(text));
  const converts = (one: Value, other: Value): Term =>
    or(
      and(hasTag(one, NUMBER), isText(context, other, numeric)),
      and(hasTag(one, COMPOUND), not(isNothing(other))),
    );
  const open = or(anyUnknown([left, right]), converts(left, right), converts(right, left));
  const mixesNothings = [left, right].some(({ tags }) => tags.includes(NULL));
  const bothNothing = mixesNothings ? and(isNothing(left), isNothing(right)) : FALSE;
  return select(open, UNKNOWN_VALUE, booleanValue(or(isSame(context, left, right), bothNothing)));
}

/** ECMAScript's `===`, for which `true` is not 1. */
function identity(context: Context, left: Value, right: Value): Value {
  const same = isSame(context, left, right);
  const numbers = bothNumbers(left, right);
  const isUnclear = isMixed(left) || isMixed(right);
  const open = or(
    anyUnknown([left, right]),
    and(hasTag(left, COMPOUND), hasTag(right, COMPOUND)),
    isUnclear
      ? and(numbers, same, compare('>=', left.number, FALSE), compare('<=', left.number, TRUE))
      : FALSE,
  );
  const differInType = !isUnclear && left.boolean !== right.boolean;
  return select(open, UNKNOWN_VALUE, booleanValue(differInType ? and(not(numbers), same) : same));
}

function ordering(operator: Comparison, left: Value, right: Value): Value {
  // Languages differ in how they order anything else.
  return select(
    bothNumbers(left, right),
    booleanValue(compare(operator, left.number, right.number)),
    UNKNOWN_VALUE,
  );
}

function calculation(operator: Arithmetic, left: Value, right: Value, exactDivision: boolean): Value {
  let defined = bothNumbers(left, right);
  let divisor = right.number;
  if (operator === '/' || operator === '%') {
    const nonZero = compare('!=', right.number, FALSE);
    divisor = conditional(nonZero, right.number, constant(1));
    defined = and(defined, nonZero);
    if (operator === '/' && exactDivision)
      defined = and(defined, compare('==', arithmetic('%', left.number, divisor), FALSE));
  }
  const result = arithmetic(operator, left.number, divisor);
  if (result.kind === 'constant' && Math.abs(result.value) > MAX_MAGNITUDE) return UNKNOWN_VALUE;
  return select(defined, numberValue(result), UNKNOWN_VALUE);
}

/** With `exactDivision`, as in ECMAScript, a quotient that is no integer is unknown. */
export function applyOperator(
  context: Context,
  operator: Exclude<BinaryOperator, '&&' | '||'> | '===' | '!==',
  left: Value,
  right: Value,
  exactDivision: boolean,
): Value {
  if (left.tags.length === 0 || right.tags.length === 0) return NO_VALUE;
  switch (operator) {
    case '==':
      return equality(context, left, right);
    case '===':
      return identity(context, left, right);
    case '!=':
    case '!==': {
      const equal = (operator === '!=' ? equality : identity)(context, left, right);
      return select(anyUnknown([equal]), UNKNOWN_VALUE, booleanValue(not(equal.number)));
    }
    case '<':
    case '<=':
    case '>':
    case '>=':
      return ordering(operator, left, right);
    case '+': {
      const textual = or(isText(context, left), isText(context, right));
      const sum = calculation(operator, left, right, exactDivision);
      return textual === FALSE
        ? sum
        : select(
            textual,
            overTexts(context, [left, right], (head, tail) => `${head}${tail}`),
            sum,
          );
    }
    default:
      return calculation(operator, left, right, exactDivision);
  }
}
