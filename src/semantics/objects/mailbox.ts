import { assign, when } from '../../system/statement';
import type { Queue, Statement } from '../../system/system';
import {
  allOf,
  and,
  anyOf,
  arithmetic,
  compare,
  conditional,
  constant,
  equals,
  FALSE,
  isFalse,
  not,
  read,
  substitute,
  TRUE,
  variablesIn,
  type Term,
} from '../../system/term';
import { NO_VALUE, type SymbolicValue } from '../data/value';
import type { Owner } from '../emit/owner';
import type { FactSet } from '../facts/fact-set';
import type { Message } from '../facts/message';
import { MAX_OWN_QUEUE } from '../lowered';
import { Channel, type ChannelEnd } from './channel';
import type { EventData } from './event-data';

const DEFAULT_CAPACITY = 4;
/** A channel that blocks lets in the messages whose senders it then holds up. */
const ROOM_FOR_BLOCKED = 2;

export interface MailboxOwner extends Owner {
  readonly eventData: EventData;
  readonly translator: {
    finished(): Term;
    defers?(event: string, port?: string): Term;
    defersOccurrence?(event: string, port?: string): Term;
  };
}

/** A FIFO queue of an object's events. It exists only if something is sent to it. */
export class Mailbox implements ChannelEnd {
  readonly channel?: Channel;
  private readonly topic: string;
  private readonly posted = new Set<number>();
  private readonly known: FactSet<Message>;
  private queueIndex?: number;

  constructor(
    private readonly instance: MailboxOwner,
    private readonly name: string,
  ) {
    this.topic = `${instance.name} ${name}`;
    this.known = instance.facts.messagesIn(name);
    const { channels = {} } = instance.context.settings;
    if (name === 'queue' && Object.hasOwn(channels, instance.name))
      this.channel = new Channel(instance, this, channels[instance.name]);
  }

  /** In the order of the first sends emitted, and not of the analysis. Saved runs count commands, so theirs must be stable. */
  get messagesAsSent(): Message[] {
    const { messages } = this;
    return [...new Set([...[...this.posted].map((code) => messages[code - 1]), ...messages])];
  }

  get messages(): readonly Message[] {
    return this.known.items();
  }

  /** 0 stands for an empty place. */
  private codeOf(message: Message): number {
    return this.known.indexOf(message) + 1;
  }

  private get isSet(): boolean {
    return this.name === 'queue' && Object.hasOwn(this.instance.context.settings.queues, this.instance.name);
  }

  get setCapacity(): number {
    return Math.max(
      1,
      this.isSet ? this.instance.context.settings.queues[this.instance.name] : DEFAULT_CAPACITY,
    );
  }

  get capacity(): number {
    const { variant, facts } = this.instance.context;
    // No fact depends on a queue's length, so one analysis serves all lengths.
    const grown = (key: string): number => (facts.solver.isSolved ? (variant.capacity(key) ?? 0) : 0);
    const least = this.setCapacity + (this.channel?.blocks ? ROOM_FOR_BLOCKED : 0);
    return Math.min(MAX_OWN_QUEUE, Math.max(least, grown(`own ${this.topic}`), grown(this.topic)));
  }

  /** Its place among the System's queues. */
  get index(): number {
    return (this.queueIndex ??= this.instance.builder.queue(
      this.instance.name,
      this.name,
      this.capacity,
      this.fields(),
    ));
  }

  eventsByCode(): [code: number, event: string][] {
    return this.messages.map(({ event }, index) => [index + 1, event]);
  }

  fields(): ReturnType<ChannelEnd['fields']> {
    const { builder, eventData } = this.instance;
    return [
      {
        name: '',
        max: this.messages.length,
        labels: Object.fromEntries([[0, 'empty'], ...this.eventsByCode()]),
      },
      ...eventData
        .variables()
        .map((variable) => ({ ...builder.variables[variable], lifetime: 'state' as const })),
    ];
  }

  private get queue(): Queue {
    return this.instance.builder.queues[this.queueIndex ?? this.index];
  }

  private holds(position: number, message: Message): Term {
    return equals(this.queue.slots[position][0], this.codeOf(message), message.event);
  }

  isEmpty(): Term {
    return this.messages.length === 0 ? TRUE : equals(this.queue.length, 0);
  }

  length(): Term {
    return this.messages.length === 0 ? FALSE : read(this.queue.length);
  }

  count(message: Message): Term {
    const places = this.known.has(message) ? this.queue.slots : [];
    return places.reduce<Term>(
      (sum, _, position) =>
        arithmetic('+', sum, conditional(this.holds(position, message), constant(1), constant(0))),
      constant(0),
    );
  }

  contains(message: Message): Term {
    if (!this.known.has(message)) return FALSE;
    return anyOf(this.queue.slots.map((_, position) => this.holds(position, message)));
  }

  /** The term reads the event's variables where the message's data decide. */
  private deferred({ event, port }: Message): Term {
    const { translator } = this.instance;
    return (translator.defersOccurrence ?? translator.defers)?.call(translator, event, port) ?? FALSE;
  }

  private deferredAt(position: number, message: Message): Term {
    const [data, slot] = [this.instance.eventData.variables(), this.queue.slots[position]];
    const deferred = this.deferred(message);
    return data.length === 0
      ? deferred
      : substitute(deferred, (variable) =>
          read(data.includes(variable) ? slot[data.indexOf(variable) + 1] : variable),
        );
  }

  /** True if, at one of these places, it holds the message and does not defer that. */
  private offers(message: Message, places: Term[]): Term {
    const reads = variablesIn(this.deferred(message));
    return this.instance.eventData.variables().some((variable) => reads.has(variable))
      ? anyOf(places.map((place, position) => and(place, not(this.deferredAt(position, message)))))
      : and(anyOf(places), not(this.deferred(message)));
  }

  hasOwnEvent(): Term {
    const own = this.messages.filter(({ origin }) => origin !== 'other');
    if (own.length === this.messages.length && own.every((message) => isFalse(this.deferred(message))))
      return not(this.isEmpty());
    const places = (message: Message): Term[] =>
      this.queue.slots.map((_, position) => this.holds(position, message));
    return anyOf(own.map((message) => this.offers(message, places(message))));
  }

  /** Appends a message, or cuts the run when the queue is full. A signal with a `sender` goes through the channel. */
  post(message: Message, data: SymbolicValue = NO_VALUE, sender?: string): Statement[] {
    this.known.add(message);
    this.posted.add(this.codeOf(message));
    const entry = [
      constant(this.codeOf(message), message.event),
      ...this.instance.eventData.encodeFor(message.event, data),
    ];
    const isOwn = message.origin !== 'other';
    return this.channel && sender !== undefined && !isOwn && !message.call
      ? this.channel.send(sender, message.event, entry)
      : this.append(entry, isOwn);
  }

  append(entry: Term[], isOwn = false): Statement[] {
    const overflow = this.overflow(isOwn);
    const send: Statement = { kind: 'send', queue: this.index, values: entry };
    return when(compare('<', read(this.queue.length), constant(this.capacity)), [send], overflow);
  }

  overflow(isOwn = false): Statement[] {
    const { instance, capacity } = this;
    const fitted = !isOwn && (!this.isSet || this.channel?.blocks === true);
    return instance.builder.passBound({
      key: isOwn ? `own ${this.topic}` : this.topic,
      description: `the ${this.name} of ${instance.name} holds at most ${capacity}${isOwn ? ' when it sends to itself' : ''}`,
      object: instance.name,
      limit: { kind: 'queue', capacity, grows: isOwn, ...(fitted && { fitted }) },
    });
  }

  /** When the message is the first that is not deferred, and how to take it out and make it the current event. */
  next(message: Message): { guard: Term; take: Statement[] } {
    const { slots } = this.queue;
    const waiting = slots.map((_, position) =>
      anyOf(
        this.messages.map((other) => {
          const deferred = this.deferredAt(position, other);
          return isFalse(deferred) ? FALSE : and(this.holds(position, other), deferred);
        }),
      ),
    );
    const positions = isFalse(waiting[0]) ? [0] : slots.map((_, position) => position);
    const first = positions.map((position) =>
      and(this.holds(position, message), allOf(waiting.slice(0, position))),
    );
    const data = this.instance.eventData.variables();
    const takeAt = (position: number): Statement[] => [
      ...data.map((variable, field) =>
        assign(variable, slots[position][field + 1] === undefined ? FALSE : read(slots[position][field + 1])),
      ),
      { kind: 'take', queue: this.index, position: constant(position) },
      ...(this.channel?.onTake() ?? []),
    ];
    return {
      guard: this.offers(message, first),
      take: positions
        .slice(0, -1)
        .reduceRight(
          (otherwise, position) =>
            when(and(first[position], not(this.deferredAt(position, message))), takeAt(position), otherwise),
          takeAt(positions.length - 1),
        ),
    };
  }

  clear(): Statement[] {
    if (this.messages.length === 0) return [];
    return [this.queue.length, ...this.queue.slots.flat()].map((variable) => assign(variable, FALSE));
  }
}
