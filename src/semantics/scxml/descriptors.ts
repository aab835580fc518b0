import type { Trigger } from '../../model/action';
import type { StateMachine } from '../../model/state-machine';
import type { TransitionNode } from '../chart/tree';
import { addTo } from '../maps';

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
    const prefixes = event.split('.').map((_, index, tokens) => tokens.slice(0, index + 1).join('.'));
    const transitions = new Set(
      [...prefixes, WILDCARD].flatMap((descriptor) => this.transitions.get(descriptor) ?? []),
    );
    return [...transitions].sort((a, b) => a.order - b.order);
  }

  /** A transition that waits for the errors of the chart's own code. */
  errorHandler(): TransitionNode | undefined {
    return ['error', 'error.execution', 'error.communication']
      .flatMap((name) => this.transitions.get(name) ?? [])
      .at(0);
  }
}

/** Whether one of these transitions' conditions may read `_event`, itself or through a function of the chart's. */
export function mayReadEvent(
  { setup = [], attributes }: StateMachine,
  transitions: TransitionNode[],
): boolean {
  const conditions = transitions.flatMap(({ element }) => element.guard?.text ?? []);
  const inScripts = JSON.stringify([setup, attributes]).includes('_event');
  return conditions.some((text) => text.includes('_event') || (inScripts && text.includes('(')));
}
