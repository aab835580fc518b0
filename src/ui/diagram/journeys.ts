import type { Link } from '../../diagram/diagram';
import type { ElementId, Point } from '../../model/element';

/** One marker's way along a link, from and to a share of the step's time. */
export interface Journey {
  points: Point[];
  from: number;
  to: number;
}

const MOST_JOURNEYS = 60;

/** A link that begins where an earlier one ends is travelled after it, and the others at the same time. */
export function journeysOf(fired: ElementId[], linksById: Map<ElementId, Link[]>): Journey[] {
  const arrivals = new Map<ElementId | undefined, number>();
  const legs = fired
    .flatMap((id) => linksById.get(id) ?? [])
    .slice(0, MOST_JOURNEYS)
    .map(({ source, target, points }) => {
      const turn = arrivals.get(source) ?? 0;
      if (target !== undefined) arrivals.set(target, Math.max(turn + 1, arrivals.get(target) ?? 0));
      return { points, turn };
    });
  const turns = Math.max(0, ...legs.map(({ turn }) => turn + 1));
  return legs.map(({ points, turn }) => ({ points, from: turn / turns, to: (turn + 1) / turns }));
}
