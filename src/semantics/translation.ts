import { ActivityTranslator } from './activity/activity-translator';
import { Channels } from './activity/channels';
import { EmbeddedActivities } from './activity/embedded';
import { Flows } from './activity/flow';
import type { Context } from './context';
import { declareDomains } from './data/initial-values';
import { SystemBuilder } from './emit/builder';
import { InteractionTranslator } from './interaction/interaction-translator';
import { ObjectInstance, Peers } from './objects/instance';
import { invoke, sendSignal } from './objects/signals';
import { PASSIVE, type BehaviourTranslator } from './objects/translator';
import { ScxmlTranslator } from './scxml/scxml-translator';
import { UmlTranslator } from './uml/uml-translator';
import { XStateTranslator } from './xstate/xstate-translator';

/** Every object with its translator. Their variables are declared in `builder`, and no code has been compiled. */
export interface Translation {
  builder: SystemBuilder;
  instances: ObjectInstance[];
  channels: Channels;
}

/** The only place that knows every kind of behaviour. */
function translatorOf(instance: ObjectInstance, activities: EmbeddedActivities): BehaviourTranslator {
  const { behaviour } = instance.plan;
  switch (behaviour?.kind) {
    case 'stateMachine':
      if (behaviour.semantics === 'xstate') return new XStateTranslator(instance, behaviour);
      return instance.isScxml
        ? new ScxmlTranslator(instance, behaviour)
        : new UmlTranslator(instance, behaviour, activities);
    case 'activity':
      return new ActivityTranslator(activities, behaviour);
    case 'interaction':
      return new InteractionTranslator(instance, behaviour);
    case undefined:
      return PASSIVE;
  }
}

export function prepareTranslation(context: Context): Translation {
  const builder = new SystemBuilder(context.variant);
  const [peers, flows, channels] = [new Peers(), new Flows(builder), new Channels()];
  for (const plan of context.plans) peers.set(plan.name, new ObjectInstance(context, builder, peers, plan));
  const instances = [...peers.values()];
  for (const instance of instances) {
    const activities = new EmbeddedActivities(instance, flows, channels);
    instance.actions = {
      send: (...send) => sendSignal(instance, ...send),
      invoke: (...call) => invoke(instance, ...call),
      runActivity: (scope, id) => activities.run(scope, id),
    };
    instance.translator = translatorOf(instance, activities);
  }
  for (const instance of instances) declareDomains(instance);
  return { builder, instances, channels };
}
