import type { Question } from '../../system/question';
import type { System } from '../../system/system';
import type { Answer, Engine, EngineLimits, EngineReport } from '../engine';
import { Budget, LimitReached } from '../budget';
import { explore } from './explore';
import { GraphAnswers, type Finding, type Search } from './graph-answers';
import { Runs } from './runs';
import { StateStore } from './state-store';
import { isSafety, WatchList, type SafetyQuestion } from './watch-list';

/** A failure among the states expanded so far. */
function safetyFailure({ store, watches, runs }: Search, question: SafetyQuestion): Finding | undefined {
  if (question.kind === 'invariant') {
    const state = store.breakerOf(watches.placeOf(question));
    return state === undefined ? undefined : { holds: false, run: () => runs.to(state) };
  }
  const passes = question.marks.flatMap((mark) => store.firstPassOf(mark) ?? []);
  if (passes.length === 0) return undefined;
  const first = passes.reduce((best, pass) => (pass.source < best.source ? pass : best));
  return { holds: false, run: () => runs.to(first.source, [first]) };
}

function unknown({ limit }: LimitReached, budget: Budget): Answer {
  const after = budget.states > 0 ? ` after ${budget.states.toLocaleString('en')} states` : '';
  const cause =
    limit === 'time' ? 'The time limit' : `The memory limit of ${Math.ceil(budget.memoryBytes / 2 ** 20)} MB`;
  return { verdict: 'unknown', reason: `${cause} was reached${after}.`, limit };
}

function answerAll(
  system: System,
  questions: Question[],
  limits: EngineLimits,
  budget: Budget,
): EngineReport {
  const watches = new WatchList(system, questions);
  const store = new StateStore(system, watches);
  const search: Search = { system, questions, watches, store, budget, runs: new Runs(system, store) };

  const open = questions.filter(isSafety);
  const allHaveFailed = (): boolean => {
    while (open.length > 0 && safetyFailure(search, open.at(-1)!)) open.pop();
    return open.length === 0;
  };
  const { complete, limit, graph, spareBytes } = explore(store, budget, {
    needsGraph: watches.keepsGraph,
    mayStop: () => limits.countNotNeeded === true && allHaveFailed(),
  });

  budget.activity = 'Checking the graph of states';
  const graphAnswers = graph && new GraphAnswers(search, graph, spareBytes);
  const find = (question: Question): Finding | undefined =>
    isSafety(question)
      ? (safetyFailure(search, question) ?? (complete ? { holds: true } : undefined))
      : graphAnswers?.find(question);
  const runsNotNeeded = new Set(limits.runsNotNeeded);
  const answers = questions.map((question, index): Answer => {
    try {
      const finding = find(question);
      if (!finding) return unknown(limit!, budget);
      const verdict = finding.holds ? 'holds' : 'fails';
      const run = runsNotNeeded.has(index) ? undefined : finding.run?.();
      return run ? { verdict, run } : { verdict };
    } catch (error) {
      if (error instanceof LimitReached) return unknown(error, budget);
      throw error;
    }
  });
  return complete ? { answers, reachableStates: String(store.size) } : { answers };
}

/** Visits every reachable state, with the System compiled to WebAssembly. */
export const explicitEngine: Engine = {
  name: 'explicit',
  supports: () => true,
  async answer(system, questions, limits) {
    const budget = new Budget(limits);
    try {
      return answerAll(system, questions, limits, budget);
    } catch (error) {
      if (error instanceof LimitReached) return { answers: questions.map(() => unknown(error, budget)) };
      throw error;
    }
  },
};
