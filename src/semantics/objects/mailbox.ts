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
import { NO_VALUE, type Value } from '../data/value';
import type { Owner } from '../emit/owner';
import type { FactSet } from '../facts/fact-set';
import type { Message } from '../facts/message';
import { MAX_OWN_QUEUE } from '../lowered';
import type { EventData } from './event-data';

const DEFAULT_CAPACITY = 4;

export interface MailboxOwner extends Owner {
  readonly eventData: EventData;
  readonly translator: {
    defers?(event: string, port?: string): Term;
    defersOccurrence?(event: string, port?: string): Term;
  };
}

/** A FIFO queue of an object's events. It exists only if something is sent to it. */
export class Mailbox {
  private readonly topic: string;
  private readonly known: FactSet<Message>;
  private queueIndex?: number;

  constructor(
    private readonly instance: MailboxOwner,
    private readonly name: string,
  ) {
    this.topic = `${instance.name} ${name}`;
    this.known = instance.facts.messagesIn(name);
  }

  get messages(): readonly Message[] {
    return this.known.items();
  }

  /** 0 stands for an empty place. */
  private codeOf(message: Message): number {
    return this.known.indexOf(message) + 1;
  }

  private get capacity(): number {
    const { settings, options } = this.instance.context;
    const set =
      this.name === 'queue' && Object.hasOwn(settings.queues, this.instance.name)
        ? settings.queues[this.instance.name]
        : DEFAULT_CAPACITY;
    return Math.min(MAX_OWN_QUEUE, Math.max(1, set, options.capacities?.[`own ${this.topic}`] ?? 0));
  }

  /** Its place among the System's queues. */
  get index(): number {
    const { builder } = this.instance;
    const labels = Object.fromEntries([
      [0, 'empty'],
      ...this.messages.map(({ event }, index) => [index + 1, event]),
    ]);
    this.queueIndex ??= builder.queue(this.instance.name, this.name, this.capacity, [
      { name: '', max: this.messages.length, labels },
      ...this.instance.eventData
        .variables()
        .map((variable) => ({ ...builder.variables[variable], lifetime: 'state' as const })),
    ]);
    return this.queueIndex;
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

  /** Appends a message, or cuts the run when the queue is full. */
  post(message: Message, data: Value = NO_VALUE): Statement[] {
    const { instance, capacity } = this;
    const { builder } = instance;
    this.known.add(message);
    const payload = instance.eventData.encodeFor(message.event, data);
    const grows = message.origin !== 'other';
    const overflow = builder.passBound({
      key: grows ? `own ${this.topic}` : this.topic,
      description: `the ${this.name} of ${instance.name} holds at most ${capacity}${grows ? ' when it sends to itself' : ''}`,
      object: instance.name,
      limit: { kind: 'queue', capacity, grows },
    });
    const send: Statement = {
      kind: 'send',
      queue: this.index,
      values: [constant(this.codeOf(message), message.event), ...payload],
    };
    return when(compare('<', read(this.queue.length), constant(capacity)), [send], overflow);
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
