import { ActivityConduct } from './activity/activity-conduct';
import { withActivities } from './activity/embedded';
import { InteractionConduct } from './interaction/interaction-conduct';
import type { Actor } from './objects/actor';
import { PASSIVE, type Conduct } from './objects/conduct';
import { ScxmlConduct } from './scxml/scxml-conduct';
import { UmlConduct } from './uml/uml-conduct';

export function conductOf(actor: Actor): Conduct {
  const { behaviour } = actor.plan;
  switch (behaviour?.kind) {
    case 'stateMachine':
      return actor.isScxml
        ? new ScxmlConduct(actor, behaviour)
        : withActivities(actor, new UmlConduct(actor, behaviour));
    case 'activity':
      return new ActivityConduct(actor, behaviour);
    case 'interaction':
      return new InteractionConduct(actor, behaviour);
    case undefined:
      return PASSIVE;
  }
}
