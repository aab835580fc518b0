import { boundOf } from '../../system/analysis/term-bounds';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, FALSE, isFalse, not, variablesIn, type Term } from '../../system/term';
import { flatten } from '../data/value';
import type { Message } from '../facts/message';
import type { CodeSite } from '../facts/solver';
import { COMPOUND } from '../facts/symbols';
import type { CommandMeaning } from '../lowered';
import type { ObjectInstance } from './instance';
import type { Mailbox } from './mailbox';
import type { Reaction } from './translator';

export function readsEventData(instance: ObjectInstance, term: Term): boolean {
  const data = [...instance.eventData.variables(), ...(instance.translator.eventVariables?.() ?? [])];
  const read = data.length > 0 ? variablesIn(term) : undefined;
  return data.some((variable) => read?.has(variable));
}

/** An upper bound of a guard, for when the event's data is not yet at hand. */
export function withAnyData(instance: ObjectInstance, guard: Term): Term {
  return boundOf(guard, (term) => readsEventData(instance, term), true);
}

/** What every event from outside or from a queue does first. The event's data is in place. `source` is its queue, or else its sender. */
export function arrival(instance: ObjectInstance, message: Message, source: string | Mailbox): Statement[] {
  const { builder } = instance;
  const { symbols } = instance.context;
  instance.facts.arrivingEvents.add(message.event);
  const [from, mailbox] = typeof source === 'string' ? [source, undefined] : [undefined, source];
  const given = [...instance.eventData.readFor([message.event]).fields.values()].filter(
    () => !instance.isScxml,
  );
  const shown = given.filter(({ tags }) => !tags.includes(COMPOUND)).map((value) => flatten(symbols, value));
  const argumentTypes = shown.length > 0 ? shown.map(({ type }) => type) : undefined;
  return [
    builder.mark(
      { kind: 'received', object: instance.name, event: message.event, from, argumentTypes },
      shown.map(({ value }) => value),
    ),
    instance.freeGuards.forget(),
    ...(instance.translator.beforeEvent?.(message, mailbox) ?? []),
  ];
}

/** An event that must be answered whether or not it fires anything: one command for each reaction, and one for none. */
export function answerEvent(
  instance: ObjectInstance,
  event: {
    name: string;
    guard: Term;
    prelude: Statement[];
    reactions: Reaction[];
    unhandled: Statement[];
    ending?: Statement[];
  },
  meaning: Omit<CommandMeaning, 'object'>,
  fairness: string,
): void {
  const guards = event.reactions.map(({ guard }) => withAnyData(instance, guard));
  event.reactions.forEach((reaction, index) => {
    const name = reaction.name ? `${event.name}, ${reaction.name}` : event.name;
    instance.command(
      name,
      and(event.guard, guards[index]),
      [...event.prelude, ...reaction.body(event.unhandled), ...(event.ending ?? [])],
      meaning,
      fairness,
    );
  });
  instance.command(
    `${event.name}, no transition`,
    and(event.guard, not(anyOf(guards))),
    [...event.prelude, ...event.unhandled, ...(event.ending ?? [])],
    meaning,
    fairness,
  );
}

function unhandled(instance: ObjectInstance, message: Message): Statement[] {
  const { translator, name, builder } = instance;
  if (instance.isScxml && message.origin === 'own') return [];
  const subject = `${name} drops ${message.event}, which arrives when no transition can take it.`;
  const dropped = [builder.mark({ kind: 'warning', object: name, code: 'dropped-event', subject })];
  // A guard that turns out false must not lose an event that the state defers.
  const deferring = translator.defersUnlessGuarded?.(message.event) ?? FALSE;
  if (isFalse(deferring)) return dropped;
  const { event, origin, port } = message;
  const requeued = builder.assume(name, {
    id: `requeued ${name} ${event}`,
    kind: 'deferral',
    text: `Where a guard that cannot be evaluated leaves ${event} deferred, it is taken to go to the end of the queue.`,
  });
  const again = instance.mailbox.post({ event, origin, port }, instance.eventData.readFor([event]));
  return when(deferring, [requeued, ...again], dropped);
}

/** The commands that take the next event from a queue, while `ready` is true. */
export function dequeueCommands(
  instance: ObjectInstance,
  mailbox: Mailbox,
  ready: Term,
  fairness: string,
): void {
  for (const message of mailbox.messagesAsSent) {
    const { event } = message;
    const { guard, take } = mailbox.next(message);
    const caller = message.call ? instance.peers.get(message.sender!) : undefined;
    const released = caller ? [assign(caller.callFlag(instance.name), FALSE)] : [];
    const internal = message.origin === 'own' && message.sender === undefined;
    answerEvent(
      instance,
      {
        name: `takes ${event}`,
        guard: and(guard, ready),
        prelude: [...take, ...arrival(instance, message, mailbox)],
        reactions: instance.translator.reactions(event, message.port),
        ending: released,
        unhandled: unhandled(instance, message),
      },
      {
        cause: internal ? 'internal' : 'message',
        event,
        ...(message.origin === 'other' && (message.call || !mailbox.channel?.hasDelay) && { fromPeer: true }),
      },
      fairness,
    );
  }
}

/** What taking each message from a queue adds to the facts. */
export function arrivalSite(instance: ObjectInstance, mailbox: Mailbox): CodeSite {
  return () => {
    for (const message of mailbox.messages) {
      arrival(instance, message, mailbox);
      unhandled(instance, message);
    }
  };
}
