/** The one writer of XML and HTML. Every name and value that goes through it stays text. */

export interface Markup {
  tag: string;
  attributes: Attributes;
  /** Each on a line of its own. */
  children: Markup[];
  /** In place of children: content to which no white space is added. */
  text?: Content;
}

export type Content = Markup | string | number | false | undefined | Content[];
export type Attributes = Record<string, string | number | undefined>;

/** What XML 1.0 cannot hold, even as a reference. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const IN_TEXT = /[&<>"\r]/g;
/** A parser turns a line break or a tab in an attribute into a space. */
const IN_ATTRIBUTE = /[&<>"\n\r\t]/g;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function escaped(value: string | number, special: RegExp): string {
  return String(value)
    .replace(FORBIDDEN, ' ')
    .replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}

/** An element with each child on a line of its own, or an empty-element tag. */
export function block(name: string, attributes: Attributes = {}, children: Markup[] = []): Markup {
  return { tag: name, attributes, children };
}

/** An element with both its tags, as HTML needs. */
export function tag(name: string, attributes: Attributes = {}, ...text: Content[]): Markup {
  return { tag: name, attributes, children: [], text };
}

function printed(content: Content, indent = ''): string {
  if (content === undefined || content === false) return '';
  if (Array.isArray(content)) return content.map((part) => printed(part, indent)).join('');
  if (typeof content !== 'object') return escaped(content, IN_TEXT);
  const { tag: name, attributes, children, text } = content;
  const given = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${escaped(value, IN_ATTRIBUTE)}"`,
  );
  const head = `<${name}${given.join('')}`;
  if (text) return `${head}>${printed(text, indent)}</${name}>`;
  if (children.length === 0) return `${head}/>`;
  const inside = children.map((child) => `\n${indent}  ${printed(child, `${indent}  `)}`);
  return `${head}>${inside.join('')}\n${indent}</${name}>`;
}

export function xmlDocument(root: Markup): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${printed(root)}\n`;
}

export function htmlDocument(root: Markup): string {
  return `<!doctype html>\n${printed(root)}\n`;
}
