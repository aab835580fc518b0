import type { Statement } from '../../system/system';
import {
  allOf,
  and,
  anyOf,
  compare,
  constant,
  FALSE,
  isFalse,
  not,
  TRUE,
  type Term,
} from '../../system/term';
import type { CodeSite } from '../facts/solver';
import { ENVIRONMENT } from '../lowered';
import { arrival } from './dispatch';
import { parameterValues } from './event-arguments';
import type { ObjectInstance } from './instance';
import { outsideEvents, standIn } from './outside-events';

/** The outside gets ahead of an object's own events while its queue holds no more than this. */
const MAX_OVERTAKEN = 2;

/** When the object can be given an event from outside. */
interface Window {
  open: Term;
  /** It could be, but for the limit on overtaking. */
  crowded: Term;
  limit: number;
}

/**
 * An event from outside may have been queued before one that the object then sent itself, so it can come first.
 * XState alone handles all that an event leads to before it takes the next.
 */
function windowOf(instance: ObjectInstance): Window {
  const { translator, mailbox, family, plan, context, name } = instance;
  const { queues } = context.settings;
  const limit = Object.hasOwn(queues, name) ? queues[name] : MAX_OVERTAKEN;
  const running = not(translator.finished());
  const isSynchronous = plan.behaviour?.kind === 'stateMachine' && plan.behaviour.semantics === 'xstate';
  if (isSynchronous || !mailbox.messages.some(({ origin }) => origin === 'own'))
    return { open: and(instance.quiet(), running), crowded: FALSE, limit };

  const othersRest = family.map((member) =>
    and(member.translator.ready(), member === instance ? TRUE : not(member.mailbox.hasOwnEvent())),
  );
  // Events from outside keep their order, so those that were deferred go first.
  const released = mailbox.messages
    .filter(({ origin }) => origin === 'environment')
    .map((message) => and(mailbox.contains(message), not(translator.defers?.(message.event) ?? FALSE)));
  const stable = and(allOf(othersRest), not(anyOf(released)), running);
  const full = and(mailbox.hasOwnEvent(), compare('>', mailbox.length(), constant(limit)));
  return { open: and(stable, not(full)), crowded: and(stable, full), limit };
}

/**
 * One copy of a deferred event waits at a time. A second would act as one that comes just after the first is
 * released, which the environment can send as well, unless it waits for quiet or a property sees it being sent.
 */
function offerDeferred(
  instance: ObjectInstance,
  event: string,
  guard: Term,
  bind: Statement[],
  choosesData?: boolean,
): void {
  const { mailbox, builder, context, name } = instance;
  const message = { event, origin: 'environment' } as const;
  const meaning = { cause: 'environment', event, inert: true, choosesData } as const;
  const sent = builder.mark({ kind: 'sent', object: ENVIRONMENT, event, to: name });
  const isQuiet = context.settings.environment.pace === 'quiet';
  const copies = isQuiet || context.mentions.has(event) ? 2 : 1;
  const { keepsEveryDeferred } = context.options;
  const hasRoom = keepsEveryDeferred
    ? TRUE
    : copies === 1
      ? not(mailbox.contains(message))
      : compare('<', mailbox.count(message), constant(copies));
  const body = [...bind, sent, ...mailbox.post(message, instance.eventData.readFor([event]))];
  instance.command(`${event} arrives and is deferred`, and(guard, hasRoom), body, meaning);
  if (copies === 1 || keepsEveryDeferred) return;
  const note = {
    id: `deferred ${name} ${event}`,
    kind: 'deferred-copies',
    text: `Only ${copies} copies of ${event} are kept while ${name} defers it.${isQuiet ? '' : ' Further ones may be handled later, or never.'}`,
  };
  const uncounted = isQuiet ? [builder.assume(name, note)] : [sent, builder.overApproximate(name, note)];
  builder.command(`${name}: a further ${event} arrives`, and(guard, not(hasRoom)), uncounted, {
    ...meaning,
    object: name,
  });
}

/** Returns the condition under which the event fires something. */
function offerEvent(instance: ObjectInstance, event: string, open: Term): Term {
  const { translator, context } = instance;
  const { bind: binding, forSome, choosesData } = parameterValues(instance, event);
  const meaning = { cause: 'environment', event, choosesData } as const;
  const bind = [...standIn(instance, event), ...binding];
  const prelude = [...bind, ...arrival(instance, { event, origin: 'environment' }, ENVIRONMENT)];
  const deferred = translator.defers?.(event) ?? FALSE;
  const fires = translator.reactions(event).map((reaction) => {
    const guard = forSome(reaction.guard);
    const name = reaction.name ? `${event} arrives, ${reaction.name}` : `${event} arrives`;
    instance.command(name, and(guard, open, not(deferred)), [...prelude, ...reaction.body([])], meaning);
    return guard;
  });
  if (!isFalse(deferred)) offerDeferred(instance, event, and(open, deferred), bind, choosesData);
  if (context.mentions.has(event) || context.settings.environment.offer.includes(event)) {
    const guard = and(open, not(deferred), not(anyOf(fires)));
    instance.command(`${event} arrives, no transition`, guard, prelude, { ...meaning, inert: true });
  }
  return and(anyOf(fires), not(deferred));
}

/** What the events from outside add to the facts. */
export function environmentSite(instance: ObjectInstance): CodeSite {
  const { translator, mailbox, eventData } = instance;
  return () => {
    for (const { event } of outsideEvents(instance)) {
      instance.context.poll();
      const message = { event, origin: 'environment' } as const;
      parameterValues(instance, event);
      arrival(instance, message, ENVIRONMENT);
      const deferred = translator.mayDefer?.(event) ?? translator.defers?.(event) ?? FALSE;
      if (!isFalse(deferred)) mailbox.post(message, eventData.readFor([event]));
    }
  };
}

/** The commands by which events from outside reach an object. */
export function environmentCommands(instance: ObjectInstance): void {
  const { name, builder } = instance;
  const events = outsideEvents(instance);
  if (events.length === 0) return;
  const { open, crowded, limit } = windowOf(instance);
  const fires = events.map(({ event, allowed }) =>
    and(allowed, offerEvent(instance, event, and(allowed, open))),
  );
  const leftOut = and(crowded, anyOf(fires));
  if (isFalse(leftOut)) return;
  const assumed = builder.assume(name, {
    id: `overtaking ${name}`,
    kind: 'overtaking',
    text: `The outside is taken to wait while ${name} has events of its own to handle and more than ${limit} in its queue.`,
  });
  builder.command(`${name}: the outside waits`, leftOut, [assumed], {
    object: name,
    cause: 'environment',
    inert: true,
  });
}
