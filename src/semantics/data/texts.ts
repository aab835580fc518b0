import { and, constant, TRUE, type Term } from '../../system/term';
import type { Context } from '../context';
import { NULL, NUMBER, UNDEFINED } from '../facts/symbols';
import {
  booleanValue,
  MAX_MAGNITUDE,
  numberValue,
  selectAmong,
  textCases,
  textValue,
  UNKNOWN_VALUE,
  type Value,
} from './value';

type Plain = string | number;

const MAX_CASES = 200;
/** With MAX_CASES, this ends the growth of a text that feeds on itself. */
const MAX_LENGTH = 256;

/** Applies a function of plain texts and numbers to each combination of what the operands can be. */
export function overTexts(
  context: Context,
  operands: Value[],
  apply: (...plain: Plain[]) => Plain | boolean | undefined,
): Value {
  const { symbols } = context;
  const cases = operands.map((operand) => textCases(symbols, operand));
  if (cases.reduce((count, { length }) => count * length, 1) > MAX_CASES) return UNKNOWN_VALUE;
  const asValue = (result: ReturnType<typeof apply>): Value => {
    if (typeof result === 'boolean') return booleanValue(constant(Number(result)));
    if (typeof result === 'number')
      return Number.isInteger(result) && Math.abs(result) <= MAX_MAGNITUDE
        ? numberValue(constant(result))
        : UNKNOWN_VALUE;
    return result !== undefined && result.length <= MAX_LENGTH ? textValue(symbols, result) : UNKNOWN_VALUE;
  };
  const expand = (when: Term, chosen: Plain[]): [Term, Value][] =>
    chosen.length === cases.length
      ? [[when, asValue(apply(...chosen))]]
      : cases[chosen.length].flatMap(({ when: also, text, tag }) => {
          if (text === undefined || tag === UNDEFINED || tag === NULL)
            return [[and(when, also), UNKNOWN_VALUE]];
          return expand(and(when, also), [
            ...chosen,
            tag === NUMBER && /\d/.test(text) ? Number(text) : text,
          ]);
        });
  return selectAmong(expand(TRUE, []));
}

function onText<Arguments extends Plain[]>(
  types: string[],
  apply: (text: string, ...given: Arguments) => Plain | boolean,
): (...plain: Plain[]) => Plain | boolean | undefined {
  return (text, ...given) =>
    typeof text === 'string' &&
    given.length > 0 &&
    given.every((argument, index) => typeof argument === types[index])
      ? apply(text, ...(given as Arguments))
      : undefined;
}

/** ECMAScript's functions for taking event names apart. A method's receiver is its first operand. */
export const TEXT_FUNCTIONS = new Map<string, (...plain: Plain[]) => Plain | boolean | undefined>([
  [
    'parseInt',
    (text, radix = 10) =>
      radix === 10 && !/^0x/i.test(String(text)) ? parseInt(String(text), 10) : undefined,
  ],
  ['indexOf', onText<[string]>(['string'], (text, part) => text.indexOf(part))],
  ['lastIndexOf', onText<[string]>(['string'], (text, part) => text.lastIndexOf(part))],
  ['startsWith', onText<[string]>(['string'], (text, part) => text.startsWith(part))],
  ['endsWith', onText<[string]>(['string'], (text, part) => text.endsWith(part))],
  ['replace', onText<[string, string]>(['string', 'string'], (text, part, by) => text.replace(part, by))],
  ['slice', onText<[number, number]>(['number', 'number'], (text, from, to) => text.slice(from, to))],
  ['substring', onText<[number, number]>(['number', 'number'], (text, from, to) => text.substring(from, to))],
]);
