import type { Expression } from '../../code/syntax';
import type { Attribute } from '../../model/structure';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, not, TRUE, type Term } from '../../system/term';
import { compileActions } from '../data/actions';
import { Evaluation } from '../data/evaluation';
import { Slot } from '../data/slot';
import { COMPOUND } from '../data/symbols';
import { flatten, hasTag, itemsOf, NO_VALUE, UNKNOWN_VALUE, type Value } from '../data/value';
import { ENVIRONMENT } from '../lowered';
import type { Actor } from './actor';
import type { Message } from './mailbox';

/** An event's parameters, as its signal or the receiver's operation declares them. */
export function parametersOf(actor: Actor, event: string): Attribute[] {
  const signal = actor.world.model.signals.find(({ name }) => name === event);
  return signal?.parameters.length ? signal.parameters : (actor.operation(event)?.parameters ?? []);
}

/** UML's arguments as event data. One that the sender leaves out is unknown. */
export function argumentData(receiver: Actor, event: string, given: Value[]): Value {
  const count = Math.max(
    given.length,
    Number(receiver.world.knowledge.facts(`arity of ${receiver.name}\n${event}`).at(-1) ?? 0),
    parametersOf(receiver, event).length,
  );
  return {
    ...NO_VALUE,
    fields: new Map(
      Array.from({ length: count }, (_, index) => [String(index), given[index] ?? UNKNOWN_VALUE]),
    ),
  };
}

export function sentMark(sender: Actor, event: string, to: string, given: Value[]): Statement {
  const { builder, symbols, mentions } = sender.world;
  const shown = given.filter(({ tags }) => !tags.includes(COMPOUND)).map((value) => flatten(symbols, value));
  const markMeaning = {
    kind: 'sent',
    object: sender.name,
    event,
    to,
    argumentTypes: shown.length > 0 ? shown.map(({ type }) => type) : undefined,
  } as const;
  const values = shown.map(({ value }) => value);
  return to !== ENVIRONMENT || mentions.has(event)
    ? builder.mark(markMeaning, values)
    : builder.incidentalMark(markMeaning, [], values);
}

/** Queues an event. A finished object takes no more. */
export function deliver(
  sender: Actor,
  receiver: Actor,
  message: Omit<Message, 'origin'>,
  data: Value,
): Statement[] {
  sender.world.knowledge.learn('sent', message.event);
  sender.world.knowledge.learn(`sent to ${receiver.name}`, message.event);
  const origin = sender.family === receiver.family ? 'own' : 'other';
  const posted = [
    ...receiver.mailbox.post({ ...message, origin }, data),
    ...(message.call ? [assign(sender.callFlag(receiver.name), TRUE)] : []),
  ];
  return when(not(receiver.conduct.finished()), posted);
}

function output(sender: Actor, signal: string, given: Value[], addressee?: Actor): Statement[] {
  const { builder, actors, model } = sender.world;
  const forEnvironment = model.classes.some(({ name }) => /^environment$/i.test(name));
  const toObject = addressee?.plan.behaviour !== undefined;
  const expected =
    toObject ||
    (!addressee && !forEnvironment && actors.size > 1 && model.signals.some(({ name }) => name === signal));
  const subject = `${sender.name} sends ${signal}, which ${toObject ? `${addressee.name} does not receive` : 'nobody receives'}.`;
  const warning = expected
    ? [builder.mark({ kind: 'warning', object: sender.name, code: 'unreceived-signal', subject })]
    : [];
  return [sentMark(sender, signal, ENVIRONMENT, given), ...warning];
}

function sendTo(sender: Actor, receiver: Actor, event: string, given: Value[], call = false): Statement[] {
  if (!receiver.conduct.handles(event)) return output(sender, event, given, receiver);
  const message = call ? { event, call, sender: sender.name } : { event };
  return [
    sentMark(sender, event, receiver.name, given),
    ...deliver(sender, receiver, message, argumentData(receiver, event, given)),
  ];
}

/** With no addressee: the receivers that the sender is linked to, else all others, else the sender itself. */
export function broadcast(sender: Actor, signal: string, given: Value[]): Statement[] {
  const all = sender.world.receiversOf(signal);
  const linked = new Set([...sender.plan.references.values()].flatMap(({ objects }) => objects));
  const others = all.filter((receiver) => receiver !== sender);
  const ownSignal =
    all.includes(sender) && others.every(({ plan }) => plan.behaviour === sender.plan.behaviour);
  const preferences = [ownSignal ? [sender] : [], others.filter(({ name }) => linked.has(name)), others];
  const receivers = preferences.find(({ length }) => length > 0);
  return (
    receivers?.flatMap((receiver) => sendTo(sender, receiver, signal, given)) ?? output(sender, signal, given)
  );
}

/** The objects that a reference, or an array of them, may stand for. */
function addressees(sender: Actor, target: Value): { when: Term; actor: Actor }[] {
  const { symbols, actors } = sender.world;
  return [target, ...itemsOf(target)].flatMap((value) =>
    value.tags.flatMap((tag) => {
      const actor = symbols.isReference(tag) ? actors.get(symbols.label(tag)) : undefined;
      return actor ? [{ when: and(hasTag(value, tag, actor.name)), actor }] : [];
    }),
  );
}

/** An empty reference to many, or one whose value a later pass will know. */
function standsForNone(reference: Value): boolean {
  return reference.tags.length === 0 || (reference.fields.has('length') && itemsOf(reference).length === 0);
}

function quietly(evaluation: Evaluation, expression: Expression): Value {
  return new Evaluation({ ...evaluation.scope, quiet: true }, evaluation.code).value(expression);
}

export function sendSignal(
  evaluation: Evaluation,
  signal: string,
  given: Expression[],
  target?: Expression,
): Statement[] {
  const sender = evaluation.scope.actor;
  const values = given.map((argument) => evaluation.value(argument));
  if (!target) return broadcast(sender, signal, values);
  const reference = quietly(evaluation, target);
  const objects = addressees(sender, reference);
  if (objects.length > 0 || standsForNone(reference)) {
    return objects.flatMap(({ when: applies, actor }) =>
      when(applies, sendTo(sender, actor, signal, values)),
    );
  }
  const name = evaluation.source(target);
  const others = /^env(ironment)?$/i.test(name)
    ? []
    : sender.world.receiversOf(signal).filter((receiver) => receiver !== sender);
  if (others.length === 0) return output(sender, signal, values);
  sender.world.builder.assume(sender.name, {
    id: `addressee ${name} ${signal}`,
    effect: 'reading',
    text: `"${name}" is bound to no object, so ${signal} goes to every other object that can receive it.`,
    position: evaluation.code.position,
  });
  return others.flatMap((receiver) => sendTo(sender, receiver, signal, values));
}

function runOperation(
  evaluation: Evaluation,
  owner: Actor,
  name: string,
  values: Value[],
): Statement[] | undefined {
  const operation = owner.operation(name);
  const within = evaluation.scope.within ?? [];
  const key = `${owner.name}.${name}()`;
  if (!operation?.body.length || within.includes(key) || within.length > 3) return undefined;
  const slots = operation.parameters.map((parameter) =>
    owner.world.builder.once(
      `${key} ${parameter.name}`,
      () => new Slot(owner.world, owner.name, `${name} ${parameter.name}`, 'scratch'),
    ),
  );
  const bind = slots.flatMap((slot, index) => slot.write(values[index] ?? UNKNOWN_VALUE));
  const locals = new Map(
    operation.parameters.map((parameter, index) => [parameter.name, slots[index].read()]),
  );
  return [...bind, ...compileActions(operation.body, { actor: owner, locals, within: [...within, key] })];
}

function callOn(
  evaluation: Evaluation,
  owner: Actor,
  name: string,
  values: Value[],
): Statement[] | undefined {
  const caller = evaluation.scope.actor;
  if (!owner.conduct.handles(name))
    return (
      runOperation(evaluation, owner, name, values) ??
      (isSignal(caller, name) ? output(caller, name, values, owner) : undefined)
    );
  const synchronous =
    owner !== caller &&
    owner.operation(name) !== undefined &&
    !isSignal(caller, name) &&
    !isSignal(owner, name);
  if (synchronous) {
    caller.world.builder.assume(caller.name, {
      id: `synchronous ${name}`,
      effect: 'reading',
      text: `${name} is an operation, so its caller finishes its own step and then waits until the call has been handled.`,
      position: evaluation.code.position,
    });
  }
  return sendTo(caller, owner, name, values, synchronous);
}

function isSignal(actor: Actor, name: string): boolean {
  const stereotypes = actor.operation(name)?.stereotypes ?? [];
  return (
    stereotypes.includes('send') ||
    stereotypes.includes('signal') ||
    actor.world.model.signals.some((signal) => signal.name === name)
  );
}

/** A call or bare name, as a send or as an operation's body. Undefined when the model does not define it. */
export function invoke(
  evaluation: Evaluation,
  name: string,
  given: Expression[],
  receiver?: Expression,
): Statement[] | undefined {
  const caller = evaluation.scope.actor;
  const values = (): Value[] => given.map((argument) => quietly(evaluation, argument));
  const heardByOthers = caller.world
    .receiversOf(name)
    .some((other) => other.plan.behaviour !== caller.plan.behaviour);
  if (!receiver) {
    const body = runOperation(evaluation, caller, name, values());
    return body ?? (isSignal(caller, name) || heardByOthers ? broadcast(caller, name, values()) : undefined);
  }
  const reference = quietly(evaluation, receiver);
  if (standsForNone(reference)) return [];
  const objects = addressees(caller, reference);
  if (objects.length === 0)
    return isSignal(caller, name) || heardByOthers
      ? sendSignal(evaluation, name, given, receiver)
      : undefined;
  const calls = objects.map(({ actor }) => callOn(evaluation, actor, name, values()));
  return calls.some(Boolean)
    ? calls.flatMap((call, index) => when(objects[index].when, call ?? []))
    : undefined;
}
