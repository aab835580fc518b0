import { isBranching, isCondition, unary } from '../system/formula/formula';
import type { Property } from '../properties/resolve';
import { faultAsEvidence } from '../trace/confirm';
import { explainProperty } from '../trace/explain';
import { assumptionsOn, narrate } from '../trace/narrate';
import { replayUpTo } from '../trace/replay';
import { NO, settlingStep, truthAt, truthRows, truthsAlong, YES } from '../trace/truth';
import type { SignedAnswer } from '../engines/portfolio';
import type { Exploration } from './exploration';
import { evidenceOf } from './evidence';
import type { DraftResult } from './draft';
import type { ListedAssumption } from './report';

export type PropertyEvidence =
  | { ok: false; fault: string }
  | {
      ok: true;
      shown: Pick<DraftResult, 'trace' | 'explanation' | 'decidingStep' | 'truth'>;
      /** The assumptions on the run. */
      assumptions: ListedAssumption[];
      /** The run alone settles the verdict. */
      isConclusive: boolean;
    };

/**
 * Confirms and explains the run that came with a verdict: a counterexample, or a witness. Only the run for
 * a CTL question may leave the property undecided.
 */
export function propertyEvidence(
  exploration: Exploration,
  given: Property,
  fairness: Property[],
  answer: SignedAnswer,
  mustDecide: boolean,
): PropertyEvidence {
  const { lowered, loweringOptions } = exploration;
  const property = isCondition(given) ? unary('G', given) : given;
  const truth = answer.verdict === 'holds' ? YES : NO;
  const claim = { property, fairness, truth, mustDecide };
  const evidence = evidenceOf(
    exploration,
    answer,
    (replay) => faultAsEvidence(lowered, claim, replay),
    mustDecide,
  );
  if (!evidence.ok) return evidence;

  // Where a first part of a lasso already breaks the property, the rest would only distract.
  const whole = truthsAlong(lowered, property, evidence.replay);
  const end = isBranching(property) ? undefined : settlingStep(property, whole, truth);
  const replay = end === undefined ? evidence.replay : replayUpTo(evidence.replay, end);
  const truths = end === undefined ? whole : truthsAlong(lowered, property, replay);
  const trace = narrate(lowered, loweringOptions, replay);
  const { sentences, decidingStep } = explainProperty(lowered, property, { replay, trace, truths }, truth);
  return {
    ok: true,
    shown: { trace, explanation: sentences, decidingStep, truth: truthRows(given, truths) },
    assumptions: assumptionsOn(lowered, replay.steps),
    isConclusive: truthAt(truths, property, 0) === truth,
  };
}
