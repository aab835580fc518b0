import { deadlockTerm } from '../properties/atom';
import type { Lowered, LoweredObject } from '../semantics/lowered';
import { not, or } from '../system/term';
import type { StructuralQuestion } from '../trace/confirm';
import { atStep } from '../trace/explain';
import { listed } from '../trace/narrate';
import { lastStep } from '../trace/replay';
import { waitOf, waitSentence, waitsIn, type Wait } from '../trace/waiting';
import type { Findings, Judgement } from './findings';
import { offerRemedy, validEndRemedy, withheldEvents } from './remedies';
import type { Result } from './report';

/** With more objects than this, runs are fetched only for the stuck ones that no deadlock explains. */
export const FEW_OBJECTS = 8;
const MAX_LISTED_WAITS = 12;

export interface DeadlockQuestions {
  deadlock: StructuralQuestion;
  stuck: Map<LoweredObject, StructuralQuestion>;
}

export function activeObjects({ objects }: Lowered): LoweredObject[] {
  return objects.filter(({ kind }) => kind !== 'passive');
}

export function deadlockQuestions(lowered: Lowered): DeadlockQuestions {
  const progress = new Map(activeObjects(lowered).map(({ name }): [string, number[]] => [name, []]));
  lowered.markMeanings.forEach(({ kind, object }, mark) => {
    if (kind === 'fired' || kind === 'entered') progress.get(object)?.push(mark);
  });
  return {
    deadlock: { kind: 'invariant', condition: not(deadlockTerm(lowered)) },
    stuck: new Map(
      activeObjects(lowered).map((object) => [
        object,
        {
          kind: 'recoverable',
          goal: or(object.mayRest, lowered.cut),
          marks: progress.get(object.name) ?? [],
        },
      ]),
    ),
  };
}

export interface Deadlock {
  result: Result;
  /** The objects that it holds up. */
  waits: Map<LoweredObject, Wait>;
}

function lead({ trace }: Judgement, claim: string): string[] {
  return trace ? [`${atStep(trace, trace.steps.length - 1)}, ${claim}.`] : [];
}

/** `dead` holds the elements of the transitions that never fire. */
function remedyFor(findings: Findings, waits: Wait[], dead: Set<string>): Result['remedy'] {
  const deadEdges = waits.flatMap(({ edges }) => edges.filter(({ element }) => dead.has(element)));
  return (
    validEndRemedy(findings.settings, waits) ??
    offerRemedy(findings.settings, withheldEvents(findings.exploration.lowered, deadEdges))
  );
}

export function deadlockOf(findings: Findings, question: StructuralQuestion, dead: Set<string>): Deadlock {
  const { lowered } = findings.exploration;
  const names = activeObjects(lowered).map(({ name }) => name);
  const { judgement, replay } = findings.judge(question, [
    ...findings.hiddenRuns,
    ...findings.doubts.addingRuns,
  ]);
  const result: Result = {
    id: findings.id('deadlock-free', names[0]),
    kind: 'deadlock-free',
    subject: listed(names.length > 4 ? [...names.slice(0, 2), `${names.length - 2} other objects`] : names),
    ...judgement,
  };
  if (!replay) return { result, waits: new Map() };
  const waits = waitsIn(lowered, lastStep(replay).state);
  const unlisted = waits.length - MAX_LISTED_WAITS;
  const explanation = [
    ...lead(judgement, 'nothing more can happen'),
    ...waits.slice(0, MAX_LISTED_WAITS).map(waitSentence),
    ...(unlisted > 0 ? [`${unlisted} more wait too.`] : []),
  ];
  const place = waits.at(0)?.places.at(0);
  return {
    result: {
      ...result,
      explanation,
      remedy: remedyFor(findings, waits, dead),
      element: place?.element,
      position: place?.position,
    },
    waits: new Map(waits.map((wait) => [wait.object, wait])),
  };
}

export function stuckResult(
  findings: Findings,
  object: LoweredObject,
  question: StructuralQuestion,
  deadlock: Deadlock,
  dead: Set<string>,
): Result {
  const heading = {
    id: findings.id('never-stuck', object.name),
    kind: 'never-stuck' as const,
    subject: object.name,
    object: object.name,
  };
  const held = deadlock.waits.get(object);
  if (held) {
    // In a deadlock no path leads anywhere, so its run shows this too.
    const { id, engine, assumptions, trace, decidingStep } = deadlock.result;
    const shown = deadlock.waits.size <= FEW_OBJECTS ? { trace, decidingStep } : {};
    return {
      ...heading,
      verdict: 'fails',
      engine,
      assumptions,
      ...shown,
      explanation: [waitSentence(held)],
      causedBy: id,
    };
  }
  const { judgement, replay } = findings.judge(question, [
    ...findings.hiddenRuns,
    ...findings.doubts.addingRuns,
  ]);
  if (!replay) return { ...heading, ...judgement };
  const wait = waitOf(findings.exploration.lowered, object, lastStep(replay).state);
  return {
    ...heading,
    ...judgement,
    assumptions: [...new Set([...judgement.assumptions, ...findings.doubts.hidingRuns])],
    explanation: [
      ...lead(judgement, `${object.name} can never move again, whatever else happens`),
      waitSentence(wait),
    ],
    remedy: remedyFor(findings, [wait], dead),
    element: wait.places.at(0)?.element,
    position: wait.places.at(0)?.position,
  };
}
