import { escapeXml } from '../escape-xml';

export interface Markup {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: Markup[];
  text?: string;
}

export function markup(tag: string, attributes: Markup['attributes'] = {}, children: Markup[] = []): Markup {
  return { tag, attributes, children };
}

export function printMarkup({ tag, attributes, children, text }: Markup, indent = ''): string {
  const written = Object.entries(attributes).map(([name, value]) =>
    value ? ` ${name}="${escapeXml(value)}"` : '',
  );
  const head = `${indent}<${tag}${written.join('')}`;
  if (text) return `${head}>${escapeXml(text).replaceAll('&#10;', '\n')}</${tag}>\n`;
  if (children.length === 0) return `${head}/>\n`;
  return `${head}>\n${children.map((child) => printMarkup(child, `${indent}  `)).join('')}${indent}</${tag}>\n`;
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
