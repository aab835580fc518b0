import { clamp } from '../geometry';

const LEAST_NARROWED = 30;
const WIDEST = 150;

export interface Span {
  from: number;
  to: number;
  /** The least length that it must have afterwards. */
  needs: number;
}

/**
 * Scales one axis, narrowing it if it is longer than `roomy`, and stretches it wherever a span is too short.
 * The map keeps every coordinate's
 * order, so what stood apart, in line or inside something else still does.
 */
export function stretchAxis(spans: Span[], scale: number, roomy: number): (coordinate: number) => number {
  const stops = [...new Set(spans.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  const indexOf = new Map(stops.map((stop, index) => [stop, index]));
  const shrink = clamp(roomy / (stops[stops.length - 1] - stops[0]), 0.55, 1);
  const gaps = stops.slice(1).map((stop, index) => {
    const gap = stop - stops[index];
    return (
      scale * (shrink < 1 ? Math.min(gap, Math.max(LEAST_NARROWED, Math.min(gap * shrink, WIDEST))) : gap)
    );
  });
  for (const { from, to, needs } of spans.toSorted((a, b) => a.to - a.from - (b.to - b.from))) {
    const [first, last] = [indexOf.get(from)!, indexOf.get(to)!];
    const length = gaps.slice(first, last).reduce((sum, gap) => sum + gap, 0);
    if (length > 0 && length < needs)
      for (let index = first; index < last; index++) gaps[index] *= needs / length;
  }
  const places = [0];
  for (const gap of gaps) places.push(places[places.length - 1] + gap);

  return (coordinate) => {
    let [low, high] = [0, stops.length - 1];
    if (coordinate <= stops[low]) return (coordinate - stops[low]) * scale;
    if (coordinate >= stops[high]) return places[high] + (coordinate - stops[high]) * scale;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (stops[middle] <= coordinate) low = middle;
      else high = middle;
    }
    return places[low] + (gaps[low] * (coordinate - stops[low])) / (stops[high] - stops[low]);
  };
}
