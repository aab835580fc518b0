import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import type { PropertyProblem } from '../properties/problem';
import { mentionsOf, readProperty } from '../properties/resolve';
import { vocabularyOf, type Word } from '../properties/vocabulary';
import { lower } from '../semantics/lower';
import type { Lowered, LoweredObject } from '../semantics/lowered';

/** What can be said of a model without checking it: for completion, the assistant and the settings. */
export interface Survey extends Pick<
  Lowered,
  'assumptions' | 'bounds' | 'events' | 'fairnessNames' | 'diagnostics'
> {
  words: Word[];
  objects: Pick<LoweredObject, 'name' | 'className' | 'kind' | 'behaviours'>[];
}

export function survey(model: Model, settings: Settings): Survey {
  const lowered = lower(model, settings, {});
  const { assumptions, bounds, events, fairnessNames, diagnostics } = lowered;
  const objects = lowered.objects.map(({ name, className, kind, behaviours }) => ({
    name,
    className,
    kind,
    behaviours,
  }));
  return { words: vocabularyOf(lowered), objects, assumptions, bounds, events, fairnessNames, diagnostics };
}

export function validateProperty(model: Model, settings: Settings, text: string): PropertyProblem[] {
  return readProperty(lower(model, settings, { mentions: mentionsOf([text]) }), text).problems;
}
