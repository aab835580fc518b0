// What a piece of JSON or source stands for, as far as that can be told without running it.
import type { Span } from '../../../source/span';

export type Primitive = string | number | boolean | null | undefined;

export type Value =
  | { kind: 'constant'; value: Primitive }
  | Residual
  | Unknown
  | Choice
  | ObjectValue
  | ArrayValue
  | FunctionValue
  | LibraryCall;

/** Depends on the context or the event. `text` is ECMAScript that needs no brackets around it. */
export interface Residual {
  kind: 'residual';
  text: string;
  /** The keys that lead to it, if it is the context or a part of it. */
  path?: string[];
  /** For the context as it was earlier: gives the name of a key's copy. */
  copyOf?: (variable: string) => string;
}

/** Only the host knows it. Two with one name are equal within a step. */
export interface Unknown {
  kind: 'unknown';
  name: string;
  /** For a constant from a file that was not opened: the word that the source uses for it, and the file. */
  imported?: { word: string; from: string };
}

export interface Choice {
  kind: 'choice';
  test: Residual;
  whenTrue: Value;
  whenFalse: Value;
  /** How many choices it holds. */
  size: number;
}

export interface Field {
  key: string;
  value: Value;
  span?: Span;
  /** The key is a guess at a constant from this file, which was not opened. */
  guessedFrom?: string;
}

export interface ObjectValue {
  kind: 'object';
  /** In the order written. A spread stays one only if its keys are not known. */
  entries: (Field | { spread: Value; span?: Span })[];
  span?: Span;
  /** The type that it is cast to, as in `{} as Context`. */
  declared?: () => DeclaredType;
  /** The run that made it. Only that one can follow changes to it. */
  owner?: object;
}

/** The options of a union. */
export type DeclaredType = (
  | { literal: Primitive }
  | { fields: Map<string, () => DeclaredType> }
  | { any: 'number' | 'string' | 'value' }
)[];

export interface ArrayValue {
  kind: 'array';
  items: Value[];
  spans?: (Span | undefined)[];
  /** It may have other items too, anywhere. */
  open?: boolean;
  owner?: object;
}

export interface FunctionValue {
  kind: 'function';
  name: string;
  /** Its body, for a label. */
  text?: string;
  /** The XState version whose arguments its parameters expect. */
  version?: 4 | 5;
  members?: Map<string, Value>;
  call(values: Value[], run: Run, span?: Span): Value;
}

/** What one of XState's own functions returns, such as `assign(...)`. */
export interface LibraryCall {
  kind: 'call';
  name: string;
  values: Value[];
  span?: Span;
}

/** What the machine's functions do with the context, gathered from all of them. */
export interface ContextUse {
  /** Every key that is read or written. */
  keys: Set<string>;
  /** Keys that are changed in place, and not by `assign`. `*` stands for all. */
  changedKeys: Set<string>;
  /** The same for the fields of objects, by name alone, since an object can be reached in many ways. */
  changedFields: Set<string>;
  /** Some array is changed in place. */
  changesArrays: boolean;
  /** Keys that may hold an object or array whose inside is followed. */
  structuredKeys: Set<string>;
  /** The same for the fields inside them, by name alone. `*` stands for the items of arrays. */
  structuredFields: Set<string>;
  /** Objects and arrays of the file that are used otherwise than as an argument for the host. */
  readConstants: Set<Value>;
}

export type Effect =
  | { kind: 'enqueue'; action: Value }
  /** It relies on code that is not in the files, or on data from outside, so it may throw. */
  | { kind: 'host' }
  | { kind: 'throw' }
  /** A part of the context is changed in place, or given to a function of the host. */
  | { kind: 'change' | 'escape'; path: string[] }
  /** An object or an array of the file is given to a function of the host. */
  | { kind: 'lend'; constant: Value }
  /** It may enqueue actions that could not be followed. */
  | { kind: 'lost' };

export function isThrow({ kind }: Effect): boolean {
  return kind === 'throw' || kind === 'host';
}

/** One symbolic call of a function, with all that it calls. */
export interface Run {
  use: ContextUse;
  /** The condition under which the current function was called, and that under which it has come this far. */
  outer: Value;
  path: Value;
  /** In code that may run any number of times, or later. */
  vague?: 'loop' | 'callback';
  effects: (Effect & { when: Value })[];
  /** Objects, arrays and parts of the context that an unknown value may be another name for. */
  aliased: Set<Value>;
  /** The same for constants of the file. */
  aliasedConstants: Set<Value>;
  /** An unknown that equals no other. */
  fresh(): Unknown;
}

export function constant(value: Primitive): Value {
  return { kind: 'constant', value };
}

export const UNDEFINED = constant(undefined);
export const TRUE = constant(true);
export const FALSE = constant(false);

export function objectOf(fields: Record<string, Value>): ObjectValue {
  return { kind: 'object', entries: Object.entries(fields).map(([key, value]) => ({ key, value })) };
}

export function native(name: string, call: FunctionValue['call']): FunctionValue {
  return { kind: 'function', name, call };
}

export function isNothing(value: Value | undefined): boolean {
  return !value || (value.kind === 'constant' && (value.value === undefined || value.value === null));
}

export function isFalsy(value: Value): boolean {
  return value.kind === 'constant' && !value.value;
}

export function primitiveOf(value: Value | undefined): Primitive {
  return value?.kind === 'constant' ? value.value : undefined;
}

export function stringOf(value: Value | undefined): string | undefined {
  const primitive = primitiveOf(value);
  return typeof primitive === 'string' ? primitive : undefined;
}

/** The fields that are written out, in JavaScript's order: whole numbers first, and then as first written. */
export function fieldsOf(value: Value | undefined): Field[] {
  if (value?.kind !== 'object') return [];
  const fields: Record<string, Field> = Object.create(null);
  for (const entry of value.entries) if ('key' in entry) fields[entry.key] = entry;
  return Object.values(fields);
}

export function fieldOf(value: Value | undefined, key: string): Field | undefined {
  if (value?.kind !== 'object') return undefined;
  return value.entries.findLast((entry): entry is Field => 'key' in entry && entry.key === key);
}

export function valueAt(value: Value | undefined, key: string): Value | undefined {
  return fieldOf(value, key)?.value;
}

/** Whether it may have fields or items beyond those written out. */
export function isOpen(value: Value | undefined): boolean {
  if (value?.kind === 'object') return value.entries.some((entry) => 'spread' in entry);
  if (value?.kind === 'array') return value.open === true;
  return value?.kind === 'unknown' || value?.kind === 'residual' || value?.kind === 'choice';
}

/** XState takes one thing or a list of them in most places. */
export function listOf(value: Value | undefined): Value[] {
  if (value?.kind === 'array') return value.items;
  return value && !isNothing(value) ? [value] : [];
}
