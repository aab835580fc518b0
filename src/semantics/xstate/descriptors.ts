import { triggerLabel } from '../../model/labels';
import { typeIn5 } from '../../model/xstate';
import type { Link, StateNode } from '../chart/tree';
import { addTo } from '../maps';
import { OTHER_EVENT } from '../objects/translator';

/** Stands for the event of any `after`. */
export const TIMER_EVENT = 'xstate.after.(delay)';

/** A machine's transitions, by the events that they wait for. A name matches only the event of just that name. */
export class Descriptors {
  private readonly exact = new Map<string, Link[]>();
  /** `*`, and in XState 5 those like `mouse.*`. */
  private readonly wildcards = new Map<string, Link[]>();

  constructor(
    transitions: Link[],
    private readonly version: 4 | 5,
  ) {
    for (const link of transitions) {
      const [trigger] = link.element.triggers;
      if (trigger?.kind === 'any') addTo(this.wildcards, '*', link);
      else if (trigger?.kind === 'event')
        addTo(version === 5 && trigger.name.endsWith('.*') ? this.wildcards : this.exact, trigger.name, link);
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
  matching(event: string): Link[] {
    return this.withWildcards(this.exact.get(event) ?? [], event);
  }

  /** A timer's event goes to all the active states, as any other does. */
  matchingTimer(state: StateNode, label: string): Link[] {
    const own = state.outgoing.filter(({ element }) =>
      element.triggers.some((trigger) => trigger.kind === 'time' && triggerLabel(trigger) === label),
    );
    return this.withWildcards(own, TIMER_EVENT);
  }

  private withWildcards(exact: Link[], event: string): Link[] {
    const wide = [...this.wildcards]
      .filter(([descriptor]) => `${typeIn5(event)}.`.startsWith(descriptor.slice(0, -1)))
      .sort(([one], [other]) => other.length - one.length)
      .flatMap(([, links]) => links);
    const links = [...exact, ...wide];
    return this.version === 4 ? links.sort((one, other) => one.order - other.order) : links;
  }
}
