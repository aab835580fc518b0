import type { NodeOf } from '../../code/syntax';
import type { Code } from '../../model/element';
import { entryOf } from '../maps';

/** The tag of a value that is a number or a boolean. Every other value is its own tag. */
export const NUMBER = 0;
export const UNDEFINED = 1;
/** A value that only the host knows. A condition on it is a free choice. */
export const UNKNOWN = 2;
/** ECMAScript's `null`, which only `===` tells from `undefined`. */
export const NULL = 3;
/** A record or array. */
export const COMPOUND = 4;
/** In a variable that a script has yet to declare. */
export const UNDECLARED = 5;

/** Where a slot is. It means the same in the analysis and in emission. */
export interface Address {
  owner: string;
  /** The variable, and then the fields within it. */
  path: string[];
  temporary: boolean;
}

export interface FunctionSource {
  node: NodeOf<'function'>;
  code: Code;
  /** It reads locals around it, so it can be called only while they last. */
  captures: boolean;
}

export type Meaning =
  | { kind: 'special' }
  | { kind: 'text'; text: string }
  /** A fraction, NaN, or an integer too large for a variable. */
  | { kind: 'number'; value: number }
  /** One of the model's objects. */
  | { kind: 'object' }
  /** The record or array that a slot holds. */
  | { kind: 'place'; address: Address }
  | { kind: 'function'; source: FunctionSource };

const SPECIAL = ['a number', 'undefined', 'unknown', 'null', 'a record', 'undeclared'];

/** Gives a tag to each value of a model that is no small integer. */
export class Symbols {
  private readonly entries = SPECIAL.map((label) => ({ label, meaning: { kind: 'special' } as Meaning }));
  private readonly tags = new Map<string, number>();
  private readonly ids = new Set<number>();
  private readonly computed = new Set<number>();

  copy(): Symbols {
    const copy = new Symbols();
    this.entries.forEach((entry, tag) => (copy.entries[tag] = entry));
    this.tags.forEach((tag, key) => copy.tags.set(key, tag));
    this.ids.forEach((tag) => copy.ids.add(tag));
    this.computed.forEach((tag) => copy.computed.add(tag));
    return copy;
  }

  text(text: string): number {
    return this.intern(`text ${text}`, text, { kind: 'text', text });
  }

  /** A text or number that an operation gave. There may be no end of these. */
  result(value: string | number): number {
    const known = this.entries.length;
    const tag = typeof value === 'string' ? this.text(value) : this.number(value);
    if (tag >= known) this.computed.add(tag);
    return tag;
  }

  /** The id that a send made last. */
  generated(text: string): number {
    this.ids.add(this.text(text));
    return this.text(text);
  }

  number(value: number): number {
    return this.intern(`number ${value}`, String(value), { kind: 'number', value });
  }

  reference(object: string): number {
    return this.intern(`object ${object}`, object, { kind: 'object' });
  }

  place(address: Address): number {
    return this.intern(`place ${addressKey(address)}`, address.path.join('.'), { kind: 'place', address });
  }

  function(key: string, source: FunctionSource): number {
    return this.intern(`function ${key}`, 'a function', { kind: 'function', source });
  }

  meaning(tag: number): Meaning {
    return this.entries[tag].meaning;
  }

  isReference(tag: number): boolean {
    return this.meaning(tag).kind === 'object';
  }

  isText(tag: number): boolean {
    return this.meaning(tag).kind === 'text';
  }

  isPlace(tag: number): boolean {
    return this.meaning(tag).kind === 'place';
  }

  isGenerated(tag: number): boolean {
    return this.ids.has(tag);
  }

  isComputed(tag: number): boolean {
    return this.computed.has(tag);
  }

  /** Whether a slot may have no room for it. */
  isLimited(tag: number): boolean {
    if (tag < SPECIAL.length) return false;
    return this.isComputed(tag) || this.isPlace(tag) || this.meaning(tag).kind === 'function';
  }

  label(tag: number): string {
    return this.entries[tag].label;
  }

  labels(tags: number[]): Record<number, string> {
    return Object.fromEntries(tags.map((tag) => [tag, this.label(tag)]));
  }

  private intern(key: string, label: string, meaning: Meaning): number {
    return entryOf(this.tags, key, () => this.entries.push({ label, meaning }) - 1);
  }
}

export function addressKey({ owner, path, temporary }: Address): string {
  return JSON.stringify([owner, temporary, ...path]);
}
