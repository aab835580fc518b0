// Arrays whose length varies, as the lists of values that they can be.
import { compare, constant, TRUE, type Term } from '../../system/term';
import { NUMBER, UNKNOWN } from '../facts/symbols';
import { constantValue } from './constants';
import type { Frame } from './frame';
import { fieldsOf, isArray, type Fields } from './members';
import {
  arrayValue,
  compoundValue,
  selectAmong,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  withTags,
  type SymbolicValue,
} from './value';

const MAX_LENGTH = 256;
/** An array whose length varies gets no cells beyond those that it has, or this many. */
const LEAST_ROOM = 8;

export interface List {
  /** The cells that it may have. */
  cells: SymbolicValue[];
  length: SymbolicValue;
  lengths: { when: Term; count: number }[];
}

export function listOf(fields: Fields): List {
  const cells: SymbolicValue[] = [];
  for (let cell = fields.get('0'); cell; cell = fields.get(String(cells.length))) cells.push(cell);
  const held = fields.get('length') ?? UNDEFINED_VALUE;
  const length = withTags(
    held,
    held.tags.filter((tag) => tag === NUMBER),
  );
  const counts =
    length.numbers === 'many'
      ? Array.from({ length: cells.length + 1 }, (_, count) => count)
      : length.numbers;
  return {
    cells,
    length,
    lengths: counts.map((count) => ({ when: compare('==', length.number, constant(count)), count })),
  };
}

export function itemsAt({ cells }: List, count: number): SymbolicValue[] {
  return Array.from({ length: count }, (_, index) => cells[index] ?? UNDEFINED_VALUE);
}

/** Whether an array that is made from this one can have so many items. */
export function canGrowTo({ cells, length }: List, count: number): boolean {
  return count <= Math.max(cells.length, length.number.kind === 'constant' ? MAX_LENGTH : LEAST_ROOM);
}

export function overLengths(list: List, make: (items: SymbolicValue[]) => SymbolicValue): SymbolicValue {
  return selectAmong(list.lengths.map(({ when, count }) => [when, make(itemsAt(list, count))]));
}

export function arrayFrom(list: List, items: SymbolicValue[]): SymbolicValue {
  return canGrowTo(list, items.length) ? arrayValue(items) : UNKNOWN_VALUE;
}

/** One array after another. Both are arrays that lie in no variable, or unknown. */
function appended(frame: Frame, head: SymbolicValue, tail: SymbolicValue): SymbolicValue {
  const asList = (value: SymbolicValue, then: (list: List) => SymbolicValue): SymbolicValue =>
    frame.byTag(value, (single) => {
      const fields = fieldsOf(frame, single);
      return fields ? then(listOf(fields)) : UNKNOWN_VALUE;
    });
  return asList(head, (first) =>
    asList(tail, (second) => {
      const fits = (count: number): boolean =>
        count <= Math.max(first.cells.length, second.cells.length) ||
        (canGrowTo(first, count) && canGrowTo(second, count));
      return overLengths(first, (ones) =>
        overLengths(second, (others) =>
          fits(ones.length + others.length) ? arrayValue([...ones, ...others]) : UNKNOWN_VALUE,
        ),
      );
    }),
  );
}

export function concatenated(frame: Frame, arrays: SymbolicValue[]): SymbolicValue {
  return arrays.reduce((head, tail) => appended(frame, head, tail), arrayValue([]));
}

/** A new array with the same items. `otherwise` gives the result for a value that is no array. */
export function shallowCopy(
  frame: Frame,
  value: SymbolicValue,
  otherwise: (single: SymbolicValue) => SymbolicValue | void,
): SymbolicValue {
  return frame.byTag(value, (single) => {
    const fields = fieldsOf(frame, single);
    if (!fields) return otherwise(single);
    const { cells, length } = listOf(fields);
    const copy = compoundValue([...arrayValue(cells).fields, ['length', length]]);
    return frame.cases([
      [isArray(fields), () => ({ ...copy, complete: false })],
      [TRUE, () => otherwise(single)],
    ]);
  });
}

/** What `for...of` and `...` go through. */
export function iterated(frame: Frame, value: SymbolicValue): SymbolicValue {
  const { symbols } = frame.context;
  return shallowCopy(frame, value, ({ tags: [tag] }) => {
    if (symbols.isText(tag)) return constantValue(symbols, [...symbols.label(tag)]);
    if (tag === UNKNOWN || !frame.isEcmascript) frame.mayThrowIf(TRUE);
    else frame.throwIf(TRUE);
    return UNKNOWN_VALUE;
  });
}
