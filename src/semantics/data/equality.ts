import { and, anyOf, compare, not, or, type Term } from '../../system/term';
import { COMPOUND, NUMBER, UNKNOWN, type Symbols } from '../facts/symbols';
import { compareNumbers } from './numbers';
import {
  anyUnknown,
  booleanValue,
  hasTag,
  select,
  UNKNOWN_VALUE,
  withTags,
  type SymbolicValue,
} from './value';

export function hasAnyTag(value: SymbolicValue, accept: (tag: number) => boolean): Term {
  return anyOf(value.tags.filter(accept).map((tag) => hasTag(value, tag)));
}

export function isNumeric(symbols: Symbols, tag: number): boolean {
  return tag === NUMBER || symbols.meaning(tag).kind === 'number';
}

export function isRecord(symbols: Symbols, tag: number): boolean {
  return tag === COMPOUND || symbols.isPlace(tag);
}

/** Whether two values are one and the same, with no conversion. NaN is not itself, and `true` is 1. */
export function sameness(symbols: Symbols, left: SymbolicValue, right: SymbolicValue): SymbolicValue {
  const isNaN = (tag: number): boolean => isNumeric(symbols, tag) && symbols.label(tag) === 'NaN';
  const shared = left.tags.filter((tag) => right.tags.includes(tag) && tag !== UNKNOWN);
  const both = (tag: number): Term =>
    and(hasTag(left, tag, symbols.label(tag)), hasTag(right, tag, symbols.label(tag)));
  const sameTag = shared.length > 1 ? compare('==', left.tag, right.tag) : anyOf(shared.map(both));
  const sameNumber =
    shared.length === 1 && shared[0] === NUMBER
      ? [compareNumbers(symbols, '==', withTags(left, shared), withTags(right, shared)).number]
      : shared.includes(NUMBER)
        ? [compare('==', left.number, right.number)]
        : [];
  // A record that lies in no variable has no identity here.
  const isLoose = (one: SymbolicValue, other: SymbolicValue): Term =>
    and(
      hasTag(one, COMPOUND),
      hasAnyTag(other, (tag) => isRecord(symbols, tag)),
    );
  const isOpen = or(anyUnknown([left, right]), isLoose(left, right), isLoose(right, left));
  return select(
    isOpen,
    UNKNOWN_VALUE,
    booleanValue(and(sameTag, ...sameNumber, not(hasAnyTag(left, isNaN)))),
  );
}
