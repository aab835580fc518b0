import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { anyOf, FALSE, read, TRUE, type Term } from '../../system/term';
import type { DraftTimer } from '../emit/builder';
import type { Owner } from '../emit/owner';
import { TIME_BOUND, type TimerMeaning } from '../lowered';
import type { Delay } from './delay';

export type Timer = DraftTimer;

export interface TimerPlan extends Omit<TimerMeaning, 'object'> {
  /** Unique among its object's timers. */
  name: string;
  /** Undefined where the model does not tell. */
  delay: Delay | undefined;
}

/** An object's timers. A command fires one by giving its `index` as the `timer` of its meaning. */
export class Clock {
  constructor(private readonly owner: Owner & { readonly isScxml?: boolean }) {}

  timer({ name, delay, ...shown }: TimerPlan): Timer {
    const { builder, name: object } = this.owner;
    const index = builder.timers.length;
    builder.timers.push({
      index,
      name,
      meaning: { object, ...shown },
      running: builder.flag(object, `timer ${name}`),
      started: builder.markOf({ kind: 'timerStarted', object, label: shown.label, timer: index }),
      isKnown: delay !== undefined,
      earliest: delay?.earliest ?? 0,
      latest: delay?.latest ?? Infinity,
      lacksUnit: delay?.lacksUnit === true && !this.owner.isScxml,
    });
    if (!delay) builder.timersOfUnknownDelay.push(builder.timers[index]);
    return builder.timers[index];
  }

  start(timer: Timer): Statement {
    return this.owner.builder.callLater(`start timer ${timer.index}`, `start timer ${timer.name}`, () => [
      assign(timer.running, TRUE),
      { kind: 'mark', mark: timer.started },
      ...this.unknownDelays(timer),
      ...this.unknownUnit(timer),
    ]);
  }

  /** A delay that is not known matters once something else measures time beside it: a timer, or a property. */
  private unknownDelays(started: Timer): Statement[] {
    const { builder, context } = this.owner;
    const isMeasured = context.mentions.has(TIME_BOUND);
    const assumed = ({ name, meaning: { object, label, element } }: Timer): Statement[] => [
      builder.overApproximate(object, {
        id: `delay ${object} ${name}`,
        kind: 'unknown-delay',
        text: `The delay of "${label}" in ${object} is not known, so it may be of any length.`,
        element,
      }),
    ];
    const ofRivals = (isMeasured ? [] : builder.timersOfUnknownDelay).flatMap((timer) =>
      timer === started ? [] : when(read(timer.running), assumed(timer)),
    );
    if (started.isKnown || (builder.timers.length === 1 && !isMeasured)) return ofRivals;
    const rivals = builder.timers.filter((timer) => timer !== started);
    return [
      ...ofRivals,
      ...when(isMeasured ? TRUE : anyOf(rivals.map(({ running }) => read(running))), assumed(started)),
    ];
  }

  private unknownUnit({ lacksUnit, meaning: { object, element } }: Timer): Statement[] {
    const { builder, context } = this.owner;
    if (!lacksUnit) return [];
    const meetsUnits =
      context.mentions.has(TIME_BOUND) ||
      builder.timers.some((timer) => timer.isKnown && !timer.lacksUnit && timer.latest > 0);
    if (!meetsUnits) return [];
    return [
      builder.assume(object, {
        id: 'delay unit',
        kind: 'delay-unit',
        text: 'A delay with no unit is taken to be in milliseconds.',
        element,
      }),
    ];
  }

  stop(timer: Timer): Statement {
    return assign(timer.running, FALSE);
  }

  isRunning(timer: Timer): Term {
    return read(timer.running);
  }

  stopAll(): Statement {
    const { builder, name } = this.owner;
    return builder.callLater(`stop timers ${name}`, `${name} stops its timers`, () =>
      builder.timers
        .filter(({ meaning }) => meaning.object === name && !meaning.inChannel)
        .map((timer) => this.stop(timer)),
    );
  }
}
