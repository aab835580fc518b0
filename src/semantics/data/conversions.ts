// The conversions of C, C++ and Java, which other typed code shares where it names their types.
import { isC, isCFamily, type Language } from '../../code/language';
import { and, compare, constant, FALSE, type Term } from '../../system/term';
import type { Context } from '../context';
import { COMPOUND, NUMBER, UNDEFINED, UNKNOWN } from '../facts/symbols';
import { constantValue, integerValue, isSmallInteger, NOT_KNOWN, overConstants } from './constants';
import {
  DOUBLE,
  INT,
  limitsOf,
  numbersOfLiterals,
  typeOfField,
  wraps,
  type DataType,
  type IntegerType,
} from './data-type';
import { isNumeric } from './equality';
import { wrap } from './integer-terms';
import { asNumber, roundFraction, tracked } from './numbers';
import {
  booleanValue,
  isUnknown,
  mapTags,
  numberValue,
  select,
  selectAmong,
  textValue,
  truthy,
  UNKNOWN_VALUE,
  withType,
  type SymbolicValue,
} from './value';

const LONG: IntegerType = { ...INT, bits: 64 };

export interface Dialect {
  readonly context: Context;
  readonly language: Language;
}

export type ArithmeticType = IntegerType | Extract<DataType, { kind: 'real' }>;

export function isWideUnsigned(type: DataType | undefined): type is IntegerType {
  return type?.kind === 'integer' && !type.signed && type.bits >= 32;
}

/** The integer that a held number stands for. */
export function integerOf(held: number, type: DataType | undefined): bigint {
  return isWideUnsigned(type) ? BigInt.asUintN(type.bits, BigInt(held)) : BigInt(held);
}

/** The number that holds an integer which is converted to this type. */
export function heldAs(integer: bigint, { bits, signed }: IntegerType): number | typeof NOT_KNOWN {
  const held = Number(signed || bits >= 32 ? BigInt.asIntN(bits, integer) : BigInt.asUintN(bits, integer));
  return Number.isSafeInteger(held) ? held : NOT_KNOWN;
}

/** The type that a value has as an operand: nothing is narrower than an `int`. */
export function promotedType(
  { context: { symbols }, language }: Dialect,
  { type, tags }: SymbolicValue,
): ArithmeticType {
  if (type?.kind === 'real' || (type?.kind === 'integer' && type.bits >= 32)) return type;
  // So it is in GCC and Clang. A literal is an `int`, and so is the variable in C++.
  if (
    language === 'c' &&
    type?.kind === 'enumeration' &&
    numbersOfLiterals(type).every((number) => number >= 0)
  )
    return { ...INT, signed: false };
  const isFraction = (tag: number): boolean => {
    const meaning = symbols.meaning(tag);
    return meaning.kind === 'number' && !Number.isInteger(meaning.value);
  };
  return tags.some(isFraction) ? (DOUBLE as ArithmeticType) : INT;
}

/** C's usual arithmetic conversions. */
export function commonType(one: ArithmeticType, other: ArithmeticType): ArithmeticType {
  if (one.kind === 'real' || other.kind === 'real')
    return { kind: 'real', single: [one, other].every((type) => type.kind !== 'real' || type.single) };
  if (one.bits !== other.bits) return one.bits > other.bits ? one : other;
  return one.signed ? other : one;
}

/** The number of an enumeration's literal. NaN where enumerations disagree, and undefined for any other text. */
export function numberOfLiteral({ model }: Context, literal: string, type?: DataType): number | undefined {
  const candidates =
    type?.kind === 'enumeration' && type.literals.includes(literal) ? [type] : model.enumerations;
  const numbers = new Set(
    candidates.flatMap(
      (enumeration) => numbersOfLiterals(enumeration)[enumeration.literals.indexOf(literal)] ?? [],
    ),
  );
  return numbers.size > 1 ? NaN : [...numbers].at(0);
}

/** The value as a number, and unknown where it is none. Only in C is a literal a number. */
export function numeric({ context, language }: Dialect, value: SymbolicValue): SymbolicValue {
  const { symbols } = context;
  if (value.tags.every((tag) => tag === UNKNOWN || isNumeric(symbols, tag))) return value;
  const number = mapTags(value, (single, tag) => {
    if (isNumeric(symbols, tag)) return single;
    if (!isC(language)) return UNKNOWN_VALUE;
    const held =
      tag === UNDEFINED
        ? 0
        : symbols.isText(tag)
          ? numberOfLiteral(context, symbols.label(tag), value.type)
          : NaN;
    return Number.isInteger(held) ? constantValue(symbols, held) : UNKNOWN_VALUE;
  });
  return { ...number, type: value.type?.kind === 'enumeration' ? undefined : value.type };
}

/** The value as a condition: a truth value, or unknown. */
export function truthOf(dialect: Dialect, value: SymbolicValue): SymbolicValue {
  const { context, language } = dialect;
  const { symbols } = context;
  if (value.fraction) return booleanValue(compare('!=', value.fraction.dividend, FALSE));
  if (value.tags.length === 0) return value;
  const numbered = (single: SymbolicValue, tag: number): SymbolicValue => {
    if (language === 'ecmascript' || tag === NUMBER) return single;
    // NaN is true in C, as is any pointer to a text.
    if (isNumeric(symbols, tag)) return integerValue(1);
    if (!symbols.isText(tag)) return single;
    const number = numberOfLiteral(context, symbols.label(tag), value.type);
    if (number || (number === undefined && isC(language))) return integerValue(1);
    return number === undefined ? single : isC(language) && number === 0 ? integerValue(0) : UNKNOWN_VALUE;
  };
  const plain = value.tags.some((tag) => tag > COMPOUND) ? mapTags(value, numbered) : value;
  const isSure =
    plain.tags.length === 1 &&
    plain.numbers !== 'many' &&
    plain.numbers.length > 0 &&
    !plain.numbers.includes(0);
  return select(isUnknown(plain), UNKNOWN_VALUE, booleanValue(isSure ? constant(1) : truthy(symbols, plain)));
}

function isWithin(term: Term, { min, max }: { min: number; max: number }): Term {
  const limits = [
    isSmallInteger(min) && compare('>=', term, constant(min)),
    isSmallInteger(max) && compare('<=', term, constant(max)),
  ];
  return and(...limits.filter((limit) => limit !== false));
}

/** Where the upper half of an unsigned type cannot be followed. */
function lowerHalf(value: SymbolicValue): SymbolicValue {
  return select(compare('<', value.number, FALSE), UNKNOWN_VALUE, value);
}

export function toInteger(dialect: Dialect, given: SymbolicValue, type: IntegerType): SymbolicValue {
  const { symbols } = dialect.context;
  const source = given.type;
  const limits = limitsOf(type);
  // A real number that does not fit has no defined result.
  const fromReal = promotedType(dialect, given).kind === 'real';
  const fold = (held: number): number | typeof NOT_KNOWN => {
    const whole = Math.trunc(held);
    if (fromReal && !(whole >= limits.min && whole <= limits.max)) return NOT_KNOWN;
    return heldAs(integerOf(whole, source), type);
  };
  const convertOne = (single: SymbolicValue, tag: number): SymbolicValue => {
    if (tag === UNKNOWN) return single;
    const results = tag === NUMBER && single.numbers !== 'many' ? single.numbers.map(fold) : undefined;
    if (tag !== NUMBER || (results && !results.every(isSmallInteger)))
      return overConstants(symbols, [single], (held) => fold(held as number));
    if (results?.every((result, index) => result === single.numbers[index])) return single;
    if (fromReal) return select(isWithin(single.number, limits), single, UNKNOWN_VALUE);
    if (type.bits >= 32)
      return isWideUnsigned(source) && type.bits > source.bits ? lowerHalf(single) : single;
    if (source?.kind === 'integer' && source.bits === type.bits && source.signed === type.signed)
      return single;
    const term = wrap(single.number, limits.min, type.bits);
    return results ? tracked(term, results as number[]) : numberValue(term);
  };
  const whole = given.fraction ? roundFraction(given.fraction, 'trunc') : given;
  return withType(mapTags(asNumber(numeric(dialect, whole)), convertOne), type);
}

export function toReal(
  dialect: Dialect,
  given: SymbolicValue,
  type: Extract<DataType, { kind: 'real' }>,
): SymbolicValue {
  if (given.fraction) return withType(given, type);
  const converted = mapTags(asNumber(numeric(dialect, given)), (single, tag) => {
    if (tag === UNKNOWN) return single;
    if (tag === NUMBER && single.numbers === 'many')
      return isWideUnsigned(given.type) ? lowerHalf(single) : single;
    const fold = (held: number): number => {
      const real = isWideUnsigned(given.type) ? Number(integerOf(held, given.type)) : held;
      return type.single ? Math.fround(real) : real;
    };
    if (tag === NUMBER && (single.numbers as number[]).every((held) => fold(held) === held)) return single;
    return overConstants(dialect.context.symbols, [single], (held) => fold(held as number));
  });
  return withType(converted, type);
}

function toLiteral(
  { context }: Dialect,
  value: SymbolicValue,
  type: Extract<DataType, { kind: 'enumeration' }>,
): SymbolicValue {
  return mapTags(value, (single, tag) => {
    if (tag !== NUMBER) return single;
    const numbers = numbersOfLiterals(type);
    const named = type.literals.flatMap((literal, index): [Term, SymbolicValue][] =>
      isSmallInteger(numbers[index])
        ? [[compare('==', single.number, constant(numbers[index])), textValue(context.symbols, literal)]]
        : [],
    );
    const isCovered = single.numbers !== 'many' && single.numbers.every((held) => numbers.includes(held));
    return selectAmong(isCovered ? named : [...named, [constant(1), asNumber(single)]]);
  });
}

/** A text of one character, as its code. */
export function characterCodes({ context: { symbols } }: Dialect, value: SymbolicValue): SymbolicValue {
  const isCharacter = (tag: number): boolean => symbols.isText(tag) && symbols.label(tag).length === 1;
  if (!value.tags.some(isCharacter)) return value;
  return mapTags(value, (single, tag) =>
    isCharacter(tag) ? integerValue(symbols.label(tag).charCodeAt(0)) : single,
  );
}

/** The value that a variable of this type holds after an assignment. A cast is `explicit`, and converts in any language. */
export function convert(
  dialect: Dialect,
  value: SymbolicValue,
  type: DataType | undefined,
  explicit = false,
): SymbolicValue {
  const { context, language } = dialect;
  if (!type || language === 'ecmascript' || (value.tags.length === 0 && value.fields.size === 0))
    return value;
  const isLikeC = explicit || isCFamily(language) || language === 'unstated';
  switch (type.kind) {
    case 'boolean':
      return isLikeC && (isC(language) || value.tags.includes(NUMBER))
        ? withType(truthOf(dialect, value), type)
        : value;
    case 'range':
    case 'integer': {
      const given = type.kind === 'integer' && type.character ? characterCodes(dialect, value) : value;
      if (type.kind === 'integer' && (explicit || wraps(type, language)))
        return toInteger(dialect, given, type);
      const needsCutting =
        isLikeC && (isC(language) || given.fraction || promotedType(dialect, given).kind === 'real');
      return withType(asNumber(needsCutting ? toInteger(dialect, given, LONG) : given), type);
    }
    case 'real':
      return toReal(dialect, value, type);
    case 'enumeration':
      return isC(language) ? withType(toLiteral(dialect, value, type), type) : value;
    case 'array':
    case 'record': {
      // Which field an item of `{1, 2}` belongs to is not followed.
      if (type.kind === 'record' && value.fields.has('0')) return UNKNOWN_VALUE;
      const fields = [...value.fields].map(([name, field]): [string, SymbolicValue] => [
        name,
        convert(dialect, field, typeOfField(context, type, name, language)),
      ]);
      return { ...value, fields: new Map(fields) };
    }
    default:
      return explicit && type.kind === 'foreign' && value.tags.includes(NUMBER) ? UNKNOWN_VALUE : value;
  }
}
