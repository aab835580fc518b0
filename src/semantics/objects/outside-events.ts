// Which events the environment sends.
import type { Statement } from '../../system/system';
import { FALSE, isFalse, TRUE, type Term } from '../../system/term';
import type { Context } from '../context';
import type { Lowered } from '../lowered';
import type { ObjectInstance } from './instance';
import { sentByHelper, sentByTimingService } from './unfollowed-senders';

/** In SCXML a descriptor stands for every event that begins with it. */
function isSentAs({ plan: { behaviour } }: ObjectInstance, sent: string, event: string): boolean {
  const isScxml = behaviour?.kind === 'stateMachine' && behaviour.semantics === 'scxml';
  return sent === event || (isScxml && sent.startsWith(`${event}.`));
}

function sentByModel(instance: ObjectInstance, event: string): boolean {
  if (instance.freehand) return instance.facts.sentEvents.has(event);
  if (!instance.isScxml) return instance.context.facts.sentEvents.has(event);
  return instance.facts.sentEvents.items().some((sent) => isSentAs(instance, sent, event));
}

/** Whether a class named `environment` lists the event, if the model has one that is only a list. */
function isListed({ model, facts }: Context, event: string): boolean | undefined {
  const listing = model.classes.find(
    ({ id, name, operations, attributes }) =>
      /^environment$/i.test(name) &&
      (operations.length > 0 || attributes.length === 0) &&
      !model.behaviours.some(({ owner }) => owner === id),
  );
  return listing?.operations.some(
    ({ name, stereotypes }) =>
      name === event && (stereotypes.includes('send') || !facts.sentEvents.has(name)),
  );
}

/** The file cannot say whether an event that an object sends only to itself also comes from outside. */
function alsoFromOutside(instance: ObjectInstance, event: string): boolean {
  const { name, facts, mailbox, builder } = instance;
  const matches = (sent: string): boolean => isSentAs(instance, sent, event);
  const queued = [...mailbox.messages, ...facts.messagesIn('internal queue').items()].filter(
    (message) => matches(message.event) && message.origin !== 'environment',
  );
  // An application sends its events to the XState machine at the top, whatever that machine's children send too.
  const { parent, plan } = instance;
  const isAddressed =
    !parent && plan.behaviour?.kind === 'stateMachine' && plan.behaviour.semantics === 'xstate';
  const fromOthers = queued.some(
    ({ origin, sender }) => origin === 'other' || (sender !== undefined && !isAddressed),
  );
  if (fromOthers || !facts.sentEvents.items().some(matches)) return false;
  return builder.otherReading({
    id: `outside sends ${name} ${event}`,
    kind: 'outside-sends',
    text: `${queued.some(({ sender }) => sender) ? `A child sends ${name} ${event}` : `${name} sends ${event} to itself`}, so the outside is taken not to send it.`,
    addsRuns: true,
    object: name,
    event,
    // What is sent only with a delay is a timer, unless some transition waits for it in vain.
    onlyIfUnfired: queued.length === 0,
  });
}

/** When the environment may send the event to this object. */
export function offered(instance: ObjectInstance, event: string): Term {
  const { offer, withhold } = instance.context.settings.environment;
  if (withhold.includes(event)) return FALSE;
  if (offer.includes(event)) return TRUE;
  const fromHost = instance.translator.hostEvent?.(event);
  if (fromHost) return fromHost;
  const isOffered =
    isListed(instance.context, event) ??
    (!sentByModel(instance, event) || !!sentByHelper(instance, event) || alsoFromOutside(instance, event));
  return isOffered ? TRUE : FALSE;
}

/** Marks the arrival of an event for which the outside only stands in. */
export function standIn(instance: ObjectInstance, event: string): Statement[] {
  if (instance.context.settings.environment.offer.includes(event)) return [];
  const note = sentByTimingService(instance, event) ?? sentByHelper(instance, event);
  return note ? [instance.builder.overApproximate(instance.name, note)] : [];
}

/** The events that the object waits for or that the user names, each with when the environment may send it. */
export function outsideEvents(instance: ObjectInstance): { event: string; allowed: Term }[] {
  const { mentions, settings } = instance.context;
  const named = [...mentions, ...settings.environment.offer].filter((event) =>
    instance.translator.handles(event),
  );
  return [...new Set([...instance.translator.awaited(), ...named])]
    .map((event) => ({ event, allowed: offered(instance, event) }))
    .filter(({ allowed }) => !isFalse(allowed));
}

export function describeEvents(instances: ObjectInstance[]): Lowered['events'] {
  const events = new Map<string, Lowered['events'][number]>();
  for (const instance of instances) {
    for (const name of instance.translator.awaited()) {
      const known = events.get(name);
      events.set(name, {
        name,
        offered: known?.offered || !isFalse(offered(instance, name)),
        sentByModel: known?.sentByModel || sentByModel(instance, name),
      });
    }
  }
  return [...events.values()];
}
