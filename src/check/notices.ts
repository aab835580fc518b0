import type { Happening, Lowered } from '../semantics/lowered';
import { atStep } from '../trace/explain';
import { unmarked, type Unmarked } from './exploration';
import type { Findings } from './findings';
import type { Result, Warning } from './report';

/** An assertion or a warning, which the lowering may have placed in several commands. */
export interface Notice {
  happening: Happening & { kind: 'assertion' | 'warning' };
  question: Unmarked;
}

/** Later warnings of a group come without a trace. */
const MAX_WARNING_TRACES = 50;

export function noticesOf({ happenings }: Lowered): Notice[] {
  const notices = new Map<string, Notice>();
  happenings.forEach((happening, mark) => {
    if (happening.kind !== 'assertion' && happening.kind !== 'warning') return;
    const key = JSON.stringify([happening.kind, happening.object, happening.subject, happening.element]);
    const notice = notices.get(key) ?? { happening, question: unmarked([]) };
    notice.question.marks.push(mark);
    notices.set(key, notice);
  });
  return [...notices.values()];
}

export function assertionResults(findings: Findings, notices: Notice[]): Result[] {
  return notices.flatMap(
    ({ happening: { kind, object, subject, element, position }, question }): Result[] => {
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
      ({ happening, question }) =>
        happening.kind === 'warning' && findings.exploration.answer(question).verdict === 'fails',
    )
    .flatMap(({ happening: { code, object, subject, element }, question }, index): Warning[] => {
      const judgement = index < MAX_WARNING_TRACES ? findings.judge(question).judgement : undefined;
      if (judgement?.verdict === 'unknown') return [];
      const id = findings.id('warning', object, subject);
      return [{ id, code, message: subject, object, element, trace: judgement?.trace }];
    });
}
