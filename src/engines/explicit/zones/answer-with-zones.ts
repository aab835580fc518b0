import { observeStrongFairness } from '../../../system/fairness/compassion';
import { heedsFairness, type Question } from '../../../system/question';
import type { System } from '../../../system/system';
import { keepTimers, needsClock } from '../../../system/time/timers';
import { LimitReached, type Budget } from '../../budget';
import type { EngineLimits, EngineReport } from '../../engine';
import { answersFrom, type Finding } from '../search/answers';
import { isSafety, WatchList, type SafetyQuestion } from '../search/watch-list';
import { TimedAnswers, type TimedSearch } from './timed-answers';
import { TimedStates } from './timed-states';
import { ZoneSearch } from './zone-search';

/** A failure among the zones found so far. */
function safetyFailure(
  { states, zones, watches }: TimedSearch,
  question: SafetyQuestion,
): Finding | undefined {
  const failureAt = (group: number, further: number[]): Finding | undefined =>
    zones.hasReached(group)
      ? { holds: false, run: () => states.runOf([...zones.stepsTo(group), ...further]) }
      : undefined;
  if (question.kind === 'invariant') {
    const state = states.store.breakerOf(watches.placeOf(question));
    return state === undefined || !states.isDescribed(state)
      ? undefined
      : failureAt(states.firstGroup(state), []);
  }
  const step = Math.min(...question.marks.map((mark) => states.store.firstPassOf(mark)?.ordinal ?? Infinity));
  const group = step < states.steps.group.length ? states.steps.group.items[step] : undefined;
  return group === undefined || !states.isListed(group) ? undefined : failureAt(group, [step]);
}

/** `AG EF p` is the question whether `p` is recoverable, which has a quicker answer. */
function simplified(question: Question, system: System): Question {
  if (question.kind !== 'ctl' || system.justice.length > 0) return question;
  let { formula } = question;
  for (const kind of ['A', 'G', 'E', 'F']) {
    if (formula.kind !== kind || !('operand' in formula)) return question;
    formula = formula.operand;
  }
  return formula.kind === 'atom' ? { kind: 'recoverable', goal: formula.atom, marks: [] } : question;
}

/** Every answer is exact in dense time. States are counted without their clocks. */
export function answerWithZones(
  given: System,
  asked: Question[],
  limits: EngineLimits,
  budget: Budget,
): EngineReport {
  const clocked = keepTimers(given, needsClock);
  const questions = asked.map((question) => simplified(question, given));
  const { system, compassion } = questions.some(heedsFairness)
    ? observeStrongFairness(clocked)
    : { system: clocked, compassion: [] };
  const watches = new WatchList(system, questions, compassion);
  budget.checkClock();
  const states = new TimedStates(system, watches, budget);
  const search: TimedSearch = {
    questions,
    watches,
    states,
    zones: new ZoneSearch(states, budget, 'reach'),
    budget,
  };

  const open = questions.filter(isSafety);
  const allHaveFailed = (): boolean => {
    while (open.length > 0 && safetyFailure(search, open.at(-1)!)) open.pop();
    return open.length === 0;
  };
  let complete = false;
  let limit: LimitReached | undefined;
  try {
    complete = search.zones.run(
      () => limits.countNotNeeded === true && !watches.keepsGraph && allHaveFailed(),
    );
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    limit = error;
  }

  budget.activity = 'Checking the graph of states';
  let graphAnswers: TimedAnswers | undefined;
  const answers = answersFrom(questions, limits, budget, (question) => {
    const failure = isSafety(question) && safetyFailure(search, question);
    if (failure) return failure;
    if (!complete) throw limit;
    return isSafety(question) ? { holds: true } : (graphAnswers ??= new TimedAnswers(search)).find(question);
  });
  return complete && system === clocked ? { answers, reachableStates: String(states.size) } : { answers };
}
