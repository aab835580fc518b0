import type { ElementId } from '../../model/element';
import { verticesOf, type StateMachine } from '../../model/state-machine';
import type { StateValue } from './inspector-messages';

function pathsIn(value: StateValue, above: string[]): string[][] {
  const entries = typeof value === 'string' ? [[value, {}] as const] : Object.entries(value);
  return entries.flatMap(([key, inner]) => [[...above, key], ...pathsIn(inner, [...above, key])]);
}

/**
 * The states that a state value names, at every depth, and the root where that is drawn as a state. Names will not
 * do, since one that repeats is drawn with its path. The reader's ids are made of the keys.
 */
export function activeStates(machine: StateMachine, value: StateValue): ElementId[] {
  const drawn = new Set(verticesOf(machine).map(({ id }) => id));
  return [[], ...pathsIn(value, [])]
    .map((path: string[]) => `${machine.id}#${path.map((key) => key.replace(/[.\\]/g, '\\$&')).join('.')}`)
    .filter((id) => drawn.has(id));
}
