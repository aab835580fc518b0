import {
  and,
  anyOf,
  arithmetic,
  compare,
  conditional,
  constant,
  FALSE,
  isFalse,
  isTrue,
  not,
  or,
  TRUE,
  type Term,
} from '../../system/term';
import { joined, type Possibilities } from '../facts/shape';
import { COMPOUND, NULL, NUMBER, UNDEFINED, UNKNOWN, type Symbols } from '../facts/symbols';
import type { DataType } from './data-type';
import type { ValueType } from '../lowered';

/**
 * A dynamically typed value, as terms, with what is known of it before the model runs. Where only one tag or
 * one number is possible that term is a constant, so a well-typed model pays nothing for the generality.
 */
export interface SymbolicValue extends Possibilities {
  tag: Term;
  /** 0 unless the tag is NUMBER. */
  number: Term;
  fields: ReadonlyMap<string, SymbolicValue>;
  /** In typed code. An unsigned type of 32 bits or more keeps its upper half as negative numbers. */
  type?: DataType;
  /** It is this quotient, though it counts as unknown where that is no integer. The divisor is positive. */
  fraction?: { dividend: Term; divisor: number };
  /** It is a record with exactly these fields. In any other, a missing field and an undefined one look alike. */
  complete?: boolean;
}

/** Keeps the sum of two values within 32 bits. */
export const MAX_MAGNITUDE = 1_000_000_000;

const NO_FIELDS: SymbolicValue['fields'] = new Map();

/** Values are made very often, and one literal is much quicker than spreading. */
export function makeValue(
  tag: Term,
  number: Term,
  { tags, numbers, boolean, sometimesBoolean }: Possibilities,
  fields = NO_FIELDS,
  { type, fraction, complete }: Pick<SymbolicValue, 'type' | 'fraction' | 'complete'> = {},
): SymbolicValue {
  return { tag, number, tags, numbers, boolean, sometimesBoolean, fields, type, fraction, complete };
}

export function withType(value: SymbolicValue, type: DataType | undefined): SymbolicValue {
  const { tag, number, fields, fraction, complete } = value;
  return type === value.type ? value : makeValue(tag, number, value, fields, { type, fraction, complete });
}

export const NO_VALUE = makeValue(FALSE, FALSE, {
  tags: [],
  numbers: [],
  boolean: true,
  sometimesBoolean: false,
});

const ONLY_NUMBER = [NUMBER];

export function symbolValue(tag: number, label?: string): SymbolicValue {
  return makeValue(constant(tag, label), FALSE, {
    tags: [tag],
    numbers: [],
    boolean: true,
    sometimesBoolean: false,
  });
}

export const UNDEFINED_VALUE = symbolValue(UNDEFINED, 'undefined');
export const UNKNOWN_VALUE = symbolValue(UNKNOWN, 'unknown');

export function textValue(symbols: Symbols, text: string): SymbolicValue {
  return symbolValue(symbols.text(text), text);
}

export function numberValue(
  number: Term,
  numbers: Possibilities['numbers'] = number.kind === 'constant' ? [number.value] : 'many',
): SymbolicValue {
  return makeValue(FALSE, number, { tags: ONLY_NUMBER, numbers, boolean: false, sometimesBoolean: false });
}

export function booleanValue(number: Term): SymbolicValue {
  const numbers = number.kind === 'constant' ? [number.value] : [0, 1];
  return makeValue(FALSE, number, { tags: ONLY_NUMBER, numbers, boolean: true, sometimesBoolean: true });
}

const RECORD = symbolValue(COMPOUND, 'a record');

export function compoundValue(fields: [string, SymbolicValue][]): SymbolicValue {
  return makeValue(RECORD.tag, FALSE, RECORD, new Map(fields), { complete: true });
}

export function arrayValue(items: SymbolicValue[]): SymbolicValue {
  const cells = items.map((item, index): [string, SymbolicValue] => [String(index), item]);
  return compoundValue([...cells, ['length', numberValue(constant(items.length))]]);
}

/** The cells that an array may have, in order. */
export function itemsOf(value: SymbolicValue): SymbolicValue[] {
  const items: SymbolicValue[] = [];
  while (value.fields.has(String(items.length))) items.push(value.fields.get(String(items.length))!);
  return items;
}

function termIs(term: Term, value: number, label?: string): Term {
  if (term.kind !== 'conditional') return compare('==', term, constant(value, label));
  return chooseTerm(term.test, termIs(term.then, value, label), termIs(term.otherwise, value, label));
}

function chooseTerm(test: Term, then: Term, otherwise: Term): Term {
  if (then.kind === 'constant' && otherwise.kind === 'constant') {
    if (then.value === otherwise.value) return then;
    if (
      then.value + otherwise.value === 1 &&
      then.value * otherwise.value === 0 &&
      !then.label &&
      !otherwise.label
    ) {
      return then.value ? test : not(test);
    }
  }
  return conditional(test, then, otherwise);
}

export function hasTag(value: SymbolicValue, tag: number, label?: string): Term {
  if (!value.tags.includes(tag)) return FALSE;
  return value.tags.length === 1 ? TRUE : termIs(value.tag, tag, label);
}

export function isUnknown(value: SymbolicValue): Term {
  return hasTag(value, UNKNOWN, 'unknown');
}

export function isNothing(value: SymbolicValue): Term {
  return or(hasTag(value, UNDEFINED), hasTag(value, NULL));
}

/** Its 0 and 1 may be numbers or truth values. */
export function isMixed(value: SymbolicValue): boolean {
  return value.sometimesBoolean && !value.boolean;
}

/** Meaningful only where the value is not unknown. */
export function truthy(symbols: Symbols, value: SymbolicValue): Term {
  const nonZero = value.boolean ? value.number : compare('!=', value.number, FALSE);
  const others = value.tags.filter((tag) => {
    const meaning = symbols.meaning(tag);
    if (meaning.kind === 'special') return tag === COMPOUND;
    return meaning.kind === 'text'
      ? meaning.text !== ''
      : meaning.kind !== 'number' || !Number.isNaN(meaning.value);
  });
  return or(nonZero, ...others.map((tag) => hasTag(value, tag, symbols.label(tag))));
}

/** The value, where it is known to have one of these tags. */
export function withTags(value: SymbolicValue, tags: number[]): SymbolicValue {
  if (tags.length === value.tags.length) return value;
  if (tags.length === 0) return NO_VALUE;
  const { number, numbers, boolean, sometimesBoolean } = tags.includes(NUMBER) ? value : NO_VALUE;
  const tag = tags.length === 1 ? constant(tags[0]) : value.tag;
  const fields = tags.includes(COMPOUND) ? value.fields : NO_VALUE.fields;
  return makeValue(tag, number, { tags, numbers, boolean, sometimesBoolean }, fields, { type: value.type });
}

export function withoutTags(value: SymbolicValue, ...tags: number[]): SymbolicValue {
  if (!tags.some((tag) => value.tags.includes(tag))) return value;
  return withTags(
    value,
    value.tags.filter((tag) => !tags.includes(tag)),
  );
}

/** Applies a function to each kind of value that this can be. */
export function mapTags(
  value: SymbolicValue,
  map: (single: SymbolicValue, tag: number) => SymbolicValue,
): SymbolicValue {
  if (value.tags.length === 1) return map(value, value.tags[0]);
  return selectAmong(value.tags.map((tag) => [hasTag(value, tag), map(withTags(value, [tag]), tag)]));
}

export function mapFields(
  { fields }: SymbolicValue,
  map: (field: SymbolicValue) => SymbolicValue,
): SymbolicValue['fields'] {
  return fields.size === 0 ? fields : new Map([...fields].map(([name, field]) => [name, map(field)]));
}

export function mapTerms(value: SymbolicValue, change: (term: Term) => Term): SymbolicValue {
  const fields = mapFields(value, (field) => mapTerms(field, change));
  return makeValue(change(value.tag), change(value.number), value, fields, {
    type: value.type,
    complete: value.complete,
  });
}

export function termsOf(value: SymbolicValue): Term[] {
  return [value.tag, value.number, ...[...value.fields.values()].flatMap(termsOf)];
}

export function fieldOf(value: SymbolicValue, name: string): SymbolicValue {
  const field = value.fields.get(name);
  if (field) return field;
  return value.tags.length === 0 ? NO_VALUE : select(isUnknown(value), UNKNOWN_VALUE, UNDEFINED_VALUE);
}

function selectFields(test: Term, then: SymbolicValue, otherwise: SymbolicValue): SymbolicValue['fields'] {
  if (then.fields.size + otherwise.fields.size === 0) return then.fields;
  const names = new Set([...then.fields.keys(), ...otherwise.fields.keys()]);
  return new Map(
    [...names].map((name) => [name, select(test, fieldOf(then, name), fieldOf(otherwise, name))]),
  );
}

export function select(test: Term, then: SymbolicValue, otherwise: SymbolicValue): SymbolicValue {
  if (isTrue(test) || (otherwise.tags.length === 0 && otherwise.fields.size === 0)) return then;
  if (isFalse(test) || (then.tags.length === 0 && then.fields.size === 0)) return otherwise;
  return makeValue(
    chooseTerm(test, then.tag, otherwise.tag),
    chooseTerm(test, then.number, otherwise.number),
    joined(then, otherwise),
    selectFields(test, then, otherwise),
    { type: then.type ?? otherwise.type },
  );
}

/** The value of the first case that applies. The cases cover every possibility. */
export function selectAmong(cases: [Term, SymbolicValue][]): SymbolicValue {
  const possible = cases.filter(([test]) => !isFalse(test));
  return possible.reduceRight((otherwise, [test, value]) => select(test, value, otherwise), NO_VALUE);
}

export interface TextCase {
  when: Term;
  /** Absent where the text cannot be known. */
  text?: string;
  tag: number;
}

/** Each thing that the value can be, as text: for event names, targets, delays and keys. */
export function textCases(symbols: Symbols, value: SymbolicValue): TextCase[] {
  return value.tags.flatMap((tag): TextCase[] => {
    const when = hasTag(value, tag, symbols.label(tag));
    const isOpaque =
      tag === UNKNOWN || tag === COMPOUND || ['place', 'function'].includes(symbols.meaning(tag).kind);
    if (tag !== NUMBER) return [{ when, tag, text: isOpaque ? undefined : symbols.label(tag) }];
    if (value.numbers === 'many' || isMixed(value)) return [{ when, tag }];
    const single = value.numbers.length === 1;
    return value.numbers.map((number) => ({
      when: single ? when : and(when, compare('==', value.number, constant(number))),
      text: String(value.boolean ? number !== 0 : number),
      tag,
    }));
  });
}

export function anyUnknown(values: SymbolicValue[]): Term {
  return anyOf(values.map(isUnknown));
}

/** The upper half of a wide unsigned type is shown just below this, which keeps its order. */
const UNSIGNED_END = 2 * MAX_MAGNITUDE;

function shownNumber({ number, numbers, type }: SymbolicValue): {
  term: Term;
  labels?: Record<number, string>;
} {
  if (type?.kind !== 'integer') return { term: number };
  if (type.character) {
    const printable = Array.from({ length: 95 }, (_, index) => [
      32 + index,
      `'${String.fromCharCode(32 + index)}'`,
    ]);
    return { term: number, labels: Object.fromEntries(printable) };
  }
  const upper = numbers === 'many' ? [-1, -2, -3] : numbers.filter((held) => held < 0);
  if (type.signed || type.bits < 32 || upper.length === 0) return { term: number };
  return {
    term: conditional(compare('<', number, FALSE), arithmetic('+', number, constant(UNSIGNED_END)), number),
    labels: Object.fromEntries(
      upper.map((held) => [UNSIGNED_END + held, String(BigInt.asUintN(type.bits, BigInt(held)))]),
    ),
  };
}

/** One term for properties and traces. In a mixed value, what is no number lies above every number. */
export function flatten(symbols: Symbols, value: SymbolicValue): { value: Term; type: ValueType } {
  const others = value.tags.filter((tag) => tag !== NUMBER);
  const { term, labels: named } = shownNumber(value);
  if (others.length === 0)
    return {
      value: term,
      type: value.boolean ? { kind: 'boolean' } : { kind: 'integer', ...(named && { labels: named }) },
    };
  const unknown = (offset: number): { unknown?: number } =>
    others.includes(UNKNOWN) ? { unknown: offset + UNKNOWN } : {};
  if (!value.tags.includes(NUMBER)) {
    const literals =
      value.type?.kind === 'enumeration' ? value.type.literals.map((literal) => symbols.text(literal)) : [];
    return {
      value: value.tag,
      type: { kind: 'enumeration', labels: symbols.labels([...literals, ...others]), ...unknown(0) },
    };
  }
  const labels = {
    ...named,
    ...Object.fromEntries(others.map((tag) => [MAX_MAGNITUDE + tag, symbols.label(tag)])),
  };
  const shifted = arithmetic('+', value.tag, constant(MAX_MAGNITUDE));
  return {
    value: conditional(hasTag(value, NUMBER), term, shifted),
    type: {
      kind: 'integer',
      labels: value.boolean ? { 0: 'false', 1: 'true', ...labels } : labels,
      ...unknown(MAX_MAGNITUDE),
    },
  };
}
