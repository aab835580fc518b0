// The methods of ECMAScript's arrays.
import type { Extent } from '../../code/syntax';
import { and, compare, constant, FALSE, not, TRUE } from '../../system/term';
import { UNDEFINED } from '../facts/symbols';
import { integerValue, overCases, overConstants, type Constant } from './constants';
import { strictlyEqual } from './ecmascript-operators';
import { hasAnyTag } from './equality';
import type { Frame } from './frame';
import { arrayFrom, canGrowTo, concatenated, listOf, overLengths, shallowCopy, type List } from './lists';
import { fieldsOf, makeRoom } from './members';
import type { Slot } from './slot';
import {
  arrayValue,
  booleanValue,
  compoundValue,
  fieldOf,
  hasTag,
  isUnknown,
  select,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from './value';

/** The methods that call a function, in ECMAScript itself. `each` stands for a round for each item that there is at the start. */
const WITH_CALLBACK: Record<string, [before: string, each: string, result: string]> = {
  forEach: ['', 'call;', 'undefined'],
  some: ['', 'if (call) return true;', 'false'],
  every: ['', 'if (!call) return false;', 'true'],
  find: ['', 'if (call) return item;', 'undefined'],
  findIndex: ['', 'if (call) return index;', '-1'],
  map: ['const all = [];', 'all.push(call);', 'all'],
  filter: ['const all = [];', 'if (call) all.push(item);', 'all'],
  reduce: ['', 'total = act(total, item, index, this);', 'total'],
};

/** The text of a function that does what the method does, if it is one of those that call a function. */
export function callbackMethod(name: string, count: number): string | undefined {
  if (!Object.hasOwn(WITH_CALLBACK, name) || count !== (name === 'reduce' ? 2 : 1)) return undefined;
  const [before, each, result] = WITH_CALLBACK[name];
  return `function (act, total) { ${before} const count = this.length; let index = -1;
    for (const item of this) { if (++index >= count) break; ${each.replace('call', 'act(item, index, this)')} } return ${result}; }`;
}

function search(
  frame: Frame,
  { cells, length }: List,
  wanted: SymbolicValue,
  found: (index: number) => SymbolicValue,
  includes: boolean,
): SymbolicValue {
  const { symbols } = frame.context;
  const isNaN = (value: SymbolicValue): ReturnType<typeof hasTag> =>
    hasAnyTag(value, (tag) => symbols.meaning(tag).kind === 'number' && symbols.label(tag) === 'NaN');
  const result = cells.reduceRight((later, cell, index) => {
    const same = select(
      includes ? and(isNaN(cell), isNaN(wanted)) : FALSE,
      booleanValue(TRUE),
      strictlyEqual(symbols, cell, wanted),
    );
    const here = select(isUnknown(same), UNKNOWN_VALUE, select(same.number, found(index), later));
    return frame.memory.compact(select(compare('>', length.number, constant(index)), here, found(-1)));
  }, found(-1));
  // A hole is not found, though it reads as undefined.
  return select(includes ? FALSE : hasTag(wanted, UNDEFINED), UNKNOWN_VALUE, result);
}

function push(frame: Frame, slot: Slot, list: List, added: SymbolicValue[]): SymbolicValue {
  const { memory } = frame;
  const append = (count: number): SymbolicValue => {
    const length = count + added.length;
    if (!canGrowTo(list, length)) memory.forget(slot);
    else if (makeRoom(frame, slot, length)) {
      added.forEach((value, index) => memory.store(slot.field(String(count + index)), value));
      memory.store(slot.field('length'), integerValue(length));
    }
    return integerValue(length);
  };
  return frame.cases(list.lengths.map(({ when, count }) => [when, () => append(count)]));
}

/** `change` edits the items in place, as the method does, and gives its result. */
function rearrange(
  frame: Frame,
  slot: Slot,
  list: List,
  given: SymbolicValue[],
  node: Extent,
  change: (items: SymbolicValue[], ...constants: Constant[]) => SymbolicValue,
): SymbolicValue {
  const { symbols } = frame.context;
  const both = overCases(symbols, given, (...constants) =>
    overLengths(list, (items) => {
      const result = change(items, ...constants);
      return compoundValue([
        ['result', result],
        ['after', arrayFrom(list, items)],
      ]);
    }),
  );
  const result = frame.hold(fieldOf(both, 'result'), node);
  const after = fieldOf(both, 'after');
  const others = slot.fields().filter(([name]) => name !== 'length' && Number.isNaN(Number(name)));
  const fields = new Map([
    ...others.map(([name, field]): [string, SymbolicValue] => [name, frame.memory.read(field)]),
    ...after.fields,
  ]);
  frame.memory.refill(slot, after.fields.size > 0 ? { ...after, fields } : after);
  return result;
}

/** Undefined for a method that is not followed. The array lies in `slot`. */
export function arrayMethod(
  frame: Frame,
  slot: Slot,
  name: string,
  given: SymbolicValue[],
  node: Extent,
): SymbolicValue | undefined {
  const {
    memory,
    context: { symbols },
  } = frame;
  const self = memory.pointerTo(slot);
  const list = listOf(fieldsOf(frame, self)!);
  const [first = UNDEFINED_VALUE] = given;
  switch (name) {
    case 'push':
      return push(
        frame,
        slot,
        list,
        given.map((value) => (given.length > 1 ? frame.hold(value, node) : value)),
      );
    case 'pop':
    case 'shift':
      return rearrange(frame, slot, list, [], node, (items) => items[name]() ?? UNDEFINED_VALUE);
    case 'unshift':
      return rearrange(frame, slot, list, [], node, (items) => integerValue(items.unshift(...given)));
    case 'reverse':
      rearrange(frame, slot, list, [], node, (items) => (items.reverse(), UNDEFINED_VALUE));
      return memory.read(slot);
    case 'splice':
      return rearrange(frame, slot, list, given.slice(0, 2), node, (items, ...range) =>
        arrayValue(items.splice(...([...range, ...given.slice(2)] as [number, number]))),
      );
    case 'slice':
      return overCases(symbols, given, (...range) =>
        overLengths(list, (items) => arrayValue(items.slice(...(range as number[])))),
      );
    case 'at':
      return overCases(symbols, [first], (index) =>
        overLengths(list, (items) => items.at(index as number) ?? UNDEFINED_VALUE),
      );
    case 'concat':
      return concatenated(
        frame,
        [self, ...given].map((part) =>
          shallowCopy(frame, part, (single) => select(not(isUnknown(single)), arrayValue([single]), single)),
        ),
      );
    case 'join':
      return overLengths(list, (items) =>
        overConstants(symbols, [first, ...items], (glue, ...parts) => parts.join(glue as string)),
      );
    case 'indexOf':
      return given.length > 1 ? UNKNOWN_VALUE : search(frame, list, first, integerValue, false);
    case 'includes':
      return given.length > 1
        ? UNKNOWN_VALUE
        : search(frame, list, first, (index) => booleanValue(index < 0 ? FALSE : TRUE), true);
    default:
      return ['lastIndexOf', 'toString'].includes(name) ? UNKNOWN_VALUE : undefined;
  }
}
