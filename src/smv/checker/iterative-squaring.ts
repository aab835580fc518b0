import { TRUE, type BddManager } from '../bdd/manager';
import type { LocalRelation } from '../bdd/event-table';
import type { Bdd } from '../bdd/kernel';
import type { Layout } from '../encoding/layout';

/** A variable of fewer bits runs through its values quickly enough. */
const WIDE = 8;
const LARGEST_RELATION = 4000;
const WORK_FOR_ONE_DOUBLING = 200_000;

/**
 * An event that counts takes as many rounds as its counter has values. Composing it with itself doubles its stride
 * each time, and for most counters the relation stays small. The result allows one step of the event or several.
 */
export function squaredRelation(
  bdds: BddManager,
  layout: Layout,
  event: LocalRelation,
  held: Bdd[],
): LocalRelation {
  const { written } = event;
  let isWide = false;
  for (let rest = written; rest !== TRUE; rest = bdds.branch(rest, 1)) {
    isWide ||= layout.bits(layout.owners[bdds.level(rest) >> 1]).length >= bdds.threshold(WIDE);
  }
  if (!isWide || bdds.size(event.relation) > LARGEST_RELATION) return event;
  let isCostly = false;
  const relation = bdds.fixedPoint(event.relation, (power) => {
    if (isCostly) return power;
    const { work } = bdds;
    const doubled = bdds.or(power, bdds.compose(power, power, written));
    isCostly = bdds.work - work > WORK_FOR_ONE_DOUBLING;
    return bdds.size(doubled) > LARGEST_RELATION ? power : doubled;
  });
  held.push(relation);
  return { relation, written };
}
