// The operators of C, C++, Java and Promela, and of code that states no language.
import { isC, isCFamily } from '../../code/language';
import type { ArithmeticOperator, ComparisonOperator } from '../../code/syntax';
import {
  and,
  applyComparison,
  compare,
  conditional,
  constant,
  FALSE,
  isFalse,
  or,
  type Comparison,
  type Term,
} from '../../system/term';
import { NUMBER, UNKNOWN } from '../facts/symbols';
import { integerValue, NOT_KNOWN, overConstants } from './constants';
import {
  characterCodes,
  commonType,
  heldAs,
  integerOf,
  isWideUnsigned,
  numeric,
  promotedType,
  toInteger,
  toReal,
  type ArithmeticType,
  type Dialect,
} from './conversions';
import type { IntegerType } from './data-type';
import { hasAnyTag, isNumeric, isRecord, sameness } from './equality';
import { modulo } from './integer-terms';
import {
  calculate,
  compareFraction,
  compareNumbers,
  foldReals,
  isInteger,
  negated,
  onIntegers,
  pairwise,
  realQuotient,
  withFraction,
  type Fold,
} from './numbers';
import {
  booleanValue,
  mapTags,
  numberValue,
  select,
  UNKNOWN_VALUE,
  withTags,
  type SymbolicValue,
} from './value';

const SHIFTS = new Set(['<<', '>>', '>>>']);

export function toArithmetic(dialect: Dialect, value: SymbolicValue, type: ArithmeticType): SymbolicValue {
  return type.kind === 'real' ? toReal(dialect, value, type) : toInteger(dialect, value, type);
}

function foldIntegers({ language }: Dialect, operator: ArithmeticOperator, type: IntegerType): Fold {
  return (one, other) => {
    const a = integerOf(one, type);
    const b = SHIFTS.has(operator)
      ? BigInt(language === 'java' ? other & (type.bits - 1) : other)
      : integerOf(other, type);
    if (SHIFTS.has(operator) ? b < 0 || b >= type.bits : b === 0n && (operator === '/' || operator === '%'))
      return NOT_KNOWN;
    const results: Partial<Record<ArithmeticOperator, () => bigint>> = {
      '+': () => a + b,
      '-': () => a - b,
      '*': () => a * b,
      '/': () => a / b,
      '%': () => a % b,
      '&': () => a & b,
      '|': () => a | b,
      '^': () => a ^ b,
      '<<': () => a << b,
      '>>': () => a >> b,
      '>>>': () => BigInt.asUintN(type.bits, a) >> b,
    };
    const exact = results[operator]?.();
    if (exact === undefined) return NOT_KNOWN;
    // Only Java says what a signed overflow gives.
    const overflows = type.signed && language !== 'java' && BigInt.asIntN(type.bits, exact) !== exact;
    if (!overflows) return heldAs(exact, type);
    return isC(language) || !Number.isSafeInteger(Number(exact)) ? NOT_KNOWN : Number(exact);
  };
}

function isNegative(value: SymbolicValue): Term {
  return value.numbers !== 'many' && value.numbers.every((number) => number >= 0)
    ? FALSE
    : compare('<', value.number, FALSE);
}

function integerTerms(
  { language }: Dialect,
  operator: ArithmeticOperator,
  left: SymbolicValue,
  right: SymbolicValue,
  type: IntegerType,
): SymbolicValue {
  const result = onIntegers(operator, left, right);
  const divides = operator === '/' || operator === '%';
  const divisor = right.number.kind === 'constant' ? right.number.value : 0;
  if (!type.signed && operator === '%' && divisor > 0 && Number.isInteger(Math.log2(divisor)))
    return numberValue(modulo(left.number, divisor));
  // Signs matter to these, and languages that we do not know differ on them.
  const needsPlus = type.signed
    ? divides && (language === 'python' || language === 'other')
    : divides || operator === '>>';
  return needsPlus ? select(or(isNegative(left), isNegative(right)), UNKNOWN_VALUE, result) : result;
}

function calculation(
  dialect: Dialect,
  operator: ArithmeticOperator,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  const {
    context: { symbols },
    language,
  } = dialect;
  const own = promotedType(dialect, left);
  const dividesExactly = operator === '/' && (language === 'ocl' || language === 'python');
  const type: ArithmeticType = dividesExactly
    ? { kind: 'real' }
    : SHIFTS.has(operator)
      ? own
      : commonType(own, promotedType(dialect, right));
  // The operands keep a narrow type, which tells how many bits they have.
  const operand = (value: SymbolicValue, as: ArithmeticType): SymbolicValue => ({
    ...toArithmetic(dialect, value, as),
    type: value.type,
  });
  const [one, other] = [
    operand(left, type),
    operand(right, SHIFTS.has(operator) ? promotedType(dialect, right) : type),
  ];
  const result = pairwise(one, other, (a, b) => {
    if (type.kind === 'real') {
      const fold: Fold = (x, y) => {
        const real = foldReals(operator)(x, y);
        return type.single && real !== NOT_KNOWN ? Math.fround(real) : real;
      };
      return calculate(symbols, a, b, fold, () =>
        operator === '/' ? realQuotient(a, b) : onIntegers(operator, a, b),
      );
    }
    const isUnsure =
      (language === 'python' || language === 'other') && (operator === '/' || operator === '%');
    const fold: Fold = (x, y) =>
      isUnsure && (x < 0 || y < 0 || (operator === '/' && x % y !== 0))
        ? NOT_KNOWN
        : foldIntegers(dialect, operator, type)(x, y);
    return calculate(symbols, a, b, fold, () =>
      isUnsure && operator === '/' ? realQuotient(a, b) : integerTerms(dialect, operator, a, b, type),
    );
  });
  const isLogical =
    ['&', '|', '^'].includes(operator) &&
    [left, right].every(({ boolean, tags }) => boolean && tags.includes(NUMBER));
  if (isLogical)
    return mapTags(result, (single, tag) => (tag === NUMBER ? booleanValue(single.number) : single));
  return { ...(type.kind === 'real' && operator === '/' ? withFraction(result, one, other) : result), type };
}

function order(
  dialect: Dialect,
  operator: Comparison,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  const { symbols } = dialect.context;
  const type = commonType(promotedType(dialect, left), promotedType(dialect, right));
  const [one, other] = [toArithmetic(dialect, left, type), toArithmetic(dialect, right, type)];
  return (
    compareFraction(operator, one, other) ??
    pairwise(one, other, (a, b) => {
      const signed = compareNumbers(symbols, operator, a, b);
      if (!isWideUnsigned(type) || operator === '==' || operator === '!=') return signed;
      // The upper half is held as negative numbers, so where the signs differ the negative one is the greater.
      const [first, second] = [a, b].map((side) =>
        isInteger(side) ? isNegative(side) : compareNumbers(symbols, '<', side, integerValue(0)).number,
      );
      if (isFalse(first) && isFalse(second)) return signed;
      const byHalves = conditional(
        first,
        constant(Number(applyComparison(operator, 1, 0))),
        constant(Number(applyComparison(operator, 0, 1))),
      );
      return select(compare('==', first, second), signed, booleanValue(byHalves));
    })
  );
}

function equality(dialect: Dialect, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const {
    context: { symbols },
    language,
  } = dialect;
  const isNumber = (tag: number): boolean => isNumeric(symbols, tag);
  const numbers = (value: SymbolicValue): SymbolicValue => withTags(value, value.tags.filter(isNumber));
  if ([left, right].every(({ tags }) => tags.every((tag) => tag === UNKNOWN || isNumber(tag))))
    return order(dialect, '==', left, right);
  const texts = (value: SymbolicValue): string[] =>
    value.tags.filter((tag) => symbols.isText(tag)).map((tag) => symbols.label(tag));
  const ofOneType = [left, right].some(
    ({ type }) =>
      type?.kind === 'enumeration' &&
      !type.values &&
      [left, right].flatMap(texts).every((text) => type.literals.includes(text)),
  );
  const asNumbers = [left, right].map((side) => numeric(dialect, side));
  const allCount = asNumbers.every(
    (side, index) => side.tags.includes(UNKNOWN) === [left, right][index].tags.includes(UNKNOWN),
  );
  if (isC(language) && allCount && (!ofOneType || [left, right].some(({ tags }) => tags.some(isNumber))))
    return order(dialect, '==', asNumbers[0], asNumbers[1]);

  let result = sameness(symbols, left, right);
  const bothNumbers = and(hasAnyTag(left, isNumber), hasAnyTag(right, isNumber));
  if (!isFalse(bothNumbers))
    result = select(bothNumbers, order(dialect, '==', numbers(left), numbers(right)), result);
  for (const [one, other] of [
    [left, right],
    [right, left],
  ]) {
    // Languages differ on whether a text or a literal can equal a number, and only Java's records have an identity.
    const isRecordHere = (tag: number): boolean => language !== 'java' && isRecord(symbols, tag);
    const isOpen = or(
      and(
        hasAnyTag(one, isNumber),
        hasAnyTag(other, (tag) => symbols.isText(tag)),
      ),
      and(hasAnyTag(one, isRecordHere), hasAnyTag(other, isRecordHere)),
    );
    result = select(isOpen, UNKNOWN_VALUE, result);
  }
  return result;
}

function joined(dialect: Dialect, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const { symbols } = dialect.context;
  return pairwise(left, right, (one, other) => {
    if (![one, other].some(({ tags: [tag] }) => symbols.isText(tag)))
      return calculation(dialect, '+', one, other);
    // Each language has its own way to write a character, a real number or nothing.
    const isPlain = ({ type, tags: [tag] }: SymbolicValue): boolean =>
      symbols.isText(tag) ||
      (tag === NUMBER && type?.kind !== 'real' && !(type?.kind === 'integer' && type.character));
    return isPlain(one) && isPlain(other)
      ? overConstants(symbols, [one, other], (head, tail) => `${head}${tail}`)
      : UNKNOWN_VALUE;
  });
}

export function applyTyped(
  dialect: Dialect,
  operator: ArithmeticOperator | ComparisonOperator,
  one: SymbolicValue,
  other: SymbolicValue,
): SymbolicValue {
  const {
    context: { symbols },
    language,
  } = dialect;
  const hasCharacter = [one, other].some(({ type }) => type?.kind === 'integer' && type.character);
  const [left, right] =
    hasCharacter && !isCFamily(language)
      ? [one, other].map((side) => characterCodes(dialect, side))
      : [one, other];
  switch (operator) {
    case '==':
    case '===':
      return equality(dialect, left, right);
    case '!=':
    case '!==':
      return negated(equality(dialect, left, right));
    case '<':
    case '<=':
    case '>':
    case '>=':
      return order(dialect, operator, left, right);
    default: {
      const joins =
        operator === '+' &&
        !isC(language) &&
        [left, right].some(({ tags }) => tags.some((tag) => symbols.isText(tag)));
      return joins ? joined(dialect, left, right) : calculation(dialect, operator, left, right);
    }
  }
}

export function applyTypedPrefix(
  dialect: Dialect,
  operator: '-' | '+' | '~',
  value: SymbolicValue,
): SymbolicValue {
  if (operator === '+') return toArithmetic(dialect, value, promotedType(dialect, value));
  return calculation(dialect, '-', integerValue(operator === '-' ? 0 : -1), value);
}
