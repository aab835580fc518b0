import { block, type Attributes, type Markup } from '../xml-writer';

export type { Markup };

/** An attribute with no value is left out. */
export function markup(tag: string, attributes: Attributes = {}, children: Markup[] = []): Markup {
  return block(tag, Object.fromEntries(Object.entries(attributes).filter(([, value]) => value)), children);
}

/** Gives each wanted name an XML name that no other has. */
export class Names {
  private readonly taken = new Set<string>();

  /** In an event's name a dot means a prefix, so a UML name must lose its dots. */
  claim(wanted: string, keepDots = false): string {
    const plain = wanted.trim().replace(keepDots ? /[^\p{L}\p{N}_.-]+/gu : /[^\p{L}\p{N}_-]+/gu, '_');
    const stem = /^[\p{L}_]/u.test(plain) ? plain : `_${plain}`;
    let name = stem;
    for (let copy = 2; this.taken.has(name); copy++) name = `${stem}_${copy}`;
    this.taken.add(name);
    return name;
  }
}
