// Computing with the few constants that a value can be.
import { and, compare, constant, FALSE, TRUE, type Term } from '../../system/term';
import { NULL, NUMBER, UNDEFINED, type Symbols } from '../facts/symbols';
import {
  arrayValue,
  booleanValue,
  hasTag,
  isMixed,
  MAX_MAGNITUDE,
  numberValue,
  selectAmong,
  symbolValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from './value';

export type Constant = undefined | null | boolean | number | string;

/** What a function gives where it cannot tell. */
export const NOT_KNOWN = Symbol('not known');
export type Result = Constant | Constant[] | typeof NOT_KNOWN;

export const MAX_CASES = 300;
const MAX_TEXT_LENGTH = 256;

export const NULL_VALUE = symbolValue(NULL, 'null');

export function isSmallInteger(result: Result): result is number {
  return Number.isInteger(result) && Math.abs(result as number) <= MAX_MAGNITUDE;
}

export function integerValue(integer: number): SymbolicValue {
  return numberValue(constant(integer + 0));
}

export function constantValue(symbols: Symbols, result: Result): SymbolicValue {
  if (result === NOT_KNOWN) return UNKNOWN_VALUE;
  if (Array.isArray(result)) return arrayValue(result.map((item) => constantValue(symbols, item)));
  if (result === undefined || result === null) return result === null ? NULL_VALUE : UNDEFINED_VALUE;
  if (typeof result === 'boolean') return booleanValue(result ? TRUE : FALSE);
  if (isSmallInteger(result)) return integerValue(result);
  if (String(result).length > MAX_TEXT_LENGTH) return UNKNOWN_VALUE;
  return symbolValue(symbols.result(result), String(result));
}

export function constantOfTag(symbols: Symbols, tag: number): Constant | typeof NOT_KNOWN {
  const meaning = symbols.meaning(tag);
  if (meaning.kind === 'text') return meaning.text;
  if (meaning.kind === 'number') return meaning.value;
  return tag === UNDEFINED ? undefined : tag === NULL ? null : NOT_KNOWN;
}

export interface ConstantCase {
  when: Term;
  constant: Constant | typeof NOT_KNOWN;
}

export function casesOf(symbols: Symbols, value: SymbolicValue): ConstantCase[] {
  return value.tags.flatMap((tag): ConstantCase[] => {
    const when = hasTag(value, tag, symbols.label(tag));
    if (tag !== NUMBER) return [{ when, constant: constantOfTag(symbols, tag) }];
    const { numbers } = value;
    if (numbers === 'many') return [{ when, constant: NOT_KNOWN }];
    return numbers.map((number) => ({
      when: numbers.length === 1 ? when : and(when, compare('==', value.number, constant(number))),
      constant: value.boolean
        ? number !== 0
        : isMixed(value) && (number === 0 || number === 1)
          ? NOT_KNOWN
          : number,
    }));
  });
}

/** The value of `make` for each combination of what the operands can be. It is unknown where one of them is. */
export function overCases(
  symbols: Symbols,
  operands: SymbolicValue[],
  make: (...constants: Constant[]) => SymbolicValue,
): SymbolicValue {
  const cases = operands.map((operand) => casesOf(symbols, operand));
  if (cases.reduce((count, { length }) => count * length, 1) > MAX_CASES) return UNKNOWN_VALUE;
  const expand = (chosen: Constant[]): SymbolicValue =>
    chosen.length === cases.length
      ? make(...chosen)
      : selectAmong(
          cases[chosen.length].map(({ when, constant: next }) => [
            when,
            next === NOT_KNOWN ? UNKNOWN_VALUE : expand([...chosen, next]),
          ]),
        );
  return expand([]);
}

export function overConstants(
  symbols: Symbols,
  operands: SymbolicValue[],
  apply: (...constants: Constant[]) => Result,
): SymbolicValue {
  return overCases(symbols, operands, (...constants) => constantValue(symbols, apply(...constants)));
}
