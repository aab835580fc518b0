import { TRUE, type Diagrams } from '../diagrams/diagrams';
import type { LocalRelation } from '../diagrams/event-table';
import type { Bdd } from '../diagrams/kernel';
import type { Layout } from '../encoding/layout';

/** A variable of fewer bits runs through its values quickly enough. */
const WIDE = 8;
const LARGEST_LEAP = 4000;
const WORK_FOR_ONE_DOUBLING = 200_000;

/**
 * An event that counts takes as many rounds as its counter has values. Composing it with itself doubles its stride
 * each time, and for most counters the relation stays small. The result allows one step of the event or several.
 */
export function leapOf(diagrams: Diagrams, layout: Layout, event: LocalRelation, held: Bdd[]): LocalRelation {
  const { written } = event;
  let isWide = false;
  for (let rest = written; rest !== TRUE; rest = diagrams.branch(rest, 1)) {
    isWide ||= layout.bits(layout.owners[diagrams.level(rest) >> 1]).length >= diagrams.threshold(WIDE);
  }
  if (!isWide || diagrams.size(event.relation) > LARGEST_LEAP) return event;
  let isCostly = false;
  const relation = diagrams.fixedPoint(event.relation, (leap) => {
    if (isCostly) return leap;
    const { work } = diagrams;
    const doubled = diagrams.or(leap, diagrams.compose(leap, leap, written));
    isCostly = diagrams.work - work > WORK_FOR_ONE_DOUBLING;
    return diagrams.size(doubled) > LARGEST_LEAP ? leap : doubled;
  });
  held.push(relation);
  return { relation, written };
}
