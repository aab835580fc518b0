import { deadlockTerm } from '../properties/atom';
import type { Lowered, LoweredObject } from '../semantics/lowered';
import { not } from '../system/term';
import type { StructuralQuestion } from '../trace/confirm';
import { atStep } from '../trace/explain';
import { listed } from '../trace/narrate';
import { waitSentence, waitsIn, type Wait } from '../trace/waiting';
import type { DraftResult, Judgement } from './draft';
import type { Check, Findings } from './findings';
import { offerRemedy, validEndRemedy, withheldEvents, type DraftRemedy } from './remedies';

const MAX_LISTED_WAITS = 12;

export function activeObjects({ objects }: Lowered): LoweredObject[] {
  return objects.filter(({ kind }) => kind !== 'passive');
}

export function deadlockQuestion(lowered: Lowered): StructuralQuestion {
  return { kind: 'invariant', condition: not(deadlockTerm(lowered)) };
}

/** A sentence about the last step of the trace, if there is one. */
export function atLastStep({ trace }: Judgement, claim: string): string[] | undefined {
  return trace && [`${atStep(trace, trace.steps.length - 1)}, ${claim}.`];
}

export function remedyForWaits(findings: Findings, waits: Wait[]): DraftRemedy | undefined {
  const { lowered, subject } = findings.exploration;
  const dead = new Set(findings.failures('fires').map(({ element }) => element));
  const deadEdges = waits.flatMap(({ edges }) => edges.filter(({ element }) => dead.has(element)));
  return (
    validEndRemedy(subject.settings, waits) ??
    offerRemedy(subject.settings, withheldEvents(lowered, deadEdges))
  );
}

function deadlockResult(findings: Findings, question: StructuralQuestion): DraftResult {
  const { lowered } = findings.exploration;
  const names = activeObjects(lowered).map(({ name }) => name);
  const judgement = findings.judgeProgress(question);
  const result: DraftResult = {
    id: findings.ids.next('deadlock-free', names[0]),
    kind: 'deadlock-free',
    subject: listed(names.length > 4 ? [...names.slice(0, 2), `${names.length - 2} other objects`] : names),
    ...judgement,
  };
  const state = judgement.notes?.lastState;
  if (!state) return result;
  const waits = waitsIn(lowered, state);
  const unlisted = waits.length - MAX_LISTED_WAITS;
  const explanation = [
    ...(atLastStep(judgement, 'nothing more can happen') ?? []),
    ...waits.slice(0, MAX_LISTED_WAITS).map(waitSentence),
    ...(unlisted > 0 ? [`${unlisted} more wait too.`] : []),
  ];
  const { element, position } = waits.at(0)?.places.at(0) ?? {};
  return { ...result, explanation, remedy: remedyForWaits(findings, waits), element, position };
}

export const deadlockCheck: Check = (lowered) => {
  const question = deadlockQuestion(lowered);
  return {
    questions: [question],
    counterexamples: [question],
    results: (findings) => [deadlockResult(findings, question)],
  };
};
