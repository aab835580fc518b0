import type { Expression } from '../../code/syntax';
import type { Attribute } from '../../model/structure';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, not, TRUE, type Term } from '../../system/term';
import type { Evaluator } from '../data/scope';
import { flatten, hasTag, itemsOf, NO_VALUE, UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import type { Message } from '../facts/message';
import { COMPOUND } from '../facts/symbols';
import { ENVIRONMENT } from '../lowered';
import type { ObjectInstance } from './instance';
import { OTHER_EVENT } from './translator';
import { NO_PORT, withGenerals } from './triggers';

/** An event's parameters, as its signal or the receiver's operation declares them. */
export function parametersOf(instance: ObjectInstance, event: string): Attribute[] {
  const signal = instance.context.index.signalNamed(event);
  return signal?.parameters.length ? signal.parameters : (instance.operation(event)?.parameters ?? []);
}

/** UML's arguments as event data. One that the sender leaves out is unknown. */
export function argumentData(receiver: ObjectInstance, event: string, given: SymbolicValue[]): SymbolicValue {
  const count = Math.max(
    given.length,
    receiver.translator.arityOf?.(event) ?? 0,
    parametersOf(receiver, event).length,
  );
  return {
    ...NO_VALUE,
    fields: new Map(
      Array.from({ length: count }, (_, index) => [String(index), given[index] ?? UNKNOWN_VALUE]),
    ),
  };
}

export function sentMark(
  sender: ObjectInstance,
  event: string,
  to: string,
  given: SymbolicValue[],
): Statement {
  const { builder } = sender;
  const { symbols, mentions } = sender.context;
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
  sender: ObjectInstance,
  receiver: ObjectInstance,
  message: Omit<Message, 'origin'>,
  data: SymbolicValue,
): Statement[] {
  for (const event of withGenerals(sender.context.index, message.event)) {
    if (!receiver.freehand) sender.context.facts.sentEvents.add(event);
    receiver.facts.sentEvents.add(event);
  }
  const origin = sender.family === receiver.family ? 'own' : 'other';
  const posted = [
    ...receiver.mailbox.post({ ...message, origin }, data, sender.name),
    ...(message.call ? [assign(sender.callFlag(receiver.name), TRUE), sender.builder.awaitReply] : []),
  ];
  return when(not(receiver.translator.finished()), posted);
}

function output(
  sender: ObjectInstance,
  signal: string,
  given: SymbolicValue[],
  addressee?: ObjectInstance,
): Statement[] {
  const { builder, peers } = sender;
  const { model } = sender.context;
  const forEnvironment = model.classes.some(({ name }) => /^environment$/i.test(name));
  const toObject = addressee?.plan.behaviour !== undefined;
  const expected =
    toObject ||
    (!addressee && !forEnvironment && peers.size > 1 && model.signals.some(({ name }) => name === signal));
  const subject = `${sender.name} sends ${signal}, which ${toObject ? `${addressee.name} does not receive` : 'nobody receives'}.`;
  const warning = expected
    ? [builder.mark({ kind: 'warning', object: sender.name, code: 'unreceived-signal', subject })]
    : [];
  return [sentMark(sender, signal, ENVIRONMENT, given), ...warning];
}

/** With no `ports` it is not known through which one it arrives. */
function sendTo(
  sender: ObjectInstance,
  receiver: ObjectInstance,
  event: string,
  given: SymbolicValue[],
  { call, ports }: { call?: boolean; ports?: string[] } = {},
): Statement[] {
  const { translator } = receiver;
  if (!translator.handles(event) && !translator.handles(OTHER_EVENT))
    return output(sender, event, given, receiver);
  const named = translator.portsOf?.(event) ?? [];
  const arrive = (port?: string): Statement[] => [
    sentMark(sender, event, receiver.name, given),
    ...deliver(
      sender,
      receiver,
      { event, port, ...(call && { call, sender: sender.name }) },
      argumentData(receiver, event, given),
    ),
  ];
  if (named.length === 0) return arrive();
  if (ports) return ports.flatMap((port) => arrive(named.includes(port) ? port : NO_PORT));
  const anyPort = sender.builder.overApproximate(sender.name, {
    id: `port of ${event} at ${receiver.name}`,
    kind: 'port',
    text: `No connector says through which port ${event} reaches ${receiver.name}, so it may be any.`,
  });
  return [anyPort, ...arrive()];
}

/** With no addressee: the receivers that the sender is linked to, else all others, else the sender itself. */
export function broadcast(sender: ObjectInstance, signal: string, given: SymbolicValue[]): Statement[] {
  if (sender.freehand)
    return sender.translator.handles(signal)
      ? sendTo(sender, sender, signal, given)
      : output(sender, signal, given);
  const all = sender.peers.receiversOf(signal);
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
function addressees(
  sender: ObjectInstance,
  target: SymbolicValue,
): { when: Term; instance: ObjectInstance }[] {
  const { peers } = sender;
  const { symbols } = sender.context;
  return [target, ...itemsOf(target)].flatMap((value) =>
    value.tags.flatMap((tag) => {
      const instance = symbols.isReference(tag) ? peers.get(symbols.label(tag)) : undefined;
      return instance ? [{ when: and(hasTag(value, tag, instance.name)), instance }] : [];
    }),
  );
}

/** The ports of the receiver at which a send to this reference arrives. */
function portsAlong({ plan }: ObjectInstance, target: Expression, receiver: ObjectInstance): string[] {
  const reference = target.kind === 'index' ? target.object : target;
  const ends =
    reference.kind === 'name' || reference.kind === 'member' ? plan.connections?.get(reference.name) : [];
  const ports = (ends ?? [])
    .filter(({ object }) => object === receiver.name)
    .map(({ port }) => port ?? NO_PORT);
  return ports.length > 0 ? ports : [NO_PORT];
}

/** `part.port` as an addressee. */
function portOfObject(
  sender: ObjectInstance,
  evaluation: Evaluator,
  target: Expression,
): { instance: ObjectInstance; port: string } | undefined {
  if (target.kind !== 'member') return undefined;
  const [only, ...others] = addressees(sender, evaluation.value(target.object));
  const isPort = others.length === 0 && only?.instance.store.declared.get(target.name)?.port;
  return isPort && only.instance !== sender ? { instance: only.instance, port: target.name } : undefined;
}

/** An empty reference to many, or one whose value the analysis has yet to find. */
function standsForNone(reference: SymbolicValue): boolean {
  return reference.tags.length === 0 || (reference.fields.has('length') && itemsOf(reference).length === 0);
}

export function sendSignal(
  sender: ObjectInstance,
  evaluation: Evaluator,
  signal: string,
  given: Expression[],
  target?: Expression,
): Statement[] {
  const values = given.map((argument) => evaluation.value(argument));
  if (!target) return broadcast(sender, signal, values);
  const atPort = portOfObject(sender, evaluation, target);
  if (atPort) return sendTo(sender, atPort.instance, signal, values, { ports: [atPort.port] });
  const reference = evaluation.value(target);
  const objects = addressees(sender, reference);
  if (objects.length > 0 || standsForNone(reference)) {
    return objects.flatMap(({ when: applies, instance }) =>
      when(
        applies,
        sendTo(sender, instance, signal, values, { ports: portsAlong(sender, target, instance) }),
      ),
    );
  }
  const name = evaluation.source(target);
  const others =
    sender.freehand || /^env(ironment)?$/i.test(name)
      ? []
      : sender.peers.receiversOf(signal).filter((receiver) => receiver !== sender);
  if (others.length === 0) return output(sender, signal, values);
  const assumed = sender.builder.assume(sender.name, {
    id: `addressee ${name} ${signal}`,
    kind: 'addressee',
    text: `"${name}" is bound to no object, so ${signal} goes to every other object that can receive it.`,
    position: evaluation.code.position,
  });
  return [assumed, ...others.flatMap((receiver) => sendTo(sender, receiver, signal, values))];
}

function callOn(
  caller: ObjectInstance,
  evaluation: Evaluator,
  owner: ObjectInstance,
  name: string,
  values: SymbolicValue[],
  ports: string[],
): Statement[] | undefined {
  if (!owner.translator.handles(name))
    return isSignal(caller, name) ? output(caller, name, values, owner) : undefined;
  const isCall = owner.operation(name) !== undefined && !isSignal(caller, name) && !isSignal(owner, name);
  if (!isCall || owner !== caller) return sendTo(caller, owner, name, values, { call: isCall, ports });
  const queued = caller.builder.assume(caller.name, {
    id: `own call ${name}`,
    kind: 'own-call',
    text: `An object that calls its own ${name} would wait for itself for ever. The call is taken to be queued instead.`,
    position: evaluation.code.position,
  });
  return [queued, ...sendTo(caller, owner, name, values, { ports })];
}

function isSignal(instance: ObjectInstance, name: string): boolean {
  const stereotypes = instance.operation(name)?.stereotypes ?? [];
  return (
    stereotypes.includes('send') ||
    stereotypes.includes('signal') ||
    instance.context.index.signalNamed(name) !== undefined
  );
}

/** A call or bare name, as a send. Undefined when the model does not define it. */
export function invoke(
  caller: ObjectInstance,
  evaluation: Evaluator,
  name: string,
  given: Expression[],
  receiver?: Expression,
): Statement[] | undefined {
  const values = (): SymbolicValue[] => given.map((argument) => evaluation.value(argument));
  const heardByOthers =
    !caller.freehand &&
    caller.peers.receiversOf(name).some((other) => other.plan.behaviour !== caller.plan.behaviour);
  if (!receiver)
    return isSignal(caller, name) || heardByOthers ? broadcast(caller, name, values()) : undefined;
  const reference = evaluation.value(receiver);
  if (standsForNone(reference)) return [];
  const objects = addressees(caller, reference);
  if (objects.length === 0)
    return isSignal(caller, name) || heardByOthers
      ? sendSignal(caller, evaluation, name, given, receiver)
      : undefined;
  const calls = objects.map(({ instance }) =>
    callOn(caller, evaluation, instance, name, values(), portsAlong(caller, receiver, instance)),
  );
  return calls.some(Boolean)
    ? calls.flatMap((call, index) => when(objects[index].when, call ?? []))
    : undefined;
}
