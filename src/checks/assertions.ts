import type { MarkMeaning, Lowered } from '../semantics/lowered';
import { atLastStep } from './deadlock';
import type { DraftResult } from './draft';
import { neverMarked, type NeverMarked } from './exploration';
import type { Check, Findings } from './findings';
import type { Warning } from './report';

/** An assertion or a warning, which the lowering may have placed in several commands. */
export interface Notice {
  markMeaning: MarkMeaning & { kind: 'assertion' | 'warning' };
  question: NeverMarked;
}

/** Later warnings of a group come without a trace. */
const MAX_WARNING_TRACES = 50;

export function noticesOf({ markMeanings }: Lowered, kind: 'assertion' | 'warning'): Notice[] {
  const notices = new Map<string, Notice>();
  markMeanings.forEach((markMeaning, mark) => {
    if ((markMeaning.kind !== 'assertion' && markMeaning.kind !== 'warning') || markMeaning.kind !== kind)
      return;
    const key = JSON.stringify([markMeaning.object, markMeaning.subject, markMeaning.element]);
    const notice = notices.get(key) ?? { markMeaning, question: neverMarked([]) };
    notice.question.marks.push(mark);
    notices.set(key, notice);
  });
  return [...notices.values()];
}

function assertionResult(findings: Findings, { markMeaning, question }: Notice): DraftResult {
  const { object, subject, element, position } = markMeaning;
  const { judgement } = findings.judge(question);
  const id = findings.ids.next('assertion', object, subject);
  const explanation = atLastStep(judgement, 'this is violated');
  return { id, kind: 'assertion', subject, ...judgement, explanation, object, element, position };
}

function warningsOf(findings: Findings, notices: Notice[]): Warning[] {
  return notices
    .filter(({ question }) => findings.exploration.answer(question).verdict === 'fails')
    .flatMap(({ markMeaning: { code, object, subject, element }, question }, index): Warning[] => {
      const judgement = index < MAX_WARNING_TRACES ? findings.judge(question).judgement : undefined;
      if (judgement?.verdict === 'unknown') return [];
      const id = findings.ids.next('warning', object, subject);
      return [{ id, code, message: subject, object, element, trace: judgement?.trace }];
    });
}

export const assertionCheck: Check = (lowered) => {
  const assertions = noticesOf(lowered, 'assertion');
  const questions = assertions.map(({ question }) => question);
  return {
    questions,
    counterexamples: questions,
    results: (findings) => assertions.map((notice) => assertionResult(findings, notice)),
  };
};

export const warningCheck: Check = (lowered) => {
  const notices = noticesOf(lowered, 'warning');
  return {
    questions: notices.map(({ question }) => question),
    results(findings): DraftResult[] {
      for (const warning of warningsOf(findings, notices)) findings.report.warnings.push(warning);
      return [];
    },
  };
};
