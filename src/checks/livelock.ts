import { MAX_OWN_QUEUE, type Bound, type Lowered, type LoweredObject } from '../semantics/lowered';
import type { StructuralQuestion } from '../trace/confirm';
import { loopSentence } from '../trace/explain';
import { listed } from '../trace/narrate';
import type { Trace } from '../trace/trace';
import { boundSentence, growingCapacity } from './exploration';
import type { Findings } from './findings';
import { activeObjects } from './deadlock';
import { boundRemedy } from './remedies';
import type { Result } from './report';

/** An overflow is a livelock when the object took this many steps of its own in a row on the way to it. */
const LIVELOCK_STEPS = 8;

export function livelockQuestions(lowered: Lowered): Map<LoweredObject, StructuralQuestion> {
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

function boundResults(findings: Findings): Map<Bound, Result> {
  const { lowered, bounds } = findings.exploration;
  const results = [...bounds].map(([bound, question]): [Bound, Result] => {
    const others = findings.hiddenRuns.filter((sentence) => sentence !== boundSentence(bound));
    const { judgement, replay } = findings.judge(question, others);
    const result: Result = {
      id: findings.id('within-bounds', bound.key),
      kind: 'within-bounds',
      subject: bound.description,
      object: bound.object,
      ...judgement,
    };
    if (!replay) return [bound, result];
    const step = replay.run.moves.length;
    const explanation = [
      `${step === 0 ? 'The start' : `Step ${step}`} would pass this bound, so the run is cut there.`,
      'Nothing that could follow it has been checked.',
    ];
    const remedy = boundRemedy(lowered, findings.settings, bound, replay.steps.at(-2)?.state);
    return [bound, { ...result, explanation, remedy }];
  });
  return new Map(results);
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

/** The `livelock-free` and `within-bounds` results. An object's own queue that overflows belongs to both. */
export function livelockResults(
  findings: Findings,
  questions: Map<LoweredObject, StructuralQuestion>,
): Result[] {
  const bounds = boundResults(findings);
  const overflows = [...bounds].filter(
    ([bound, { trace }]) => trace && growingCapacity(bound) === MAX_OWN_QUEUE,
  );
  const livelocks = [...questions].map(([{ name }, question]): Result => {
    const heading = {
      id: findings.id('livelock-free', name),
      kind: 'livelock-free' as const,
      subject: name,
      object: name,
    };
    const { judgement } = findings.judge(question);
    const cycle = judgement.trace;
    const livelock: Result = { ...heading, ...judgement };
    if (cycle) {
      const claim = `${name} can take internal steps for ever, and then never handles another event.`;
      livelock.explanation = [
        claim,
        ...repeatedTransitions(cycle, cycle.loopStart ?? 0),
        ...loopSentence(cycle),
      ];
    }
    for (const [bound, overflow] of overflows) {
      const { trace, engine, assumptions } = overflow;
      const decidingStep = trace && bound.object === name ? livelockStart(trace, name) : undefined;
      if (!trace || decidingStep === undefined) continue;
      overflow.causedBy = heading.id;
      if (livelock.verdict === 'fails') continue;
      const claim = `After step ${decidingStep}, ${name} takes only internal steps, until its own queue overflows.`;
      const explanation = [claim, ...repeatedTransitions(trace, decidingStep)];
      Object.assign(livelock, {
        verdict: 'fails',
        reason: undefined,
        engine,
        assumptions,
        trace,
        decidingStep,
        explanation,
      });
    }
    return livelock;
  });
  return [...livelocks, ...bounds.values()];
}
