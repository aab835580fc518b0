import type { Box, Point } from '../../model/element';
import { between, centre, contains, distance, grow, nearestIn, pointBox, simplified } from '../geometry';
import { isSymbol } from '../graph/compartments';
import type { GraphEdge, GraphNode } from '../graph/graph';

function isInside({ kind, box }: GraphNode, point: Point): boolean {
  const middle = centre(box);
  const [dx, dy] = [
    Math.abs(point.x - middle.x) / (box.width / 2),
    Math.abs(point.y - middle.y) / (box.height / 2),
  ];
  if (kind === 'choice') return dx + dy <= 1;
  if (kind === 'acceptEvent' && point.x < box.x + 12 * (1 - dy)) return false;
  if (kind === 'sendSignal' && point.x > box.x + box.width - 12 * dy) return false;
  return isSymbol(kind) ? Math.hypot(dx, dy) <= 1 : Math.max(dx, dy) <= 1;
}

/** Where the line from a point inside a shape to one outside meets its outline. */
function exitPoint(node: GraphNode, inner: Point, outer: Point): Point {
  let [low, high] = [0, 1];
  while ((high - low) * distance(inner, outer) > 0.1) {
    const middle = (low + high) / 2;
    if (isInside(node, between(inner, outer, middle))) low = middle;
    else high = middle;
  }
  return between(inner, outer, low);
}

/** Lengthens a line that ends on a shape's box, so that it meets a round or pointed outline. */
export function touchOutlines(points: Point[], { source, target }: GraphEdge): Point[] {
  const touch = (node: GraphNode, end: Point, before: Point): Point => {
    if (node.children.length > 0 || isInside(node, end) || distance(before, end) === 0) return end;
    const inner = between(
      before,
      end,
      1 + Math.min(node.box.width, node.box.height) / 2 / distance(before, end),
    );
    return isInside(node, inner) ? exitPoint(node, inner, end) : end;
  };
  const last = points.length - 1;
  return [
    touch(source, points[0], points[1]),
    ...points.slice(1, -1),
    touch(target, points[last], points[last - 1]),
  ];
}

/** The part of a shape that a line may aim at. */
function core({ kind, box }: GraphNode): Box {
  if (isSymbol(kind)) return pointBox(centre(box));
  return grow(box, -Math.min(10, box.width / 2, box.height / 2));
}

/** Makes a nearly level or upright stretch exactly so, where the end can move that far. */
function squared(end: Point, next: Point, area: Box): Point {
  const [dx, dy] = [Math.abs(end.x - next.x), Math.abs(end.y - next.y)];
  if (dx < dy && dx < 6 + dy / 6) return nearestIn(area, { x: next.x, y: end.y });
  if (dy < dx && dy < 6 + dx / 6) return nearestIn(area, { x: end.x, y: next.y });
  return end;
}

/** A line by way of the given points, the first and last of which only hint at where it meets the shapes. */
export function lineThrough(hints: Point[], { source, target }: GraphEdge): Point[] | undefined {
  const isOutside = (point: Point): boolean =>
    [source, target].every(({ box }) => !contains(grow(box, 6), pointBox(point)));
  const bends = hints
    .slice(1, -1)
    .filter(isOutside)
    .map((point) => ({ ...point }));
  if (source === target && bends.length < 2) return undefined;
  let [start, end] = [nearestIn(core(source), hints[0]), nearestIn(core(target), hints[hints.length - 1])];
  start = squared(start, bends[0] ?? end, core(source));
  end = squared(end, bends.at(-1) ?? start, core(target));
  if (bends.length > 0) {
    bends[0] = squared(bends[0], start, grow(pointBox(bends[0]), 8));
    bends[bends.length - 1] = squared(
      bends[bends.length - 1],
      end,
      grow(pointBox(bends[bends.length - 1]), 8),
    );
  }
  const points = [
    exitPoint(source, start, bends[0] ?? end),
    ...bends,
    exitPoint(target, end, bends.at(-1) ?? start),
  ];
  return distance(points[points.length - 2], points[points.length - 1]) < 9 ? undefined : simplified(points);
}
