import type { Context } from './context';
import { describeVariables, initialise } from './data/initial-values';
import type { CodeSite } from './facts/solver';
import { arrivalSite } from './objects/dispatch';
import { environmentSite } from './objects/environment';
import type { ObjectInstance } from './objects/instance';
import { prepareTranslation } from './translation';

function codeSitesOf(instance: ObjectInstance): CodeSite[] {
  return [
    ...instance.translator.codeSites(),
    arrivalSite(instance, instance.mailbox),
    () => describeVariables(instance),
  ];
}

/**
 * Fills the context's facts, and freezes them. Only code is evaluated: guards, effects, and the data of events. That
 * is done by the functions that emission uses, so the two cannot disagree, and the terms that they make are dropped.
 */
export function analyse(context: Context): void {
  const { instances, channels } = prepareTranslation(context);
  const { solver } = context.facts;
  solver.solve([
    ...instances.filter(({ isScxml }) => !isScxml).map((instance) => () => initialise(instance)),
    ...instances.flatMap(codeSitesOf),
    ...channels.codeSites(),
  ]);
  // The environment offers what nothing sends, so it comes when the model's own sends are known.
  solver.solve(instances.map(environmentSite));
  solver.freeze();
}
