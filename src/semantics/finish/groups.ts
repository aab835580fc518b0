import { variablesIn } from '../../system/term';
import { addTo } from '../core/multimap';
import type { World } from '../core/world';
import { footprints } from './draft';

/** Objects belong together when one touches the other's variables, or sends an event that the other waits for. */
export function independentGroups({ builder, actors, knowledge, settings }: World): string[][] {
  if (settings.environment.pace === 'quiet') return [[...actors.keys()]];
  const leaders = new Map<string, string>();
  const leader = (name: string): string => {
    let top = name;
    while (leaders.has(top)) top = leaders.get(top)!;
    if (top !== name) leaders.set(name, top);
    return top;
  };
  const unite = (one: string, other: string): void => {
    if (actors.has(one) && actors.has(other) && leader(one) !== leader(other))
      leaders.set(leader(other), leader(one));
  };
  const footprint = footprints(builder);
  for (const { meaning, guard, body } of builder.commands) {
    const { reads, writes } = footprint(body);
    for (const variable of [...variablesIn(guard, reads), ...writes])
      unite(meaning.object, builder.variables[variable].owner);
  }
  for (const markMeaning of builder.markMeanings)
    if (markMeaning.kind === 'sent' && markMeaning.lifeline === undefined)
      unite(markMeaning.object, markMeaning.to);
  const addressee = new Map(
    [...actors.keys()].flatMap((name) =>
      knowledge.facts(`sent to ${name}`).map((event) => [event, name]),
    ) as [string, string][],
  );
  for (const actor of actors.values()) {
    unite(actor.name, actor.family[0].name);
    for (const { objects } of actor.plan.references.values())
      for (const other of objects) unite(actor.name, other);
    for (const other of knowledge.facts(`names objects ${actor.name}`)) unite(actor.name, other);
    for (const event of actor.isScxml ? [] : actor.conduct.awaited())
      unite(actor.name, addressee.get(event) ?? actor.name);
  }
  const groups = new Map<string, string[]>();
  for (const name of actors.keys()) addTo(groups, leader(name), name);
  return [...groups.values()];
}
