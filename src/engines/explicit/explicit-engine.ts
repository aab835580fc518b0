import { observeStrongFairness, type Compassion } from '../../system/fairness/compassion';
import { heedsFairness, type Question } from '../../system/question';
import type { System } from '../../system/system';
import { isTimed, withoutTimers } from '../../system/time/timers';
import type { Engine, EngineLimits, EngineReport, PartialSearch } from '../engine';
import { Budget, LimitReached } from '../budget';
import { DirectedSearch } from './directed/directed-search';
import {
  answersFrom,
  limitMet,
  partialAnswers,
  unknown,
  type Finding,
  type SomeFindings,
} from './search/answers';
import { explore } from './search/explore';
import { GraphAnswers, type Search } from './search/graph-answers';
import { Runs } from './search/runs';
import { StateStore } from './search/state-store';
import { isSafety, WatchList, type SafetyQuestion } from './search/watch-list';

/** A System with no more states than this keeps its count of states and its shortest runs. */
const BRIEF_STATES = 100_000;
/** Most that have more than this have far more, so the brief search goes on without its graph. */
const BRIEF_NODES = 10_000;
const DIRECTED_PATIENCE = 0.06;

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

function searchOf(system: System, questions: Question[], budget: Budget, compassion?: Compassion[]): Search {
  const watches = new WatchList(system, questions, compassion);
  const store = new StateStore(system, watches);
  return { system, questions, watches, store, budget, runs: new Runs(system, store) };
}

/** Ends early once it has found nothing new for a part of its time. The longer it has been finding, the longer it waits. */
function findByDirection(
  system: System,
  asked: Question[],
  budget: Budget,
  { deadline }: EngineLimits,
): SomeFindings {
  const began = Date.now();
  const patience = (deadline - began) * DIRECTED_PATIENCE;
  const questions = asked.filter(isSafety);
  const findings = new Map<Question, Finding>();
  if (questions.length === 0) return { findings };
  const search = searchOf(system, questions, budget);
  const directed = new DirectedSearch(system, search.store, search.watches.invariants, budget);
  let until: number | undefined;
  const collect = (): boolean => {
    for (const question of questions) {
      const failure = !findings.has(question) && safetyFailure(search, question);
      if (!failure) continue;
      findings.set(question, failure);
      until = Date.now() + patience + (Date.now() - began) / 4;
    }
    return (
      questions.every((question) => findings.has(question)) || Date.now() > (until ??= Date.now() + patience)
    );
  };
  const limit = limitMet(() => directed.run(collect));
  collect();
  return { findings, limit };
}

function answerAll(given: System, questions: Question[], limits: EngineLimits, budget: Budget): EngineReport {
  const { system, compassion } = questions.some(heedsFairness)
    ? observeStrongFairness(given)
    : { system: given, compassion: [] };
  const search = searchOf(system, questions, budget, compassion);
  const { watches, store } = search;

  const open = questions.filter(isSafety);
  const allHaveFailed = (): boolean => {
    while (open.length > 0 && safetyFailure(search, open.at(-1)!)) open.pop();
    return open.length === 0;
  };
  const { complete, limit, graph, spareBytes } = explore(store, budget, {
    needsGraph: watches.keepsGraph,
    mayStop: () =>
      limits.countNotNeeded === true && !(watches.keepsGraph && limits.search) && allHaveFailed(),
    ...(limits.search === 'brief' && { mostStates: BRIEF_STATES, mostNodes: BRIEF_NODES }),
  });
  if (complete && watches.keepsGraph && !graph && !limit)
    return answerAll(given, questions, { ...limits, search: undefined }, budget);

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

type Finder = (system: System, questions: Question[], budget: Budget, limits: EngineLimits) => SomeFindings;

const FINDERS: Record<Exclude<PartialSearch, 'brief'>, () => Promise<Finder>> = {
  directed: async () => findByDirection,
  reduced: async () => (await import('./network/answer-by-network')).findByNetwork,
  compositional: async () => (await import('./compositional/prove-by-parts')).proveByParts,
};

async function answerUntimed(
  system: System,
  questions: Question[],
  limits: EngineLimits,
  budget: Budget,
): Promise<EngineReport> {
  if (!limits.search || limits.search === 'brief') return answerAll(system, questions, limits, budget);
  const find = await FINDERS[limits.search]();
  const found = find(system, questions, budget, limits);
  return { answers: partialAnswers(questions, limits, budget, found), queueBounds: found.queueBounds };
}

/** Visits every reachable state, with the System compiled to WebAssembly. Timers are kept in zones. */
export const explicitEngine: Engine = {
  name: 'explicit',
  shortRuns: 'all',
  supports: () => true,
  async answer(system, questions, limits) {
    const budget = new Budget(limits);
    try {
      if (!isTimed(system)) return await answerUntimed(withoutTimers(system), questions, limits, budget);
      const { answerWithZones } = await import('./zones/answer-with-zones');
      return answerWithZones(system, questions, limits, budget);
    } catch (error) {
      if (error instanceof LimitReached) return { answers: questions.map(() => unknown(error, budget)) };
      throw error;
    }
  },
};
