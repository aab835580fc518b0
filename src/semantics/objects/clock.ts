import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import {
  allOf,
  and,
  arithmetic,
  compare,
  constant,
  FALSE,
  not,
  or,
  read,
  TRUE,
  type Term,
} from '../../system/term';
import { MAX_MAGNITUDE } from '../data/value';
import type { SystemBuilder } from '../emit/builder';

export interface Timer {
  owner: string;
  name: string;
  /** In milliseconds. A timer with an unknown delay fires in any order. */
  delay?: number;
  running: number;
  /** False for a timer that never runs at the same time. */
  overlaps(other: Timer): boolean;
}

interface Ordering {
  /** Time until it fires, counted from the last firing among the timers started with it. */
  left: number;
  /** No outside event has come since it was started. */
  recent: number;
  /** For each timer that it may overlap: both run, and no outside event came between their starts. */
  together: Map<Timer, number>;
  ticks: number;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** Time as order: timers started with no outside event between them fire by deadline, and others in any order. */
export class Clock {
  private readonly timers: Timer[] = [];
  private orderings?: Map<Timer, Ordering>;

  constructor(
    private readonly builder: SystemBuilder,
    private readonly name: string,
  ) {}

  timer(
    owner: string,
    name: string,
    delay: number | undefined,
    overlaps: Timer['overlaps'] = () => true,
  ): Timer {
    const known = delay !== undefined && Number.isInteger(delay) && delay <= MAX_MAGNITUDE;
    const timer = {
      owner,
      name,
      delay: known ? delay : undefined,
      overlaps,
      running: this.builder.flag(owner, `timer ${name}`),
    };
    this.timers.push(timer);
    return timer;
  }

  start(timer: Timer): Statement {
    return this.later('start', timer, (ordering) => [
      assign(timer.running, TRUE),
      ...(ordering
        ? [
            assign(ordering.left, constant(ordering.ticks)),
            assign(ordering.recent, TRUE),
            ...[...ordering.together].map(([other, together]) =>
              assign(together, read(this.ordering(other)!.recent)),
            ),
          ]
        : []),
    ]);
  }

  stop(timer: Timer): Statement {
    return this.later('stop', timer, (ordering) => {
      const others = ordering ? [ordering.left, ordering.recent, ...ordering.together.values()] : [];
      return [timer.running, ...others].map((variable) => assign(variable, FALSE));
    });
  }

  /** Only for a task given to `builder.later`, when every timer is known. */
  due(timer: Timer): Term {
    const ordering = this.ordering(timer);
    const earliest = [...(ordering?.together ?? [])].map(([other, together]) =>
      or(not(read(together)), compare('<=', read(ordering!.left), read(this.ordering(other)!.left))),
    );
    return and(read(timer.running), allOf(earliest));
  }

  /** Moves the clock to the timer's deadline. What starts now is ordered against the timers started with it. */
  fire(timer: Timer): Statement {
    return this.later('fire', timer, (ordering) => {
      const advance = [...(ordering?.together ?? [])].flatMap(([other, together]) => {
        const { left, recent } = this.ordering(other)!;
        return when(read(together), [
          assign(left, arithmetic('-', read(left), read(ordering!.left))),
          assign(recent, TRUE),
        ]);
      });
      return [this.outsideEvent(), ...advance, this.stop(timer)];
    });
  }

  /** An unknown time has passed. */
  outsideEvent(): Statement {
    return this.builder.callLater(`time passes ${this.name}`, `${this.name} lets time pass`, () =>
      [...this.allOrderings().values()].map(({ recent }) => assign(recent, FALSE)),
    );
  }

  stopAll(owner: string): Statement {
    return this.builder.callLater(`stop timers ${owner}`, `${owner} stops its timers`, () =>
      this.timers.filter((timer) => timer.owner === owner).map((timer) => this.stop(timer)),
    );
  }

  private later(
    verb: string,
    timer: Timer,
    make: (ordering: Ordering | undefined) => Statement[],
  ): Statement {
    return this.builder.callLater(`${verb} timer ${timer.running}`, `${verb} timer ${timer.name}`, () =>
      make(this.ordering(timer)),
    );
  }

  private ordering(timer: Timer): Ordering | undefined {
    return this.allOrderings().get(timer);
  }

  private allOrderings(): Map<Timer, Ordering> {
    if (this.orderings) return this.orderings;
    const { builder } = this;
    const orderings = (this.orderings = new Map<Timer, Ordering>());
    const timed = this.timers.filter(({ delay }) => delay !== undefined);
    const tick = timed.reduce((divisor, { delay }) => greatestCommonDivisor(divisor, delay!), 0) || 1;
    const orderingOf = (timer: Timer): Ordering => {
      const ticks = timer.delay! / tick;
      const ordering = orderings.get(timer) ?? {
        ticks,
        left: builder.variable(timer.owner, `timer ${timer.name} left`, { max: ticks }),
        recent: builder.flag(timer.owner, `timer ${timer.name} recent`),
        together: new Map(),
      };
      orderings.set(timer, ordering);
      return ordering;
    };
    timed.forEach((timer, index) => {
      for (const other of timed.slice(0, index).filter((earlier) => timer.overlaps(earlier))) {
        const together = builder.flag(timer.owner, `timer ${timer.name} with ${other.name}`);
        orderingOf(timer).together.set(other, together);
        orderingOf(other).together.set(timer, together);
      }
    });
    return orderings;
  }
}
