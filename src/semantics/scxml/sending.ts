import { parseDuration } from '../../code/duration';
import { parseExpression } from '../../code/parse-expression';
import type { NamedValue, SendAction } from '../../model/action';
import type { Code } from '../../model/element';
import { didYouMean } from '../../source/suggestion';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, FALSE, read, TRUE, type Term } from '../../system/term';
import { eitherOr } from '../core/choice';
import { Effect } from '../data/effects';
import { Evaluation, type Scope } from '../data/evaluation';
import { Slot } from '../data/slot';
import {
  compoundValue,
  textCases,
  textValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type Value,
} from '../data/value';
import { ENVIRONMENT } from '../lowered';
import type { Actor } from '../objects/actor';
import type { Timer } from '../objects/clock';
import { answerEvent, arrival } from '../objects/dispatch';
import { bindEventData } from '../objects/event-data';
import type { Mailbox } from '../objects/mailbox';
import { deliver, sentMark } from '../objects/signals';
import type { Invocations } from './invocations';

interface DelayedEvent {
  event: string;
  id?: string;
  receivers: Actor[];
  timer: Timer;
  data: Slot;
  hasData: boolean;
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

/** A chart's `<raise>`, `<send>` and `<cancel>`. */
export class Sending {
  private readonly delayed = new Map<string, DelayedEvent>();

  constructor(
    private readonly actor: Actor,
    private readonly internalQueue: Mailbox,
    private readonly invocations: Invocations,
  ) {}

  raise(event: string, data: Value = UNDEFINED_VALUE): Statement[] {
    const { actor } = this;
    if (!actor.conduct.handles(event)) return [sentMark(actor, event, ENVIRONMENT, [])];
    actor.world.knowledge.learn(`sent to ${actor.name}`, event);
    return [
      sentMark(actor, event, actor.name, []),
      ...this.internalQueue.post({ event, origin: 'own' }, data),
    ];
  }

  send(action: SendAction, scope: Scope): Statement[] {
    const data = payloadOf(action.payload, scope);
    if (typeof action.event !== 'string') this.actor.world.knowledge.learn('computed events', 'some');
    const id =
      action.id ??
      (action.idLocation && `${action.idLocation} ${action.position?.line}:${action.position?.column}`);
    const location = action.idLocation === undefined ? undefined : parseExpression(action.idLocation);
    const code = { text: action.idLocation ?? '', position: action.position };
    const storeId =
      location?.ok && id
        ? new Effect(scope, code).assign(location.expression, textValue(this.actor.world.symbols, id), code)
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
            const unseen = receivers.length === 0 && !this.actor.world.mentions.has(event);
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
    const { name, world, clock } = this.actor;
    return world.builder.callLater(
      `cancel ${name} ${id === undefined ? '' : `#${id}`}`,
      `cancel ${id ?? 'all'}`,
      () =>
        [...this.delayed.values()]
          .filter((pending) => id === undefined || pending.id === id)
          .flatMap(({ timer, stray, data }) => [clock.stop(timer), assign(stray, FALSE), ...data.clear()]),
    );
  }

  addCommands(): void {
    const { actor } = this;
    const { builder } = actor.world;
    builder.later(() => {
      for (const pending of this.delayed.values()) {
        const { timer, stray, event } = pending;
        this.expiry(
          pending,
          actor.clock.due(timer),
          [actor.clock.fire(timer)],
          pending.data.read(),
          pending.data.clear(),
        );
        const assumed = builder.assume(actor.name, {
          id: `stray ${actor.name} ${event}`,
          effect: 'adds-runs',
          text: `${event} can be sent again before its delay is over. The earlier copies may then arrive at any time, and their number is not counted.`,
        });
        const lastCopy = eitherOr(actor, `more ${event}`, [assign(stray, FALSE)], []);
        this.expiry(
          pending,
          read(stray),
          [builder.mark(assumed), actor.clock.outsideEvent(), ...lastCopy],
          pending.hasData ? UNKNOWN_VALUE : UNDEFINED_VALUE,
          [],
          'an earlier ',
        );
      }
    });
  }

  private expiry(
    { event, receivers, timer }: DelayedEvent,
    due: Term,
    before: Statement[],
    data: Value,
    after: Statement[],
    prefix = '',
  ): void {
    const { actor } = this;
    const name = `${prefix}${event} is due`;
    const guard = and(due, actor.quiet());
    const expire = [
      actor.world.builder.mark({ kind: 'timedOut', object: actor.name, label: event }),
      ...before,
    ];
    const meaning = { cause: 'timer', event, delay: timer.delay } as const;
    const fairness = `timer ${prefix}${timer.name}`;
    if (!receivers.includes(actor)) {
      actor.command(
        name,
        guard,
        [...expire, ...this.dispatch(event, receivers, data), ...after],
        meaning,
        fairness,
      );
      return;
    }
    const prelude = [
      ...expire,
      ...bindEventData(actor, event, data),
      ...after,
      ...arrival(actor, { event, origin: 'own' }, actor.name),
    ];
    answerEvent(
      actor,
      { name, guard, prelude, reactions: actor.conduct.reactions(event), unhandled: [] },
      meaning,
      fairness,
    );
  }

  private schedule(
    what: Pick<DelayedEvent, 'event' | 'id' | 'receivers'>,
    delay: number | undefined,
    data: Value,
  ): Statement[] {
    const { name, world, clock } = this.actor;
    const key = JSON.stringify([what.event, what.id, what.receivers.map((receiver) => receiver.name), delay]);
    const label = `${what.event}${delay === undefined ? '' : ` ${delay} ms`}`;
    const pending = this.delayed.get(key) ?? {
      ...what,
      timer: clock.timer(name, label, delay),
      data: new Slot(world, name, `data of timer ${this.delayed.size + 1}`),
      hasData: false,
      stray: world.builder.flag(name, `earlier ${label}`),
    };
    this.delayed.set(key, pending);
    pending.hasData ||= data !== UNDEFINED_VALUE;
    for (const receiver of what.receivers) world.knowledge.learn(`sent to ${receiver.name}`, what.event);
    return [
      ...when(read(pending.timer.running), [assign(pending.stray, TRUE)]),
      ...pending.data.write(data),
      clock.start(pending.timer),
    ];
  }

  private dispatch(event: string, receivers: Actor[], data: Value): Statement[] {
    const { actor } = this;
    if (receivers.length === 0) return [sentMark(actor, event, ENVIRONMENT, [])];
    return receivers.flatMap((receiver) => {
      const sender = receiver !== actor && receiver.family === actor.family ? actor.name : undefined;
      return [
        sentMark(actor, event, receiver.name, []),
        ...deliver(actor, receiver, { event, sender }, data),
      ];
    });
  }

  /** An event that names no chart, and that its sender ignores, goes to the other charts that wait for it. */
  private receivers(event: string, target: string | undefined): Actor[] {
    const { actor } = this;
    const accepting = (chart: Actor | undefined): Actor[] => (chart?.conduct.handles(event) ? [chart] : []);
    if (target === '#_parent')
      return actor.parent && actor.plan.invoker?.invoke.finalize.length
        ? [actor.parent]
        : accepting(actor.parent);
    const name = target?.replace(/^#_(scxml_)?/, '');
    const named =
      name === undefined
        ? undefined
        : (this.invocations.children().get(name) ?? actor.world.actors.get(name));
    if (named) return accepting(named);
    if (target === '' && actor.conduct.handles(event)) return [actor];
    if (target?.startsWith('#_') && !target.startsWith('#_scxml_')) return [];
    return actor.world.receiversOf(event).filter((other) => other.family !== actor.family && !other.parent);
  }

  /** What is assumed of a send that may not go where its author meant it to. */
  private doubt(
    action: SendAction,
    scope: Scope,
    event: string,
    target: string | undefined,
    toHost: boolean,
  ): Statement[] {
    const { name, conduct, world } = this.actor;
    if (target === undefined)
      return conduct.handles(event)
        ? this.unreadable(action, scope, `${event} to a target that is not known`)
        : [];
    if (toHost || !target.startsWith('#') || target.startsWith('#_scxml_')) return [];
    const sessions = [
      'internal',
      'parent',
      ...this.invocations.all.map(({ id }) => id),
      ...world.actors.keys(),
    ];
    const known = sessions.map((session) => `#_${session}`);
    if (known.includes(target)) return [];
    const { position } = action;
    const text = `No chart is called "${target}", so ${event} is taken as an output. An interpreter may raise an error instead, and skip the actions after it.${didYouMean(target, known)}`;
    world.builder.report({ severity: 'warning', code: 'unknown-target', message: text, position });
    const id = `target ${target} of ${event}`;
    return [world.builder.mark(world.builder.assume(name, { id, effect: 'hides-runs', text, position }))];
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
    const cases = textCases(this.actor.world.symbols, new Evaluation(scope, attribute).whole());
    return cases.flatMap(({ when: applies, text }) => when(applies, then(text)));
  }
}
