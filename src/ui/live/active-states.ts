import type { ElementId } from '../../model/element';
import { isState, type State, type StateMachine } from '../../model/state-machine';
import type { StateValue } from './inspector-messages';

/** The states that a state value names, at every depth. */
export function activeStates(owner: StateMachine | State, value: StateValue): ElementId[] {
  const children = owner.regions.flatMap(({ vertices }) => vertices.filter(isState));
  const entries = typeof value === 'string' ? [[value, {}] as const] : Object.entries(value);
  const named = entries.flatMap(([name, inner]) => {
    const child = children.find((state) => state.name === name);
    return child ? [child.id, ...activeStates(child, inner)] : [];
  });
  // A parallel machine is drawn as one parallel state, which the value does not name.
  const [only] = children;
  const wrapped =
    named.length === 0 && owner.kind === 'stateMachine' && children.length === 1 && only.parallel;
  return wrapped ? [only.id, ...activeStates(only, value)] : named;
}
