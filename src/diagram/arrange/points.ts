import type { Point } from '../../model/element';
import { bottom, boxAround, centre, clamp, distance, nearestOn, right, sidesOf } from '../geometry';
import { headerSize, leafSize } from '../graph/compartments';
import { isWithin, type GraphEdge, type GraphNode } from '../graph/graph';

const SPACING = 26;
const CORNER = 18;

/** Where a point would like to be: where the author had it, or else near what it is joined to. */
function attraction(point: GraphNode, state: GraphNode, edges: GraphEdge[], asAuthored: boolean): Point {
  const { box } = state;
  if (asAuthored && point.authored && state.authored) {
    const { x, y } = centre(point.authored);
    return {
      x: box.x + box.width * clamp((x - state.authored.x) / state.authored.width, 0, 1),
      y: box.y + box.height * clamp((y - state.authored.y) / state.authored.height, 0, 1),
    };
  }
  const partner = (edge: GraphEdge): GraphNode => (edge.source === point ? edge.target : edge.source);
  const edge = edges.find((each) => isWithin(partner(each), state)) ?? edges[0];
  if (!edge) return { x: point.kind === 'exitPoint' ? right(box) : box.x, y: centre(box).y };
  return edge.reserved?.points.at(edge.source === point ? 0 : -1) ?? centre(partner(edge).box);
}

/** Puts a state's entry and exit points on its border, clear of its corners, its text and each other. */
export function placePoints(
  state: GraphNode,
  edgesAt: Map<GraphNode, GraphEdge[]>,
  asAuthored: boolean,
): void {
  const { box } = state;
  const header = headerSize(state);
  const composite = state.children.length > 0;
  const isClear = ({ x, y }: Point): boolean =>
    composite
      ? x > box.x + header.width + 10 || y > box.y + header.height + 10
      : !state.details.length || y > box.y;
  const rails = sidesOf(box).map(([a, b]): [Point, Point] => {
    const inset = (end: Point): Point =>
      a.y === b.y
        ? { x: clamp(end.x, box.x + CORNER, right(box) - CORNER), y: end.y }
        : { x: end.x, y: clamp(end.y, box.y + CORNER, bottom(box) - CORNER) };
    return [inset(a), inset(b)];
  });
  const taken: Point[] = [];
  for (const point of state.points) {
    const wish = attraction(point, state, edgesAt.get(point) ?? [], asAuthored);
    const reach = state.points.length + Math.ceil(header.width / SPACING);
    const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => (index - reach) * SPACING);
    const spots = rails
      .flatMap((rail) => steps.map((step) => nearestOn(rail, { x: wish.x + step, y: wish.y + step })))
      .sort((a, b) => distance(a, wish) - distance(b, wish));
    const spot =
      spots.find((each) => isClear(each) && taken.every((other) => distance(each, other) >= SPACING - 1)) ??
      spots[0];
    taken.push(spot);
    point.box = boxAround(spot, leafSize(point));
  }
}
