// Arithmetic and order, as far as all languages share them. Each operand has a single tag, and is a number.
import type { ArithmeticOperator } from '../../code/syntax';
import {
  applyComparison,
  arithmetic,
  compare,
  conditional,
  constant,
  FALSE,
  not,
  TRUE,
  type Comparison,
  type Term,
} from '../../system/term';
import { MAX_TRACKED_NUMBERS } from '../facts/shape';
import { NUMBER, UNKNOWN, type Symbols } from '../facts/symbols';
import {
  constantOfTag,
  constantValue,
  integerValue,
  isSmallInteger,
  MAX_CASES,
  NOT_KNOWN,
  overConstants,
} from './constants';
import { bitwise, floorDivide, withConstant } from './integer-terms';
import {
  booleanValue,
  mapTags,
  numberValue,
  select,
  selectAmong,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from './value';

export type Fold = (left: number, right: number) => number | typeof NOT_KNOWN;

/** Each further result that is listed costs a counter another round of the analysis. */
const MAX_LISTED_RESULTS = 4;
/** A shift by a counter is followed this far. */
const SHIFTS = Array.from({ length: 16 }, (_, index) => index);
const MIRRORED: Record<Comparison, Comparison> = {
  '==': '==',
  '!=': '!=',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

export function isInteger({ tags }: SymbolicValue): boolean {
  return tags.length === 1 && tags[0] === NUMBER;
}

/** Truth values as the numbers 0 and 1. */
export function asNumber(value: SymbolicValue): SymbolicValue {
  const mayBeTruth = value.tags.includes(NUMBER) && (value.boolean || value.sometimesBoolean);
  return mayBeTruth ? { ...value, boolean: false, sometimesBoolean: false } : value;
}

/** Applies `each` to every pair of the operands' kinds. An unknown operand makes the result unknown. */
export function pairwise(
  left: SymbolicValue,
  right: SymbolicValue,
  each: (left: SymbolicValue, right: SymbolicValue) => SymbolicValue,
): SymbolicValue {
  if (left.tags.length * right.tags.length > MAX_CASES) return UNKNOWN_VALUE;
  return mapTags(left, (one, tag) =>
    tag === UNKNOWN
      ? UNKNOWN_VALUE
      : mapTags(right, (other, kind) => (kind === UNKNOWN ? UNKNOWN_VALUE : each(one, other))),
  );
}

/** The numbers that it can be, unless they are many. */
function numbersOf(symbols: Symbols, value: SymbolicValue): number[] | undefined {
  if (!isInteger(value)) return [constantOfTag(symbols, value.tags[0]) as number];
  return value.numbers === 'many' ? undefined : value.numbers;
}

function resultsOf<T>(
  symbols: Symbols,
  left: SymbolicValue,
  right: SymbolicValue,
  fold: (a: number, b: number) => T,
): T[] | undefined {
  const ones = numbersOf(symbols, left);
  const others = numbersOf(symbols, right);
  if (!ones || !others) return undefined;
  const results = new Set<T>();
  ones.forEach((one) => others.forEach((other) => results.add(fold(one, other))));
  return [...results];
}

/** A term, with the numbers that it can be. */
export function tracked(term: Term, numbers: number[]): SymbolicValue {
  const distinct = [...new Set(numbers.map((number) => number + 0))];
  if (distinct.length === 1) return integerValue(distinct[0]);
  return numberValue(term, distinct.length <= MAX_TRACKED_NUMBERS ? distinct : 'many');
}

/**
 * `fold` is the operation on constants, and `onTerms` the same on two integers, unknown where it cannot tell. Terms
 * serve where they can, so a variable that outgrows the integers passes a bound.
 */
export function calculate(
  symbols: Symbols,
  left: SymbolicValue,
  right: SymbolicValue,
  fold: Fold,
  onTerms: () => SymbolicValue,
): SymbolicValue {
  const results = resultsOf(symbols, left, right, fold);
  if (results?.length === 1) return constantValue(symbols, results[0]);
  const value = isInteger(left) && isInteger(right) ? onTerms() : UNKNOWN_VALUE;
  if (!results) return value;
  if (isInteger(value) && results.every(Number.isInteger))
    return results.length <= MAX_LISTED_RESULTS && results.every(isSmallInteger)
      ? tracked(value.number, results)
      : value;
  return overConstants(symbols, [asNumber(left), asNumber(right)], (one, other) =>
    fold(one as number, other as number),
  );
}

function quotient(
  left: SymbolicValue,
  right: SymbolicValue,
  operator: '/' | '%',
): { term: Term; isDefined: Term } {
  const mayBeZero = right.numbers === 'many' || right.numbers.includes(0);
  const isDefined = mayBeZero ? compare('!=', right.number, FALSE) : TRUE;
  return { term: arithmetic(operator, left.number, conditional(isDefined, right.number, TRUE)), isDefined };
}

/** The number of bits that hold it, if it is narrow and never negative. */
function widthOf({ type, boolean }: SymbolicValue): number | undefined {
  if (type?.kind === 'integer' && !type.signed && type.bits <= 16) return type.bits;
  return type?.kind === 'range' && type.min >= 0 && type.max < 2 ** 16
    ? type.max.toString(2).length
    : boolean
      ? 1
      : undefined;
}

function onBits(operator: ArithmeticOperator, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const isShift = operator === '<<' || operator === '>>';
  const [free, listed] = !isShift && right.numbers === 'many' ? [right, left] : [left, right];
  if (listed.numbers === 'many' && !isShift) {
    const width = widthOf(left) ?? widthOf(right);
    return width ? numberValue(bitwise(operator, left.number, right.number, width)) : UNKNOWN_VALUE;
  }
  const cases = (listed.numbers === 'many' ? SHIFTS : listed.numbers).map((number): [Term, SymbolicValue] => {
    const term = withConstant(operator, free.number, number);
    return [compare('==', listed.number, constant(number)), term ? numberValue(term) : UNKNOWN_VALUE];
  });
  return selectAmong(listed.numbers === 'many' ? [...cases, [TRUE, UNKNOWN_VALUE]] : cases);
}

/** An operation on two signed integers, in which a quotient is cut towards zero. */
export function onIntegers(
  operator: ArithmeticOperator,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  switch (operator) {
    case '+':
    case '-':
    case '*':
      return numberValue(arithmetic(operator, left.number, right.number));
    case '/':
    case '%': {
      const { term, isDefined } = quotient(left, right, operator);
      return select(isDefined, numberValue(term), UNKNOWN_VALUE);
    }
    case '**': {
      const power = right.number.kind === 'constant' ? right.number.value : 0;
      if (power < 1 || power > 4) return UNKNOWN_VALUE;
      return numberValue(
        Array<Term>(power)
          .fill(left.number)
          .reduce((a, b) => arithmetic('*', a, b)),
      );
    }
    case '>>>':
      return select(compare('<', left.number, FALSE), UNKNOWN_VALUE, onBits('>>', left, right));
    default:
      // Where both are listed, their cases keep the ranges tighter than sums of bits do.
      return left.numbers !== 'many' && right.numbers !== 'many'
        ? UNKNOWN_VALUE
        : onBits(operator, left, right);
  }
}

/** The quotient of two integers as a real number. */
export function realQuotient(left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const isWhole = compare('==', quotient(left, right, '%').term, FALSE);
  return select(isWhole, onIntegers('/', left, right), UNKNOWN_VALUE);
}

/** Notes what a real quotient is, so that it can still be compared and rounded. */
export function withFraction(
  result: SymbolicValue,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  const divisor = right.number.kind === 'constant' && isInteger(right) ? right.number.value : 0;
  const applies = divisor > 0 && isInteger(left) && result.tags.includes(UNKNOWN);
  return applies ? { ...result, fraction: { dividend: left.number, divisor } } : result;
}

export function roundFraction(
  { dividend, divisor }: NonNullable<SymbolicValue['fraction']>,
  rounding: 'trunc' | 'floor' | 'ceil' | 'round',
): SymbolicValue {
  if (rounding === 'trunc') return numberValue(arithmetic('/', dividend, constant(divisor)));
  const added = { floor: 0, ceil: divisor - 1, round: Math.floor(divisor / 2) }[rounding];
  return numberValue(floorDivide(arithmetic('+', dividend, constant(added)), divisor));
}

/** Undefined unless one side is a fraction and the other an integer. */
export function compareFraction(
  operator: Comparison,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue | undefined {
  if (right.fraction && isInteger(left)) return compareFraction(MIRRORED[operator], right, left);
  if (!left.fraction || !isInteger(right)) return undefined;
  const { dividend, divisor } = left.fraction;
  const scaled = arithmetic('*', right.number, constant(divisor));
  return scaled.kind === 'constant' && !isSmallInteger(scaled.value)
    ? undefined
    : booleanValue(compare(operator, dividend, scaled));
}

export function compareNumbers(
  symbols: Symbols,
  operator: Comparison,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  const results = resultsOf(symbols, left, right, (one, other) => applyComparison(operator, one, other));
  if (results?.length === 1) return constantValue(symbols, results[0]);
  if (!isInteger(left)) return compareNumbers(symbols, MIRRORED[operator], right, left);
  if (isInteger(right)) return booleanValue(compare(operator, left.number, right.number));
  const [other] = numbersOf(symbols, right)!;
  const below = Math.floor(other);
  if (!isSmallInteger(below) || operator === '==' || operator === '!=')
    return constantValue(symbols, applyComparison(operator, 0, other));
  return booleanValue(compare(operator.startsWith('<') ? '<=' : '>', left.number, constant(below)));
}

/** The same on doubles as in ECMAScript. Zero has no sign here, so nothing that shows the sign is known. */
export function foldReals(operator: ArithmeticOperator): Fold {
  const folds: Record<ArithmeticOperator, Fold> = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => (b === 0 && a ? NOT_KNOWN : a / b),
    '%': (a, b) => a % b,
    '**': (a, b) => (a === 0 && b < 0 ? NOT_KNOWN : a ** b),
    '&': (a, b) => a & b,
    '|': (a, b) => a | b,
    '^': (a, b) => a ^ b,
    '<<': (a, b) => a << b,
    '>>': (a, b) => a >> b,
    '>>>': (a, b) => a >>> b,
  };
  return folds[operator];
}

/** The truth value that is the opposite of this one, or unknown. */
export function negated(truth: SymbolicValue): SymbolicValue {
  return mapTags(truth, (single, tag) => (tag === NUMBER ? booleanValue(not(single.number)) : single));
}
