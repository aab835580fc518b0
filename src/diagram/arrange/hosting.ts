import { isPoint, lineage, type GraphEdge, type GraphNode } from '../graph/graph';

/** An edge as one region sees it. An absent end lies on or beyond the border of the region's state. */
export interface HostedEdge {
  edge: GraphEdge;
  source?: GraphNode;
  target?: GraphNode;
}

/** Gives each edge to the region that makes room for it, with its ends lifted to that region's vertices. */
export function hostEdges(edges: GraphEdge[]): Map<GraphNode, HostedEdge[]> {
  const hosted = new Map<GraphNode, HostedEdge[]>();
  const host = (region: GraphNode | undefined, entry: HostedEdge): void => {
    if (!region) return;
    if (!hosted.has(region)) hosted.set(region, []);
    hosted.get(region)?.push(entry);
  };
  for (const edge of edges) {
    const [from, to] = [edge.source, edge.target].map((end) => lineage(isPoint(end) ? end.parent! : end));
    let shared = 0;
    while (shared < from.length && from[shared] === to[shared]) shared++;
    const common = from[shared - 1];
    if (common.kind === 'region') host(common, { edge, source: from[shared], target: to[shared] });
    else if (from[shared]) host(from[shared], { edge, source: from[shared + 1] });
    else if (to[shared]) host(to[shared], { edge, target: to[shared + 1] });
    else host(common.parent, { edge, source: common, target: common });
  }
  return hosted;
}
