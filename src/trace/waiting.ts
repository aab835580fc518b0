import type { Edge, Lowered, LoweredObject, Place } from '../semantics/lowered';
import { evaluate, type Valuation } from '../system/interpreter';
import { listed } from './narrate';

/** Where an object stands that may not rest, and what could take it further. */
export interface Wait {
  object: LoweredObject;
  places: Place[];
  edges: Edge[];
  /** What those edges wait for that the environment does not offer. */
  events: string[];
}

export function waitOf({ system, events }: Lowered, object: LoweredObject, state: Valuation): Wait {
  const isActive = object.places.map(({ active }) => evaluate(system, active, state) !== 0);
  const edges = object.edges.filter(({ sources }) => sources.some((source) => isActive[source]));
  const isOffered = (event: string): boolean => events.some(({ name, offered }) => offered && name === event);
  return {
    object,
    places: object.places.filter(({ atomic }, index) => atomic && isActive[index]),
    edges,
    events: [...new Set(edges.flatMap((edge) => edge.events))].filter((event) => !isOffered(event)),
  };
}

export function waitsIn(lowered: Lowered, state: Valuation): Wait[] {
  return lowered.objects
    .filter(({ mayRest }) => !evaluate(lowered.system, mayRest, state))
    .map((object) => waitOf(lowered, object, state));
}

export function waitSentence({ object, places, edges, events }: Wait): string {
  const names = listed(places.map(({ name }) => name));
  const where = names && ` in ${names}`;
  if (events.length > 0) return `${object.name} waits${where} for ${listed(events, 'or')}.`;
  if (edges.length === 0)
    return names ? `${object.name} is${where}, with no way out.` : `${object.name} cannot go on.`;
  const blocked = listed(edges.map(({ description }) => description).slice(0, 3), 'or');
  return `${object.name} is${where}, and cannot take ${blocked}.`;
}
