import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, isFalse, not, TRUE, variablesIn, type Term } from '../../system/term';
import { COMPOUND } from '../data/symbols';
import { flatten } from '../data/value';
import type { CommandMeaning } from '../lowered';
import type { Actor } from './actor';
import type { Reaction } from './conduct';
import { readEventData } from './event-data';
import type { Mailbox, Message } from './mailbox';

export function readsEventData(actor: Actor, term: Term): boolean {
  const data = [...actor.eventData.variables(), ...(actor.conduct.eventVariables?.() ?? [])];
  const read = data.length > 0 ? variablesIn(term) : undefined;
  return data.some((variable) => read?.has(variable));
}

/** An upper bound of a guard, for when the event's data is not yet at hand. */
export function withAnyData(actor: Actor, guard: Term): Term {
  const bound = (term: Term, upper: boolean): Term => {
    if (!readsEventData(actor, term)) return term;
    if (term.kind === 'not') return not(bound(term.operand, !upper));
    if (term.kind !== 'and' && term.kind !== 'or') return upper ? TRUE : FALSE;
    return (term.kind === 'and' ? allOf : anyOf)(term.operands.map((operand) => bound(operand, upper)));
  };
  return bound(guard, true);
}

/** What every event from outside or from a queue does first. The event's data is in place. `source` is its queue, or else its sender. */
export function arrival(actor: Actor, message: Message, source: string | Mailbox): Statement[] {
  const { builder, symbols } = actor.world;
  const [from, mailbox] = typeof source === 'string' ? [source, undefined] : [undefined, source];
  const given = [...readEventData(actor, [message.event]).fields.values()].filter(() => !actor.isScxml);
  const shown = given.filter(({ tags }) => !tags.includes(COMPOUND)).map((value) => flatten(symbols, value));
  const argumentTypes = shown.length > 0 ? shown.map(({ type }) => type) : undefined;
  return [
    builder.mark(
      { kind: 'received', object: actor.name, event: message.event, from, argumentTypes },
      shown.map(({ value }) => value),
    ),
    actor.guards.forget(),
    ...(message.origin !== 'own' && mailbox ? [actor.clock.outsideEvent()] : []),
    ...(actor.conduct.beforeEvent?.(message, mailbox) ?? []),
  ];
}

/** An event that must be answered whether or not it fires anything: one command for each reaction, and one for none. */
export function answerEvent(
  actor: Actor,
  event: { name: string; guard: Term; prelude: Statement[]; reactions: Reaction[]; unhandled: Statement[] },
  meaning: Omit<CommandMeaning, 'object'>,
  fairness: string,
): void {
  const guards = event.reactions.map(({ guard }) => withAnyData(actor, guard));
  event.reactions.forEach((reaction, index) => {
    const name = reaction.name ? `${event.name}, ${reaction.name}` : event.name;
    actor.command(
      name,
      and(event.guard, guards[index]),
      [...event.prelude, ...reaction.body(event.unhandled)],
      meaning,
      fairness,
    );
  });
  actor.command(
    `${event.name}, no transition`,
    and(event.guard, not(anyOf(guards))),
    [...event.prelude, ...event.unhandled],
    meaning,
    fairness,
  );
}

function unhandled(actor: Actor, message: Message): Statement[] {
  const { conduct, world, name } = actor;
  if (actor.isScxml && message.origin === 'own') return [];
  const subject = `${name} drops ${message.event}, which arrives when no transition can take it.`;
  const dropped = [world.builder.mark({ kind: 'warning', object: name, code: 'dropped-event', subject })];
  // A guard that turns out false must not lose an event that the state defers.
  const deferring = conduct.mayDefer?.(message.event) ?? FALSE;
  if (isFalse(deferring)) return dropped;
  return when(
    deferring,
    actor.mailbox.post(
      { event: message.event, origin: message.origin },
      readEventData(actor, [message.event]),
    ),
    dropped,
  );
}

/** The commands that take the next event from a queue, while `ready` is true. */
export function dequeueCommands(actor: Actor, mailbox: Mailbox, ready: Term, fairness: string): void {
  for (const message of mailbox.messages) {
    const { event } = message;
    const { guard, take } = mailbox.next(message);
    const caller = message.call ? actor.world.actors.get(message.sender!) : undefined;
    const released = caller ? [assign(caller.callFlag(actor.name), FALSE), caller.clock.outsideEvent()] : [];
    const internal = message.origin === 'own' && message.sender === undefined;
    answerEvent(
      actor,
      {
        name: `takes ${event}`,
        guard: and(guard, ready),
        prelude: [...take, ...released, ...arrival(actor, message, mailbox)],
        reactions: actor.conduct.reactions(event),
        unhandled: unhandled(actor, message),
      },
      { cause: internal ? 'internal' : 'message', event },
      fairness,
    );
  }
}
