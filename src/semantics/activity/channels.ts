// Promela's channels between activities. A full or empty one blocks, and one with no buffer is a rendezvous.
import type { Expression } from '../../code/syntax';
import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, compare, constant, FALSE, or, read, substitute, type Term } from '../../system/term';
import type { World } from '../core/world';
import { Effect } from '../data/effects';
import { Evaluation } from '../data/evaluation';
import { applyOperator } from '../data/operators';
import { Slot } from '../data/slot';
import { domainOf } from '../data/store';
import { fieldOf, isUnknown, NO_VALUE, truthy, UNKNOWN_VALUE, type Value } from '../data/value';
import { ENVIRONMENT, MAX_OWN_QUEUE } from '../lowered';
import type { Actor } from '../objects/actor';
import { sentMark } from '../objects/signals';
import { channelOf, tagOf, type ChannelUse } from './stages';

/** A token that waits to send or to receive. */
export interface ChannelEnd {
  actor: Actor;
  use: ChannelUse;
  name: string;
  waiting: Term;
  /** Moves the token on. */
  proceed(): Statement[];
  fairness: string;
}

export function connect(end: ChannelEnd): void {
  const { world } = end.actor;
  const { channel } = end.use;
  const ends = world.builder.once(`channel ${channel}`, () => {
    const all: ChannelEnd[] = [];
    world.builder.later(() => new Channel(world, channel, all).build());
    return all;
  });
  ends.push(end);
}

function mapTerms(value: Value, change: (term: Term) => Term): Value {
  const fields = new Map([...value.fields].map(([name, field]) => [name, mapTerms(field, change)]));
  return { ...value, tag: change(value.tag), number: change(value.number), fields };
}

function evaluationOf({ actor, use }: ChannelEnd): Evaluation {
  return new Evaluation({ actor }, use.code);
}

class Channel {
  private readonly senders: ChannelEnd[];
  private readonly receivers: ChannelEnd[];
  private readonly width: number;

  constructor(
    private readonly world: World,
    private readonly name: string,
    ends: ChannelEnd[],
  ) {
    this.senders = ends.filter(({ use }) => use.direction === 'send');
    this.receivers = ends.filter(({ use }) => use.direction === 'receive');
    this.width = Math.max(...ends.map(({ use }) => use.fields.length));
  }

  build(): void {
    if (this.receivers.length === 0) return this.senders.forEach((sender) => this.toNobody(sender));
    if (this.senders.length === 0) return this.receivers.forEach((receiver) => this.fromOutside(receiver));
    const { name, world } = this;
    const message = new Slot(world, this.receivers[0].actor.name, `message on ${name}`, 'scratch');
    this.tagged('channel_message_type')[0]
      ?.split(',')
      .forEach((type, index) => {
        message.field(String(index)).domain = domainOf(world, type.trim());
      });
    const sizes = [...this.tagged('channel_buffer_size').map(Number), ...this.declaredSizes()].filter(
      Number.isInteger,
    );
    const set = Object.hasOwn(world.settings.queues, name) ? world.settings.queues[name] : undefined;
    const capacity = Math.min(MAX_OWN_QUEUE, set ?? Math.max(0, ...sizes));
    if (capacity > 0) return this.buffered(message, capacity);
    for (const sender of this.senders)
      for (const receiver of this.receivers) this.rendezvous(message, sender, receiver);
  }

  private tagged(tag: string): string[] {
    return this.world.model.behaviours.flatMap((activity) =>
      activity.kind === 'activity'
        ? activity.nodes.flatMap((node) =>
            (channelOf(node, activity) ?? tagOf(node, activity, 'channel')) === this.name
              ? (tagOf(node, activity, tag) ?? [])
              : [],
          )
        : [],
    );
  }

  /** From an attribute with the channel's name and a value such as `[2] of { byte }`. */
  private declaredSizes(): number[] {
    const { behaviours, classes } = this.world.model;
    return [...behaviours, ...classes]
      .flatMap((owner) => ('attributes' in owner ? owner.attributes : []))
      .filter(({ name }) => name === this.name)
      .map(({ value }) => Number(/^\s*\[(\d+)\]/.exec(value?.text ?? '')?.[1]));
  }

  private offer(sender: ChannelEnd): { data: Value; values: Value[]; faults: Statement[] } {
    const evaluation = evaluationOf(sender);
    const values = sender.use.fields.map((field) => evaluation.value(field));
    const fields = new Map(
      Array.from({ length: this.width }, (_, index) => [String(index), values[index] ?? UNKNOWN_VALUE]),
    );
    return { data: { ...NO_VALUE, fields }, values, faults: evaluation.takeFaults() };
  }

  /** The value that a receive insists on, where the field is no variable. */
  private demanded(receiver: ChannelEnd, field: Expression): Value | undefined {
    const evaluation = evaluationOf(receiver);
    if (field.kind === 'call' && field.arguments.length === 1) return evaluation.value(field.arguments[0]);
    const root = field.kind === 'member' ? field.object : field;
    const { store } = receiver.actor;
    const isLiteral = this.world.model.enumerations.some(
      ({ name, literals }) =>
        root.kind === 'name' &&
        !store.declared.has(root.name) &&
        (root === field ? literals.includes(root.name) : name === root.name),
    );
    return isLiteral || !['name', 'member', 'index'].includes(field.kind)
      ? evaluation.value(field)
      : undefined;
  }

  private accepts(receiver: ChannelEnd, data: Value): Term {
    return allOf(
      receiver.use.fields.flatMap((field, index) => {
        const demanded = this.demanded(receiver, field);
        const same =
          demanded && applyOperator(this.world, '==', fieldOf(data, String(index)), demanded, false);
        return same ? [or(isUnknown(same), truthy(this.world.symbols, same))] : [];
      }),
    );
  }

  private receive(receiver: ChannelEnd, data: Value | undefined, from?: string): Statement[] {
    const { actor, use } = receiver;
    const effect = new Effect({ actor }, use.code);
    for (const field of use.fields) {
      if (
        field.kind !== 'name' ||
        field.name === '_' ||
        actor.store.declared.has(field.name) ||
        this.demanded(receiver, field)
      )
        continue;
      const message = `"${field.name}" is not declared, so it is a variable that takes any message on ${this.name}. To match a message by name, list the name in an enumeration.`;
      this.world.builder.readAs(
        'undeclared-field',
        { id: `${actor.name} ${field.name}`, position: use.code.position },
        message,
      );
    }
    const stores = use.fields.flatMap((field, index) =>
      this.demanded(receiver, field) || (field.kind === 'name' && field.name === '_')
        ? []
        : effect.assign(field, data ? fieldOf(data, String(index)) : UNKNOWN_VALUE, {
            ...use.code,
            text: `a message on ${this.name}`,
          }),
    );
    const received = this.world.builder.mark({
      kind: 'received',
      object: actor.name,
      event: this.name,
      from,
    });
    return [
      received,
      ...effect.evaluation.takeFaults(),
      ...stores,
      actor.guards.forget(),
      ...receiver.proceed(),
    ];
  }

  private toNobody(sender: ChannelEnd): void {
    const { actor } = sender;
    const { values, faults } = this.offer(sender);
    const subject = `${actor.name} sends on the channel ${this.name}, which nobody reads.`;
    const warning = this.world.builder.mark({
      kind: 'warning',
      object: actor.name,
      code: 'unreceived-signal',
      subject,
    });
    const body = [...faults, sentMark(actor, this.name, ENVIRONMENT, values), warning, ...sender.proceed()];
    actor.command(sender.name, sender.waiting, body, { cause: 'free' }, sender.fairness);
  }

  private fromOutside(receiver: ChannelEnd): void {
    const { name, world } = this;
    world.builder.assume(receiver.actor.name, {
      id: `open channel ${name}`,
      effect: 'reading',
      text: `No activity sends on the channel ${name}, so the environment does.`,
      position: receiver.use.code.position,
    });
    if (world.settings.environment.withhold.includes(name)) return;
    const body = this.receive(receiver, undefined, ENVIRONMENT);
    receiver.actor.command(receiver.name, receiver.waiting, body, { cause: 'environment', event: name });
  }

  private rendezvous(message: Slot, sender: ChannelEnd, receiver: ChannelEnd): void {
    const { data, values, faults } = this.offer(sender);
    const body = [
      ...faults,
      ...message.write(data),
      sentMark(sender.actor, this.name, receiver.actor.name, values),
      ...sender.proceed(),
      ...this.receive(receiver, message.read(), sender.actor.name),
      ...(receiver.actor === sender.actor ? [] : (receiver.actor.conduct.afterStep?.() ?? [])),
    ];
    const guard = and(
      sender.waiting,
      receiver.waiting,
      receiver.actor.unblocked(),
      this.accepts(receiver, data),
    );
    const name = `${sender.name}, to ${receiver.actor.name}`;
    sender.actor.command(name, guard, body, { cause: 'message', event: this.name }, sender.fairness);
  }

  private buffered(message: Slot, capacity: number): void {
    const { name, world } = this;
    const { builder } = world;
    const offers = this.senders.map((sender) => this.offer(sender));
    const payloads = offers.map(({ data }) => message.encode(data));
    const variables = message.variables();
    const queue = builder.queue(message.owner, name, capacity, [
      { name: '', max: 1, labels: { 0: 'empty', 1: name } },
      ...variables.map((variable) => ({ ...builder.variables[variable], lifetime: 'state' as const })),
    ]);
    const { length, slots } = builder.queues[queue];
    this.senders.forEach((sender, index) => {
      const { values, faults } = offers[index];
      const send: Statement = { kind: 'send', queue, values: [constant(1, name), ...payloads[index]] };
      const body = [
        ...faults,
        sentMark(sender.actor, name, message.owner, values),
        send,
        ...sender.proceed(),
      ];
      const guard = and(sender.waiting, compare('<', read(length), constant(capacity)));
      sender.actor.command(sender.name, guard, body, { cause: 'free' }, sender.fairness);
    });
    const first = (variable: number): Term =>
      read(variables.includes(variable) ? slots[0][variables.indexOf(variable) + 1] : variable);
    const head = mapTerms(message.read(), (term) => substitute(term, first));
    for (const receiver of this.receivers) {
      const body: Statement[] = [
        ...variables.map((variable) => assign(variable, first(variable))),
        { kind: 'take', queue, position: FALSE },
        ...this.receive(receiver, message.read()),
      ];
      const guard = and(receiver.waiting, compare('>', read(length), FALSE), this.accepts(receiver, head));
      receiver.actor.command(
        receiver.name,
        guard,
        body,
        { cause: 'message', event: name },
        receiver.fairness,
      );
    }
  }
}
