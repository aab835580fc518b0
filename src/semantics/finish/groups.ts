import type { Settings } from '../../model/settings';
import { accessAnalysis } from '../../system/analysis/access';
import { variablesIn } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { addTo } from '../maps';
import type { ObjectInstance } from '../objects/instance';

/** Objects belong together when one touches the other's variables, or sends an event that the other waits for. */
export function independentGroups(
  settings: Settings,
  builder: SystemBuilder,
  instances: ObjectInstance[],
): string[][] {
  const peers = new Set(instances.map(({ name }) => name));
  if (peers.size === 1 || settings.environment.pace === 'quiet') return [[...peers]];
  const leaders = new Map<string, string>();
  const leader = (name: string): string => {
    let top = name;
    while (leaders.has(top)) top = leaders.get(top)!;
    if (top !== name) leaders.set(name, top);
    return top;
  };
  const unite = (one: string, other: string): void => {
    if (one !== other && peers.has(one) && peers.has(other) && leader(one) !== leader(other))
      leaders.set(leader(other), leader(one));
  };
  const accessOf = accessAnalysis(builder);
  for (const { meaning, guard, body } of builder.commands) {
    const { reads, writes } = accessOf(body);
    const touch = (variable: number): void => unite(meaning.object, builder.variables[variable].owner);
    variablesIn(guard, reads).forEach(touch);
    writes.forEach(touch);
  }
  for (const markMeaning of builder.markMeanings)
    if (markMeaning.kind === 'sent' && markMeaning.lifeline === undefined)
      unite(markMeaning.object, markMeaning.to);
  const addressee = new Map(
    instances.flatMap(({ name, facts, freehand }) =>
      freehand ? [] : facts.sentEvents.items().map((event) => [event, name] as const),
    ),
  );
  for (const instance of instances) {
    unite(instance.name, instance.family[0].name);
    for (const { objects } of instance.plan.references.values())
      for (const other of objects) unite(instance.name, other);
    for (const other of instance.facts.namedObjects.items()) unite(instance.name, other);
    for (const event of instance.isScxml || instance.freehand ? [] : instance.translator.awaited())
      unite(instance.name, addressee.get(event) ?? instance.name);
  }
  const groups = new Map<string, string[]>();
  for (const name of peers) addTo(groups, leader(name), name);
  return [...groups.values()];
}
