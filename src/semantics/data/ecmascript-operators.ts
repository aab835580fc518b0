// The operators of ECMAScript, with its conversions.
import type { ArithmeticOperator, ComparisonOperator } from '../../code/syntax';
import { and, applyComparison, compare, FALSE, not, or, TRUE, type Comparison } from '../../system/term';
import { NULL, NUMBER, UNDEFINED, UNKNOWN, type Symbols } from '../facts/symbols';
import { constantOfTag, constantValue, integerValue, NOT_KNOWN, overConstants } from './constants';
import { hasAnyTag, isNumeric, isRecord, sameness } from './equality';
import {
  asNumber,
  calculate,
  compareFraction,
  compareNumbers,
  foldReals,
  isInteger,
  negated,
  onIntegers,
  pairwise,
  realQuotient,
  roundFraction,
  withFraction,
} from './numbers';
import {
  booleanValue,
  hasTag,
  isMixed,
  isNothing,
  mapTags,
  select,
  textValue,
  UNKNOWN_VALUE,
  withTags,
  type SymbolicValue,
} from './value';

const ON_BITS = new Set(['&', '|', '^', '<<', '>>', '>>>']);

/** What an object converts to is not followed. */
export function toNumber(symbols: Symbols, value: SymbolicValue): SymbolicValue {
  if (value.fraction) return value;
  return mapTags(value, (single, tag) => {
    if (tag === NUMBER) return asNumber(single);
    const held = constantOfTag(symbols, tag);
    return constantValue(symbols, held === NOT_KNOWN ? held : Number(held));
  });
}

function toInt32(symbols: Symbols, value: SymbolicValue): SymbolicValue {
  if (value.fraction) return roundFraction(value.fraction, 'trunc');
  return mapTags(toNumber(symbols, value), (single, tag) =>
    tag === NUMBER || tag === UNKNOWN
      ? single
      : constantValue(symbols, Number(constantOfTag(symbols, tag)) | 0),
  );
}

function onNumbers(
  symbols: Symbols,
  operator: ArithmeticOperator,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  const convert = ON_BITS.has(operator) ? toInt32 : toNumber;
  const [one, other] = [convert(symbols, left), convert(symbols, right)];
  const result = pairwise(one, other, (a, b) => {
    const isNaN = [a, b].some(({ tags: [tag] }) => Number.isNaN(constantOfTag(symbols, tag)));
    if (isNaN && operator !== '**') return constantValue(symbols, NaN);
    return calculate(symbols, a, b, foldReals(operator), () =>
      operator === '/' ? realQuotient(a, b) : onIntegers(operator, a, b),
    );
  });
  return operator === '/' ? withFraction(result, one, other) : result;
}

function isText(symbols: Symbols, { tags: [tag] }: SymbolicValue): boolean {
  return symbols.isText(tag);
}

function sum(symbols: Symbols, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  return pairwise(left, right, (one, other) =>
    isText(symbols, one) || isText(symbols, other)
      ? overConstants(symbols, [one, other], (head, tail) => `${head}${tail}`)
      : onNumbers(symbols, '+', one, other),
  );
}

function numberOrder(
  symbols: Symbols,
  operator: Comparison,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  return pairwise(toNumber(symbols, left), toNumber(symbols, right), (one, other) =>
    compareNumbers(symbols, operator, one, other),
  );
}

function order(
  symbols: Symbols,
  operator: Comparison,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  return pairwise(left, right, (one, other) => {
    if (!isText(symbols, one) || !isText(symbols, other)) return numberOrder(symbols, operator, one, other);
    const [a, b] = [one, other].map(({ tags: [tag] }) => symbols.label(tag));
    return constantValue(symbols, applyComparison(operator, a < b ? -1 : Number(a > b), 0));
  });
}

/** `===`, for which `true` is not 1. */
export function strictlyEqual(symbols: Symbols, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const same = sameness(symbols, left, right);
  const numbers = and(hasTag(left, NUMBER), hasTag(right, NUMBER));
  if (!isMixed(left) && !isMixed(right))
    return left.boolean === right.boolean ? same : select(numbers, booleanValue(FALSE), same);
  const isBit = and(compare('>=', left.number, FALSE), compare('<=', left.number, TRUE));
  return select(and(numbers, compare('==', left.number, right.number), isBit), UNKNOWN_VALUE, same);
}

function looselyEqual(symbols: Symbols, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const isNumber = (tag: number): boolean => isNumeric(symbols, tag);
  const isString = (tag: number): boolean => symbols.isText(tag);
  const isPrimitive = (tag: number): boolean => isNumber(tag) || isString(tag);
  const isObject = (tag: number): boolean => !isPrimitive(tag) && ![UNDEFINED, NULL, UNKNOWN].includes(tag);
  const part = (value: SymbolicValue, accept: (tag: number) => boolean): SymbolicValue =>
    withTags(value, value.tags.filter(accept));
  let result = select(
    and(isNothing(left), isNothing(right)),
    booleanValue(TRUE),
    sameness(symbols, left, right),
  );
  for (const [one, other] of [
    [left, right],
    [right, left],
  ]) {
    const converts = and(hasAnyTag(one, isNumber), hasAnyTag(other, isString));
    if (converts !== FALSE)
      result = select(
        converts,
        numberOrder(symbols, '==', part(one, isNumber), part(other, isString)),
        result,
      );
    result = select(and(hasAnyTag(one, isObject), hasAnyTag(other, isPrimitive)), UNKNOWN_VALUE, result);
  }
  return result;
}

export function applyEcmascript(
  symbols: Symbols,
  operator: ArithmeticOperator | ComparisonOperator,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  switch (operator) {
    case '==':
      return compareFraction(operator, left, right) ?? looselyEqual(symbols, left, right);
    case '===':
      if (left.sometimesBoolean || right.sometimesBoolean) return strictlyEqual(symbols, left, right);
      return compareFraction('==', left, right) ?? strictlyEqual(symbols, left, right);
    case '!=':
    case '!==':
      return negated(applyEcmascript(symbols, operator === '!=' ? '==' : '===', left, right));
    case '<':
    case '<=':
    case '>':
    case '>=':
      return compareFraction(operator, left, right) ?? order(symbols, operator, left, right);
    case '+':
      return sum(symbols, left, right);
    default:
      return onNumbers(symbols, operator, left, right);
  }
}

export function typeOf(symbols: Symbols, value: SymbolicValue): SymbolicValue {
  const named = (name: string): SymbolicValue => textValue(symbols, name);
  return mapTags(value, (single, tag) => {
    if (tag === UNKNOWN) return single;
    if (isInteger(single) && single.sometimesBoolean) {
      const isBit = or(compare('==', single.number, FALSE), compare('==', single.number, TRUE));
      return single.boolean ? named('boolean') : select(not(isBit), named('number'), UNKNOWN_VALUE);
    }
    if (isNumeric(symbols, tag)) return named('number');
    if (tag === NULL || isRecord(symbols, tag) || symbols.isReference(tag)) return named('object');
    return named(
      symbols.isText(tag) ? 'string' : symbols.meaning(tag).kind === 'function' ? 'function' : 'undefined',
    );
  });
}

export function applyEcmascriptPrefix(
  symbols: Symbols,
  operator: '-' | '+' | '~',
  value: SymbolicValue,
): SymbolicValue {
  if (operator === '+') return toNumber(symbols, value);
  return onNumbers(symbols, operator === '-' ? '-' : '^', integerValue(operator === '-' ? 0 : -1), value);
}
