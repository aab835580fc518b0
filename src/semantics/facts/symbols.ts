/** The tag of a value that is a number or a boolean. Every other value is its own tag. */
export const NUMBER = 0;
export const UNDEFINED = 1;
/** A value that only the host knows. A condition on it is a free choice. */
export const UNKNOWN = 2;
/** ECMAScript's `null`, which only `===` tells from `undefined`. */
export const NULL = 3;
/** A record or array. */
export const COMPOUND = 4;

/** Numbers the strings, enumeration literals and object references of a model. */
export class Symbols {
  private readonly texts = ['a number', 'undefined', 'unknown', 'null', 'a record'];
  private readonly tags = new Map<string, number>();
  private readonly references = new Set<number>();

  text(text: string): number {
    return this.intern(`text ${text}`, text);
  }

  reference(object: string): number {
    const tag = this.intern(`object ${object}`, object);
    this.references.add(tag);
    return tag;
  }

  isReference(tag: number): boolean {
    return this.references.has(tag);
  }

  isText(tag: number): boolean {
    return tag > COMPOUND && !this.isReference(tag);
  }

  label(tag: number): string {
    return this.texts[tag];
  }

  labels(tags: number[]): Record<number, string> {
    return Object.fromEntries(tags.map((tag) => [tag, this.texts[tag]]));
  }

  private intern(key: string, text: string): number {
    if (!this.tags.has(key)) this.tags.set(key, this.texts.push(text) - 1);
    return this.tags.get(key)!;
  }
}
