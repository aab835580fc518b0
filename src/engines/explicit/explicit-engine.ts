import { observeStrongFairness } from '../../system/fairness/compassion';
import { heedsFairness, type Question } from '../../system/question';
import type { System } from '../../system/system';
import { isTimed, withoutTimers } from '../../system/time/timers';
import type { Engine, EngineLimits, EngineReport } from '../engine';
import { Budget, LimitReached } from '../budget';
import { answersFrom, unknown, type Finding } from './search/answers';
import { explore } from './search/explore';
import { GraphAnswers, type Search } from './search/graph-answers';
import { Runs } from './search/runs';
import { StateStore } from './search/state-store';
import { isSafety, WatchList, type SafetyQuestion } from './search/watch-list';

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

function answerAll(given: System, questions: Question[], limits: EngineLimits, budget: Budget): EngineReport {
  const { system, compassion } = questions.some(heedsFairness)
    ? observeStrongFairness(given)
    : { system: given, compassion: [] };
  const watches = new WatchList(system, questions, compassion);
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
  const answers = answersFrom(questions, limits, budget, (question) => {
    const finding = isSafety(question)
      ? (safetyFailure(search, question) ?? (complete ? { holds: true } : undefined))
      : graphAnswers?.find(question);
    if (!finding) throw limit;
    return finding;
  });
  return complete && system === given ? { answers, reachableStates: String(store.size) } : { answers };
}

/** Visits every reachable state, with the System compiled to WebAssembly. Timers are kept in zones. */
export const explicitEngine: Engine = {
  name: 'explicit',
  shortRuns: 'all',
  supports: () => true,
  async answer(system, questions, limits) {
    const budget = new Budget(limits);
    try {
      if (!isTimed(system)) return answerAll(withoutTimers(system), questions, limits, budget);
      const { answerWithZones } = await import('./zones/answer-with-zones');
      return answerWithZones(system, questions, limits, budget);
    } catch (error) {
      if (error instanceof LimitReached) return { answers: questions.map(() => unknown(error, budget)) };
      throw error;
    }
  },
};
