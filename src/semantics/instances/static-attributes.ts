import type { Attribute } from '../../model/structure';
import type { ModelIndex } from './model-index';
import type { ObjectPlan } from './object-plan';

/** For each class with static attributes, the first of its objects. The others use that one's (UML 2.5.1, 9.4.3.2). */
export function staticHoldersOf(index: ModelIndex, plans: readonly ObjectPlan[]): Map<string, string> {
  const holders = new Map<string, string>();
  for (const plan of plans) {
    for (const { name, attributes } of index.lineage(plan.class))
      if (!holders.has(name) && attributes.some((attribute) => attribute.static))
        holders.set(name, plan.name);
  }
  return holders;
}

/** An instance that gives a static attribute a value gives it for all. */
export function spreadStaticValues(index: ModelIndex, plans: readonly ObjectPlan[]): void {
  const statics = (plan: ObjectPlan): Attribute[] =>
    index.lineage(plan.class).flatMap(({ attributes }) => attributes.filter((attribute) => attribute.static));
  const given = new Map(
    plans.flatMap((plan) =>
      statics(plan).flatMap(({ id, name }) =>
        plan.values.has(name) ? [[id, plan.values.get(name)!] as const] : [],
      ),
    ),
  );
  for (const plan of given.size > 0 ? plans : [])
    for (const { id, name } of statics(plan)) if (given.has(id)) plan.values.set(name, given.get(id)!);
}
