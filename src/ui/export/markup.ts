import { escapeXml } from '../../formats/escape-xml';

/** Text that is XML or HTML already. Everything else is escaped on its way into a document. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | Content[];
export type Attributes = Record<string, string | number | undefined>;

function written(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(written).join('');
  if (content === undefined || content === false) return '';
  return escapeXml(String(content));
}

function opening(name: string, attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${given.map(([key, value]) => ` ${key}="${written(value)}"`).join('')}`;
}

/** An element with both its tags, as HTML needs. */
export function tag(name: string, attributes: Attributes = {}, ...content: Content[]): Markup {
  return new Markup(`${opening(name, attributes)}>${written(content)}</${name}>`);
}

/** An XML element with each child on a line of its own, or an empty-element tag. */
export function block(name: string, attributes: Attributes = {}, children: Markup[] = []): Markup {
  const inside = children.map(({ text }) => `\n${text}`.replaceAll('\n', '\n  ')).join('');
  return new Markup(`${opening(name, attributes)}${inside ? `>${inside}\n</${name}>` : '/>'}`);
}

export function xmlDocument(root: Markup): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.text}\n`;
}
