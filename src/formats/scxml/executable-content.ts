import type { Action, NamedValue } from '../../model/action';
import type { Diagnostic } from '../../source/diagnostic';
import type { Code } from '../../model/element';
import type { XmlElement } from '../xml';
import { childrenTagged, codeIn, tagOf, warningAt, words } from './vocabulary';

/** The language of XML, and of a file that is not at hand. */
const EXTERNAL = 'external';

/** The value of `<data>`, `<assign>` or `<content>`. XML and other files become text that no one can read. */
export function valueOf(element: XmlElement): Code | undefined {
  const { attributes, position } = element;
  const expression = codeIn(element, 'expr');
  if (expression) return expression;
  const opaque = attributes.src ?? element.children.find(({ name }) => name !== 'editorinfo')?.name;
  if (opaque !== undefined) return { text: `<${opaque}>`, language: EXTERNAL, position };
  const text = element.text.trim();
  if (!text) return undefined;
  const isLiteral = /^([[{"']|-?[\d.]+$|(true|false|null)$)/.test(text);
  return { text: isLiteral ? text : JSON.stringify(words(text).join(' ')), position };
}

/** `namelist`, `<param>` and, unless it is a chart, `<content>`. */
export function payloadOf(element: XmlElement): NamedValue[] {
  const { position } = element;
  const listed = words(element.attributes.namelist).map((name) => ({
    name,
    value: { text: name, position },
    isLocation: true,
  }));
  const parameters = childrenTagged(element, 'param').map((parameter) => {
    const name = parameter.attributes.name ?? '';
    return {
      name,
      value: codeIn(parameter, 'expr') ?? codeIn(parameter, 'location') ?? { text: name, position },
      ...(!codeIn(parameter, 'expr') && { isLocation: true }),
    };
  });
  const contents = element.name === 'invoke' ? [] : childrenTagged(element, 'content');
  return [
    ...listed,
    ...parameters,
    ...contents.flatMap((content) => valueOf(content) ?? []).map((value) => ({ name: '', value })),
  ];
}

function literalOrCode(element: XmlElement, attribute: string): string | Code | undefined {
  return element.attributes[attribute]?.trim() || codeIn(element, `${attribute}expr`);
}

function foreign(element: XmlElement): Action {
  const details = Object.entries(element.attributes).map(([name, value]) => `${name}=${value}`);
  return { kind: 'foreign', text: details.length ? `${element.name}(${details.join(', ')})` : element.name };
}

function proseIn({ text, position }: XmlElement): Action[] {
  return text.trim() ? [{ kind: 'foreign', text: text.trim(), position }] : [];
}

export function actionsIn(block: XmlElement, diagnostics: Diagnostic[]): Action[] {
  return [...proseIn(block), ...actionsOf(block.children, diagnostics)];
}

/** Adds the actions of an `<onentry>` or `<onexit>` to those of the ones before it. */
export function appendBlock(actions: Action[], block: XmlElement, diagnostics: Diagnostic[]): void {
  const [first, ...rest] = actionsIn(block, diagnostics);
  if (first) actions.push(actions.length > 0 ? { ...first, startsBlock: true } : first, ...rest);
}

/** Gives the list that will hold the actions of these elements. */
type Nest = (elements: XmlElement[], first?: Action[]) => Action[];

/** It does not recurse, since a browser's worker has too little stack for the deepest nests. */
export function actionsOf(elements: XmlElement[], diagnostics: Diagnostic[]): Action[] {
  const found: [element: XmlElement, list: Action[]][] = [];
  const nest: Nest = (inner, list = []) => {
    for (const element of inner)
      if (element.name !== 'editorinfo' && element.name !== 'metadata') found.push([element, list]);
    return list;
  };
  const actions = nest(elements);
  const waiting = found.splice(0).reverse();
  while (waiting.length > 0) {
    const [element, list] = waiting.pop()!;
    list.push({ ...actionOf(element, diagnostics, nest), position: element.position });
    while (found.length > 0) waiting.push(found.pop()!);
  }
  return actions;
}

function actionOf(element: XmlElement, diagnostics: Diagnostic[], nest: Nest): Action {
  const { attributes, position } = element;
  const lacking = (attribute: string): Action => {
    const message = `<${element.name}> needs "${attribute}". Without it, it does nothing.`;
    diagnostics.push(warningAt(element, 'missing-attribute', message));
    return foreign(element);
  };
  switch (tagOf(element)) {
    case 'raise':
      return attributes.event?.trim() ? { kind: 'raise', event: attributes.event.trim() } : lacking('event');
    case 'assign': {
      const location = codeIn(element, 'location');
      const value = valueOf(element) ?? { text: 'undefined', position };
      return location ? { kind: 'assign', location, value } : lacking('location');
    }
    case 'script':
      return {
        kind: 'code',
        code: attributes.src
          ? { text: `<script src="${attributes.src}">`, language: EXTERNAL, position }
          : { text: element.text.trim(), position },
      };
    case 'log':
      return {
        kind: 'log',
        text: [attributes.label, attributes.expr].filter(Boolean).join(': '),
        label: attributes.label,
        value: codeIn(element, 'expr'),
      };
    case 'cancel': {
      const sendId = literalOrCode(element, 'sendid');
      return sendId ? { kind: 'cancel', sendId } : lacking('sendid');
    }
    case 'foreach': {
      const array = codeIn(element, 'array');
      if (!array || !attributes.item) return lacking(array ? 'item' : 'array');
      const { item, index } = attributes;
      return { kind: 'foreach', array, item, index, actions: nest(element.children, proseIn(element)) };
    }
    case 'if':
      return conditional(element, diagnostics, nest);
    case 'send': {
      const event = literalOrCode(element, 'event');
      // Other processors, such as HTTP, take a message with no event name.
      if (!event)
        return literalOrCode(element, 'type') || literalOrCode(element, 'target')
          ? foreign(element)
          : lacking('event');
      return {
        kind: 'send',
        event,
        target: literalOrCode(element, 'target'),
        type: literalOrCode(element, 'type'),
        delay: literalOrCode(element, 'delay'),
        id: attributes.id,
        idLocation: attributes.idlocation,
        payload: payloadOf(element),
      };
    }
    default:
      return foreign(element);
  }
}

function conditional(element: XmlElement, diagnostics: Diagnostic[], nest: Nest): Action {
  const parts = [{ head: element, body: [] as XmlElement[] }];
  for (const child of element.children) {
    // Some authors put a branch's actions inside its <else>.
    if (['elseif', 'else'].includes(tagOf(child))) parts.push({ head: child, body: [...child.children] });
    else parts[parts.length - 1].body.push(child);
  }
  const branches = parts.map(({ head, body }) => {
    let condition = codeIn(head, 'cond');
    if (!condition && head.name !== 'else') {
      diagnostics.push(
        warningAt(head, 'missing-attribute', `<${head.name}> needs "cond". It is read as false.`),
      );
      condition = { text: 'false', position: head.position };
    }
    return { condition, actions: nest(body) };
  });
  return { kind: 'if', branches };
}
