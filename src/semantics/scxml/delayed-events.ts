import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, equals, FALSE, not, read, TRUE, type Term } from '../../system/term';
import { durationText } from '../../system/time/duration-text';
import { Slot } from '../data/slot';
import { UNDEFINED_VALUE, UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import { eitherOr } from '../emit/choice';
import type { CodeSite } from '../facts/solver';
import { UNDEFINED } from '../facts/symbols';
import { entryOf } from '../maps';
import type { Timer } from '../objects/clock';
import type { Delay } from '../objects/delay';
import { answerEvent, arrival } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';

export interface DelayedSend {
  event: string;
  id?: string;
  /** Where each copy puts an id of its own. */
  idLocation?: string;
  receivers: ObjectInstance[];
  /** Undefined where it is not known. */
  delay?: Delay;
}

interface Pending extends DelayedSend {
  /** Its key among the lowering's capacities. */
  key: string;
  copies: { timer: Timer; data: Slot }[];
  /** With an `idLocation` and several copies: 1 + the copy that was sent last, while that is pending. */
  newest?: number;
  /** It was sent with every copy in use, so some that are not counted are on their way. */
  stray: number;
}

function delayText({ earliest, latest }: Delay): string {
  return earliest === latest ? durationText(earliest) : `${durationText(earliest)}..${durationText(latest)}`;
}

/** Uncounted copies keep no data of their own. */
function strayData({ copies: [{ data }] }: Pending): SymbolicValue {
  return data.possibilities().tags.every((tag) => tag === UNDEFINED) ? UNDEFINED_VALUE : UNKNOWN_VALUE;
}

/** The events that a chart has sent with a delay, and that have not arrived yet. Each copy has a timer. */
export class DelayedEvents {
  private readonly pending = new Map<string, Pending>();

  constructor(
    private readonly instance: ObjectInstance,
    private readonly dispatch: (
      event: string,
      receivers: ObjectInstance[],
      data: SymbolicValue,
    ) => Statement[],
  ) {}

  schedule(send: DelayedSend, data: SymbolicValue): Statement[] {
    const { name, clock, facts } = this.instance;
    const key = `copies ${JSON.stringify([name, send.event, send.id, send.receivers.map((receiver) => receiver.name), send.delay])}`;
    const pending = entryOf(this.pending, key, () => this.declare(send, key));
    facts.delayedSends.add(key);
    for (const receiver of send.receivers) receiver.facts.sentEvents.add(send.event);
    const { copies, newest, stray } = pending;
    const use = (copy: number): Statement[] => [
      ...copies[copy].data.write(data),
      clock.start(copies[copy].timer),
      ...(newest === undefined ? [] : [assign(newest, constant(copy + 1))]),
    ];
    const overflow = [assign(stray, TRUE), this.uncounted(pending)];
    if (copies.length === 1) return [...when(clock.isRunning(copies[0].timer), overflow), ...use(0)];
    return copies.reduceRight(
      (otherwise, { timer }, copy) => when(clock.isRunning(timer), otherwise, use(copy)),
      [...overflow, ...use(0)],
    );
  }

  /** Withdraws the events with this id, or all of them. `from` is the expression that gave the id. */
  cancel(id?: string, from?: string): Statement {
    const { name, builder } = this.instance;
    return builder.callLater(`cancel ${JSON.stringify([name, id, from])}`, `cancel ${id ?? 'all'}`, () =>
      [...this.pending.values()].flatMap((pending) => {
        if (id !== undefined && pending.id !== id) return [];
        if (id !== undefined && pending.idLocation !== undefined) return this.cancelNewest(pending, from);
        return [
          ...pending.copies.flatMap((_, copy) => this.release(pending, copy)),
          assign(pending.stray, FALSE),
        ];
      }),
    );
  }

  /** Runs `then` if an event with this id is on its way. */
  whenPending(id: string, then: Statement[]): Statement {
    const { name, builder, clock } = this.instance;
    return builder.callLater(`pending ${JSON.stringify([name, id])}`, `if ${id} is pending`, () => {
      const copies = [...this.pending.values()].flatMap((pending) =>
        pending.id === id ? pending.copies : [],
      );
      return when(anyOf(copies.map(({ timer }) => clock.isRunning(timer))), then);
    });
  }

  /** What the arrival of each delayed event adds to the facts. */
  expirySite(): CodeSite {
    return () => {
      for (const key of this.instance.facts.delayedSends.items()) {
        const pending = this.pending.get(key)!;
        for (const data of [...pending.copies.map((copy) => copy.data.read()), strayData(pending)])
          this.handOver(pending, data, []);
      }
    };
  }

  addCommands(): void {
    const { instance } = this;
    instance.builder.later(() => {
      for (const pending of this.pending.values()) {
        const { copies, stray, event } = pending;
        copies.forEach(({ timer, data }, copy) => {
          const arrives = this.handOver(pending, data.read(), this.release(pending, copy));
          this.expiry(
            pending,
            `${event} is due`,
            instance.clock.isRunning(timer),
            arrives,
            `timer ${copies[0].timer.name}`,
            timer,
          );
        });
        const arrives = [
          this.uncounted(pending),
          ...eitherOr(instance, `more ${event}`, [assign(stray, FALSE)], []),
          ...this.handOver(pending, strayData(pending), []),
        ];
        this.expiry(
          pending,
          `an earlier ${event} is due`,
          read(stray),
          arrives,
          `timer an earlier ${copies[0].timer.name}`,
        );
      }
    });
  }

  private declare(send: DelayedSend, key: string): Pending {
    const { instance } = this;
    const { builder, clock, context } = instance;
    const { event, delay } = send;
    const count = context.variant.capacity(key) ?? 1;
    const name = delay ? `${event} ${delay.earliest} ms` : event;
    const label = delay ? `${event} after ${delayText(delay)}` : event;
    const copies = Array.from({ length: count }, (_, copy) => {
      const suffix = copy === 0 ? '' : ` ${copy + 1}`;
      return {
        timer: clock.timer({ name: name + suffix, label, event, delay }),
        data: new Slot(instance, `data of ${key}${suffix}`),
      };
    });
    const hasNewest = send.idLocation !== undefined && count > 1;
    const newest = hasNewest ? builder.variable(instance.name, `newest ${name}`, { max: count }) : undefined;
    return { ...send, key, copies, newest, stray: builder.flag(instance.name, `earlier ${name}`) };
  }

  private uncounted({ event, key, copies }: Pending): Statement {
    const { builder, name } = this.instance;
    return builder.overApproximate(name, {
      id: `stray ${key}`,
      kind: 'timer-copies',
      text: `${event} can be sent again and again before its delay is over. The earlier copies may then arrive at any time, and their number is not counted.`,
      room: { key, capacity: copies.length },
    });
  }

  private release({ copies, newest }: Pending, copy: number): Statement[] {
    return [
      this.instance.clock.stop(copies[copy].timer),
      ...copies[copy].data.clear(),
      ...(newest === undefined ? [] : when(equals(newest, copy + 1), [assign(newest, FALSE)])),
    ];
  }

  /** The location holds the id of the copy that was sent last. An id that was kept elsewhere may be an earlier one's. */
  private cancelNewest(pending: Pending, from?: string): Statement[] {
    const { builder, clock, name } = this.instance;
    const { copies, newest, stray, event, idLocation } = pending;
    const isNewest = (copy: number): Term => (newest === undefined ? TRUE : equals(newest, copy + 1));
    const cancelled = copies.flatMap((_, copy) => when(isNewest(copy), this.release(pending, copy)));
    if (from?.trim() === idLocation?.trim()) return cancelled;
    const others = copies.map(({ timer }, copy) => and(clock.isRunning(timer), not(isNewest(copy))));
    const assumed = builder.assume(name, {
      id: `cancel ${name} ${event} by ${from}`,
      kind: 'timer-copies',
      text: `Cancelling ${from} is taken to withdraw the ${event} that was sent last.`,
    });
    return [...when(anyOf([read(stray), ...others]), [assumed]), ...cancelled];
  }

  /** Sends a delayed event on, or makes it the chart's own current event. `after` runs once its data has been read. */
  private handOver({ event, receivers }: Pending, data: SymbolicValue, after: Statement[]): Statement[] {
    const { instance } = this;
    if (!receivers.includes(instance)) return [...this.dispatch(event, receivers, data), ...after];
    return [
      ...instance.eventData.bind(event, data),
      ...after,
      ...arrival(instance, { event, origin: 'own' }, instance.name),
    ];
  }

  private expiry(
    { event, receivers }: Pending,
    name: string,
    due: Term,
    arrives: Statement[],
    fairness: string,
    timer?: Timer,
  ): void {
    const { instance } = this;
    const guard = and(due, instance.quiet());
    const prelude = [
      instance.builder.mark({ kind: 'timedOut', object: instance.name, label: event }),
      ...arrives,
    ];
    const meaning = { cause: 'timer', event, timer: timer?.index } as const;
    if (!receivers.includes(instance)) return instance.command(name, guard, prelude, meaning, fairness);
    answerEvent(
      instance,
      { name, guard, prelude, reactions: instance.translator.reactions(event), unhandled: [] },
      meaning,
      fairness,
    );
  }
}
