import { ENVIRONMENT, type MarkMeaning, type Lowered, type LoweredObject } from '../semantics/lowered';
import { anyOf } from '../system/term';
import type { Atom, NamedValue } from './atom';
import { Refusal, suggestion, type TextRange } from './problem';
import { quoted, type Predicate } from './syntax';

/** Something with a name, and the object that has it. */
interface Entry<T> {
  object: string;
  name: string;
  item: T;
}

/** Names are compared as they look: a line break in a label is a space, and accents have one encoding. */
function normal(name: string): string {
  return name.normalize().replace(/\s+/g, ' ').trim();
}

function matching<T>(entries: Entry<T>[], written: string): Entry<T>[] {
  const wanted = normal(written);
  const qualified = entries.filter(({ object, name }) => normal(`${object}.${name}`) === wanted);
  return qualified.length > 0 ? qualified : entries.filter(({ name }) => normal(name) === wanted);
}

function spellings(entries: Entry<unknown>[], written: string): string[] {
  return entries.flatMap(({ object, name }) =>
    written.includes('.') ? [`${object}.${name}`, name] : [name],
  );
}

function unknownName(noun: string, entries: Entry<unknown>[], written: string, span: TextRange): Refusal {
  const hint = suggestion(written, spellings(entries, written));
  return new Refusal('unknown-name', `The model has no ${noun} named "${written}".${hint}`, span);
}

function requireOneObject(found: Entry<unknown>[], span: TextRange): void {
  const choices = [...new Set(found.map(({ object, name }) => `${quoted(object)}.${quoted(name)}`))];
  if (choices.length < 2) return;
  const message = `Several objects have "${found[0].name}". Say which: ${choices.slice(0, 4).join(' or ')}.`;
  throw new Refusal('ambiguous-name', message, span);
}

/** A place's own name, then its name under each longer run of its ancestors, such as `active.checking`. */
export function placePaths({ places }: LoweredObject, index: number): string[] {
  const paths = [places[index].name];
  for (let above = places[index].parent; above !== undefined; above = places[above].parent) {
    paths.push(`${places[above].name}.${paths[paths.length - 1]}`);
  }
  return paths;
}

export function stateAtom(lowered: Lowered, written: string, text: string, span: TextRange): Atom {
  const placesBy = (namesOf: (object: LoweredObject, index: number) => string[]): Entry<number>[] =>
    lowered.objects.flatMap((object, owner) =>
      object.places.flatMap((_, index) =>
        namesOf(object, index).map((name) => ({ object: object.name, name, item: owner })),
      ),
    );
  const namesOf = ({ places }: LoweredObject, index: number): string[] => {
    const { name, alias } = places[index];
    return alias ? [name, alias] : [name];
  };
  const plain = placesBy(namesOf);
  const direct = matching(plain, written);
  const found = direct.length > 0 ? direct : matching(placesBy(placePaths), written);
  if (found.length === 0) throw unknownName('state', plain, written, span);
  requireOneObject(found, span);
  const [{ object, name, item }] = found;
  const owner = lowered.objects[item];
  const isNamed = (index: number): boolean =>
    (direct.length > 0 ? namesOf : placePaths)(owner, index).includes(name);
  return {
    kind: 'state',
    text,
    phrase: `${object} is in ${name}`,
    denial: `${object} is not in ${name}`,
    term: anyOf(owner.places.flatMap(({ active }, index) => (isNamed(index) ? [active] : []))),
    reads: [],
  };
}

function attributeEntries(lowered: Lowered): Entry<NamedValue>[] {
  return lowered.objects.flatMap(({ name: object, attributes }) =>
    attributes.map((item) => ({ object, name: item.name, item })),
  );
}

export function findAttribute(lowered: Lowered, written: string, span: TextRange): NamedValue | undefined {
  const found = matching(attributeEntries(lowered), written);
  requireOneObject(found, span);
  return found.length > 0 ? { ...found[0].item, name: written } : undefined;
}

export function unknownAttribute(lowered: Lowered, written: string, span: TextRange): Refusal {
  const isPlace = lowered.objects.some(({ name: object, places }) =>
    places.some(({ name }) => name === written || `${object}.${name}` === written),
  );
  const predicate = isPlace ? 'in' : lowered.events.some(({ name }) => name === written) && 'received';
  if (!predicate) return unknownName('attribute', attributeEntries(lowered), written, span);
  const message = `"${written}" is ${isPlace ? 'a state' : 'an event'}. Write ${predicate}(${quoted(written)}).`;
  return new Refusal('unknown-name', message, span);
}

export type EventPredicate = Exclude<Predicate, 'in'>;

function occurrence(
  predicate: EventPredicate,
  markMeaning: MarkMeaning,
): Omit<Entry<never>, 'item'> | undefined {
  const object = markMeaning.lifeline ?? markMeaning.object;
  if (markMeaning.kind === 'called')
    return predicate === 'called' ? { object, name: markMeaning.name } : undefined;
  if (markMeaning.kind !== 'sent' && markMeaning.kind !== 'received') return undefined;
  if (markMeaning.kind === predicate) return { object, name: markMeaning.event };
  // The environment's events, and an object's own delayed ones, are sent and received in one step.
  const from = markMeaning.kind === 'received' ? markMeaning.from : undefined;
  const isOneStep = from === ENVIRONMENT || (from === object && markMeaning.lifeline === undefined);
  return predicate === 'sent' && isOneStep ? { object: from, name: markMeaning.event } : undefined;
}

/** Each name that a predicate accepts, with its marks. */
export function eventEntries(lowered: Lowered, predicate: EventPredicate): Entry<number[]>[] {
  if (predicate === 'fired') {
    return lowered.objects.flatMap(({ name: object, edges }) =>
      edges.flatMap(({ names, description, marks }) =>
        [...names, description].map((name) => ({ object, name, item: marks })),
      ),
    );
  }
  // A sequence diagram that shows an object's event is a claim about it, and no further occurrence.
  const ofObjects = new Set([
    ...lowered.events.map(({ name }) => name),
    ...lowered.markMeanings.flatMap((markMeaning) =>
      'event' in markMeaning && markMeaning.lifeline === undefined ? [markMeaning.event] : [],
    ),
  ]);
  const entries = lowered.markMeanings.flatMap((markMeaning, mark) => {
    const found = occurrence(predicate, markMeaning);
    return found && (markMeaning.lifeline === undefined || !ofObjects.has(found.name))
      ? [{ ...found, item: [mark] }]
      : [];
  });
  if (predicate === 'called') return entries;
  // An event that the model knows is no misspelling, even where nothing sends or receives it.
  const known = [
    ...lowered.events.map(({ name }) => name),
    ...lowered.markMeanings.flatMap((markMeaning) => ('event' in markMeaning ? [markMeaning.event] : [])),
  ];
  const asGenerals = entries.flatMap((entry) =>
    (lowered.generals.get(entry.name) ?? []).map((name) => ({ ...entry, name })),
  );
  return [...entries, ...asGenerals, ...[...new Set(known)].map((name) => ({ object: '', name, item: [] }))];
}

export function eventPhrases(
  predicate: EventPredicate,
  name: string,
  object?: string,
): { phrase: string; denial: string } {
  if (predicate === 'fired') return { phrase: `${name} fires`, denial: `${name} does not fire` };
  if (!object) return { phrase: `${name} is ${predicate}`, denial: `${name} is not ${predicate}` };
  const verb = { sent: 'send', received: 'receive', called: 'call' }[predicate];
  return { phrase: `${object} ${verb}s ${name}`, denial: `${object} does not ${verb} ${name}` };
}

export function eventAtom(
  lowered: Lowered,
  predicate: EventPredicate,
  written: string,
  text: string,
  span: TextRange,
): Atom {
  const entries = eventEntries(lowered, predicate);
  const exact = entries.filter(({ name }) => normal(name) === normal(written));
  const found = exact.length > 0 ? exact : matching(entries, written);
  const noun = { sent: 'event', received: 'event', fired: 'transition', called: 'call' }[predicate];
  if (found.length === 0) throw unknownName(noun, entries, written, span);
  const objects = new Set(found.flatMap(({ object }) => (object ? [object] : [])));
  return {
    kind: 'event',
    text,
    ...eventPhrases(predicate, found[0].name, objects.size === 1 ? [...objects][0] : undefined),
    marks: [...new Set(found.flatMap(({ item }) => item))],
  };
}
