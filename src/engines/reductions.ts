/** Lets an engine that knows neither timers nor strong fairness answer what it can of a System that has them. */
import { dependsOnStrongFairness, weakenFairness } from '../system/fairness/compassion';
import { unfairnessOf } from '../system/fairness/unfairness';
import { subformulasOf } from '../system/formula/formula';
import { linearForm } from '../system/formula/linear-form';
import { stepsOf } from '../system/interpreter';
import { heedsFairness, type Formula, type Question } from '../system/question';
import type { Run, System } from '../system/system';
import { repeatsInTime, schedule } from '../system/time/schedule';
import { withTicks } from '../system/time/ticks';
import { isTimed, strongFairnessOf, withoutTimers } from '../system/time/timers';
import type { Answer, Engine, EngineLimits, EngineReport } from './engine';

/** One for each question. Undefined leaves it to the explicit engine. */
type SomeAnswers = (Answer | undefined)[];

type Answering = (questions: Question[], limits: EngineLimits) => Promise<SomeAnswers>;

/** Asks the questions that have a restatement. */
async function restating(
  questions: (Question | undefined)[],
  limits: EngineLimits,
  answer: Answering,
  withRun: (run: Run) => Run = (run) => run,
): Promise<SomeAnswers> {
  const asked = [...questions.keys()].filter((index) => questions[index]);
  const answers: SomeAnswers = questions.map(() => undefined);
  if (asked.length === 0) return answers;
  const notNeeded = new Set(limits.runsNotNeeded);
  const runsNotNeeded = [...asked.keys()].filter((place) => notNeeded.has(asked[place]));
  const given = await answer(
    asked.map((index) => questions[index]!),
    { ...limits, runsNotNeeded, countNotNeeded: true },
  );
  given.forEach((found, place) => {
    const run = found && found.verdict !== 'unknown' && !notNeeded.has(asked[place]) && found.run;
    answers[asked[place]] = run
      ? { verdict: found.verdict, wanders: found.wanders, run: withRun(run) }
      : found;
  });
  return answers;
}

/** CTL is taken only where it says the same as some LTL. */
function asLinear(question: Question): Question | undefined {
  if (question.kind !== 'ctl') return question;
  const formula = linearForm(question.formula);
  return formula && { kind: 'ltl', formula };
}

function plainly(engine: Engine, system: System): Answering {
  return (questions, limits) =>
    restating(
      questions.map((question) => (engine.supports(question) ? question : undefined)),
      limits,
      async (asked, within) => (await engine.answer(system, asked, within)).answers,
    );
}

function withGuesses(engine: Engine, given: System): Answering {
  return (questions, limits) => {
    const { system, guesses, restate } = weakenFairness(given);
    const restated = questions
      .map(asLinear)
      .map((question) =>
        question?.kind === 'ltl' ? { ...question, formula: restate(question.formula) } : question,
      );
    return restating(restated, limits, plainly(engine, system), (run) => ({
      ...run,
      startChoices: run.startChoices.slice(0, -guesses),
    }));
  };
}

/** Guessing is dear. It is needed only where the answer without strong fairness rests on a loop that is unfair. */
function withStrongFairness(engine: Engine, system: System): Answering {
  const isSettled = (question: Question, answer: Answer | undefined): boolean => {
    if (!dependsOnStrongFairness(system, question) || answer?.verdict === 'unknown') return true;
    if (!answer || !asLinear(question)) return false;
    if (answer.verdict === 'holds') return true;
    const steps = answer.run?.loopStart !== undefined && stepsOf(system, answer.run);
    return Array.isArray(steps) && !unfairnessOf(system, steps.slice(answer.run!.loopStart! + 1));
  };
  return async (questions, limits) => {
    const runsNotNeeded = limits.runsNotNeeded?.filter(
      (index) => !dependsOnStrongFairness(system, questions[index]),
    );
    const worthAsking = questions.map((question) =>
      dependsOnStrongFairness(system, question) && !asLinear(question) ? undefined : question,
    );
    const first = await restating(worthAsking, { ...limits, runsNotNeeded }, plainly(engine, system));
    const open = questions.map((question, index) =>
      isSettled(question, first[index]) ? undefined : question,
    );
    const second = await restating(open, limits, withGuesses(engine, system));
    return questions.map((_, index) => (open[index] ? second[index] : first[index]));
  };
}

function countsSteps(formula: Formula): boolean {
  return subformulasOf(formula).some(({ kind }) => kind === 'X');
}

/** Whether a run without timers is known to be possible with them too. */
function keepsTime(system: System, run: Run | undefined): boolean {
  const steps = run && stepsOf(system, run);
  if (!Array.isArray(steps)) return false;
  return run!.loopStart === undefined
    ? schedule(system, steps).ok
    : repeatsInTime(system, steps, run!.loopStart);
}

function inTime(engine: Engine, system: System): Answering {
  return async (given, limits) => {
    // Whether every moment has a way on cannot be told from whole ticks, nor from no time at all.
    const questions = given.map((question) =>
      question.kind === 'recoverable' ? undefined : asLinear(question),
    );
    // The partial searches could not split a System into processes if one tick moved them all.
    const ticked = !limits.search && withTicks(system);
    if (ticked) {
      const restated = questions.map((question) =>
        !question || (question.kind === 'ltl' && countsSteps(question.formula))
          ? undefined
          : ticked.restate(question),
      );
      return restating(restated, limits, withStrongFairness(engine, ticked.system), ticked.withoutTicks);
    }
    // Without its timers the System has more runs, so what holds there holds.
    const answers = await restating(
      questions,
      { ...limits, runsNotNeeded: [], isProvisional: undefined },
      withStrongFairness(engine, withoutTimers(system)),
    );
    return answers.map((answer) =>
      answer?.verdict === 'fails' && !keepsTime(system, answer.run) ? undefined : answer,
    );
  };
}

export async function answerByReduction(
  engine: Engine,
  system: System,
  questions: Question[],
  limits: EngineLimits,
): Promise<Omit<EngineReport, 'answers'> & { answers: SomeAnswers }> {
  const needsNone =
    !isTimed(system) && (strongFairnessOf(system).length === 0 || !questions.some(heedsFairness));
  const knowsAll = engine.name === 'explicit' && !(limits.search && isTimed(system));
  if (knowsAll || needsNone) return engine.answer(system, questions, limits);
  const answer = isTimed(system) ? inTime(engine, system) : withStrongFairness(engine, withoutTimers(system));
  return { answers: await answer(questions, limits) };
}
