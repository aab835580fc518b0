import { dependsOnStrongFairness, weakenFairness } from '../system/fairness/compassion';
import { linearForm } from '../system/formula/linear-form';
import type { Question } from '../system/question';
import type { Run, System } from '../system/system';
import { durationText } from '../system/time/duration-text';
import { withTicks } from '../system/time/ticks';
import { isTimed, tickOf, withoutTimers } from '../system/time/timers';

/** Other tools can count further than our engines find worth while. */
const MOST_EXPORTED_TICKS = 1000;

/** A System and its questions, with no timers and no strong fairness, as SMV and Promela can state them. */
export interface PlainProblem {
  system: System;
  questions: Question[];
  /** Sentences: how something is stated, and what is left out. */
  remarks: string[];
  omissions: string[];
  givenRun: (run: Run) => Run;
}

function withoutTime(system: System, questions: Question[]): PlainProblem {
  const ticked = isTimed(system) ? withTicks(system, MOST_EXPORTED_TICKS) : undefined;
  if (ticked) {
    const remark = `Time passes in ticks of ${durationText(ticked.tick)}. Each tick is a step, which X counts, and every other step falls on a whole tick.`;
    return {
      system: ticked.system,
      questions: questions.map(ticked.restate),
      remarks: [remark],
      omissions: [],
      givenRun: ticked.withoutTicks,
    };
  }
  const omission = `Durations are left out, since a timer would have to count more than ${MOST_EXPORTED_TICKS} ticks of ${durationText(tickOf(system))}. A running timer may fire at any time, so a counterexample may be impossible in time.`;
  return {
    system: withoutTimers(system),
    questions,
    remarks: [],
    omissions: isTimed(system) ? [omission] : [],
    givenRun: (run) => run,
  };
}

export function plainProblem(given: System, asked: Question[]): PlainProblem {
  const untimed = withoutTime(given, asked);
  const dependent = untimed.questions.filter((question) => dependsOnStrongFairness(untimed.system, question));
  if (dependent.length === 0) return untimed;
  const linear = untimed.questions.map((question) =>
    question.kind === 'ltl'
      ? question.formula
      : question.kind === 'ctl'
        ? linearForm(question.formula)
        : undefined,
  );
  // A guess about the future would change what CTL says of a state.
  if (untimed.questions.some((question, index) => question.kind === 'ctl' && !linear[index])) {
    const omission =
      'Strong fairness, as of timers and queues, is left out, since one of the properties needs CTL. A counterexample may put off a step for ever.';
    return { ...untimed, omissions: [...untimed.omissions, omission] };
  }
  const { system, guesses, restate } = weakenFairness(untimed.system);
  return {
    ...untimed,
    system,
    questions: untimed.questions.map((question, index) =>
      linear[index] ? { kind: 'ltl', formula: restate(linear[index]) } : question,
    ),
    remarks: [
      ...untimed.remarks,
      'For strong fairness, a run guesses at its start which steps will cease to be possible. A wrong guess satisfies every property.',
    ],
    givenRun: (run) => untimed.givenRun({ ...run, startChoices: run.startChoices.slice(0, -guesses) }),
  };
}
