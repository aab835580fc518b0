// What lets the eye follow a picture from one version of its model to the next.
import type { Diagram } from '../../diagram/diagram';
import { centre } from '../../diagram/geometry';
import type { ElementId, Point } from '../../model/element';

const GLIDE: KeyframeAnimationOptions = { duration: 200, easing: 'ease-out' };
const MOST_TO_GLIDE = 150;

export interface Movement {
  /** How far the picture as a whole has moved within its frame. The camera makes up for that. */
  drift: Point;
  /** How far each shape has moved besides. */
  shifts: Map<ElementId, Point>;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

export function movementBetween(before: Diagram, after: Diagram): Movement {
  const old = new Map(before.shapes.map(({ id, box }) => [id, centre(box)]));
  const moves = after.shapes.flatMap(({ id, box }) => {
    const [from, to] = [old.get(id), centre(box)];
    return from ? { id, x: to.x - from.x, y: to.y - from.y } : [];
  });
  const drift = { x: median(moves.map(({ x }) => x)), y: median(moves.map(({ y }) => y)) };
  return { drift, shifts: new Map(moves.map(({ id, x, y }) => [id, { x: x - drift.x, y: y - drift.y }])) };
}

/** Shapes that have moved glide to their new places, and their lines fade in. */
export function glide(picture: Element, { links }: Diagram, { shifts }: Movement): void {
  if (shifts.size > MOST_TO_GLIDE) return;
  const moved = new Map([...shifts].filter(([, { x, y }]) => Math.hypot(x, y) > 8));
  const redrawn = new Set(
    links.flatMap(({ id, source = '', target = '' }) => (moved.has(source) || moved.has(target) ? id : [])),
  );
  for (const element of picture.querySelectorAll('.element')) {
    const id = element.getAttribute('data-element') ?? '';
    const shift = moved.get(id);
    if (shift) element.animate({ translate: [`${-shift.x}px ${-shift.y}px`, '0 0'] }, GLIDE);
    else if (redrawn.has(id)) element.animate({ opacity: [0.2, 1] }, GLIDE);
  }
}
