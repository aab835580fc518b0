import { allOf, and, TRUE, type Term } from '../../system/term';
import type { Part } from './tree';

/** A condition for each lifeline. */
export type Progress = Map<string, Term>;

export interface Outcome {
  /** For each lifeline in the part: nothing is left for it there. It means nothing unless the part is live. */
  settled: Progress;
  /** Nothing is left at all, not even a choice. */
  complete: Term;
}

export function reached(before: Progress, lifeline: string): Term {
  return before.get(lifeline) ?? TRUE;
}

export function merged(outcomes: Outcome[]): Outcome {
  const settled: Progress = new Map();
  for (const [lifeline, term] of outcomes.flatMap((outcome) => [...outcome.settled])) {
    settled.set(lifeline, and(reached(settled, lifeline), term));
  }
  return { settled, complete: allOf(outcomes.map(({ complete }) => complete)) };
}

export function after(before: Progress, part: Part, { settled }: Outcome): Progress {
  const next = new Map(before);
  // An event implies all that precedes it on its lifeline, so the earlier conditions can be dropped.
  for (const [lifeline, term] of settled)
    next.set(lifeline, part.kind === 'event' ? term : and(reached(before, lifeline), term));
  return next;
}
