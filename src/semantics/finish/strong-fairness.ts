import type { Settings } from '../../model/settings';
import { possibilityOf } from '../../system/analysis/possibility';
import { withoutSliced } from '../../system/slicing';
import { when } from '../../system/statement';
import type { Statement, StrongFairness } from '../../system/system';
import { anyOf, enabled, FALSE, isFalse, type Term } from '../../system/term';
import { firingCommands } from '../../system/time/timers';
import type { Lowered, LoweredObject } from '../lowered';

/** What the settings may call each transition, with the marks that it passes: its name, event or description. */
export function transitionsByName(objects: LoweredObject[]): Map<string, number[]> {
  const byName = new Map<string, number[]>();
  for (const { name: object, edges } of objects)
    for (const { names, description, marks } of edges)
      for (const name of [...names, description].flatMap((plain) => [plain, `${object}.${plain}`]))
        byName.set(name, [...(byName.get(name) ?? []), ...marks]);
  return byName;
}

/** A mark that only fairness reads. */
function addMark(
  { system, markMeanings }: Lowered,
  object: string,
  name: string,
): Statement & { kind: 'mark' } {
  markMeanings.push({ kind: 'fairness', object });
  return { kind: 'mark', mark: system.marks.push(`fairness to ${name}`) - 1 };
}

/** A transition that a timer fires counts as possible when that timer does fire, since it may never be due. */
function ofTransitions(lowered: Lowered, name: string, taken: number[]): StrongFairness {
  const { system } = lowered;
  const conditions = [...system.commands.keys()].map(possibilityOf(withoutSliced(system), taken));
  if (conditions.includes(undefined)) {
    const message = `In some steps it is too hard to tell whether "${name}" is possible. Strong fairness does not count those.`;
    lowered.diagnostics.push({ severity: 'warning', code: 'fairness-too-complex', message });
  }
  const possibleBy = (commands: number[]): Term =>
    anyOf(commands.map((command) => conditions[command] ?? FALSE));
  const requested = firingCommands(system).flatMap((commands) => {
    const possible = possibleBy(commands);
    if (isFalse(possible)) return [];
    const request = addMark(lowered, lowered.commands[commands[0]].object, name);
    for (const command of commands) system.commands[command].body.unshift(...when(possible, [request]));
    return [request.mark];
  });
  const untimed = [...system.commands.keys()].filter(
    (command) => system.commands[command].timer === undefined,
  );
  return { name, possible: possibleBy(untimed), requested, taken };
}

/** A lossy channel delivers in the end what is sent again and again. */
function ofLossyChannels({ markMeanings }: Lowered): StrongFairness[] {
  return markMeanings.flatMap((meaning, lost) => {
    if (meaning.kind !== 'channel' || meaning.outcome !== 'lost') return [];
    const { object, event } = meaning;
    const kept = markMeanings.findIndex(
      (other) =>
        other.kind === 'channel' &&
        other.outcome === 'kept' &&
        other.object === object &&
        other.event === event,
    );
    return [{ name: `${object} channel keeps ${event}`, possible: FALSE, requested: [lost], taken: [kept] }];
  });
}

/** Outside events, each followed by a step of the object's own, would keep it from its queue under weak fairness alone. */
function ofQueues(lowered: Lowered): StrongFairness[] {
  const { system, commands } = lowered;
  const objectsWith = (cause: string): Set<string> =>
    new Set(commands.flatMap((meaning) => (meaning.cause === cause ? meaning.object : [])));
  const [open, busy] = [objectsWith('environment'), objectsWith('internal')];
  return system.fairness.flatMap(({ name, commands: group }) => {
    const { object } = commands[group[0]];
    if (name !== `${object} queue` || !open.has(object) || !busy.has(object)) return [];
    const hasOwnSteps = commands.some(
      (meaning, command) =>
        meaning.object === object && meaning.cause === 'internal' && !group.includes(command),
    );
    if (!hasOwnSteps) return [];
    const taking = addMark(lowered, object, name);
    for (const command of group) system.commands[command].body.unshift(taking);
    return [{ name, possible: enabled(group), requested: [], taken: [taking.mark] }];
  });
}

/** Completes a finished lowering in place. */
export function addStrongFairness(lowered: Lowered, { fairness: { off, strong = [] } }: Settings): void {
  const lossy = ofLossyChannels(lowered);
  lowered.fairnessNames.push(...lossy.map(({ name }) => name));
  const byName = strong.length > 0 ? transitionsByName(lowered.objects) : undefined;
  lowered.system.strongFairness = [
    ...ofQueues(lowered),
    ...lossy.filter(({ name }) => !off.includes(name)),
    ...[...new Set(strong)].flatMap((name) =>
      byName?.has(name) ? ofTransitions(lowered, name, byName.get(name)!) : [],
    ),
  ];
}
