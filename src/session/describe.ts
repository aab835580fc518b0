import type { Behaviour, Model } from '../model/model';
import { isState, verticesOf } from '../model/state-machine';

export interface DiagramDescription {
  kind: Behaviour['kind'];
  name: string;
  /** The named states at any depth; for an activity its actions, for an interaction its messages. */
  states: string[];
}

function partsOf(behaviour: Behaviour): { name: string }[] {
  switch (behaviour.kind) {
    case 'stateMachine':
      return verticesOf(behaviour).filter(isState);
    case 'activity':
      return behaviour.nodes.filter(({ kind }) =>
        ['action', 'call', 'sendSignal', 'acceptEvent'].includes(kind),
      );
    case 'interaction':
      return behaviour.messages;
  }
}

export function describe(model: Model): { diagrams: DiagramDescription[] } {
  const diagrams = model.behaviours.map((behaviour) => ({
    kind: behaviour.kind,
    name: behaviour.name,
    states: partsOf(behaviour).flatMap(({ name }) => (name ? [name] : [])),
  }));
  return { diagrams };
}
