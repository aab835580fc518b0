import type { Action } from '../model/action';
import type { ElementId } from '../model/element';
import { actionsLabel } from '../model/labels';
import type { Model } from '../model/model';
import { isState, verticesOf } from '../model/state-machine';
import type { Edge, Lowered, Place } from '../semantics/lowered';
import type { DraftResult } from './draft';

/** For each word in an action, the states, transitions and nodes that have it. Those that send an event are among them. */
function elementsByWord({ behaviours }: Model): Map<string, ElementId[]> {
  const found = new Map<string, ElementId[]>();
  const add = (element: ElementId, actions: Action[], signal = ''): void => {
    for (const path of `${actionsLabel(actions)} ${signal}`.match(/[\p{L}\p{N}_.]+/gu) ?? []) {
      for (const word of new Set([path, ...path.split('.')])) {
        if (!found.get(word)?.push(element)) found.set(word, [element]);
      }
    }
  };
  for (const behaviour of behaviours) {
    if (behaviour.kind === 'activity')
      for (const { id, body, signal } of behaviour.nodes) add(id, body, signal);
    if (behaviour.kind !== 'stateMachine') continue;
    for (const { id, effect } of behaviour.transitions) add(id, effect);
    for (const { id, entry, exit, doActivity } of verticesOf(behaviour).filter(isState)) {
      add(id, [...entry, ...exit, ...doActivity]);
    }
  }
  return found;
}

/** Folds a transition that waits for an event under the finding that keeps all its senders from running. */
export function foldUnsentEvents(
  model: Model,
  lowered: Lowered,
  targets: { part: Place | Edge }[],
  results: DraftResult[],
): void {
  const dead = new Map(
    results.flatMap((result) => (result.verdict === 'fails' ? [[result.id, result]] : [])),
  );
  if (dead.size < 2) return;
  const rootOf = (result: DraftResult): DraftResult => {
    const cause = result.causedBy === undefined ? undefined : dead.get(result.causedBy);
    return cause ? rootOf(cause) : result;
  };
  const deadByElement = new Map([...dead.values()].map((result) => [result.element, result]));
  for (const { verdict, element } of results) if (verdict !== 'fails') deadByElement.delete(element);
  const offered = new Set(lowered.events.flatMap(({ name, offered }) => (offered ? [name] : [])));
  const senders = elementsByWord(model);
  targets.forEach((target, index) => {
    const result = results[index];
    if (!('events' in target.part) || !dead.has(result.id) || result.causedBy) return;
    const { events } = target.part;
    if (events.some((event) => offered.has(event) || !senders.has(event))) return;
    const causes = events
      .flatMap((event) => senders.get(event) ?? [])
      .map((element) => deadByElement.get(element));
    if (causes.includes(undefined)) return;
    result.causedBy = causes.map((cause) => rootOf(cause!)).find((root) => root !== result)?.id;
  });
  for (const result of dead.values()) if (result.causedBy) result.causedBy = rootOf(result).id;
}
