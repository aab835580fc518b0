import type { Box, Point } from '../model/element';

export type Size = Pick<Box, 'width' | 'height'>;
export type Segment = [Point, Point];

export const right = (box: Box): number => box.x + box.width;
export const bottom = (box: Box): number => box.y + box.height;
export const centre = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
export const distance = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
export const pointBox = ({ x, y }: Point): Box => ({ x, y, width: 0, height: 0 });
export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, value));

export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function boxAround({ x, y }: Point, { width, height }: Size): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function grow({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function hull(boxes: Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, top, far, low] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    left = Math.min(left, box.x);
    top = Math.min(top, box.y);
    far = Math.max(far, right(box));
    low = Math.max(low, bottom(box));
  }
  return { x: left, y: top, width: far - left, height: low - top };
}

/** Boxes that only touch do not overlap. */
export function overlaps(a: Box, b: Box): boolean {
  return a.x < right(b) && b.x < right(a) && a.y < bottom(b) && b.y < bottom(a);
}

export function contains(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer)
  );
}

export function nearestIn(box: Box, { x, y }: Point): Point {
  return { x: clamp(x, box.x, right(box)), y: clamp(y, box.y, bottom(box)) };
}

export function segmentsOf(points: Point[]): Segment[] {
  return points.slice(1).map((point, index) => [points[index], point]);
}

export function sidesOf(box: Box): Segment[] {
  const [far, low] = [right(box), bottom(box)];
  const { x, y } = box;
  return segmentsOf([
    { x, y },
    { x: far, y },
    { x: far, y: low },
    { x, y: low },
    { x, y },
  ]);
}

export function lengthOf(points: Point[]): number {
  return segmentsOf(points).reduce((sum, [a, b]) => sum + distance(a, b), 0);
}

/** The point at a distance along a line, and the segment that it lies on. */
export function along(segments: Segment[], length: number): { point: Point; segment: Segment } {
  let left = length;
  for (const segment of segments) {
    const span = distance(...segment);
    if (left <= span && span > 0) return { point: between(...segment, left / span), segment };
    left -= span;
  }
  const segment = segments[segments.length - 1];
  return { point: segment[1], segment };
}

export function nearestOn([a, b]: Segment, point: Point): Point {
  const square = distance(a, b) ** 2 || 1;
  return between(a, b, clamp(((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / square, 0, 1));
}

/** Whether a segment passes through a box's inside: their spans overlap, and the box has corners on both sides of it. */
export function crosses(segment: Segment, box: Box): boolean {
  const a = segment[0];
  const b = segment[1];
  if (Math.max(a.x, b.x) <= box.x || Math.min(a.x, b.x) >= right(box)) return false;
  if (Math.max(a.y, b.y) <= box.y || Math.min(a.y, b.y) >= bottom(box)) return false;
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const offset = (box.x + box.width / 2 - a.x) * dy - (box.y + box.height / 2 - a.y) * dx;
  return 2 * Math.abs(offset) < Math.abs(dy) * box.width + Math.abs(dx) * box.height;
}

/** Without repeated points, or points in the middle of a straight stretch. */
export function simplified(points: Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of points) {
    if (kept.length > 0 && distance(kept[kept.length - 1], point) < 0.5) continue;
    if (kept.length > 1) {
      const [a, b] = kept.slice(-2);
      const area = Math.abs((b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x));
      if (area < 0.5 * distance(a, point)) kept.pop();
    }
    kept.push(point);
  }
  return kept.length > 1 ? kept : [points[0], points[points.length - 1]];
}

export function shift(points: Point[], dx: number, dy: number): void {
  for (const point of points) {
    point.x += dx;
    point.y += dy;
  }
}

/** The least distance from a box to a line. */
export function gapToLine(box: Box, points: Point[]): number {
  const corners = sidesOf(box).map(([corner]) => corner);
  const gaps = segmentsOf(points).flatMap((segment) => {
    if (crosses(segment, box)) return 0;
    return [...segment, ...corners.map((corner) => nearestOn(segment, corner))].map((near) =>
      distance(near, nearestIn(box, near)),
    );
  });
  return Math.min(...gaps);
}
