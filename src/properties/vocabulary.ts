import type { ElementId } from '../model/element';
import type { Lowered, LoweredObject } from '../semantics/lowered';
import { eventEntries, eventPhrases, placePaths } from './names';
import { quoted } from './syntax';
import { hasTruthValues } from './values';

/** Something that a property can speak of. */
export interface Word {
  kind: 'state' | 'transition' | 'sent' | 'received' | 'called' | 'attribute' | 'builtin';
  /** The author's name, for lists. */
  label: string;
  /** What to write in a property, such as `in(ATM.idle)`. For an attribute it is the name alone. */
  text: string;
  /** For a sentence, such as `ATM is in idle`. */
  phrase: string;
  object?: string;
  /** For a state or a transition: what to match a click on the diagram against. */
  element?: ElementId;
  /** For an attribute that is no number: the values that it can be compared with. */
  values?: string[];
}

function tally(names: string[]): (name: string) => number {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return (name) => counts.get(name) ?? 0;
}

type Qualify = (object: string, name: string) => string;

/** Writes a name with its object's only where another object has it too. */
function qualifier(objects: LoweredObject[], namesOf: (object: LoweredObject) => string[]): Qualify {
  const owners = tally(objects.flatMap((object) => [...new Set(namesOf(object))]));
  return (object, name) =>
    owners(name.replace(/^.*\./, '')) > 1 || owners(name) > 1
      ? `${quoted(object)}.${quoted(name)}`
      : quoted(name);
}

function stateWords(owner: LoweredObject, qualify: Qualify): Word[] {
  const namesakes = tally(owner.places.map(({ name }) => name));
  return owner.places.map(({ name, element }, index) => {
    const path = namesakes(name) > 1 ? (placePaths(owner, index).at(-1) ?? name) : name;
    const text = `in(${qualify(owner.name, path)})`;
    return {
      kind: 'state',
      label: name,
      text,
      phrase: `${owner.name} is in ${path}`,
      object: owner.name,
      element,
    };
  });
}

function transitionWords({ name: object, edges }: LoweredObject, qualify: Qualify): Word[] {
  const namesakes = tally(edges.flatMap(({ names }) => [...new Set(names)]));
  return edges.map(({ names, description, element }) => ({
    kind: 'transition',
    label: description,
    text: `fired(${qualify(object, names.find((name) => namesakes(name) === 1) ?? description)})`,
    phrase: `${description} fires`,
    object,
    element,
  }));
}

function attributeWords({ name: object, attributes }: LoweredObject, qualify: Qualify): Word[] {
  return attributes.map(({ name, type }) => {
    const text = qualify(object, name);
    const labels = type.kind === 'enumeration' ? Object.values(type.labels).map(quoted) : undefined;
    const values = hasTruthValues(type) ? ['true', 'false'] : labels;
    return { kind: 'attribute', label: name, text, phrase: text, object, values };
  });
}

function eventWords(lowered: Lowered, kind: 'sent' | 'received' | 'called'): Word[] {
  const entries = eventEntries(lowered, kind).filter(({ item }) => item.length > 0);
  return [...new Set(entries.map(({ name }) => name))].map((name) => ({
    kind,
    label: name,
    text: `${kind}(${quoted(name)})`,
    phrase: eventPhrases(kind, name).phrase,
  }));
}

export function vocabularyOf(lowered: Lowered): Word[] {
  const { objects } = lowered;
  const states = qualifier(objects, ({ places }) => places.map(({ name }) => name));
  const transitions = qualifier(objects, ({ edges }) =>
    edges.flatMap((edge) => [...edge.names, edge.description]),
  );
  const attributes = qualifier(objects, (object) => object.attributes.map(({ name }) => name));
  return [
    ...objects.flatMap((object) => stateWords(object, states)),
    ...objects.flatMap((object) => transitionWords(object, transitions)),
    ...(['sent', 'received', 'called'] as const).flatMap((kind) => eventWords(lowered, kind)),
    ...objects.flatMap((object) => attributeWords(object, attributes)),
    { kind: 'builtin', label: 'deadlock', text: 'deadlock', phrase: 'there is a deadlock' },
    { kind: 'builtin', label: 'terminated', text: 'terminated', phrase: 'everything has finished' },
  ];
}
