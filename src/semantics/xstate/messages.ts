// `raise`, `sendTo` and `cancel`.
import type { SendAction } from '../../model/action';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, compare, constant, not, read, TRUE, type Term } from '../../system/term';
import { isActive } from '../chart/tree';
import type { Scope } from '../data/scope';
import { textCases, type SymbolicValue } from '../data/value';
import { ENVIRONMENT } from '../lowered';
import { parseDelay } from '../objects/delay';
import type { ObjectInstance } from '../objects/instance';
import { Mailbox } from '../objects/mailbox';
import { deliver, sentMark } from '../objects/signals';
import { DelayedEvents } from '../scxml/delayed-events';
import type { Invocations } from '../scxml/invocations';
import { payloadOf, withPayload } from '../scxml/payload';
import type { Dialect } from './dialect';
import type { Turns } from './family';
import { actionsIn, leavesOf } from './written-actions';

export class Messages {
  readonly internalQueue: Mailbox;
  readonly delayed: DelayedEvents;
  private older?: number;
  private cancelled?: Set<unknown>;

  constructor(
    private readonly dialect: Dialect,
    private readonly invocations: Invocations,
    turns: Turns,
  ) {
    this.internalQueue = new Mailbox(dialect.instance, 'internal queue');
    this.delayed = new DelayedEvents(dialect.instance, (event, receivers, data) => [
      assign(dialect.staysAtRest(), TRUE),
      ...turns.beforeOutsideEvent(),
      ...(receivers.length > 0
        ? this.post(receivers[0], event, data)
        : [sentMark(dialect.instance, event, ENVIRONMENT, [])]),
    ]);
  }

  raise(event: string, data: SymbolicValue): Statement[] {
    const { instance } = this.dialect;
    if (!instance.translator.handles(event)) return [sentMark(instance, event, ENVIRONMENT, [])];
    instance.facts.sentEvents.add(event);
    instance.facts.raisedEvents.add(event);
    return [
      sentMark(instance, event, instance.name, []),
      ...this.internalQueue.post({ event, origin: 'own' }, data),
    ];
  }

  send(action: SendAction, scope: Scope): Statement[] {
    const { instance } = this.dialect;
    const { event, position } = action;
    if (typeof event === 'string') return this.sendNamed({ ...action, event }, scope);
    const cases = textCases(instance.context.symbols, payloadOf([{ name: '', value: event }], scope));
    return cases.flatMap(({ when: applies, text }) => {
      if (text !== undefined) return when(applies, this.sendNamed({ ...action, event: text }, scope));
      if (action.target !== '#_internal' && !this.receiverOf(action)) return [];
      return when(applies, [
        this.dialect.assume('An event whose type is not known is taken not to be sent.', {
          id: '',
          position,
        }),
      ]);
    });
  }

  private receiverOf({ target }: SendAction): ObjectInstance | undefined {
    const { instance } = this.dialect;
    if (target === undefined) return instance;
    return target === '#_parent'
      ? instance.parent
      : this.invocations.children().get(String(target).slice('#_'.length));
  }

  private sendNamed(action: SendAction & { event: string }, scope: Scope): Statement[] {
    const { instance } = this.dialect;
    const { event, payload } = action;
    if (action.target === '#_internal') return withPayload(payload, scope, (data) => this.raise(event, data));
    const receiver = this.receiverOf(action);
    const checks = this.absentService(action);
    const receivers = receiver?.translator.handles(event) ? [receiver] : [];
    if (typeof action.delay === 'string' && (receivers.length > 0 || instance.context.mentions.has(event))) {
      const send = { event, id: action.id, receivers, delay: parseDelay(action.delay) };
      return [
        ...checks,
        ...this.sentTwice(action),
        ...withPayload(payload, scope, (data) => this.delayed.schedule(send, data)),
      ];
    }
    if (receivers.length === 0) return [...checks, sentMark(instance, event, ENVIRONMENT, [])];
    return [...checks, ...withPayload(payload, scope, (data) => this.post(receivers[0], event, data))];
  }

  private sentTwice({ id, position }: SendAction): Statement[] {
    this.cancelled ??= new Set(
      leavesOf(actionsIn(this.dialect.chart)).flatMap((leaf) => (leaf.kind === 'cancel' ? leaf.sendId : [])),
    );
    if (id === undefined || !this.cancelled.has(id)) return [];
    const text = `"${id}" is sent again before its delay is over. XState can then cancel one at most, and here all are cancelled.`;
    return [this.delayed.whenPending(id, [this.dialect.assume(text, { id: '', position })])];
  }

  post(receiver: ObjectInstance, event: string, data: SymbolicValue): Statement[] {
    const { instance } = this.dialect;
    const sender = receiver === instance ? undefined : instance.name;
    return [
      sentMark(instance, event, receiver.name, []),
      ...deliver(instance, receiver, { event, sender }, data),
    ];
  }

  private absentService({ target, position }: SendAction): Statement[] {
    const services = this.invocations.all.filter(({ id }) => `#_${id}` === target);
    if (services.length === 0) return [];
    const text = `An event is sent to ${services[0].id} while that is not running, which stops the machine. It is taken to go on.`;
    const absent = and(...services.map(({ state }) => not(isActive(state))));
    return when(absent, [this.dialect.assume(text, { id: services[0].state.element.id, position })]);
  }

  /** How many raised events were waiting when the step began. Only XState 4 keeps count. */
  olderEvents(): Term {
    return this.older === undefined ? constant(0) : read(this.older);
  }

  /** XState 4 takes the events that a step has raised before those that were already waiting. */
  aroundStep(step: () => Statement[]): Statement[] {
    const { builder, instance, version } = this.dialect;
    if (version === 5 || this.internalQueue.messages.length === 0) return step();
    const queue = this.internalQueue.index;
    const { length, slots } = builder.queues[queue];
    const older = (this.older ??= builder.variable(instance.name, 'older events', {
      max: slots.length,
      lifetime: 'scratch',
    }));
    const putBack = builder.call(`put back ${instance.name}`, 'put the older events last', () => {
      const held = slots[0].map((variable) =>
        builder.variable(instance.name, 'oldest event', {
          ...builder.variables[variable],
          lifetime: 'scratch',
        }),
      );
      const moveOne: Statement[] = [
        ...held.map((variable, field) => assign(variable, read(slots[0][field]))),
        { kind: 'take', queue, position: constant(0) },
        { kind: 'send', queue, values: held.map(read) },
      ];
      const moves = slots
        .slice(1)
        .flatMap((_, done) => when(compare('>', read(older), constant(done)), moveOne));
      return when(compare('>', read(length), read(older)), moves);
    });
    return [assign(older, read(length)), ...step(), putBack];
  }
}
