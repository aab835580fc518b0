import type { Box, Point } from '../../model/element';
import type { TextBlock } from '../diagram';
import {
  bottom,
  centre,
  distance,
  grow,
  hull,
  gapToLine,
  nearestOn,
  overlaps,
  pointBox,
  right,
  segmentsOf,
  simplified,
  type Segment,
} from '../geometry';
import { headerSize, titleHeight } from '../graph/compartments';
import {
  isAtHome,
  isLarge,
  isWithin,
  subtree,
  type Graph,
  type GraphEdge,
  type GraphNode,
} from '../graph/graph';
import { lineThrough, touchOutlines } from './ends';
import { clearLabel, crowdedLabel, placeCaption } from './labels';
import { loopsOf } from './loops';
import { Raster } from './raster';
import { directionOf, portAt, portsOf, route } from './router';
import { Scene } from './scene';
import { straightened } from './straighten';

export function drawnNodes({ root, framed, lanes, notes }: Graph): GraphNode[] {
  return [...lanes.map(({ node }) => node), ...subtree(root).slice(framed ? 0 : 1), ...notes];
}

/** The solid lines below a node's name and below its other text. */
export function compartmentRules(node: GraphNode): Segment[] {
  const { kind, box, title, details, children } = node;
  if (kind !== 'state' && kind !== 'partition') return [];
  const heights = [
    title && (details.length > 0 || children.length > 0 || kind === 'partition') && titleHeight(node),
    details.length > 0 && children.length > 0 && headerSize(node).height,
  ];
  return heights.flatMap((height): Segment[] =>
    height
      ? [
          [
            { x: box.x, y: box.y + height },
            { x: right(box), y: box.y + height },
          ],
        ]
      : [],
  );
}

const rulesOf = (node: GraphNode): Segment[] => [...compartmentRules(node), ...node.dividers];

/** How many labels had to be shortened for lack of room, and how many labels and lines found no clear place at all. */
export interface Crowding {
  shortened: number;
  colliding: number;
}

/** Verdicts name final states, and a decision's name is its question. */
const needsCaption = ({ place, kind }: GraphNode): boolean => place || kind === 'choice';

/** Entry and exit points are placed after ELK has drawn its lines. */
function meetsPoint({ source, target, route = [] }: GraphEdge): boolean {
  return [...source.points, ...target.points].some(({ box }) => gapToLine(box, route) < 4);
}

class Connector {
  private readonly nodes: GraphNode[];
  private readonly scene: Scene;
  private raster?: Raster;

  private readonly texts = new Set<Box>();
  readonly crowding: Crowding = { shortened: 0, colliding: 0 };

  constructor(private readonly graph: Graph) {
    this.nodes = drawnNodes(graph);
    this.scene = new Scene(this.nodes, rulesOf);
  }

  run(): void {
    const { edges } = this.graph;
    for (const edge of edges.filter(meetsPoint)) Object.assign(edge, { route: undefined, labelled: false });
    for (const edge of edges) if (edge.route) this.commit(edge, edge.route);
    for (const edge of edges) if (edge.label && edge.labelled) this.keepLabel(edge, edge.label);
    for (const end of ['source', 'target', 'source'] as const)
      for (const edge of edges) this.straighten(edge, end);
    const sketched = edges.filter((edge) => edge.sketch);
    for (const edge of sketched) if (edge.sketch!.points.length > 2) this.followAuthor(edge);
    this.drawStraight(sketched.filter((edge) => !edge.route));
    for (const edge of sketched) if (!edge.route) this.followAuthor(edge);
    for (const node of this.nodes) if (needsCaption(node)) this.caption(node);
    for (const edge of edges) if (edge.route && !edge.labelled) this.labelOrWithdraw(edge, edge.route);
    const span = ({ source, target }: GraphEdge): number =>
      distance(centre(source.box), centre(target.box)) || Infinity;
    for (const edge of edges.filter((each) => !each.route).sort((a, b) => span(a) - span(b) || 0)) {
      if (edge.source === edge.target) this.loop(edge);
      else this.routeAround(edge);
      if (!edge.labelled) this.label(edge);
    }
    for (const node of this.nodes) if (!needsCaption(node)) this.caption(node);
    for (const { route = [], source, target } of edges)
      if (!isAtHome(hull(route.map(pointBox)), source, target)) this.crowding.colliding++;
  }

  private commit(edge: GraphEdge, points: Point[]): void {
    edge.route = touchOutlines(points, edge);

    this.scene.addLine(edge.route);
    this.raster?.addLine(edge.route);
  }

  private addText(box: Box): void {
    this.texts.add(box);
    this.scene.addText(box);
    this.raster?.addText(box, 1);
  }

  private removeText(box: Box): void {
    this.texts.delete(box);
    this.scene.setAside(box);
    this.raster?.addText(box, -1);
  }

  private straighten(edge: GraphEdge, end: 'source' | 'target'): void {
    const { route: line, label } = edge;
    if (!line || line.length < 4 || edge.source === edge.target) return;
    const own = label && edge.labelled ? [line, label.box] : [line];
    for (const item of own) this.scene.setAside(item);
    const better = straightened(edge, line, end, this.scene);
    if (!better) return own.forEach((item) => this.scene.setAside(item, false));
    this.commit(edge, better.points);
    if (!label || !better.label) return;
    this.removeText(label.box);
    this.setLabel(edge, { ...label, box: { ...better.label } });
  }

  private keepLabel(edge: GraphEdge, label: TextBlock): void {
    edge.labelled =
      this.scene.hasRoom(grow(label.box, -2)) &&
      !this.scene.hasLine(grow(label.box, -1)) &&
      isAtHome(label.box, edge.source, edge.target);
    if (edge.labelled) this.addText(label.box);
  }

  private setLabel(edge: GraphEdge, label: TextBlock): void {
    Object.assign(edge, { label, labelled: true });
    this.addText(label.box);
  }

  /** A line with no room for its label is given up, to be routed again. */
  private labelOrWithdraw(edge: GraphEdge, line: Point[]): void {
    if (!edge.label) return;
    const clear = clearLabel(edge, line, this.scene);
    if (clear) return this.setLabel(edge, clear);
    this.scene.setAside(line);
    edge.route = undefined;
  }

  private label(edge: GraphEdge): void {
    if (!edge.label || !edge.route) return;
    const clear = clearLabel(edge, edge.route, this.scene);
    const label = clear ?? crowdedLabel(edge, edge.route, this.scene);
    if (!clear) this.crowding[!label || this.scene.hasLine(label.box) ? 'colliding' : 'shortened']++;
    if (label) this.setLabel(edge, label);
    else edge.label = undefined;
  }

  private caption(node: GraphNode): void {
    const wanted = node.caption;
    node.caption = placeCaption(node, this.scene);
    if (node.caption) this.addText(node.caption.box);
    else if (wanted && needsCaption(node)) this.crowding[node.place ? 'colliding' : 'shortened']++;
  }

  private followAuthor(edge: GraphEdge): void {
    const hints = edge.sketch?.points ?? [];
    const points = hints.length > 1 ? lineThrough(hints, edge) : undefined;
    if (points && this.scene.admits(points, edge)) this.commit(edge, points);
  }

  /** Straight lines where nothing is in the way, side by side where two shapes have several. */
  private drawStraight(edges: GraphEdge[]): void {
    const pairOf = ({ source, target }: GraphEdge): string => JSON.stringify([source.id, target.id].sort());
    const counts = new Map<string, number>();
    for (const edge of edges) counts.set(pairOf(edge), (counts.get(pairOf(edge)) ?? 0) + 1);
    for (const edge of edges) {
      const { source, target } = edge;
      if (
        source === target ||
        isWithin(source, target) ||
        isWithin(target, source) ||
        counts.get(pairOf(edge))! > 2
      )
        continue;
      const [from, to] = facingPoints(source.box, target.box);
      const length = distance(from, to) || 1;
      const [nx, ny] = [(to.y - from.y) / length, (from.x - to.x) / length];
      for (const offset of counts.get(pairOf(edge)) === 1 ? [0, 12, -12] : [11, -11]) {
        const points = lineThrough(
          [from, to].map(({ x, y }) => ({ x: x + nx * offset, y: y + ny * offset })),
          edge,
        );
        if (!points || !this.scene.admits(points, edge)) continue;
        this.commit(edge, points);
        break;
      }
    }
  }

  private loop(edge: GraphEdge): void {
    const all = loopsOf(edge.source);
    const free = all.filter((points) => this.scene.admits(points, edge));
    const clear = free.filter((points) => !this.scene.hasLine(hull(points.map(pointBox))));
    const points = [...clear, ...free].find((each) => !edge.label || clearLabel(edge, each, this.scene));
    if (free.length === 0) this.crowding.colliding++;
    this.commit(edge, points ?? free[0] ?? all[0]);
  }

  private grid(): Raster {
    if (!this.raster) {
      const lines = this.graph.edges.flatMap(({ route }) => (route ? [route] : []));
      const boxes = [...this.nodes.map(({ box }) => box), ...this.texts, ...lines.flat().map(pointBox)];
      this.raster = new Raster(
        grow(hull(boxes), 60),
        this.nodes,
        rulesOf,
        isLarge(this.graph) ? 'large' : 'small',
      );
      for (const line of lines) this.raster.addLine(line);
      for (const box of this.texts) this.raster.addText(box, 1);
    }
    return this.raster;
  }

  /** The level or upright line between two shapes that face each other, if it is clear. */
  private across(edge: GraphEdge): Point[] | undefined {
    const { source, target } = edge;
    const [from, to] = facingPoints(source.box, target.box);
    if ((from.x !== to.x && from.y !== to.y) || overlaps(source.box, target.box)) return undefined;
    const points = lineThrough([from, to], edge);
    const isSquare = points && (points[0].x === points[1].x || points[0].y === points[1].y);
    return isSquare && this.scene.admits(points, edge, 14) && this.scene.crossings(points) === 0
      ? points
      : undefined;
  }

  /** The shortest clear line if its label fits, and otherwise one that passes the room kept for the label. */
  private routeAround(edge: GraphEdge): void {
    const { label, reserved } = edge;
    const kept = edge.labelled && reserved ? label : undefined;
    if (kept) this.removeText(kept.box);
    let line = this.across(edge) ?? this.freeLine(edge);
    let beside = label && clearLabel(edge, line, this.scene);
    if (label && !beside && !kept && !isLarge(this.graph)) {
      const other = this.freeLine({ ...edge, aloof: true });
      beside = clearLabel(edge, other, this.scene);
      if (beside) line = other;
    }
    if (kept && !beside) {
      this.setLabel(edge, { ...kept, box: { ...kept.box } });
      line = this.pastLabel(edge, reserved!, kept.box);
    }
    if (beside) this.setLabel(edge, beside);
    this.commit(edge, line);
  }

  private freeLine(edge: GraphEdge): Point[] {
    const raster = this.grid();
    const starts = portsOf(raster, edge, 'source', centre(edge.target.box));
    return route(raster, edge, starts, portsOf(raster, edge, 'target', centre(edge.source.box)));
  }

  private pastLabel(edge: GraphEdge, reserved: NonNullable<GraphEdge['reserved']>, label: Box): Point[] {
    const raster = this.grid();
    const segments = segmentsOf(reserved.points);
    const gaps = segments.map((segment) => gapToLine(grow(label, -2), segment));
    const index = gaps.indexOf(Math.min(...gaps));
    const [first, last] = segments[index];
    const heading = directionOf(first, last);
    const passed = [label, { x: right(label), y: bottom(label) }].map((corner) =>
      nearestOn([first, last], corner),
    );
    const [from, to] = heading < 2 ? passed : passed.reverse();
    raster.addLine([from, to]);
    const head = reserved.sourceExact
      ? reserved.points.slice(0, index + 1)
      : route(raster, edge, portsOf(raster, edge, 'source', from), [
          portAt(raster, from, (heading + 2) % 4, 10),
        ]);
    raster.addLine(head);
    const tail = reserved.targetExact
      ? reserved.points.slice(index + 1)
      : route(raster, edge, [portAt(raster, to, heading, 10)], portsOf(raster, edge, 'target', to));
    return simplified([...head, ...tail]);
  }
}

/** The middles of two boxes, or two points straight across from each other where the boxes face each other. */
function facingPoints(a: Box, b: Box): Segment {
  const [from, to] = [centre(a), centre(b)];
  for (const [axis, length] of [
    ['x', 'width'],
    ['y', 'height'],
  ] as const) {
    const [low, high] = [Math.max(a[axis], b[axis]), Math.min(a[axis] + a[length], b[axis] + b[length])];
    if (high - low >= Math.min(24, a[length], b[length]) - 0.5) from[axis] = to[axis] = (low + high) / 2;
  }
  return [from, to];
}

/** Gives every edge its line and label, and every small shape its name. */
export function connect(graph: Graph): Crowding {
  const connector = new Connector(graph);
  connector.run();
  return connector.crowding;
}
