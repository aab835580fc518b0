// One cause, one finding: what is dead because something else is, folds beneath that.
import type { ElementId } from '../model/element';
import type { Model } from '../model/model';
import { isState, type Region } from '../model/state-machine';
import type { Edge, Lowered, LoweredObject, Place } from '../semantics/lowered';
import { flowOf, foldConsequences } from './consequences';
import type { DraftResult } from './draft';
import { foldUnsentEvents } from './unsent-events';

/** The states that are not entered by default, and that no transition leads to or into. */
export function orphansOf({ behaviours }: Model): Set<ElementId> {
  const machines = behaviours.filter((behaviour) => behaviour.kind === 'stateMachine');
  const targeted = new Set(
    machines.flatMap(({ transitions }) => transitions.flatMap(({ targets }) => targets)),
  );
  const orphans = new Set<ElementId>();
  const isLedInto = ({ vertices }: Region): boolean => {
    const hasInitial = vertices.some(({ kind }) => kind === 'initial');
    const entered = vertices.filter((vertex) => {
      if (!isState(vertex)) return targeted.has(vertex.id);
      const isInsideTargeted = vertex.regions.filter(isLedInto).length > 0;
      const isTargeted = [vertex, ...vertex.connectionPoints].some(({ id }) => targeted.has(id));
      if (hasInitial && !isTargeted && !isInsideTargeted) orphans.add(vertex.id);
      return isTargeted || isInsideTargeted;
    });
    return entered.length > 0;
  };
  for (const { regions } of machines) regions.forEach(isLedInto);
  return orphans;
}

/** Tells each dead transition which unreached states it leads to, or into. */
function noteDeadEnds(
  targets: { object: LoweredObject; part: Place | Edge }[],
  results: DraftResult[],
): void {
  const failing = new Map(
    targets.flatMap(({ part }, index) =>
      results[index].verdict === 'fails' ? [[part, results[index]] as const] : [],
    ),
  );
  for (const {
    object: { places },
    part,
  } of targets) {
    if (!('targets' in part) || !failing.has(part)) continue;
    const around = (place: number | undefined): Place[] =>
      place === undefined ? [] : [places[place], ...around(places[place].parent)];
    const leadsTo = part.targets.flatMap(around).flatMap((place) => failing.get(place)?.id ?? []);
    if (leadsTo.length > 0) failing.get(part)!.leadsTo = leadsTo;
  }
}

/** `results` are those of the targets, in their order. */
export function foldCauses(
  model: Model,
  lowered: Lowered,
  targets: { object: LoweredObject; part: Place | Edge }[],
  results: DraftResult[],
): void {
  if (!results.some(({ verdict }) => verdict === 'fails')) return;
  noteDeadEnds(targets, results);
  const flow = flowOf(model);
  const byObject = new Map(targets.map(({ object }): [LoweredObject, DraftResult[]] => [object, []]));
  targets.forEach(({ object }, index) => byObject.get(object)?.push(results[index]));
  for (const [object, own] of byObject) foldConsequences(flow, object, own);
  foldUnsentEvents(model, lowered, targets, results);
  for (const result of results.filter(({ causedBy }) => causedBy)) {
    result.explanation = ['It lies behind a state or a transition that no run gets to.'];
    delete result.remedy;
  }
}
