import type { Lowered, LoweredObject, WaitingPoint } from '../semantics/lowered';
import { not, or } from '../system/term';
import type { StructuralQuestion } from '../trace/confirm';
import { atStep } from '../trace/explain';

import type { Findings } from './findings';
import type { Result } from './report';
import type { Deadlock } from './deadlock';

/** A join or decision of an activity, and the question whether a token there can always go on. */
export interface WaitCheck {
  object: LoweredObject;
  point: WaitingPoint;
  question: StructuralQuestion;
}

export function waitChecks({ objects, cut }: Lowered): WaitCheck[] {
  return objects.flatMap((object) =>
    (object.waits ?? []).map((point): WaitCheck => ({
      object,
      point,
      question: {
        kind: 'recoverable',
        goal: or(not(point.waiting), object.mayRest, cut),
        marks: point.marks,
      },
    })),
  );
}

/** Where the object deadlocks, its waits fold beneath that. */
export function waitResults(findings: Findings, checks: WaitCheck[], deadlock: Deadlock): Result[] {
  return checks.map(({ object, point: { name, obstacle, element, position }, question }) => {
    const { judgement } = findings.judge(question, [...findings.hiddenRuns, ...findings.doubts.addingRuns]);
    const { trace } = judgement;

    return {
      id: findings.id('never-stuck', object.name, name),
      kind: 'never-stuck',
      subject: `a token at ${name}`,
      ...judgement,
      explanation: trace && [
        `${atStep(trace, trace.steps.length - 1)}, a token waits for ever at ${name}: ${obstacle}.`,
      ],
      causedBy: trace && deadlock.waits.has(object) ? deadlock.result.id : undefined,
      object: object.name,
      element,
      position,
    };
  });
}
