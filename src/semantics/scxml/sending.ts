import { parseDuration } from '../../code/duration';
import { parseExpression } from '../../code/parse-expression';
import type { NamedValue, SendAction } from '../../model/action';
import type { Code } from '../../model/element';
import { didYouMean } from '../../source/suggestion';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, FALSE, read, TRUE, type Term } from '../../system/term';
import { Effect } from '../data/effects';
import { Evaluation } from '../data/evaluation';
import type { Scope } from '../data/scope';
import { Slot } from '../data/slot';
import {
  compoundValue,
  textCases,
  textValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type Value,
} from '../data/value';
import { eitherOr } from '../emit/choice';
import type { CodeSite } from '../facts/solver';
import { UNDEFINED } from '../facts/symbols';
import { ENVIRONMENT } from '../lowered';
import type { Timer } from '../objects/clock';
import { answerEvent, arrival } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import type { Mailbox } from '../objects/mailbox';
import { deliver, sentMark } from '../objects/signals';
import type { Invocations } from './invocations';

interface DelayedEvent {
  event: string;
  id?: string;
  receivers: ObjectInstance[];
  timer: Timer;
  data: Slot;
  /** It was sent again while pending, so earlier copies are still on their way. */
  stray: number;
}

export function payloadOf(values: NamedValue[], scope: Scope): Value {
  const evaluated = values.map(({ name, value }): [string, Value] => [
    name,
    new Evaluation(scope, value).whole(),
  ]);
  return (
    evaluated.find(([name]) => name === '')?.[1] ??
    (values.length > 0 ? compoundValue(evaluated) : UNDEFINED_VALUE)
  );
}

/** Earlier copies keep no data of their own. */
function strayData({ data }: DelayedEvent): Value {
  return data.possibilities().tags.every((tag) => tag === UNDEFINED) ? UNDEFINED_VALUE : UNKNOWN_VALUE;
}

/** A chart's `<raise>`, `<send>` and `<cancel>`. */
export class Sending {
  private readonly delayed = new Map<string, DelayedEvent>();

  constructor(
    private readonly instance: ObjectInstance,
    private readonly internalQueue: Mailbox,
    private readonly invocations: Invocations,
  ) {}

  raise(event: string, data: Value = UNDEFINED_VALUE): Statement[] {
    const { instance } = this;
    if (!instance.translator.handles(event)) return [sentMark(instance, event, ENVIRONMENT, [])];
    instance.facts.sentEvents.add(event);
    return [
      sentMark(instance, event, instance.name, []),
      ...this.internalQueue.post({ event, origin: 'own' }, data),
    ];
  }

  send(action: SendAction, scope: Scope): Statement[] {
    const data = payloadOf(action.payload, scope);
    const id =
      action.id ??
      (action.idLocation && `${action.idLocation} ${action.position?.line}:${action.position?.column}`);
    const location = action.idLocation === undefined ? undefined : parseExpression(action.idLocation);
    const code = { text: action.idLocation ?? '', position: action.position };
    const storeId =
      location?.ok && id
        ? new Effect(scope, code).assign(
            location.expression,
            textValue(this.instance.context.symbols, id),
            code,
          )
        : [];
    const sends = this.forEachText(action.type, scope, (type) =>
      this.forEachText(action.event, scope, (event) =>
        this.forEachText(action.target, scope, (target) => {
          const toHost = type !== undefined && !/scxml(eventprocessor)?\/?$|^$/i.test(type);
          if (event === undefined)
            return toHost ? [] : this.unreadable(action, scope, 'an event whose name is not known');
          if (target === '#_internal' || target === '_internal') return this.raise(event, data);
          const receivers = toHost ? [] : this.receivers(event, target);
          const doubt = this.doubt(action, scope, event, target, toHost);
          const sent = this.forEachText(action.delay, scope, (text) => {
            const delay = text === '' ? 0 : parseDuration(text ?? '?');
            const unseen = receivers.length === 0 && !this.instance.context.mentions.has(event);
            return delay === 0 || unseen
              ? this.dispatch(event, receivers, data)
              : this.schedule({ event, id, receivers }, delay, data);
          });
          return [...doubt, ...sent];
        }),
      ),
    );
    return [...storeId, ...sends];
  }

  cancel(sendId: string | Code, scope: Scope): Statement[] {
    return this.forEachText(sendId, scope, (id) =>
      id === undefined
        ? new Effect(scope, sendId as Code).unreadable(`cancel ${(sendId as Code).text}`, [])
        : [this.stop(id)],
    );
  }

  /** Withdraws the delayed events with this id, or all of them. */
  stop(id?: string): Statement {
    const { name, clock, builder } = this.instance;
    return builder.callLater(
      `cancel ${name} ${id === undefined ? '' : `#${id}`}`,
      `cancel ${id ?? 'all'}`,
      () =>
        [...this.delayed.values()]
          .filter((pending) => id === undefined || pending.id === id)
          .flatMap(({ timer, stray, data }) => [clock.stop(timer), assign(stray, FALSE), ...data.clear()]),
    );
  }

  /** What the arrival of each delayed event adds to the facts. */
  expirySite(): CodeSite {
    return () => {
      for (const key of this.instance.facts.delayedSends.items()) {
        const pending = this.delayed.get(key)!;
        for (const data of [pending.data.read(), strayData(pending)]) this.handOver(pending, data, []);
      }
    };
  }

  /** Sends a delayed event on, or makes it the chart's own current event. `after` runs once its data has been read. */
  private handOver({ event, receivers }: DelayedEvent, data: Value, after: Statement[]): Statement[] {
    const { instance } = this;
    if (!receivers.includes(instance)) return [...this.dispatch(event, receivers, data), ...after];
    return [
      ...instance.eventData.bind(event, data),
      ...after,
      ...arrival(instance, { event, origin: 'own' }, instance.name),
    ];
  }

  addCommands(): void {
    const { instance } = this;
    const { builder } = instance;
    builder.later(() => {
      for (const pending of this.delayed.values()) {
        const { timer, stray, event } = pending;
        this.expiry(
          pending,
          instance.clock.due(timer),
          [instance.clock.fire(timer)],
          pending.data.read(),
          pending.data.clear(),
        );
        const assumed = builder.overApproximate(instance.name, {
          id: `stray ${instance.name} ${event}`,
          kind: 'timer-copies',
          text: `${event} can be sent again before its delay is over. The earlier copies may then arrive at any time, and their number is not counted.`,
        });
        const lastCopy = eitherOr(instance, `more ${event}`, [assign(stray, FALSE)], []);
        this.expiry(
          pending,
          read(stray),
          [assumed, instance.clock.outsideEvent(), ...lastCopy],
          strayData(pending),
          [],
          'an earlier ',
        );
      }
    });
  }

  private expiry(
    pending: DelayedEvent,
    due: Term,
    before: Statement[],
    data: Value,
    after: Statement[],
    prefix = '',
  ): void {
    const { instance } = this;
    const { event, receivers, timer } = pending;
    const name = `${prefix}${event} is due`;
    const guard = and(due, instance.quiet());
    const prelude = [
      instance.builder.mark({ kind: 'timedOut', object: instance.name, label: event }),
      ...before,
      ...this.handOver(pending, data, after),
    ];
    const meaning = { cause: 'timer', event, delay: timer.delay } as const;
    const fairness = `timer ${prefix}${timer.name}`;
    if (!receivers.includes(instance)) return instance.command(name, guard, prelude, meaning, fairness);
    answerEvent(
      instance,
      { name, guard, prelude, reactions: instance.translator.reactions(event), unhandled: [] },
      meaning,
      fairness,
    );
  }

  private schedule(
    what: Pick<DelayedEvent, 'event' | 'id' | 'receivers'>,
    delay: number | undefined,
    data: Value,
  ): Statement[] {
    const { name, clock, facts, builder } = this.instance;
    const key = JSON.stringify([what.event, what.id, what.receivers.map((receiver) => receiver.name), delay]);
    const label = `${what.event}${delay === undefined ? '' : ` ${delay} ms`}`;
    const pending = this.delayed.get(key) ?? {
      ...what,
      timer: clock.timer(name, label, delay),
      data: new Slot(this.instance, `data of timer ${key}`),
      stray: builder.flag(name, `earlier ${label}`),
    };
    this.delayed.set(key, pending);
    facts.delayedSends.add(key);
    for (const receiver of what.receivers) receiver.facts.sentEvents.add(what.event);
    return [
      ...when(read(pending.timer.running), [assign(pending.stray, TRUE)]),
      ...pending.data.write(data),
      clock.start(pending.timer),
    ];
  }

  private dispatch(event: string, receivers: ObjectInstance[], data: Value): Statement[] {
    const { instance } = this;
    if (receivers.length === 0) return [sentMark(instance, event, ENVIRONMENT, [])];
    return receivers.flatMap((receiver) => {
      const sender = receiver !== instance && receiver.family === instance.family ? instance.name : undefined;
      return [
        sentMark(instance, event, receiver.name, []),
        ...deliver(instance, receiver, { event, sender }, data),
      ];
    });
  }

  /** An event that names no chart, and that its sender ignores, goes to the other charts that wait for it. */
  private receivers(event: string, target: string | undefined): ObjectInstance[] {
    const { instance } = this;
    const accepting = (chart: ObjectInstance | undefined): ObjectInstance[] =>
      chart?.translator.handles(event) ? [chart] : [];
    if (target === '#_parent')
      return instance.parent && instance.plan.invoker?.invoke.finalize.length
        ? [instance.parent]
        : accepting(instance.parent);
    const name = target?.replace(/^#_(scxml_)?/, '');
    const named =
      name === undefined ? undefined : (this.invocations.children().get(name) ?? instance.peers.get(name));
    if (named) return accepting(named);
    if (target === '' && instance.translator.handles(event)) return [instance];
    if (target?.startsWith('#_') && !target.startsWith('#_scxml_')) return [];
    return instance.peers
      .receiversOf(event)
      .filter((other) => other.family !== instance.family && !other.parent);
  }

  /** What is assumed of a send that may not go where its author meant it to. */
  private doubt(
    action: SendAction,
    scope: Scope,
    event: string,
    target: string | undefined,
    toHost: boolean,
  ): Statement[] {
    const { name, translator, builder } = this.instance;
    if (target === undefined)
      return translator.handles(event)
        ? this.unreadable(action, scope, `${event} to a target that is not known`)
        : [];
    if (toHost || !target.startsWith('#') || target.startsWith('#_scxml_')) return [];
    const sessions = [
      'internal',
      'parent',
      ...this.invocations.all.map(({ id }) => id),
      ...this.instance.peers.keys(),
    ];
    const known = sessions.map((session) => `#_${session}`);
    if (known.includes(target)) return [];
    const { position } = action;
    const text = `No chart is called "${target}", so ${event} is taken as an output. An interpreter may raise an error instead, and skip the actions after it.${didYouMean(target, known)}`;
    builder.report({ severity: 'warning', code: 'unknown-target', message: text, position });
    const id = `target ${target} of ${event}`;
    return [builder.assume(name, { id, kind: 'unknown-target', text, position })];
  }

  private unreadable(action: SendAction, scope: Scope, what: string): Statement[] {
    return new Effect(scope, { text: `send ${what}`, position: action.position }).unreadable(
      `send ${what}`,
      [],
    );
  }

  /** Runs `then` for each text that an attribute can have: empty when it is absent, and undefined when unknown. */
  private forEachText(
    attribute: string | Code | undefined,
    scope: Scope,
    then: (text: string | undefined) => Statement[],
  ): Statement[] {
    if (typeof attribute !== 'object') return then(attribute ?? '');
    const cases = textCases(this.instance.context.symbols, new Evaluation(scope, attribute).whole());
    return cases.flatMap(({ when: applies, text }) => when(applies, then(text)));
  }
}
