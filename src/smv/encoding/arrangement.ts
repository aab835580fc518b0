/** Arranges items in a line so that the members of each edge (a list of items) stand close together. */

export type Edges = number[][];

const FORCE_ROUNDS = 40;

function positionsOf(line: number[]): number[] {
  const positions: number[] = [];
  line.forEach((item, position) => (positions[item] = position));
  return positions;
}

/** The sum over the edges of how many times longer each is than it need be. */
export function stretch(line: number[], edges: Edges): number {
  const positions = positionsOf(line);
  let total = 0;
  for (const edge of edges) {
    let [first, last] = [Infinity, 0];
    for (const item of edge) {
      first = Math.min(first, positions[item]);
      last = Math.max(last, positions[item]);
    }
    total += (last - first) / (edge.length - 1);
  }
  return total;
}

/** FORCE (Aloul, Markov and Sakallah 2003): each item moves to the mean of the centres of its edges. */
export function force(start: number[], edges: Edges): number[] {
  let [line, best, bestSpan] = [start, start, stretch(start, edges)];
  for (let round = 0, idle = 0; round < FORCE_ROUNDS && idle < 4; round++, idle++) {
    const positions = positionsOf(line);
    const [sums, weights] = [new Float64Array(positions.length), new Float64Array(positions.length)];
    for (const edge of edges) {
      const centre = edge.reduce((sum, item) => sum + positions[item], 0) / edge.length;
      for (const item of edge) {
        // A small edge says more about where its members belong.
        sums[item] += centre / edge.length;
        weights[item] += 1 / edge.length;
      }
    }
    const wanted = (item: number): number => (weights[item] ? sums[item] / weights[item] : positions[item]);
    line = line.toSorted((a, b) => wanted(a) - wanted(b));
    const span = stretch(line, edges);
    if (span < bestSpan) [best, bestSpan, idle] = [line, span, 0];
  }
  return best;
}

/** Grows the line from its first item, always finishing the begun edge that lacks the fewest members. */
export function grow(start: number[], edges: Edges): number[] {
  const edgesOf = new Map(start.map((item) => [item, [] as number[]]));
  edges.forEach((edge, index) => edge.forEach((item) => edgesOf.get(item)!.push(index)));
  const lacking = edges.map((edge) => edge.length);
  const begun = new Set<number>();
  const line = new Set<number>();
  function place(item: number): void {
    if (line.has(item)) return;
    line.add(item);
    for (const index of edgesOf.get(item)!) {
      if (--lacking[index] > 0) begun.add(index);
      else begun.delete(index);
    }
  }
  for (const seed of start) {
    for (place(seed); begun.size > 0;) {
      let nearest = -1;
      for (const index of begun) if (nearest < 0 || lacking[index] <= lacking[nearest]) nearest = index;
      edges[nearest].forEach(place);
    }
  }
  return [...line];
}
