import type { Trigger } from '../../model/action';
import type { TransitionNode } from '../chart/tree';
import { addTo, entryOf } from '../maps';

export const WILDCARD = '*';

/** A descriptor matches an event's whole dot-separated prefix. */
export function covers(descriptor: string, event: string): boolean {
  return descriptor === WILDCARD || event === descriptor || event.startsWith(`${descriptor}.`);
}

export function descriptorsOf(triggers: Trigger[]): string[] {
  return triggers.flatMap((trigger) =>
    trigger.kind === 'event' ? [trigger.name] : trigger.kind === 'any' ? [WILDCARD] : [],
  );
}

/** A chart's transitions, by the events that they wait for. */
export class Descriptors {
  private readonly transitions = new Map<string, TransitionNode[]>();
  private readonly matches = new Map<string, TransitionNode[]>();

  constructor(transitions: TransitionNode[]) {
    for (const transition of transitions) {
      for (const descriptor of descriptorsOf(transition.element.triggers))
        addTo(this.transitions, descriptor, transition);
    }
  }

  all(): string[] {
    return [...this.transitions.keys()];
  }

  /** In document order. */
  matching(event: string): TransitionNode[] {
    return entryOf(this.matches, event, () => this.findMatching(event));
  }

  private findMatching(event: string): TransitionNode[] {
    const prefixes = event.split('.').map((_, index, tokens) => tokens.slice(0, index + 1).join('.'));
    const transitions = new Set(
      [...prefixes, WILDCARD].flatMap((descriptor) => this.transitions.get(descriptor) ?? []),
    );
    return [...transitions].sort((a, b) => a.order - b.order);
  }

  /** Whether a transition waits for the event by a name, and not merely by `*`. */
  names(event: string): boolean {
    return this.all().some((descriptor) => descriptor !== WILDCARD && covers(descriptor, event));
  }
}
