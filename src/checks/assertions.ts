import type { MarkMeaning, Lowered } from '../semantics/lowered';
import { atLastStep } from './deadlock';
import type { DraftResult } from './draft';
import { neverMarked, type NeverMarked } from './exploration';
import type { Check, Findings } from './findings';
import type { Warning } from './report';

/** An assertion or a warning, which the lowering may have placed in several commands. */
export interface WatchedMark {
  markMeaning: MarkMeaning & { kind: 'assertion' | 'warning' };
  question: NeverMarked;
}

/** Later warnings of a group come without a trace. */
const MAX_WARNING_TRACES = 50;

export function watchedMarksOf({ markMeanings }: Lowered, kind: 'assertion' | 'warning'): WatchedMark[] {
  const watched = new Map<string, WatchedMark>();
  markMeanings.forEach((markMeaning, mark) => {
    if ((markMeaning.kind !== 'assertion' && markMeaning.kind !== 'warning') || markMeaning.kind !== kind)
      return;
    const key = JSON.stringify([markMeaning.object, markMeaning.subject, markMeaning.element]);
    const one = watched.get(key) ?? { markMeaning, question: neverMarked([]) };
    one.question.marks.push(mark);
    watched.set(key, one);
  });
  return [...watched.values()];
}

function assertionResult(findings: Findings, { markMeaning, question }: WatchedMark): DraftResult {
  const { object, subject, element, position } = markMeaning;
  const { judgement } = findings.judge(question);
  const id = findings.ids.next('assertion', object, subject);
  const explanation = atLastStep(judgement, 'this is violated');
  return { id, kind: 'assertion', subject, ...judgement, explanation, object, element, position };
}

function warningsOf(findings: Findings, watched: WatchedMark[]): Warning[] {
  return watched
    .filter(({ question }) => findings.exploration.answer(question).verdict === 'fails')
    .flatMap(({ markMeaning: { code, object, subject, element }, question }, index): Warning[] => {
      const judgement = index < MAX_WARNING_TRACES ? findings.judge(question).judgement : undefined;
      if (judgement?.verdict === 'unknown') return [];
      const id = findings.ids.next('warning', object, subject);
      return [{ id, code, message: subject, object, element, trace: judgement?.trace }];
    });
}

export const assertionCheck: Check = (lowered) => {
  const assertions = watchedMarksOf(lowered, 'assertion');
  const questions = assertions.map(({ question }) => question);
  return {
    questions,
    counterexamples: questions,
    results: (findings) => assertions.map((one) => assertionResult(findings, one)),
  };
};

export const warningCheck: Check = (lowered) => {
  const watched = watchedMarksOf(lowered, 'warning');
  return {
    questions: watched.map(({ question }) => question),
    results(findings): DraftResult[] {
      for (const warning of warningsOf(findings, watched)) findings.report.warnings.push(warning);
      return [];
    },
  };
};
