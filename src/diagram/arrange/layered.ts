import type { ELK, ElkExtendedEdge, ElkNode } from 'elkjs/lib/elk-api';
import type { Point } from '../../model/element';
import type { Direction, Plan } from '../diagram';
import type { Size } from '../geometry';
import { isSymbol } from '../graph/compartments';
import { moveTo, type GraphNode } from '../graph/graph';
import type { HostedEdge } from './hosting';
import { keyOf, planOf } from './plan';

export interface Style {
  direction: Direction;
  /** Leaves room for lines that are routed afterwards. */
  airy: boolean;
}

let engine: Promise<ELK> | undefined;

function loadElk(): Promise<ELK> {
  engine ??= import('elkjs/lib/elk.bundled.js').then(
    ({ default: Elk }) => new Elk({ algorithms: ['layered'] }),
    (error: unknown) => {
      engine = undefined;
      throw error;
    },
  );
  return engine;
}

/** ELK takes longer to load than a model takes to read, so the page asks for it first. */
export async function prepareElk(): Promise<void> {
  await loadElk();
}

function graphOptions({ direction, airy }: Style, labelled: boolean, size: number): Record<string, string> {
  return {
    'elk.algorithm': 'layered',
    'elk.direction': direction,
    'elk.edgeRouting': 'ORTHOGONAL',
    'elk.padding': '[top=0,left=0,bottom=0,right=0]',
    'elk.aspectRatio': '1.5',
    'elk.spacing.nodeNode': airy ? '44' : '32',
    'elk.spacing.edgeNode': '18',
    'elk.spacing.edgeEdge': '14',
    'elk.spacing.edgeLabel': '4',
    'elk.spacing.labelNode': '6',
    'elk.spacing.labelLabel': '4',
    'elk.spacing.nodeSelfLoop': '20',
    'elk.spacing.componentComponent': airy ? '48' : '32',
    'elk.layered.spacing.nodeNodeBetweenLayers': labelled ? '26' : '38',
    'elk.layered.spacing.edgeNodeBetweenLayers': '18',
    'elk.layered.spacing.edgeEdgeBetweenLayers': '12',
    'elk.layered.cycleBreaking.strategy': 'MODEL_ORDER',
    'elk.layered.nodePlacement.strategy': size > 40 ? 'BRANDES_KOEPF' : 'NETWORK_SIMPLEX',
    'elk.layered.thoroughness': size > 40 ? '2' : '7',
    'elk.layered.edgeLabels.sideSelection': 'SMART_UP',
    'elk.layered.edgeLabels.centerLabelPlacementStrategy': 'SPACE_EFFICIENT_LAYER',
  };
}

/** The order in which a reader meets the vertices, from the initial one on. Only edges that close a cycle point back. */
export function readingOrder(nodes: GraphNode[], edges: HostedEdge[]): GraphNode[] {
  const next = new Map(nodes.map((node): [GraphNode, GraphNode[]] => [node, []]));
  const entered = new Set<GraphNode>();
  for (const { source, target } of edges) {
    if (!source || !target || source === target) continue;
    next.get(source)?.push(target);
    entered.add(target);
  }
  const starts = [
    ...nodes.filter(({ kind }) => kind === 'initial'),
    ...nodes.filter((node) => !entered.has(node)).reverse(),
    ...nodes,
  ];
  const seen = new Set<GraphNode>();
  const finished: GraphNode[] = [];
  for (const start of starts) {
    if (seen.has(start)) continue;
    seen.add(start);
    const path = [start];
    while (path.length > 0) {
      const child = next.get(path[path.length - 1])?.shift();
      if (!child) finished.push(path.pop()!);
      else if (!seen.has(child)) {
        seen.add(child);
        path.push(child);
      }
    }
  }
  const isStart = (node: GraphNode): number => Number(node.kind === 'initial' && !entered.has(node));
  return finished.reverse().sort((a, b) => isStart(b) - isStart(a));
}

function elkNode(node: GraphNode, id: string, direction: Direction, degree: number): ElkNode {
  const down = direction === 'DOWN';
  let { width, height } = node.box;
  if (node.kind === 'bar')
    [width, height] = down ? [Math.max(40, degree * 22), 6] : [6, Math.max(40, degree * 22)];
  else if (node.title && node.children.length === 0) {
    if (down) width = Math.max(width, degree * 16);
    else height = Math.max(height, degree * 14);
  }
  const caption = node.caption?.box;
  return {
    id,
    width,
    height,
    labels: caption ? [{ text: '.', width: caption.width, height: caption.height }] : [],
    layoutOptions: {
      'elk.nodeLabels.placement': down ? 'OUTSIDE H_RIGHT V_CENTER' : 'OUTSIDE H_CENTER V_BOTTOM',
      'elk.layered.edgeRouting.selfLoopDistribution': 'EQUALLY',
      ...(node.kind === 'bar' && { 'elk.layered.nodePlacement.networkSimplex.nodeFlexibility': 'NODE_SIZE' }),
    },
  };
}

/** An edge from the border is laid out backwards when the flow goes down, to keep clear of the state's name. */
const isReversed = ({ source }: HostedEdge, direction: Direction): boolean => !source && direction === 'DOWN';

const SIDES = {
  DOWN: { target: 'NORTH', source: 'SOUTH', flanks: ['EAST', 'WEST'] },
  RIGHT: { target: 'WEST', source: 'EAST', flanks: ['SOUTH', 'NORTH'] },
};

/**
 * Lines meet a small shape in the middle of a side: those that run with the flow before and behind it, and those
 * that run back on its flanks. The function that is returned adds an edge's port to its node, and gives its id.
 */
function symbolPorts(
  nodes: GraphNode[],
  edges: HostedEdge[],
  elkNodes: ElkNode[],
  direction: Direction,
): (edge: HostedEdge, end: 'source' | 'target') => string | undefined {
  const places = new Map<GraphNode | undefined, { rank: number; laid: ElkNode }>(
    nodes.map((node, rank) => [node, { rank, laid: elkNodes[rank] }]),
  );
  const irregular = new Set(
    edges
      .filter(({ source, target }) => !source || !target || source === target)
      .flatMap(({ source, target }) => [source, target]),
  );
  const runsBack = ({ source, target }: HostedEdge): boolean =>
    places.get(source)!.rank > places.get(target)!.rank;
  return (edge, end) => {
    const node = edge[end];
    if (!node || !isSymbol(node.kind) || irregular.has(node)) return undefined;
    const { laid } = places.get(node)!;
    const flankTaken = end === 'source' && edges.some((other) => other.target === node && runsBack(other));
    const side = runsBack(edge) ? SIDES[direction].flanks[Number(flankTaken)] : SIDES[direction][end];
    const id = `${laid.id}${side}`;
    laid.layoutOptions = { ...laid.layoutOptions, 'elk.portConstraints': 'FIXED_SIDE' };
    laid.ports = [
      ...(laid.ports ?? []).filter((port) => port.id !== id),
      { id, layoutOptions: { 'elk.port.side': side } },
    ];
    return id;
  };
}

function elkGraph(nodes: GraphNode[], edges: HostedEdge[], style: Style): ElkNode {
  const { direction } = style;
  const ids = new Map(nodes.map((node, index) => [node, `n${index}`]));
  const degree = (node: GraphNode): number =>
    Math.max(
      edges.filter(({ source }) => source === node).length,
      edges.filter(({ target }) => target === node).length,
    );
  const children = nodes.map((node, index) => elkNode(node, `n${index}`, direction, degree(node)));
  const portOf = symbolPorts(nodes, edges, children, direction);
  const elkEdges = edges.map((hosted, index): ElkExtendedEdge => {
    const ends = [hosted.source, hosted.target].map((end, side) =>
      end ? (portOf(hosted, side === 0 ? 'source' : 'target') ?? ids.get(end)!) : `border${index}`,
    );
    if (isReversed(hosted, direction)) ends.reverse();
    if (!hosted.source || !hosted.target) {
      const first = ends[0] === `border${index}`;
      const layoutOptions = { 'elk.layered.layering.layerConstraint': first ? 'FIRST' : 'LAST' };
      children[first ? 'unshift' : 'push']({ id: `border${index}`, width: 1, height: 1, layoutOptions });
    }
    const label = hosted.edge.label?.box;
    const labels = label ? [{ text: '.', width: label.width + 4, height: label.height }] : [];
    const isForward = nodes.indexOf(hosted.source!) < nodes.indexOf(hosted.target!);
    const layoutOptions = { 'elk.layered.priority.straightness': isForward ? '5' : '0' };
    return { id: `e${index}`, sources: [ends[0]], targets: [ends[1]], labels, layoutOptions };
  });
  const labelled = edges.some(({ edge }) => edge.label);
  const layoutOptions = graphOptions(style, labelled, edges.length);
  return { id: 'region', layoutOptions, children, edges: elkEdges };
}

export interface LayeredResult extends Size {
  direction: Direction;
  /** Moves the vertices and edges to their places, and returns the coordinates that the region must carry. */
  apply(): Point[];
}

/** Lays out one region's vertices with ELK. `cache` spares the work for regions of the same form. */
export async function layered(
  vertices: GraphNode[],
  edges: HostedEdge[],
  style: Style,
  cache: Map<string, Plan>,
): Promise<LayeredResult> {
  const { direction } = style;
  const nodes = readingOrder(vertices, edges);
  const graph = elkGraph(nodes, edges, style);
  const key = keyOf(graph);
  const known = cache.get(key);
  // A plan may have come in a link.
  const fits = known?.boxes.length === nodes.length && known.lines.length === edges.length;
  const plan = fits ? known : planOf(await (await loadElk()).layout(graph));
  cache.set(key, plan);
  const apply = (): Point[] => {
    for (const [at, [x, y, width, height]] of plan.boxes.entries()) {
      const node = nodes[at];
      moveTo(node, { x, y });
      Object.assign(node.box, { width, height });
      // ELK ends a bar at its outermost lines.
      if (node.kind === 'bar')
        Object.assign(
          node.box,
          direction === 'DOWN' ? { x: x - 12, width: width + 24 } : { y: y - 12, height: height + 24 },
        );
    }
    return plan.lines.flatMap((line, at) => applyEdge(edges[at], line, direction));
  };
  const [width, height] = plan.size;
  return { width, height, direction, apply };
}

function applyEdge(hosted: HostedEdge, line: Plan['lines'][number], direction: Direction): Point[] {
  const [label, ...points] = line.map(([x, y]) => ({ x, y }));
  if (points.length < 2) return [];
  const { edge } = hosted;
  if (isReversed(hosted, direction)) points.reverse();
  const [sourceExact, targetExact] = [hosted.source === edge.source, hosted.target === edge.target];
  if (sourceExact && targetExact) edge.route = points;
  else edge.reserved = { points, sourceExact, targetExact };
  if (!edge.label) return points;
  Object.assign(edge.label.box, { x: label.x + 2, y: label.y });
  edge.labelled = true;
  return [...points, edge.label.box];
}
