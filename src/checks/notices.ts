import type { MarkMeaning, Lowered } from '../semantics/lowered';
import { atStep } from '../trace/explain';
import { neverMarked, type NeverMarked } from './exploration';
import type { Findings } from './findings';
import type { Result, Warning } from './report';

/** An assertion or a warning, which the lowering may have placed in several commands. */
export interface Notice {
  markMeaning: MarkMeaning & { kind: 'assertion' | 'warning' };
  question: NeverMarked;
}

/** Later warnings of a group come without a trace. */
const MAX_WARNING_TRACES = 50;

export function noticesOf({ markMeanings }: Lowered): Notice[] {
  const notices = new Map<string, Notice>();
  markMeanings.forEach((markMeaning, mark) => {
    if (markMeaning.kind !== 'assertion' && markMeaning.kind !== 'warning') return;
    const key = JSON.stringify([
      markMeaning.kind,
      markMeaning.object,
      markMeaning.subject,
      markMeaning.element,
    ]);
    const notice = notices.get(key) ?? { markMeaning, question: neverMarked([]) };
    notice.question.marks.push(mark);
    notices.set(key, notice);
  });
  return [...notices.values()];
}

export function assertionResults(findings: Findings, notices: Notice[]): Result[] {
  return notices.flatMap(
    ({ markMeaning: { kind, object, subject, element, position }, question }): Result[] => {
      if (kind !== 'assertion') return [];
      const { judgement } = findings.judge(question);
      const { trace } = judgement;
      const explanation = trace && [`${atStep(trace, trace.steps.length - 1)}, this is violated.`];
      return [
        {
          id: findings.id(kind, object, subject),
          kind,
          subject,
          ...judgement,
          explanation,
          object,
          element,
          position,
        },
      ];
    },
  );
}

export function warningsOf(findings: Findings, notices: Notice[]): Warning[] {
  return notices
    .filter(
      ({ markMeaning, question }) =>
        markMeaning.kind === 'warning' && findings.exploration.answer(question).verdict === 'fails',
    )
    .flatMap(({ markMeaning: { code, object, subject, element }, question }, index): Warning[] => {
      const judgement = index < MAX_WARNING_TRACES ? findings.judge(question).judgement : undefined;
      if (judgement?.verdict === 'unknown') return [];
      const id = findings.id('warning', object, subject);
      return [{ id, code, message: subject, object, element, trace: judgement?.trace }];
    });
}
