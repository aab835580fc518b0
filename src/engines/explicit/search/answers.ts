import type { Question } from '../../../system/question';
import type { Run } from '../../../system/system';
import { LimitReached, type Budget } from '../../budget';
import type { Answer, EngineLimits, EngineReport } from '../../engine';
import { isSafety } from './watch-list';

/** A verdict whose run is worked out only on demand. */
export interface Finding {
  holds: boolean;
  run?: () => Run | undefined;
}

export function unknown({ limit }: LimitReached, { states, memoryBytes }: Budget): Answer {
  const cause =
    limit === 'time' ? 'The time limit' : `The memory limit of ${Math.ceil(memoryBytes / 2 ** 20)} MB`;
  return {
    verdict: 'unknown',
    limit,
    // Formatting a number is slow, and most such answers are replaced unread.
    get reason(): string {
      return `${cause} was reached${states > 0 ? ` after ${states.toLocaleString('en')} states` : ''}.`;
    },
  };
}

/** `find` throws the limit that keeps it from a finding. */
export function answersFrom(
  questions: Question[],
  limits: EngineLimits,
  budget: Budget,
  find: (question: Question) => Finding,
): Answer[] {
  const runsNotNeeded = new Set(limits.runsNotNeeded);
  return questions.map((question, index): Answer => {
    try {
      const finding = find(question);
      const verdict = finding.holds ? 'holds' : 'fails';
      const run = runsNotNeeded.has(index) ? undefined : finding.run?.();
      return run ? { verdict, run } : { verdict };
    } catch (error) {
      if (error instanceof LimitReached) return unknown(error, budget);
      throw error;
    }
  });
}

/** What a search that may leave questions open has found, and the limit that ended it. */
export interface SomeFindings extends Pick<EngineReport, 'queueBounds'> {
  findings: Map<Question, Finding>;
  limit?: LimitReached;
}

export function limitMet(work: () => void): LimitReached | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof LimitReached) return error;
    throw error;
  }
}

/** Such runs are seldom the shortest. Only those of safety can be shortened, since replay alone confirms them. */
export function partialAnswers(
  questions: Question[],
  limits: EngineLimits,
  budget: Budget,
  { findings, limit }: SomeFindings,
): Answer[] {
  const runsNotNeeded = new Set(limits.runsNotNeeded);
  return questions.map((question, index): Answer => {
    const finding = findings.get(question);
    if (!finding)
      return limit ? unknown(limit, budget) : { verdict: 'unknown', reason: 'This search cannot decide it.' };
    const run = runsNotNeeded.has(index) ? undefined : finding.run?.();
    const verdict = finding.holds ? 'holds' : 'fails';
    return run ? { verdict, run, wanders: isSafety(question) } : { verdict };
  });
}
