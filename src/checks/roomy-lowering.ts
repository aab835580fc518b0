import type { Settings } from '../model/settings';
import { MAX_OWN_QUEUE, type Bound, type Lowered, type LoweringOptions } from '../semantics/lowered';
import type { Valuation } from '../system/interpreter';
import { growingCapacity } from './exploration';
import { boundRemedy } from './remedies';
import type { Subject } from './subject';

// A single run needs none of the small bounds that keep a search finite.

/** A lowering in which every queue that may grow has grown in full, since no search tells what is needed. */
export function roomyLowering(
  subject: Subject,
  mentions?: string[],
): { lowered: Lowered; loweringOptions: LoweringOptions } {
  const lowered = subject.lower({ mentions });
  const growing = lowered.bounds.filter((bound) => growingCapacity(bound) !== undefined);
  if (growing.length === 0) return { lowered, loweringOptions: { mentions } };
  const loweringOptions = {
    mentions,
    capacities: Object.fromEntries(growing.map(({ key }) => [key, MAX_OWN_QUEUE])),
  };
  return { lowered: subject.lower(loweringOptions), loweringOptions };
}

/** The `current` settings with more room at this bound, unless it is the model's or the `user`'s own. */
export function liftedSettings(
  user: Settings,
  current: Settings,
  lowered: Lowered,
  bound: Bound,
  before?: Valuation,
  rangeGrowth?: number,
): Settings | undefined {
  const lifted = boundRemedy(lowered, current, bound, before, rangeGrowth)?.settings;
  const keepsOwn =
    user.variables.every((variable) => lifted?.variables.includes(variable)) &&
    Object.entries(user.queues).every(([object, capacity]) => lifted?.queues[object] === capacity);
  return keepsOwn ? lifted : undefined;
}
