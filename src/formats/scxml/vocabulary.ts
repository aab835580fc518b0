import type { Diagnostic } from '../../source/diagnostic';
import type { Code } from '../../model/element';
import { didYouMean } from '../../source/suggestion';
import type { XmlElement } from '../xml';

/** The elements of the Recommendation, with their attributes. `data` has a `type` in several dialects. */
const ATTRIBUTES = new Map(
  Object.entries({
    scxml: 'initial name version datamodel binding',
    state: 'id initial src',
    parallel: 'id',
    final: 'id',
    history: 'id type',
    initial: 'id',
    transition: 'event cond target type',
    onentry: '',
    onexit: '',
    datamodel: '',
    data: 'id src expr type',
    donedata: '',
    invoke: 'type typeexpr src srcexpr id idlocation namelist autoforward',
    finalize: '',
    content: 'expr',
    param: 'name expr location',
    raise: 'event',
    if: 'cond',
    elseif: 'cond',
    else: '',
    foreach: 'array item index',
    log: 'label expr',
    assign: 'location expr',
    script: 'src',
    send: 'event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist',
    cancel: 'sendid sendidexpr',
  }).map(([element, names]) => [element, words(names)]),
);

export function words(list: string | undefined): string[] {
  return list?.match(/\S+/g) ?? [];
}

/** The element's name, or nothing if it belongs to an editor's or a host's own namespace. */
export function tagOf(element: XmlElement): string {
  return !element.prefix || /w3\.org\/.*scxml/i.test(element.namespace) ? element.name : '';
}

export function childrenTagged(element: XmlElement, ...tags: string[]): XmlElement[] {
  return element.children.filter((child) => tags.includes(tagOf(child)));
}

export function codeIn(element: XmlElement, attribute: string): Code | undefined {
  const text = element.attributes[attribute]?.trim();
  return text ? { text, position: element.position } : undefined;
}

export function warningAt(element: XmlElement, code: string, message: string): Diagnostic {
  return { severity: 'warning', code, message, position: element.position };
}

export function strayElement(element: XmlElement, parent: XmlElement): Diagnostic {
  const hint = ATTRIBUTES.has(element.name) ? '' : didYouMean(element.name, ATTRIBUTES.keys());
  const message = `SCXML has no <${element.name}> inside <${parent.name}>, so it is left out.${hint}`;
  return warningAt(element, 'unknown-element', message);
}

export function unknownAttributes(element: XmlElement): Diagnostic[] {
  const known = ATTRIBUTES.get(tagOf(element));
  if (!known) return [];
  const unknown = Object.keys(element.attributes).filter(
    (name) => !known.includes(name) && !/:|^xmlns$/.test(name),
  );
  return unknown.map((name) => {
    const shortened = known.find((candidate) => name.startsWith(candidate));
    const hint = shortened ? ` Did you mean "${shortened}"?` : didYouMean(name, known);
    const message = `<${element.name}> has no attribute "${name}", so it has no effect.${hint}`;
    return { ...warningAt(element, 'unknown-attribute', message), severity: hint ? 'warning' : 'info' };
  });
}
