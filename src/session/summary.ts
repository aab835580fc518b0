import type { Subject } from '../checks/subject';
import type { PropertyProblem } from '../properties/problem';
import { mentionsOf, readProperty } from '../properties/resolve';
import { vocabularyOf, type Word } from '../properties/vocabulary';
import type { Lowered, LoweredObject } from '../semantics/lowered';

/** What can be said of a model without checking it: for completion, the assistant and the settings. */
export interface ModelSummary extends Pick<
  Lowered,
  'assumptions' | 'openQuestions' | 'bounds' | 'events' | 'fairnessNames' | 'diagnostics'
> {
  words: Word[];
  objects: Pick<LoweredObject, 'name' | 'className' | 'kind' | 'behaviours'>[];
}

export function summaryOf(subject: Subject): ModelSummary {
  const lowered = subject.lower();
  const { assumptions, openQuestions, bounds, events, fairnessNames, diagnostics } = lowered;
  const objects = lowered.objects.map(({ name, className, kind, behaviours }) => ({
    name,
    className,
    kind,
    behaviours,
  }));
  return {
    words: vocabularyOf(lowered),
    objects,
    assumptions,
    openQuestions,
    bounds,
    events,
    fairnessNames,
    diagnostics,
  };
}

export function validateProperty(subject: Subject, text: string): PropertyProblem[] {
  return readProperty(subject.lower({ mentions: mentionsOf([text]) }), text).problems;
}
