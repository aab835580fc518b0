import type { Box, Point } from '../../model/element';
import { between, centre, crossing, distance, distanceToBox } from '../xmi/drawings/geometry';
import type { Cell } from './cells';

function anchorOf({ style }: Cell, side: 'exit' | 'entry', box: Box): Point | undefined {
  const [x, y] = [style.get(`${side}X`), style.get(`${side}Y`)].map(Number);
  return Number.isFinite(x + y) ? { x: box.x + x * box.width, y: box.y + y * box.height } : undefined;
}

/** Near enough to the line that draw.io draws, for laying it out and for finding its label. */
export function routeOf(edge: Cell, source: Box | undefined, target: Box | undefined): Point[] {
  const isSquare = /orthogonal|elbow|segment/i.test(edge.style.get('edgeStyle') ?? '');
  const fixed = [
    edge.source && source ? anchorOf(edge, 'exit', source) : edge.start,
    edge.target && target ? anchorOf(edge, 'entry', target) : edge.end,
  ];
  const [from, to] = [source, target].map((box, index) => fixed[index] ?? (box && centre(box)));
  if (!from || !to) return [];
  const leave = (box: Box | undefined, own: Point, next: Point): Point => {
    if (!box || distanceToBox(box, next) === 0) return own;
    const inLine = {
      x: isSquare && next.x >= box.x && next.x <= box.x + box.width ? next.x : own.x,
      y: isSquare && next.y >= box.y && next.y <= box.y + box.height ? next.y : own.y,
    };
    return crossing(box, inLine, next);
  };
  return [
    fixed[0] ?? leave(source, from, edge.bends.at(0) ?? to),
    ...edge.bends,
    fixed[1] ?? leave(target, to, edge.bends.at(-1) ?? from),
  ];
}

export function distanceToRoute(route: Point[], box: Box): number {
  const middle = centre(box);
  return route.slice(1).reduce((least, end, index) => {
    const start = route[index];
    const along = (middle.x - start.x) * (end.x - start.x) + (middle.y - start.y) * (end.y - start.y);
    const nearest = between(start, end, Math.min(1, Math.max(0, along / (distance(start, end) ** 2 || 1))));
    // Of two lines that touch a text, the one nearer its middle has it.
    return Math.min(least, distanceToBox(box, nearest) + distance(nearest, middle) / 10);
  }, Infinity);
}
