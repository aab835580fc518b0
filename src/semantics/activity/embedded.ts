import type { ElementId } from '../../model/element';
import type { Statement } from '../../system/system';
import { Effect } from '../data/effects';
import type { Scope } from '../data/evaluation';

/** An activity as an entry, exit or effect behaviour, or as an operation's body. */
export function runActivity(scope: Scope, activity: ElementId): Statement[] {
  const { name = '', position } = scope.actor.world.behaviours.get(activity) ?? {};
  return new Effect(scope, { text: name, position }).unreadable(name, []);
}

/** An activity as a state's `do`. `onFinish` runs in the step in which it ends by itself. */
export function doActivity(
  scope: Scope,
  activity: ElementId,
  onFinish: Statement[],
): { start: Statement[]; stop: Statement[] } {
  return { start: [...runActivity(scope, activity), ...onFinish], stop: [] };
}
