import type { Direction } from '../diagram';
import type { Size } from '../geometry';
import type { GraphNode } from '../graph/graph';
import type { HostedEdge } from './hosting';
import { readingOrder } from './layered';
import { bulk } from './tiles';

/** Guesses that differ by less than this factor are too close to call. */
const CLOSE = 1.15;
/** Turning a picture that the user knows costs more than some bulk. */
const WORTH_TURNING = 3;

/** What stands side by side in each layer: the vertices, and between their layers the labels. */
function layersOf(vertices: GraphNode[], edges: HostedEdge[]): Size[][] {
  const ranks = new Map<GraphNode | undefined, number>();
  const layers: Size[][] = [];
  for (const node of readingOrder(vertices, edges)) {
    const before = edges.flatMap(({ source, target }) => (target === node ? (ranks.get(source) ?? []) : []));
    ranks.set(node, Math.max(-2, ...before) + 2);
    (layers[ranks.get(node)!] ??= []).push(node.box);
  }
  for (const { edge, source, target } of edges) {
    const rank = Math.min(ranks.get(source) ?? Infinity, ranks.get(target) ?? Infinity);
    if (edge.label) (layers[source === target ? rank : rank + 1] ??= []).push(edge.label.box);
  }
  return layers.filter(Boolean);
}

/** The direction in which a region is likely to be less bulky, followed by the other if it is worth a try. */
export function likelyDirections(
  vertices: GraphNode[],
  edges: HostedEdge[],
  earlier?: Direction,
): Direction[] {
  const layers = layersOf(vertices, edges);
  const length = (side: keyof Size): number =>
    layers.reduce((sum, layer) => sum + Math.max(...layer.map((each) => each[side])) + 30, 0);
  const breadth = (side: keyof Size): number =>
    Math.max(...layers.map((layer) => layer.reduce((sum, each) => sum + each[side] + 28, 0)));
  const rightward = bulk({ width: length('width'), height: breadth('height') });
  const downward = bulk({ width: breadth('width'), height: length('height') });
  const both: Direction[] = rightward <= downward ? ['RIGHT', 'DOWN'] : ['DOWN', 'RIGHT'];
  const difference = Math.max(rightward / downward, downward / rightward);
  if (earlier && difference < WORTH_TURNING) return [earlier];
  return difference < CLOSE ? both : [both[0]];
}
