import type { Bound } from '../semantics/lowered';
import { runUpTo } from '../trace/replay';
import { boundAssumption } from './assumptions';
import type { DraftResult } from './draft';
import type { NeverMarked } from './exploration';
import type { Check, Findings } from './findings';
import { fittedCapacity, LONGEST_FITTED_QUEUE } from './queue-growth';
import { boundRemedy } from './remedies';

function boundResult(findings: Findings, bound: Bound, question: NeverMarked): DraftResult {
  const { lowered, subject } = findings.exploration;
  const { judgement, replay } = findings.judge(question);
  const own = boundAssumption(bound).id;
  const result: DraftResult = {
    id: findings.ids.next('within-bounds', bound.key),
    kind: 'within-bounds',
    subject: bound.description,
    object: bound.object,
    ...judgement,
    assumptions: judgement.assumptions.filter(({ id }) => id !== own),
    notes: { ...judgement.notes, bound },
  };
  if (!replay) return result;
  const growth = findings.exploration.growthAt(bound, replay.run);
  if (growth && result.trace) {
    const { loopStart, perRound, run } = growth;
    const last = run.moves.length;
    const steps = last === loopStart + 1 ? `Step ${last}` : `Steps ${loopStart + 1} to ${last}`;
    return {
      ...result,
      trace: {
        ...result.trace,
        steps: result.trace.steps.slice(0, last + 1),
        loopStart,
        run: runUpTo(replay.run, last),
      },
      decidingStep: loopStart,
      explanation: [
        `The queue of ${bound.object} grows without end. ${steps} can repeat for ever, each time leaving ${perRound} more in it.`,
        'No run has been followed beyond this bound.',
      ],
    };
  }
  if ((fittedCapacity(bound) ?? LONGEST_FITTED_QUEUE) < LONGEST_FITTED_QUEUE) {
    const reason = `The queue of ${bound.object} needs more room than this, and a limit was reached before it had enough. Allow more time, or set its size.`;
    const { id, kind, subject: description, object, engine } = result;
    return {
      id,
      kind,
      subject: description,
      object,
      engine,
      verdict: 'unknown',
      assumptions: [],
      reason,
      reasonCode: 'time-limit',
    };
  }
  const step = replay.run.moves.length;
  const explanation = [
    `${step === 0 ? 'The start' : `Step ${step}`} would pass this bound, so the run is cut there.`,
    'Nothing that could follow it has been checked.',
  ];
  return {
    ...result,
    explanation,
    remedy: boundRemedy(lowered, subject.settings, bound, replay.steps.at(-2)?.state),
  };
}

/** Every search asks about the bounds, so this check has no questions of its own. */
export const boundsCheck: Check = () => ({
  questions: [],
  results: (findings) =>
    [...findings.exploration.bounds].map(([bound, question]) => boundResult(findings, bound, question)),
});
