import { DOMParser, Node, type Element as DomElement } from '@xmldom/xmldom';
import { refuse, type Outcome } from '../source/diagnostic';
import { LineIndex, type Span } from '../source/span';
import { limits } from './limits';

export interface XmlElement {
  /** The local name, without its prefix. */
  name: string;
  prefix: string;
  /** The namespace's address, or empty. */
  namespace: string;
  /** By name as written, such as `id` or `xmi:id`. It has no prototype, so any key is safe to look up. */
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** The element's own text and CDATA, joined and untrimmed. */
  text: string;
  /** The comments directly inside. The root also has those around it. */
  comments: XmlComment[];
  /** The start tag. */
  position: Span;
  source: LineIndex;
}

export interface XmlComment {
  text: string;
  position: Span;
}

interface Located {
  lineNumber?: number;
  columnNumber?: number;
}

// XMI 1.1 exporters, and the layout files of ArgoUML and MagicDraw, use these prefixes without declaring them.
const undeclaredPrefixes = { argouml: 'argouml', UML: 'UML', uml: 'uml', xmi: 'xmi', xsi: 'xsi' };

const TAG = /<!--[^]*?-->|<[^<>"']*(?:(?:"[^"]*"|'[^']*')[^<>"']*)*>/y;
const ATTRIBUTE = /([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/g;

export function parseXml(text: string, file: string): Outcome<XmlElement> {
  const lines = new LineIndex(file, text);
  const positionOf = (node?: Located): Span => {
    const from = lines.offset(node?.lineNumber ?? 1, node?.columnNumber);
    TAG.lastIndex = from;
    return lines.span(from, TAG.test(text) ? TAG.lastIndex : from);
  };
  let fault: Outcome<never> | undefined;

  const parser = new DOMParser({
    xmlns: undeclaredPrefixes,
    onError(_level, message, context: { locator?: Located }) {
      if (message.startsWith('Unicode replacement character')) return;
      const cause = message.split('\n')[0].slice(0, 200);
      const advice = 'Correct it there, or export the file again.';
      fault ??= refuse(
        'malformed-xml',
        `${file} is not well-formed XML: ${cause}. ${advice}`,
        faultAt(message, positionOf(context.locator), lines),
      );
      throw new Error(message);
    },
  });

  const convert = (source: DomElement, depth: number): XmlElement => {
    const element: XmlElement = {
      name: source.localName ?? source.tagName,
      prefix: source.prefix ?? '',
      namespace: source.namespaceURI ?? '',
      attributes: Object.create(null),
      children: [],
      text: '',
      comments: [],
      position: positionOf(source),
      source: lines,
    };
    if (depth > limits.nesting) {
      fault ??= refuse(
        'too-deep',
        `${file} nests elements more than ${limits.nesting} deep, which is the limit.`,
        element.position,
      );
      return element;
    }
    for (const { name, value } of source.attributes) element.attributes[name] = value;
    for (let node = source.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.ELEMENT_NODE) element.children.push(convert(node as DomElement, depth + 1));
      else if (node.nodeType === Node.COMMENT_NODE) element.comments.push(commentOf(node));
      else if (node.nodeType !== Node.PROCESSING_INSTRUCTION_NODE) element.text += node.nodeValue;
    }
    return element;
  };
  const commentOf = (node: Node): XmlComment => ({ text: node.nodeValue ?? '', position: positionOf(node) });

  try {
    // Blank lines before the declaration are common in pasted text. Blanking it keeps every position.
    const body = text.replace(/^\s+<\?xml\s[^>]*>/, (declaration) => declaration.replace(/\S/g, ' '));
    const document = parser.parseFromString(body, 'text/xml');
    const root = convert(document.documentElement!, 1);
    for (const node of document.childNodes) {
      if (node.nodeType === Node.COMMENT_NODE) root.comments.push(commentOf(node));
    }
    return fault ?? { ok: true, value: root, diagnostics: [] };
  } catch (error) {
    return fault ?? refuse('malformed-xml', `${file} is not well-formed XML: ${String(error)}`, positionOf());
  }
}

/** The parser blames a wrong end tag on whatever came before it. */
function faultAt(message: string, reported: Span, lines: LineIndex): Span {
  const name = /tag mismatch: ".*" != "(.*)"/.exec(message)?.[1];
  const from = name === undefined ? -1 : lines.text.indexOf(`</${name}`, reported.from);
  return from < 0 ? reported : lines.span(from, from + `</${name}`.length);
}

/** An attribute's value without its quotes, or the start tag where there is no such attribute. */
export function attributeSpan({ position, source }: XmlElement, name: string): Span {
  for (const match of source.text.slice(position.from, position.to).matchAll(ATTRIBUTE)) {
    const end = position.from + match.index + match[0].length;
    if (match[1] === name) return source.span(end - match[2].length + 1, end - 1);
  }
  return position;
}

export function childrenNamed(element: XmlElement | undefined, name: string): XmlElement[] {
  return element?.children.filter((child) => child.name === name) ?? [];
}

export function childNamed(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return element?.children.find((child) => child.name === name);
}

/** Every element below this one, in document order. */
export function descendantsOf(element: XmlElement, found: XmlElement[] = []): XmlElement[] {
  for (const child of element.children) {
    found.push(child);
    descendantsOf(child, found);
  }
  return found;
}
