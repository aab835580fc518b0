// Rewrites the forms of the 2005 to 2009 working drafts, and a few dialects, as those of the Recommendation.
import { descendantsOf, type XmlElement } from '../xml';
import { childrenTagged, tagOf, words } from './vocabulary';

const RENAMED: Record<string, Record<string, string> | undefined> = Object.assign(Object.create(null), {
  scxml: { initialstate: 'initial', profile: 'datamodel' },
  data: { name: 'id', ID: 'id' },
  assign: { name: 'location', dataid: 'location' },
  send: { sendid: 'id', targettype: 'type' },
  invoke: { targettype: 'type' },
});

/** The id of the final state that stands for `<exit/>`. No file can hold it. */
export const EXIT = '\0exit';

function made(
  name: string,
  at: XmlElement,
  attributes: XmlElement['attributes'],
  children: XmlElement[] = [],
): XmlElement {
  return {
    name,
    prefix: '',
    namespace: '',
    attributes,
    children,
    text: '',
    comments: [],
    position: at.position,
    source: at.source,
  };
}

function isVar(element: XmlElement): boolean {
  return element.name === 'var' && element.attributes.name !== undefined;
}

function isDraft(root: XmlElement, elements: XmlElement[]): boolean {
  return (
    root.namespace.includes('2005/01') ||
    root.attributes.initialstate !== undefined ||
    elements.some((element) => element.attributes.final === 'true' || tagOf(element) === 'target')
  );
}

/** The elements of one chart, without those of the charts and data inside it. */
export function ownElements(element: XmlElement, into: XmlElement[] = []): XmlElement[] {
  into.push(element);
  if (!['content', 'data', 'assign', ''].includes(tagOf(element)))
    for (const child of element.children) ownElements(child, into);
  return into;
}

/** The states whose completion a draft calls `X.done`. For any other X it is an event like the rest. */
function completing(root: XmlElement, elements: XmlElement[]): Set<string> {
  if (!isDraft(root, elements)) return new Set();
  const isFinal = (element: XmlElement): boolean =>
    element.name === 'final' || element.attributes.final === 'true';
  const states = elements.filter(
    (element) =>
      ['state', 'parallel'].includes(tagOf(element)) &&
      (element.attributes.src !== undefined || descendantsOf(element).some(isFinal)),
  );
  return new Set(states.flatMap(({ attributes }) => words(attributes.id)));
}

export function modernise(root: XmlElement): XmlElement {
  const elements = ownElements(root);
  const completes = completing(root, elements);
  const declared = new Set(
    elements.filter(({ name }) => name === 'data').map(({ attributes }) => attributes.id ?? attributes.name),
  );
  // A <var> inside a transition is local to it. Elsewhere that name is the host's, so its value is unknown.
  const local = new Set(
    elements.filter(({ name }) => name === 'transition').flatMap((element) => descendantsOf(element)),
  );
  const lasting = new Set(
    descendantsOf(root)
      .filter((element) => isVar(element) && !local.has(element))
      .map(({ attributes }) => attributes.name),
  );
  const additions: XmlElement[] = [];

  const rewrite = (source: XmlElement): XmlElement => {
    if (isVar(source)) {
      const { name, expr } = source.attributes;
      if (!declared.has(name))
        additions.push(
          made('datamodel', source, {}, [
            made('data', source, { id: name, src: lasting.has(name) ? undefined : 'host' }),
          ]),
        );
      declared.add(name);
      return made('assign', source, { location: name, expr: expr ?? 'undefined' });
    }
    const tag = source === root ? 'scxml' : tagOf(source);
    if (tag === '' || tag === 'content') return source;
    const attributes = { ...source.attributes };
    for (const [old, current] of Object.entries(RENAMED[tag] ?? {})) {
      if (attributes[old] !== undefined) attributes[current] ??= attributes[old];
      delete attributes[old];
    }
    const element = { ...source, name: tag, attributes };
    if (tag === 'data' || tag === 'assign') return element;
    if (tag === 'state') {
      if (attributes.final === 'true') element.name = 'final';
      delete attributes.final;
    }
    if (tag === 'transition') {
      const targets = childrenTagged(source, 'target', 'exit');
      const names = targets.map((target) => (target.name === 'exit' ? EXIT : (target.attributes.next ?? '')));
      attributes.target = [attributes.target ?? attributes.next ?? '', ...names].join(' ');
      delete attributes.next;
      attributes.event = words(attributes.event)
        .map((event) =>
          event.endsWith('.done') && completes.has(event.slice(0, -5))
            ? `done.state.${event.slice(0, -5)}`
            : event,
        )
        .join(' ');
      element.children = source.children.filter((child) => !targets.includes(child));
    }
    return { ...element, children: element.children.map(rewrite) };
  };

  const chart = rewrite(root);
  const exit = elements.find((element) => tagOf(element) === 'exit');
  if (exit) additions.push(made('final', exit, { id: EXIT }));
  return wrapRootBehaviour({ ...chart, children: [...chart.children, ...additions] });
}

/** Some interpreters let the root have transitions and entry actions. An unnamed state around the rest takes them. */
function wrapRootBehaviour(root: XmlElement): XmlElement {
  const behaviour = ['transition', 'onentry', 'onexit', 'invoke'];
  if (childrenTagged(root, ...behaviour).length === 0) return root;
  const inside = childrenTagged(root, ...behaviour, 'state', 'parallel', 'history');
  const outside = root.children.filter((child) => !inside.includes(child));
  return { ...root, children: [made('state', root, {}, inside), ...outside] };
}
