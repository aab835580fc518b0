import type { Actor } from './objects/actor';
import { PASSIVE, type Conduct } from './objects/conduct';
import { ScxmlConduct } from './scxml/scxml-conduct';
import { UmlConduct } from './uml/uml-conduct';

export function conductOf(actor: Actor): Conduct {
  const { behaviour } = actor.plan;
  if (behaviour?.kind !== 'stateMachine') return PASSIVE;
  return actor.isScxml ? new ScxmlConduct(actor, behaviour) : new UmlConduct(actor, behaviour);
}
