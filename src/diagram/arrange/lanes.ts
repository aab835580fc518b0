import { bottom, centre, grow, hull, pointBox } from '../geometry';
import { headerSize } from '../graph/compartments';
import { moveTo, type GraphEdge, type GraphNode, type Lane } from '../graph/graph';

const LANE_HEADER = 52;

/** Nodes that stand at the same height, each group from left to right. */
function ranks(nodes: GraphNode[]): GraphNode[][] {
  const groups: GraphNode[][] = [];
  let reach = -Infinity;
  for (const node of nodes.toSorted((a, b) => a.box.y - b.box.y)) {
    if (node.box.y >= reach) groups.push([]);
    groups[groups.length - 1].push(node);
    reach = Math.max(reach, bottom(node.box));
  }
  return groups.map((group) => group.sort((a, b) => centre(a.box).x - centre(b.box).x));
}

/** A node that no partition lists joins a neighbour's. */
function laneOfEach(nodes: GraphNode[], lanes: Lane[], edges: GraphEdge[]): Map<GraphNode, Lane> {
  const laneOf = new Map(
    lanes.flatMap((lane) => lane.members.map((node): [GraphNode, Lane] => [node, lane])),
  );
  const mayJoin = (node: GraphNode): boolean => !laneOf.has(node) && (!node.place || node.kind === 'object');
  for (let before = -1; before < laneOf.size && laneOf.size < nodes.length;) {
    before = laneOf.size;
    for (const { source, target } of edges) {
      if (mayJoin(target) && laneOf.has(source)) laneOf.set(target, laneOf.get(source)!);
      if (mayJoin(source) && laneOf.has(target)) laneOf.set(source, laneOf.get(target)!);
    }
  }
  return laneOf;
}

/** Keeps the heights of a downward layout, and moves each node sideways into its partition's column. */
export function sortIntoLanes(nodes: GraphNode[], lanes: Lane[], edges: GraphEdge[], spread: number): void {
  for (const edge of edges) Object.assign(edge, { route: undefined, labelled: false, downward: true });
  const laneOf = laneOfEach(nodes, lanes, edges);
  const bars = nodes.filter(({ kind }) => kind === 'bar');
  for (const { box } of bars) box.width = 72;
  const top = Math.min(...nodes.map(({ box }) => box.y)) - LANE_HEADER;
  const height = Math.max(...nodes.map(({ box }) => bottom(box))) + 28 - top;
  const slot = ({ box, caption }: GraphNode): number =>
    box.width + 2 * (caption?.box.width ?? 0) + 56 * spread;
  const widthOf = (rank: GraphNode[]): number => rank.reduce((sum, node) => sum + slot(node), 0);
  let x = 0;
  for (const lane of [...lanes, undefined]) {
    const groups = ranks(nodes.filter((node) => laneOf.get(node) === lane));
    const width = Math.max(lane ? headerSize(lane.node).width : 0, ...groups.map(widthOf)) + 20;
    for (const rank of groups) {
      let left = x + (width - widthOf(rank)) / 2;
      for (const node of rank) {
        moveTo(node, { x: left + (slot(node) - node.box.width) / 2, y: node.box.y });
        left += slot(node);
      }
    }
    for (const bar of bars.filter(
      (each) => laneOf.get(each) === lane && groups.some((rank) => rank.length === 1 && rank[0] === each),
    )) {
      const ends = edges
        .filter(({ source, target }) => source === bar || target === bar)
        .flatMap(({ source, target }) => [source, target]);
      const span = hull([
        bar.box,
        ...ends.filter((node) => laneOf.get(node) === lane).map(({ box }) => grow(pointBox(centre(box)), 24)),
      ]);
      Object.assign(bar.box, { x: span.x, width: span.width });
    }
    if (lane) lane.node.box = { x, y: top, width, height };
    x += width;
  }
}
