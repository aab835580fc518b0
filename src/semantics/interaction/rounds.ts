// The counters of a loop in an interaction. Only a window of its rounds is under way at a time.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import {
  and,
  arithmetic,
  compare,
  conditional,
  constant,
  equals,
  FALSE,
  not,
  read,
  TRUE,
  type Term,
} from '../../system/term';
import type { Copy, InteractionMove } from './moves';
import type { Outcome } from './progress';
import type { Loop } from './tree';

export interface Round {
  running: Term;
  outcome: Outcome;
  variables: number[];
}

export class RoundCounters {
  readonly ended: number;
  readonly underWay: number;
  readonly leave: Statement[];
  private readonly begun: number;
  /** Rounds beyond this number need no counting. */
  private readonly counted: number;

  constructor(
    private readonly loop: Loop,
    private readonly window: number,
    variable: (name: string, max: number) => number,
  ) {
    this.counted = loop.max === Infinity ? loop.min : loop.max;
    this.begun = variable('loop rounds begun', this.counted);
    this.underWay = variable('loop rounds under way', window);
    this.ended = variable('loop ended', 1);
    this.leave = [assign(this.ended, TRUE), assign(this.begun, FALSE)];
  }

  /** A round is due, and the window has no room for it. */
  crowded(due: Term): Term {
    return this.window < this.loop.max ? and(due, equals(this.underWay, this.window)) : FALSE;
  }

  /** To begin a round, and to leave the loop. */
  moves(due: Term, tidy: Statement[], copy: Copy): InteractionMove[] {
    const { loop, begun, underWay, leave } = this;
    const { min, max } = loop;
    const few = min > 0 ? compare('<', read(begun), constant(min)) : FALSE;
    const more = arithmetic('+', read(begun), constant(1));
    const count =
      this.counted > 0 ? [assign(begun, max === Infinity ? conditional(few, more, read(begun)) : more)] : [];
    const last = max === Infinity ? [] : when(equals(begun, max), leave);
    const shared = { loop, crowded: this.crowded(due), tidy, copy };
    return [
      {
        ...shared,
        kind: 'round',
        forced: few,
        guard: max > 0 ? and(due, not(equals(underWay, this.window))) : FALSE,
        effect: [assign(underWay, arithmetic('+', read(underWay), constant(1))), ...count, ...last],
      },
      {
        ...shared,
        kind: 'exit',
        forced: max > 0 ? FALSE : TRUE,
        guard: min < max || max === 0 ? and(due, not(few)) : FALSE,
        effect: leave,
      },
    ];
  }

  /** If the oldest round is over, each takes the place of the one before it. */
  dropOldest(rounds: Round[]): Statement[] {
    const shift = rounds.flatMap(({ variables }, index) =>
      variables.map((variable, at) =>
        assign(variable, rounds[index + 1] ? read(rounds[index + 1].variables[at]) : FALSE),
      ),
    );
    const fewer = assign(this.underWay, arithmetic('-', read(this.underWay), constant(1)));
    return when(and(rounds[0].running, rounds[0].outcome.complete), [...shift, fewer]);
  }
}
