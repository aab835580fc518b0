import { MAX_OWN_QUEUE, type Lowered, type LoweredObject } from '../semantics/lowered';
import type { StructuralQuestion } from '../trace/confirm';
import { loopSentence } from '../trace/explain';
import { listed } from '../trace/narrate';
import type { Trace } from '../trace/trace';
import { activeObjects } from './deadlock';
import type { DraftResult } from './draft';
import { growingCapacity } from './exploration';
import type { Check, Findings } from './findings';

/** An overflow is a livelock when the object took this many steps of its own in a row on the way to it. */
const LIVELOCK_STEPS = 8;

function livelockQuestions(lowered: Lowered): Map<LoweredObject, StructuralQuestion> {
  const internal = new Map(activeObjects(lowered).map(({ name }): [string, number[]] => [name, []]));
  lowered.commands.forEach(({ object, cause }, command) => {
    if (cause === 'internal') internal.get(object)?.push(command);
  });
  return new Map(
    activeObjects(lowered).map((object) => [
      object,
      { kind: 'acyclic', commands: internal.get(object.name) ?? [] },
    ]),
  );
}

/** The step from which the object does nothing but internal steps, if it takes many. */
function livelockStart({ steps }: Trace, object: string): number | undefined {
  const calm = steps.findLastIndex(
    (step) => step.cause === 'start' || (step.object === object && step.cause !== 'internal'),
  );
  return steps.slice(calm + 1).filter((step) => step.object === object).length >= LIVELOCK_STEPS
    ? calm
    : undefined;
}

function repeatedTransitions({ steps }: Trace, from: number): string[] {
  const fired = steps
    .slice(from + 1)
    .flatMap(({ markMeanings }) => markMeanings.flatMap((h) => (h.kind === 'fired' ? [h.name] : [])));
  const names = [...new Set(fired.filter(Boolean))].slice(0, 4);
  return names.length > 0 ? [`It keeps taking ${listed(names)}.`] : [];
}

function cycleResult(findings: Findings, name: string, question: StructuralQuestion): DraftResult {
  const { judgement } = findings.judge(question);
  const { trace } = judgement;
  const explanation = trace && [
    `${name} can take internal steps for ever, and then never handles another event.`,
    ...repeatedTransitions(trace, trace.loopStart ?? 0),
    ...loopSentence(trace),
  ];
  const id = findings.ids.next('livelock-free', name);
  return { id, kind: 'livelock-free', subject: name, object: name, ...judgement, explanation };
}

/** Internal steps that fill the object's own queue never form a cycle. Such an overflow folds beneath the livelock. */
function livelockResult(findings: Findings, name: string, question: StructuralQuestion): DraftResult {
  let livelock = cycleResult(findings, name, question);
  for (const overflow of findings.failures('within-bounds')) {
    const { trace, engine, confirmableBy, assumptions, notes: { bound } = {} } = overflow;
    if (!trace || bound?.object !== name || growingCapacity(bound) !== MAX_OWN_QUEUE) continue;
    const decidingStep = livelockStart(trace, name);
    if (decidingStep === undefined) continue;
    overflow.causedBy = livelock.id;
    if (livelock.verdict === 'fails') continue;
    const explanation = [
      `After step ${decidingStep}, ${name} takes only internal steps, until its own queue overflows.`,
      ...repeatedTransitions(trace, decidingStep),
    ];
    const { id, kind, subject, object } = livelock;
    livelock = {
      id,
      kind,
      subject,
      object,
      verdict: 'fails',
      engine,
      confirmableBy,
      assumptions,
      trace,
      decidingStep,
      explanation,
    };
  }
  return livelock;
}

export const livelockCheck: Check = (lowered) => {
  const byObject = livelockQuestions(lowered);
  const questions = [...byObject.values()];
  return {
    questions,
    counterexamples: questions,
    results: (findings) =>
      [...byObject].map(([{ name }, question]) => livelockResult(findings, name, question)),
  };
};
