// Reading and writing the fields of records, the cells of arrays and the attributes of objects.
import { isC } from '../../code/language';
import type { Extent } from '../../code/syntax';
import { didYouMean } from '../../source/suggestion';
import { and, compare, constant, FALSE, isFalse, not, or, TRUE, type Term } from '../../system/term';
import { COMPOUND, NULL, NUMBER, UNDEFINED, UNKNOWN } from '../facts/symbols';
import { assignTo, unreadable } from './assignment';
import { casesOf, constantValue, integerValue, NOT_KNOWN } from './constants';
import { numeric } from './conversions';
import { shortened, type Frame } from './frame';
import { attributeOf, warnUndeclared } from './names';
import { asNumber } from './numbers';
import type { DataOwner } from './scope';
import type { Slot } from './slot';
import {
  booleanValue,
  hasTag,
  isNothing,
  isUnknown,
  select,
  selectAmong,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  withoutTags,
  type SymbolicValue,
} from './value';

/** An index that is a counter can add these cells. An array that grows further becomes unknown. */
const GROWTH = Array.from({ length: 8 }, (_, index) => String(index));
const MAX_INDEX = 256;

/** Only an array has the field `length`. A record's property of that name is kept under this one. */
const OWN_LENGTH = 'length ';

export function fieldNameOf(property: string): string {
  return property === 'length' ? OWN_LENGTH : property;
}

function isIndex(name: string): boolean {
  return /^(0|[1-9]\d*)$/.test(name);
}

/** An operator calls such a method of a record, which is not followed. */
export function assumeNoConversion(frame: Frame, property: string): void {
  if (property === 'valueOf' || property === 'toString')
    frame.assume(
      'conversion',
      `A record's own ${property} is taken to change nothing where an operator calls it.`,
    );
}

/** A record or array, wherever it lies. */
export interface Fields {
  names: readonly string[];
  get(name: string): SymbolicValue | undefined;
}

export function fieldsOf({ memory }: Frame, single: SymbolicValue): Fields | undefined {
  const slot = memory.target(single.tags[0]);
  if (slot)
    return {
      names: slot.fieldNames(),
      get: (name) => (slot.has(name) ? memory.read(slot.field(name)) : undefined),
    };
  return single.tags[0] === COMPOUND
    ? { names: [...single.fields.keys()], get: (name) => single.fields.get(name) }
    : undefined;
}

export function isArray(fields: Fields): Term {
  return hasTag(fields.get('length') ?? UNDEFINED_VALUE, NUMBER);
}

/** One thing that a key can be. `other` is a number that names none of the fields. */
interface Key {
  when: Term;
  name: string | typeof NOT_KNOWN | typeof OTHER;
}
const OTHER = Symbol('other');

function keysOf(frame: Frame, key: SymbolicValue | string, names: readonly string[]): Key[] {
  if (typeof key === 'string') return [{ when: TRUE, name: key }];
  const value = frame.isEcmascript ? key : asNumber(isC(frame.language) ? numeric(frame, key) : key);
  const isCounter = value.numbers === 'many' && value.tags.includes(NUMBER) && !value.sometimesBoolean;
  const listed = casesOf(frame.context.symbols, isCounter ? withoutTags(value, NUMBER) : value).map(
    ({ when, constant: held }): Key => ({
      when: isCounter ? and(not(hasTag(value, NUMBER)), when) : when,
      name: held === NOT_KNOWN ? held : String(held),
    }),
  );
  if (!isCounter) return listed;
  const numbered = names.filter((name) => /^-?\d{1,9}$/.test(name) && String(Number(name)) === name);
  const cells = numbered.map((name) => ({ when: compare('==', value.number, constant(Number(name))), name }));
  return [...listed, ...cells, { when: TRUE, name: OTHER }];
}

/** Outside ECMAScript, an index that is not within its array fails an assertion. */
function checkIndex(frame: Frame, fields: Fields, key: SymbolicValue | string, node: Extent): void {
  const length = fields.get('length');
  if (typeof key === 'string' || !length) return;
  const index = numeric(frame, key);
  const fixed = length.number.kind === 'constant' ? length.number.value : 0;
  if (index.numbers !== 'many' && index.numbers.every((number) => number >= 0 && number < fixed)) return;
  const outside = or(compare('<', index.number, FALSE), compare('>=', index.number, length.number));
  frame.failAssertion(
    and(hasTag(index, NUMBER), isArray(fields), outside),
    'index',
    `${frame.source(node)} stays within its array`,
  );
}

function propertyOf(fields: Fields, name: Key['name']): SymbolicValue {
  if (name === NOT_KNOWN) return UNKNOWN_VALUE;
  if (name === OTHER) return UNDEFINED_VALUE;
  const own = fields.get(fieldNameOf(name)) ?? UNDEFINED_VALUE;
  if (name === 'length') return select(isArray(fields), withoutTags(fields.get(name) ?? own, UNDEFINED), own);
  const isInherited = name in Object.prototype ? TRUE : name in Array.prototype ? isArray(fields) : FALSE;
  return select(and(isInherited, hasTag(own, UNDEFINED)), UNKNOWN_VALUE, own);
}

function attributeOfRecord(frame: Frame, fields: Fields, name: Key['name']): SymbolicValue {
  const value = typeof name === 'string' ? fields.get(name) : undefined;
  if (
    !value &&
    typeof name === 'string' &&
    fields.names.length > 0 &&
    !fields.names.includes('length') &&
    !frame.scope.quiet
  )
    frame.warn(
      'unknown-attribute',
      `There is no attribute "${name}", so its value is taken as unknown.${didYouMean(name, fields.names)}`,
    );
  return value ?? UNKNOWN_VALUE;
}

function propertyOfPrimitive(frame: Frame, tag: number, name: Key['name']): SymbolicValue {
  const { symbols } = frame.context;
  const meaning = symbols.meaning(tag);
  if (!frame.isEcmascript || typeof name !== 'string' || meaning.kind === 'function') return UNKNOWN_VALUE;
  if (meaning.kind === 'text' && (name === 'length' || isIndex(name)))
    return constantValue(symbols, name === 'length' ? meaning.text.length : meaning.text[Number(name)]);
  return name in (meaning.kind === 'text' ? String.prototype : Number.prototype)
    ? UNKNOWN_VALUE
    : UNDEFINED_VALUE;
}

/** What using a value as a record does if it is nothing. `isChecked` where the code has tested for that. */
export function requireObject(
  frame: Frame,
  owner: SymbolicValue,
  node: Extent,
  isChecked = false,
): SymbolicValue {
  if (frame.language === 'java')
    frame.failAssertion(isNothing(owner), 'null', `${frame.source(node)} is not taken from null`);
  if (!frame.isEcmascript) return owner;
  if (!isChecked) frame.mayThrowIf(isUnknown(owner));
  frame.throwIf(isNothing(owner));
  return withoutTags(owner, UNDEFINED, NULL);
}

export function objectOf({ context: { symbols }, instance }: Frame, tag: number): DataOwner | undefined {
  return symbols.isReference(tag) ? instance.peers.get(symbols.label(tag)) : undefined;
}

export function readMember(
  frame: Frame,
  owner: SymbolicValue,
  key: SymbolicValue | string,
  node: Extent,
): SymbolicValue {
  const { symbols } = frame.context;
  return frame.byTag(owner, (single, tag) => {
    if (tag === UNKNOWN) return UNKNOWN_VALUE;
    const fields = fieldsOf(frame, single);
    const keys = keysOf(frame, key, fields?.names ?? []);
    if (symbols.isReference(tag)) {
      const object = objectOf(frame, tag);
      const attribute = (name: Key['name']): SymbolicValue => {
        if (!object || typeof name !== 'string') return UNKNOWN_VALUE;
        return attributeOf(frame, object, name) ?? (warnUndeclared(frame, name, object), UNKNOWN_VALUE);
      };
      return frame.cases(keys.map(({ when, name }) => [when, () => attribute(name)]));
    }
    if (fields && !frame.isEcmascript) checkIndex(frame, fields, key, node);
    const read = (name: Key['name']): SymbolicValue =>
      !fields
        ? propertyOfPrimitive(frame, tag, name)
        : frame.isEcmascript
          ? propertyOf(fields, name)
          : attributeOfRecord(frame, fields, name);
    return selectAmong(keys.map(({ when, name }) => [when, read(name)]));
  });
}

/** `key in owner`. A field that is undefined may be present or not. */
export function hasProperty(frame: Frame, owner: SymbolicValue, key: SymbolicValue): SymbolicValue {
  return frame.byTag(owner, (single, tag) => {
    const fields = fieldsOf(frame, single);
    if (!fields) return tag === UNKNOWN ? single : UNKNOWN_VALUE;
    const has = (name: Key['name']): SymbolicValue => {
      if (typeof name !== 'string') return name === OTHER ? booleanValue(FALSE) : UNKNOWN_VALUE;
      if (name in Array.prototype) return UNKNOWN_VALUE;
      const field = fields.get(name);
      if (!field || single.complete) return booleanValue(field ? TRUE : FALSE);
      return select(or(hasTag(field, UNDEFINED), isUnknown(field)), UNKNOWN_VALUE, booleanValue(TRUE));
    };
    return selectAmong(keysOf(frame, key, fields.names).map(({ when, name }) => [when, has(name)]));
  });
}

function cellsOf(slot: Slot): Slot[] {
  return slot.fields().flatMap(([name, cell]) => (isIndex(name) ? [cell] : []));
}

/** Makes sure that the array has this many cells. If there is no room for them, it becomes unknown. */
export function makeRoom(frame: Frame, slot: Slot, count: number): boolean {
  if (slot.cellCount >= Math.min(count, MAX_INDEX + 1) && slot.has(String(count - 1))) return true;
  const names = Array.from({ length: Math.min(count, MAX_INDEX + 1) }, (_, index) => String(index));
  const fits =
    slot.has(String(count - 1)) || (count <= MAX_INDEX && names.every((name) => slot.hasRoomFor(name)));
  if (!fits) frame.memory.forget(slot);
  else if (frame.emitter.reachable) for (const name of names) slot.field(name);
  return fits;
}

function setLength(frame: Frame, slot: Slot, value: SymbolicValue, node: Extent): void {
  const { memory, context } = frame;
  const resize = (length: unknown): void => {
    if (typeof length !== 'number' || !Number.isInteger(length) || length < 0) {
      frame.assume(
        'effect',
        `"${shortened(frame.source(node))}" is given a value that cannot be followed. That is taken to raise no error.`,
        true,
      );
      return memory.forget(slot);
    }
    if (!makeRoom(frame, slot, length)) return;
    for (const cell of cellsOf(slot))
      if (Number(cell.address.path.at(-1)) >= length) memory.store(cell, UNDEFINED_VALUE);
    memory.store(slot.field('length'), integerValue(length));
  };
  frame.cases(
    casesOf(context.symbols, value).map(({ when, constant: length }) => [when, () => resize(length)]),
  );
}

function writeProperty(
  frame: Frame,
  slot: Slot,
  name: string,
  value: SymbolicValue,
  node: Extent,
  source: string,
): void {
  const { memory, emitter } = frame;
  const fields = fieldsOf(frame, memory.pointerTo(slot))!;
  const own = (): void => {
    if (!slot.hasRoomFor(fieldNameOf(name))) memory.forget(slot);
    else if (emitter.reachable) assignTo(frame, slot.field(fieldNameOf(name)), value, source);
  };
  assumeNoConversion(frame, name);
  if (name !== 'length' && !isIndex(name)) return own();
  const inArray = (): void => {
    if (name === 'length') return setLength(frame, slot, value, node);
    const index = Number(name);
    if (!makeRoom(frame, slot, index + 1)) return;
    own();
    const length = withoutTags(memory.read(slot.field('length')), UNDEFINED);
    const isWithin = length.numbers !== 'many' && length.numbers.every((held) => held > index);
    if (!isWithin)
      emitter.branch(compare('<=', length.number, constant(index)), () =>
        memory.store(slot.field('length'), integerValue(index + 1)),
      );
  };
  frame.cases([
    [isArray(fields), inArray],
    [TRUE, own],
  ]);
}

/** An object's variable. One that is not declared comes into being. */
export function writeVariable(
  frame: Frame,
  owner: DataOwner,
  name: string,
  value: SymbolicValue,
  source: string,
): void {
  const { store, facts } = owner;
  if (store.declaresData && !store.declared.has(name) && !facts.localVariables.has(name))
    frame.warn(
      'undeclared-name',
      `"${name}" is assigned but not declared.${didYouMean(name, store.declared.keys())}`,
    );
  if (!store.belongsToHost(name)) assignTo(frame, store.findOrCreate(name), value, source);
}

/** A record that is not known may be one of the model's own. */
function writeToUnknown(frame: Frame, node: Extent): void {
  const { store } = frame.instance;
  const hasRecords = store.names().some((name) => store.find(name)?.mayBeRecord);
  if (hasRecords)
    frame.assume('alias', `"${shortened(frame.source(node))}" is taken to be no part of another variable.`);
}

export function writeMember(
  frame: Frame,
  owner: SymbolicValue,
  key: SymbolicValue | string,
  value: SymbolicValue,
  node: Extent,
  source: string,
): void {
  const { memory } = frame;
  const giveUp = (): void => unreadable(frame, `${frame.source(node)} = ${source}`, []);
  frame.byTag(owner, (single, tag) => {
    const [slot, object] = [memory.target(tag), objectOf(frame, tag)];
    if (tag === UNKNOWN) return writeToUnknown(frame, node);
    if (object && typeof key === 'string') return writeVariable(frame, object, key, value, source);
    if (!slot) return giveUp();
    const fields = fieldsOf(frame, single)!;
    if (!frame.isEcmascript) checkIndex(frame, fields, key, node);
    const growth = frame.isEcmascript ? GROWTH : [];
    const write = (name: Key['name']): void => {
      if (name === NOT_KNOWN || (name === OTHER && frame.isEcmascript))
        return frame.isEcmascript ? memory.forget(slot) : freeCells(frame, slot, source);
      if (name === OTHER) return;
      if (frame.isEcmascript) return writeProperty(frame, slot, name, value, node, source);
      if (slot.has(name) || isFalse(isArray(fields))) assignTo(frame, slot.field(name), value, source);
    };
    frame.cases(
      keysOf(frame, key, [...new Set([...fields.names, ...growth])]).map(({ when, name }) => [
        when,
        () => write(name),
      ]),
    );
    return undefined;
  });
}

function freeCells(frame: Frame, slot: Slot, source: string): void {
  for (const [name, cell] of slot.fields())
    if (name !== 'length') assignTo(frame, cell, UNKNOWN_VALUE, source);
}

/** The fields of a record whose value is spread into another, over those that it has already. */
export function spreadInto(frame: Frame, earlier: SymbolicValue, value: SymbolicValue): SymbolicValue {
  return frame.byTag(value, (single, tag) => {
    const object = objectOf(frame, tag);
    const names = object?.store.names();
    const fields: Fields | undefined = object
      ? { names: names!, get: (name) => attributeOf(frame, object, name) }
      : fieldsOf(frame, single);
    if (!fields) return tag === UNKNOWN || frame.context.symbols.isText(tag) ? UNKNOWN_VALUE : earlier;
    const isComplete = single.complete || object !== undefined;
    const added = fields.names
      .filter((name) => name !== 'length')
      .map((name): [string, SymbolicValue] => {
        const [field, before] = [fields.get(name)!, earlier.fields.get(name)];
        const mayKeep =
          before && !isComplete ? and(hasTag(field, UNDEFINED), not(hasTag(before, UNDEFINED))) : FALSE;
        return [name, select(mayKeep, UNKNOWN_VALUE, field)];
      });
    const merged = {
      ...earlier,
      fields: new Map([...earlier.fields, ...added]),
      complete: earlier.complete && isComplete,
    };
    return select(isUnknown(earlier), UNKNOWN_VALUE, merged);
  });
}
