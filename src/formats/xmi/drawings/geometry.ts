import type { Box, Point } from '../../../model/element';

/** Some locales save a decimal comma. */
export function coordinate(text: string | undefined): number {
  const value = Number.parseFloat(text?.replace(',', '.') ?? '');
  return Number.isFinite(value) ? Math.round(value * 10) / 10 : 0;
}

export function numbersIn(text: string): number[] {
  return (text.match(/-?\d+(\.\d+)?/g) ?? []).map(coordinate);
}

export function pairs(numbers: number[]): Point[] {
  return numbers.flatMap((x, index) =>
    index % 2 === 0 && index + 1 < numbers.length ? [{ x, y: numbers[index + 1] }] : [],
  );
}

export function centre(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function area(box: Box): number {
  return box.width * box.height;
}

export function distance(from: Point, to: Point): number {
  return Math.hypot(from.x - to.x, from.y - to.y);
}

function nearestInside(box: Box, { x, y }: Point): Point {
  return {
    x: Math.min(Math.max(x, box.x), box.x + box.width),
    y: Math.min(Math.max(y, box.y), box.y + box.height),
  };
}

export function distanceToBox(box: Box, point: Point): number {
  return distance(point, nearestInside(box, point));
}

export function nearestOnBorder(box: Box, point: Point): Point {
  const { x, y } = nearestInside(box, point);
  const sides = [
    { x: box.x, y },
    { x: box.x + box.width, y },
    { x, y: box.y },
    { x, y: box.y + box.height },
  ];
  return smallest(sides, (side) => distance(side, point))!;
}

/** Where the line from a point in the box to one outside it crosses the border. */
export function crossing(box: Box, inner: Point, outer: Point): Point {
  const share = (from: number, to: number, low: number, size: number): number =>
    to < low ? (low - from) / (to - from) : to > low + size ? (low + size - from) / (to - from) : 1;
  const part = Math.min(
    share(inner.x, outer.x, box.x, box.width),
    share(inner.y, outer.y, box.y, box.height),
  );
  return between(inner, outer, part);
}

export function between(from: Point, to: Point, part: number): Point {
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

/** Whether `inner` lies in `outer`, allowing for a hand that overshoots the border. */
export function encloses(outer: Box, inner: Box): boolean {
  const corner = nearestInside(outer, inner);
  const far = nearestInside(outer, { x: inner.x + inner.width, y: inner.y + inner.height });
  return area(outer) > area(inner) && (far.x - corner.x) * (far.y - corner.y) > 0.8 * area(inner);
}

export function smallest<T>(items: Iterable<T>, measure: (item: T) => number): T | undefined {
  let best: T | undefined;
  let least = Infinity;
  for (const item of items) {
    const size = measure(item);
    if (size < least) [best, least] = [item, size];
  }
  return best;
}
