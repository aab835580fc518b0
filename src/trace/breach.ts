/** Finds where a run breaks a rule about time. It reads only the run, and shares nothing with the monitor. */
import type { Atom } from '../properties/atom';
import type { Property } from '../properties/resolve';
import type { TimedRule } from '../properties/timed-rule';
import type { Lowered } from '../semantics/lowered';
import { addDurations } from '../system/time/timers';
import type { Replay } from './replay';
import { isWithin, NO, truthsAlong, YES } from './truth';

/** A moment in the state after a step: the first, or the last. */
interface Moment {
  step: number;
  isLast: boolean;
}

export interface Breach {
  /** The part of the rule that is broken, and the premises on the way to it. */
  rule: TimedRule<Atom> & { condition: Property };
  premises: Property[];
  /** Where the obligation arose. */
  from: Moment;
  /** The step that breaks it; for something awaited, the last step of the run. */
  step: number;
  /** The milliseconds from the one to the other, or to the end of the run. */
  elapsed: number;
}

export function findBreach(lowered: Lowered, root: TimedRule<Atom>, replay: Replay): Breach | undefined {
  const times = replay.steps.map(({ move }) => move.at ?? 0);
  const last = times.length - 1;
  const end = replay.run.until ?? times[last];
  const between: Replay = { ...replay, steps: replay.steps.map((step) => ({ ...step, marks: [] })) };
  const truths = new Map<Property, number[][]>();
  const truthOf = (condition: Property, { step, isLast }: Moment): number => {
    if (!truths.has(condition))
      truths.set(
        condition,
        [replay, between].map((view) => truthsAlong(lowered, condition, view).get(condition)!),
      );
    return truths.get(condition)![Number(isLast)][step];
  };
  const at = (step: number): Moment => ({ step, isLast: false });
  const firstSteps = new Map<TimedRule<Atom>, number[]>();
  /** From each step on, the first at which the rule's condition passes the test; past the end where there is none. */
  const firstStep = (
    rule: TimedRule<Atom> & { condition: Property },
    from: number,
    test: (truth: number) => boolean,
  ): number => {
    if (!firstSteps.has(rule)) {
      const first = new Array<number>(last + 2).fill(last + 1);
      for (let step = last; step >= 0; step--)
        first[step] = test(truthOf(rule.condition, at(step))) ? step : first[step + 1];
      firstSteps.set(rule, first);
    }
    return firstSteps.get(rule)![from];
  };

  function find(rule: TimedRule<Atom>, from: Moment, premises: Property[]): Breach | undefined {
    const since = (time: number): number => addDurations(time, -times[from.step + Number(from.isLast)]);
    switch (rule.kind) {
      case 'now':
        return !from.isLast && truthOf(rule.condition, from) === NO
          ? { rule, premises, from, step: from.step, elapsed: 0 }
          : undefined;
      case 'both':
        return find(rule.first, from, premises) ?? find(rule.second, from, premises);
      case 'if':
        return truthOf(rule.condition, from) === YES
          ? find(rule.then, from, [...premises, rule.condition])
          : undefined;
      case 'next':
        return from.isLast || from.step === last ? undefined : find(rule.then, at(from.step + 1), premises);
      case 'always':
        for (let step = from.step; step <= last && !from.isLast; step++) {
          const breach =
            find(rule.then, at(step), premises) ??
            (step < last && find(rule.then, { step, isLast: true }, premises));
          if (breach) return breach;
        }
        return undefined;
      case 'within': {
        const met = firstStep(rule, from.step, (truth) => truth !== NO);
        const elapsed = since(times.at(met) ?? end);
        return from.isLast || isWithin(elapsed, rule.bound)
          ? undefined
          : { rule, premises, from, step: Math.min(met, last), elapsed };
      }
      case 'throughout': {
        const step = firstStep(rule, from.step + Number(from.isLast), (truth) => truth === NO);
        return step <= last && isWithin(since(times[step]), rule.bound)
          ? { rule, premises, from, step, elapsed: since(times[step]) }
          : undefined;
      }
    }
  }

  return find(root, at(0), []);
}
