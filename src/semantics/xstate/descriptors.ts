import { triggerLabel } from '../../model/labels';
import { typeIn5 } from '../../model/xstate';
import type { TransitionNode, StateNode } from '../chart/tree';
import { addTo } from '../maps';
import { OTHER_EVENT } from '../objects/translator';

/** Stands for the event of any `after`. */
export const TIMER_EVENT = 'xstate.after.(delay)';

/** A machine's transitions, by the events that they wait for. A name matches only the event of just that name. */
export class Descriptors {
  private readonly exact = new Map<string, TransitionNode[]>();
  /** `*`, and in XState 5 those like `mouse.*`. */
  private readonly wildcards = new Map<string, TransitionNode[]>();

  constructor(
    transitions: TransitionNode[],
    private readonly version: 4 | 5,
  ) {
    for (const transition of transitions) {
      const [trigger] = transition.element.triggers;
      if (trigger?.kind === 'any') addTo(this.wildcards, '*', transition);
      else if (trigger?.kind === 'event')
        addTo(
          version === 5 && trigger.name.endsWith('.*') ? this.wildcards : this.exact,
          trigger.name,
          transition,
        );
    }
  }

  /** One event for each that the machine can tell apart by its transitions. */
  events(): string[] {
    return [
      ...this.exact.keys(),
      ...[...this.wildcards.keys()].map((descriptor) => descriptor.slice(0, -1) + OTHER_EVENT),
    ];
  }

  /** In the order in which a state tries them. */
  matching(event: string): TransitionNode[] {
    return this.withWildcards(this.exact.get(event) ?? [], event);
  }

  /** A timer's event goes to all the active states, as any other does. */
  matchingTimer(state: StateNode, label: string): TransitionNode[] {
    const own = state.outgoing.filter(({ element }) =>
      element.triggers.some((trigger) => trigger.kind === 'time' && triggerLabel(trigger) === label),
    );
    return this.withWildcards(own, TIMER_EVENT);
  }

  private withWildcards(exact: TransitionNode[], event: string): TransitionNode[] {
    const wide = [...this.wildcards]
      .filter(([descriptor]) => `${typeIn5(event)}.`.startsWith(descriptor.slice(0, -1)))
      .sort(([one], [other]) => other.length - one.length)
      .flatMap(([, transitions]) => transitions);
    const transitions = [...exact, ...wide];
    return this.version === 4 ? transitions.sort((one, other) => one.order - other.order) : transitions;
  }
}
