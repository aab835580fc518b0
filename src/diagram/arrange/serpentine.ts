import { boxAround, type Size } from '../geometry';
import { moveTo, type GraphNode } from '../graph/graph';
import type { HostedEdge } from './hosting';

/** Breadth first, heedless of direction and of hubs, which keeps neighbours close. */
function nearbyOrder(vertices: GraphNode[], edges: HostedEdge[]): GraphNode[] {
  const neighbours = new Map(vertices.map((node): [GraphNode, GraphNode[]] => [node, []]));
  for (const { source, target } of edges) {
    if (source && target) neighbours.get(source)?.push(target);
    if (source && target) neighbours.get(target)?.push(source);
  }
  const order = new Set<GraphNode>();
  for (const start of [...vertices.filter(({ kind }) => kind === 'initial'), ...vertices]) {
    const queue = order.has(start) ? [] : [start];
    order.add(start);
    for (const node of queue) {
      const next = neighbours.get(node)!;
      for (const other of next.length > 8 ? [] : next) {
        if (!order.has(other)) queue.push(other);
        order.add(other);
      }
    }
  }
  return [...order];
}

/** The document's order or the nearby one, whichever makes more edges short. */
function bestOrder(vertices: GraphNode[], edges: HostedEdge[]): GraphNode[] {
  const length = (order: GraphNode[]): number => {
    const place = new Map<GraphNode | undefined, number>(order.map((node, index) => [node, index]));
    return edges.reduce(
      (sum, { source, target }) => sum + (Math.sqrt(Math.abs(place.get(source)! - place.get(target)!)) || 0),
      0,
    );
  };
  const nearby = nearbyOrder(vertices, edges);
  return length(nearby) < length(vertices) ? nearby : vertices;
}

/** Rows that run to and fro. It takes linear time, so it serves regions too large for ELK. */
export function serpentine(vertices: GraphNode[], edges: HostedEdge[], spread: number): Size {
  const labels = edges.flatMap(({ edge }) => edge.label?.box ?? []);
  const crowding = Math.min(edges.length / vertices.length, 6) * spread;
  const gapX = labels.reduce((most, { width }) => Math.max(most, width), 0) + 36 + 14 * crowding;
  const gapY = labels.reduce((most, { height }) => Math.max(most, height), 0) + 30 + 22 * crowding;
  const area = vertices.reduce((sum, { box }) => sum + (box.width + gapX) * (box.height + gapY), 0);
  const pitch = vertices.reduce((sum, { box }) => sum + box.width + gapX, 0) / vertices.length;
  const slotOf = ({ box }: GraphNode): number => Math.max(box.width + gapX, Math.ceil(pitch / 10) * 10 + 10);
  const limit = Math.sqrt(area * 1.5);

  const rows: { nodes: GraphNode[]; width: number }[] = [];
  for (const node of bestOrder(vertices, edges)) {
    if (rows.length === 0 || rows[rows.length - 1].width >= limit) rows.push({ nodes: [], width: 0 });
    const row = rows[rows.length - 1];
    row.nodes.push(node);
    row.width += slotOf(node);
  }
  const width = Math.max(...rows.map((row) => row.width));
  let y = 0;
  rows.forEach(({ nodes }, index) => {
    const height = Math.max(...nodes.map(({ box }) => box.height)) + gapY;
    let x = 0;
    for (const node of nodes) {
      const middle = x + slotOf(node) / 2;
      moveTo(node, boxAround({ x: index % 2 ? width - middle : middle, y: y + height / 2 }, node.box));
      x += slotOf(node);
    }
    y += height;
  });
  return { width, height: y };
}
