import type { Box, Point } from '../../model/element';
import { centre, gapToLine, grow, simplified } from '../geometry';
import { isSymbol } from '../graph/compartments';
import { isAtHome, type GraphEdge, type GraphNode } from '../graph/graph';
import type { Scene } from './scene';

const CORNER = 11;
const LEAST_STUB = 13;

/** Simpler lines for one that leaves a shape and at once steps aside: straight on, or out of the shape's flank. */
function shortcuts(points: Point[], node: GraphNode): Point[][] {
  if (points.length < 4) return [];
  const [start, first, second, third] = points;
  const [ahead, aside, length] =
    start.x === first.x ? (['y', 'x', 'width'] as const) : (['x', 'y', 'height'] as const);
  const heading = Math.sign(first[ahead] - start[ahead]);
  if (Math.sign(third[ahead] - second[ahead]) !== heading) return [];
  const [low, high, wanted] = [node.box[aside], node.box[aside] + node.box[length], second[aside]];
  const rest = points.slice(3);
  if (wanted >= low + CORNER && wanted <= high - CORNER)
    return isSymbol(node.kind) ? [] : [[{ ...start, [aside]: wanted }, ...rest]];
  if (node.kind === 'bar' || (wanted > low - LEAST_STUB && wanted < high + LEAST_STUB)) return [];
  const middle = centre(node.box)[ahead];
  const levels = isSymbol(node.kind)
    ? [middle]
    : node.children.length > 0
      ? [start[ahead] - heading * 24]
      : [middle, middle + 10 * heading, middle - 10 * heading];
  return levels.map((level) => [
    { ...start, [ahead]: level, [aside]: wanted < low ? low : high },
    { ...start, [ahead]: level, [aside]: wanted },
    ...rest,
  ]);
}

/** A line with fewer bends at one end and no more crossings, and its label's place. The scene must not hold either. */
export function straightened(
  edge: GraphEdge,
  points: Point[],
  end: 'source' | 'target',
  scene: Scene,
): { points: Point[]; label?: Box } | undefined {
  const oriented = (line: Point[]): Point[] => (end === 'source' ? line : line.toReversed());
  const from = oriented(points);
  for (const shortcut of shortcuts(from, edge[end])) {
    const line = simplified(oriented(shortcut));
    const fresh = [...shortcut.slice(0, 3 - from.length), from[2]];
    if (!scene.admits(fresh, edge, 9) || scene.crossings(line) > scene.crossings(points)) continue;
    if (!edge.label || !edge.labelled) return { points: line };
    const { box } = edge.label;
    const moved = { ...box, x: box.x + from[2].x - from[1].x, y: box.y + from[2].y - from[1].y };
    const isBeside = (place: Box): boolean => gapToLine(place, line) >= 2 && gapToLine(place, line) <= 9;
    const label = [box, moved].find(
      (place) =>
        isBeside(place) &&
        scene.hasRoom(grow(place, -1)) &&
        isAtHome(place, edge.source, edge.target) &&
        !scene.hasLine(grow(place, place === box ? 0 : 8)),
    );
    if (label) return { points: line, label };
  }
  return undefined;
}
