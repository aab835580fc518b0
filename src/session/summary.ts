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
  /** The events and transitions that strong fairness can be assumed of. */
  choices: string[];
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
  const edges = lowered.objects.flatMap(({ name, edges }) =>
    edges.map((edge) => ({ object: name, ...edge })),
  );
  const transitions = edges.map(({ object, description }) =>
    objects.length > 1 ? `${object}.${description}` : description,
  );
  return {
    words: vocabularyOf(lowered),
    choices: [
      ...new Set([
        ...edges.flatMap(({ events, names }) => events.filter((event) => names.includes(event))),
        ...transitions,
      ]),
    ],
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
