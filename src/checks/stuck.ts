import { enginesFor } from '../engines/host';
import type { Lowered, LoweredObject, WaitingPoint } from '../semantics/lowered';
import { not, or } from '../system/term';
import type { StructuralQuestion } from '../trace/confirm';
import { waitOf, waitSentence, waitsIn, type Wait } from '../trace/waiting';
import { activeObjects, atLastStep, remedyForWaits } from './deadlock';
import type { DraftResult } from './draft';
import type { Check, Findings } from './findings';

/** With more objects than this, runs are fetched only for the stuck ones that no deadlock explains. */
const FEW_OBJECTS = 8;

interface Deadlock {
  result: DraftResult;
  /** The objects that it holds up. */
  waits: Map<LoweredObject, Wait>;
}

function deadlockIn(findings: Findings): Deadlock | undefined {
  const result = findings.failures('deadlock-free').at(0);
  if (!result?.notes?.lastState) return undefined;
  const waits = waitsIn(findings.exploration.lowered, result.notes.lastState);
  return { result, waits: new Map(waits.map((wait) => [wait.object, wait])) };
}

function objectQuestions(lowered: Lowered): Map<LoweredObject, StructuralQuestion> {
  const progress = new Map(activeObjects(lowered).map(({ name }): [string, number[]] => [name, []]));
  lowered.markMeanings.forEach(({ kind, object }, mark) => {
    if (kind === 'fired' || kind === 'entered') progress.get(object)?.push(mark);
  });
  return new Map(
    activeObjects(lowered).map((object) => [
      object,
      { kind: 'recoverable', goal: or(object.mayRest, lowered.cut), marks: progress.get(object.name) ?? [] },
    ]),
  );
}

function objectResult(
  findings: Findings,
  object: LoweredObject,
  question: StructuralQuestion,
  deadlock?: Deadlock,
): DraftResult {
  const { name } = object;
  const heading = {
    id: findings.ids.next('never-stuck', name),
    kind: 'never-stuck' as const,
    subject: name,
    object: name,
  };
  const held = deadlock?.waits.get(object);
  if (deadlock && held) {
    // In a deadlock no path leads anywhere, so its run shows this too.
    const { id, engine, assumptions, trace, decidingStep } = deadlock.result;
    const shown = deadlock.waits.size <= FEW_OBJECTS ? { trace, decidingStep } : {};
    const explanation = [waitSentence(held)];
    return {
      ...heading,
      verdict: 'fails',
      engine,
      confirmableBy: enginesFor(question),
      assumptions,
      ...shown,
      explanation,
      causedBy: id,
    };
  }
  const judgement = findings.judgeProgress(question);
  const state = judgement.notes?.lastState;
  if (!state) return { ...heading, ...judgement };
  const wait = waitOf(findings.exploration.lowered, object, state);
  const lead = atLastStep(judgement, `${name} can never move again, whatever else happens`) ?? [];
  const { element, position } = wait.places.at(0) ?? {};
  const remedy = remedyForWaits(findings, [wait]);
  return { ...heading, ...judgement, explanation: [...lead, waitSentence(wait)], remedy, element, position };
}

/** For a join or decision of an activity. Where the object deadlocks, this folds beneath that. */
function tokenResult(
  findings: Findings,
  object: LoweredObject,
  { name, obstacle, element, position }: WaitingPoint,
  question: StructuralQuestion,
  deadlock?: Deadlock,
): DraftResult {
  const judgement = findings.judgeProgress(question);
  return {
    id: findings.ids.next('never-stuck', object.name, name),
    kind: 'never-stuck',
    subject: `a token at ${name}`,
    ...judgement,
    explanation: atLastStep(judgement, `a token waits for ever at ${name}: ${obstacle}`),
    causedBy: judgement.trace && deadlock?.waits.has(object) ? deadlock.result.id : undefined,
    object: object.name,
    element,
    position,
  };
}

export const stuckCheck: Check = (lowered) => {
  const objects = [...objectQuestions(lowered)];
  const questions = objects.map(([, question]) => question);
  const tokens = lowered.objects.flatMap((object) =>
    (object.waits ?? []).map((point) => {
      const goal = or(not(point.waiting), object.mayRest, lowered.cut);
      return { object, point, question: { kind: 'recoverable', goal, marks: point.marks } as const };
    }),
  );
  return {
    questions,
    withoutRun: objects.length > FEW_OBJECTS ? questions : [],
    async results(findings, portfolio, deadline): Promise<DraftResult[]> {
      const deadlock = deadlockIn(findings);
      const unexplained = objects.flatMap(([object, question]) =>
        deadlock?.waits.has(object) ? [] : [question],
      );
      const wanted = [...unexplained, ...tokens.map(({ question }) => question)];
      await findings.exploration.fetchRuns(portfolio, wanted, deadline);
      return [
        ...objects.map(([object, question]) => objectResult(findings, object, question, deadlock)),
        ...tokens.map(({ object, point, question }) =>
          tokenResult(findings, object, point, question, deadlock),
        ),
      ];
    },
  };
};
