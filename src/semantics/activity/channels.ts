// Promela's channels between activities. A full or empty one blocks, and one with no buffer is a rendezvous.
import type { Expression } from '../../code/syntax';
import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, compare, constant, FALSE, or, read, substitute, type Term } from '../../system/term';
import type { Context } from '../context';
import { domainOf } from '../data/domain';
import { compileBlock, evaluate, pureValue } from '../data/block';
import type { Frame } from '../data/frame';
import { applyOperator } from '../data/operators';
import { locate } from '../data/places';
import { Slot } from '../data/slot';
import {
  fieldOf,
  isUnknown,
  mapTerms,
  NO_VALUE,
  truthy,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from '../data/value';
import type { SystemBuilder } from '../emit/builder';
import type { CodeSite } from '../facts/solver';
import { ENVIRONMENT, MAX_OWN_QUEUE } from '../lowered';
import { addTo } from '../maps';
import type { ObjectInstance } from '../objects/instance';
import { sentMark } from '../objects/signals';
import { channelOf, tagOf, type ChannelUse } from './stages';

/** A token that waits to send or to receive. */
export interface ChannelEnd {
  instance: ObjectInstance;
  use: ChannelUse;
  name: string;
  waiting(): Term;
  /** Moves the token on. */
  proceed(): Statement[];
  fairness: string;
}

/** The ends of every channel in the model. */
export class Channels {
  private readonly ends = new Map<string, ChannelEnd[]>();

  connect(end: ChannelEnd): void {
    addTo(this.ends, end.use.channel, end);
  }

  codeSites(): CodeSite[] {
    return this.all().map((channel) => () => channel.passValues());
  }

  build(): void {
    for (const channel of this.all()) channel.build();
  }

  private all(): Channel[] {
    return [...this.ends].map(([name, ends]) => new Channel(name, ends));
  }
}

class Channel {
  private readonly senders: ChannelEnd[];
  private readonly receivers: ChannelEnd[];
  private readonly width: number;
  private readonly context: Context;
  private readonly builder: SystemBuilder;

  constructor(
    private readonly name: string,
    ends: ChannelEnd[],
  ) {
    this.context = ends[0].instance.context;
    this.builder = ends[0].instance.builder;
    this.senders = ends.filter(({ use }) => use.direction === 'send');
    this.receivers = ends.filter(({ use }) => use.direction === 'receive');
    this.width = Math.max(...ends.map(({ use }) => use.fields.length));
  }

  /** The values that are offered and stored, with no token moved. */
  passValues(): void {
    const offers = this.senders.map((sender) => this.offer(sender));
    const message = offers.length > 0 && this.receivers.length > 0 ? this.message() : undefined;
    for (const { data } of offers) message?.admit(data);
    for (const receiver of this.receivers) this.store(receiver, message?.read());
  }

  private message(): Slot {
    const message = this.receivers[0].instance.store.temporary(`message on ${this.name}`);
    const types = this.tagged('channel_message_type')[0]?.split(',') ?? [];
    types.forEach((type, index) => message.field(String(index)).declare(domainOf(this.context, type.trim())));
    return message;
  }

  build(): void {
    if (this.receivers.length === 0) return this.senders.forEach((sender) => this.toNobody(sender));
    if (this.senders.length === 0) return this.receivers.forEach((receiver) => this.fromOutside(receiver));
    const { name, context } = this;
    const message = this.message();
    const sizes = [...this.tagged('channel_buffer_size').map(Number), ...this.declaredSizes()].filter(
      Number.isInteger,
    );
    const set = Object.hasOwn(context.settings.queues, name) ? context.settings.queues[name] : undefined;
    const capacity = Math.min(MAX_OWN_QUEUE, set ?? Math.max(0, ...sizes));
    if (capacity > 0) return this.buffered(message, capacity);
    for (const sender of this.senders)
      for (const receiver of this.receivers) this.rendezvous(message, sender, receiver);
  }

  private tagged(tag: string): string[] {
    return this.context.model.behaviours.flatMap((activity) =>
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
    const { behaviours, classes } = this.context.model;
    return [...behaviours, ...classes]
      .flatMap((owner) => ('attributes' in owner ? owner.attributes : []))
      .filter(({ name }) => name === this.name)
      .map(({ value }) => Number(/^\s*\[(\d+)\]/.exec(value?.text ?? '')?.[1]));
  }

  private offer(sender: ChannelEnd): { data: SymbolicValue; values: SymbolicValue[]; faults: Statement[] } {
    const { statements, values } = evaluate(
      { instance: sender.instance },
      sender.use.code,
      sender.use.fields,
    );
    const fields = new Map(
      Array.from({ length: this.width }, (_, index) => [String(index), values[index] ?? UNKNOWN_VALUE]),
    );
    return { data: { ...NO_VALUE, fields }, values, faults: statements };
  }

  /** The value that a receive insists on, where the field is no variable. */
  private demanded(receiver: ChannelEnd, field: Expression): SymbolicValue | undefined {
    const valueOf = (part: Expression): SymbolicValue =>
      pureValue({ instance: receiver.instance }, receiver.use.code, part);
    if (field.kind === 'call' && field.arguments.length === 1) return valueOf(field.arguments[0]);
    const root = field.kind === 'member' ? field.object : field;
    const { store } = receiver.instance;
    const isLiteral = this.context.model.enumerations.some(
      ({ name, literals }) =>
        root.kind === 'name' &&
        !store.declared.has(root.name) &&
        (root === field ? literals.includes(root.name) : name === root.name),
    );
    return isLiteral || !['name', 'member', 'index'].includes(field.kind) ? valueOf(field) : undefined;
  }

  private accepts(receiver: ChannelEnd, data: SymbolicValue): Term {
    return allOf(
      receiver.use.fields.flatMap((field, index) => {
        const demanded = this.demanded(receiver, field);
        const same =
          demanded &&
          applyOperator(
            { context: this.context, language: 'promela' },
            '==',
            fieldOf(data, String(index)),
            demanded,
          );
        return same ? [or(isUnknown(same), truthy(this.context.symbols, same))] : [];
      }),
    );
  }

  private store(receiver: ChannelEnd, data: SymbolicValue | undefined): Statement[] {
    const { instance, use } = receiver;
    for (const field of use.fields) {
      if (
        field.kind !== 'name' ||
        field.name === '_' ||
        instance.store.declared.has(field.name) ||
        this.demanded(receiver, field)
      )
        continue;
      const message = `"${field.name}" is not declared, so it is a variable that takes any message on ${this.name}. To match a message by name, list the name in an enumeration.`;
      this.builder.readAs(
        'undeclared-field',
        { id: `${instance.name} ${field.name}`, position: use.code.position },
        message,
      );
    }
    const store = (frame: Frame): void =>
      use.fields.forEach((field, index) => {
        if (this.demanded(receiver, field) || (field.kind === 'name' && field.name === '_')) return;
        locate(frame, field).write(
          data ? fieldOf(data, String(index)) : UNKNOWN_VALUE,
          `a message on ${this.name}`,
        );
      });
    return compileBlock({ instance }, use.code, store);
  }

  private receive(receiver: ChannelEnd, data: SymbolicValue | undefined, from?: string): Statement[] {
    const { instance } = receiver;
    const received = this.builder.mark({
      kind: 'received',
      object: instance.name,
      event: this.name,
      from,
    });
    return [received, ...this.store(receiver, data), instance.freeGuards.forget(), ...receiver.proceed()];
  }

  private toNobody(sender: ChannelEnd): void {
    const { instance } = sender;
    const { values, faults } = this.offer(sender);
    const subject = `${instance.name} sends on the channel ${this.name}, which nobody reads.`;
    const warning = this.builder.mark({
      kind: 'warning',
      object: instance.name,
      code: 'unreceived-signal',
      subject,
    });
    const body = [
      ...faults,
      sentMark(instance, this.name, ENVIRONMENT, values),
      warning,
      ...sender.proceed(),
    ];
    instance.command(sender.name, sender.waiting(), body, { cause: 'free' }, sender.fairness);
  }

  private fromOutside(receiver: ChannelEnd): void {
    const { name, context } = this;
    this.builder.report({
      severity: 'info',
      code: 'open-channel',
      message: `No activity sends on the channel ${name}, so the environment does.`,
      position: receiver.use.code.position,
    });
    if (context.settings.environment.withhold.includes(name)) return;
    const body = this.receive(receiver, undefined, ENVIRONMENT);
    receiver.instance.command(receiver.name, receiver.waiting(), body, { cause: 'environment', event: name });
  }

  private rendezvous(message: Slot, sender: ChannelEnd, receiver: ChannelEnd): void {
    const { data, values, faults } = this.offer(sender);
    const body = [
      ...faults,
      ...message.write(data),
      sentMark(sender.instance, this.name, receiver.instance.name, values),
      ...sender.proceed(),
      ...this.receive(receiver, message.read(), sender.instance.name),
      ...(receiver.instance === sender.instance ? [] : (receiver.instance.translator.afterStep?.() ?? [])),
    ];
    const guard = and(
      sender.waiting(),
      receiver.waiting(),
      receiver.instance.unblocked(),
      this.accepts(receiver, data),
    );
    const name = `${sender.name}, to ${receiver.instance.name}`;
    sender.instance.command(name, guard, body, { cause: 'message', event: this.name }, sender.fairness);
  }

  private buffered(message: Slot, capacity: number): void {
    const { name, builder } = this;
    const offers = this.senders.map((sender) => this.offer(sender));
    const payloads = offers.map(({ data }) => message.encode(data));
    const variables = message.variables();
    const queue = builder.queue(message.owner.name, name, capacity, [
      { name: '', max: 1, labels: { 0: 'empty', 1: name } },
      ...variables.map((variable) => ({ ...builder.variables[variable], lifetime: 'state' as const })),
    ]);
    const { length, slots } = builder.queues[queue];
    this.senders.forEach((sender, index) => {
      const { values, faults } = offers[index];
      const send: Statement = { kind: 'send', queue, values: [constant(1, name), ...payloads[index]] };
      const body = [
        ...faults,
        sentMark(sender.instance, name, message.owner.name, values),
        send,
        ...sender.proceed(),
      ];
      const guard = and(sender.waiting(), compare('<', read(length), constant(capacity)));
      sender.instance.command(sender.name, guard, body, { cause: 'free' }, sender.fairness);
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
      const guard = and(receiver.waiting(), compare('>', read(length), FALSE), this.accepts(receiver, head));
      receiver.instance.command(
        receiver.name,
        guard,
        body,
        { cause: 'message', event: name },
        receiver.fairness,
      );
    }
  }
}
