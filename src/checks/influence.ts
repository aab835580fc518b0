// Which assumptions can bear on a property.
import type { Property } from '../properties/resolve';
import type { Lowered } from '../semantics/lowered';
import { atomsOf, subformulasOf } from '../system/formula/formula';
import { compare, constant, subterms, variablesIn, type Term } from '../system/term';
import { statedAssumption } from './assumptions';
import type { ListedAssumption } from './report';

function readsGuards(term: Term): boolean {
  return term.kind === 'enabled' || subterms(term).some(readsGuards);
}

/** The objects that a property speaks of; undefined where that may be any. */
function objectsIn({ objects, markMeanings }: Lowered, property: Property): Set<string> | undefined {
  // Every object's steps count for "next".
  if (subformulasOf(property).some(({ kind }) => kind === 'X')) return undefined;
  const named = new Set<string>();
  const unowned = new Set<number>();
  for (const part of atomsOf(property)) {
    if (part.kind === 'state' && readsGuards(part.term)) return undefined;
    if (part.kind === 'state') variablesIn(part.term, unowned);
    for (const meaning of part.kind === 'event' ? part.marks.map((mark) => markMeanings[mark]) : []) {
      named.add(meaning.object);
      if (meaning.kind === 'sent') named.add(meaning.to);
    }
  }
  const read = new Set(unowned);
  for (const { name, places, attributes, finished } of objects) {
    for (const term of [
      finished,
      ...places.map(({ active }) => active),
      ...attributes.map(({ value }) => value),
    ]) {
      for (const variable of [...variablesIn(term)].filter((one) => read.has(one))) {
        named.add(name);
        unowned.delete(variable);
      }
    }
  }
  return unowned.size === 0 && named.size > 0 ? named : undefined;
}

/** Rules out what is assumed of the code of objects that cannot affect those in the properties. */
export function mayInfluence(
  lowered: Lowered,
  properties: Property[],
): (assumption: ListedAssumption) => boolean {
  const named =
    lowered.independentGroups.length > 1 ? properties.map((one) => objectsIn(lowered, one)) : [undefined];
  if (named.includes(undefined)) return () => true;
  const apart = new Set(
    lowered.independentGroups
      .filter((group) => !group.some((name) => named.some((set) => set?.has(name))))
      .flat(),
  );
  const isNear = new Map<string, boolean>();
  for (const meaning of lowered.markMeanings) {
    if (meaning.kind === 'assumed')
      isNear.set(meaning.assumption, isNear.get(meaning.assumption) || !apart.has(meaning.object));
  }
  return ({ id, kind, replaceable }) => !(replaceable || kind === 'value') || isNear.get(id) !== false;
}

/** For each attribute in a property that can hold a value which the model does not determine: when it does. */
export function unknownValuesIn(properties: Property[]): { isUnknown: Term; assumption: ListedAssumption }[] {
  const reads = properties.flatMap(atomsOf).flatMap((part) => (part.kind === 'state' ? part.reads : []));
  return [...new Map(reads.map((read) => [read.name, read])).values()].flatMap(({ name, value, type }) => {
    if (type.kind === 'boolean' || type.unknown === undefined) return [];
    const text = `${name} can hold a value that the model does not determine. The property takes it to equal nothing else.`;
    return [
      {
        isUnknown: compare('==', value, constant(type.unknown)),
        assumption: statedAssumption('unknown-value', text),
      },
    ];
  });
}
