// After a small edit ELK may rearrange a whole region. This patches the earlier picture instead: what was there
// stays where it was, and only what is new or in the way is placed and routed.
import type { Box, ElementId, Point } from '../../model/element';
import type { Diagram, Direction, Link, TextBlock } from '../diagram';
import {
  bottom,
  boxAround,
  centre,
  crosses,
  distance,
  grow,
  hull,
  overlaps,
  pointBox,
  right,
  segmentsOf,
  shift,
  type Size,
} from '../geometry';
import { moveBy, moveTo, type GraphEdge, type GraphNode } from '../graph/graph';
import type { HostedEdge } from './hosting';

/** A smaller region is taken in at a glance, so it is better kept tidy than kept still. */
const LEAST_VERTICES = 9;
/** The search for overlaps takes the square of this. */
const MOST_VERTICES = 300;
const MOST_NEW_VERTICES = 3;
const GAP = 20;
/** A new vertex is this far from its neighbour, to leave room for a label. */
const REACH = 130;
const STEP = 30;
const MOST_STEPS = 24;

export class EarlierPicture {
  readonly #boxes: Map<ElementId, Box>;
  readonly #links = new Map<string, Link[]>();
  /** For each shape of the new picture, the id that it had before. Typing a name changes the id. */
  readonly #ids = new Map<ElementId, ElementId>();

  constructor(
    readonly diagram: Diagram,
    nodes: GraphNode[],
  ) {
    this.#boxes = new Map(diagram.shapes.map(({ id, box }) => [id, box]));
    for (const link of diagram.links) {
      const key = `${link.source} ${link.target}`;
      this.#links.set(key, [...(this.#links.get(key) ?? []), link]);
    }
    const present = new Set(nodes.map(({ id }) => id));
    const gone = diagram.shapes.filter(({ id, place }) => place && !present.has(id));
    const come = nodes.filter(({ id, place }) => place && !this.#boxes.has(id));
    if (gone.length === 1 && come.length === 1) this.#ids.set(come[0].id, gone[0].id);
  }

  boxOf({ id }: GraphNode): Box | undefined {
    return this.#boxes.get(this.#ids.get(id) ?? id);
  }

  /** Each line is given out once, to an edge with the same ends and, if there is one, the same label. */
  takeLink({ edge }: HostedEdge): Link | undefined {
    const [source, target] = [edge.source, edge.target].map(({ id }) => this.#ids.get(id) ?? id);
    const links = this.#links.get(`${source} ${target}`) ?? [];
    const same = links.findIndex(({ description }) => description.endsWith(`: ${edge.text}`));
    return links.splice(Math.max(same, 0), 1).at(0);
  }
}

const sameSize = (a: Size, b: Size): boolean =>
  Math.abs(a.width - b.width) + Math.abs(a.height - b.height) < 1;

function showsWhole({ lines }: TextBlock, text: string): boolean {
  return lines.join('').replace(/\s/g, '') === text.replace(/\s/g, '');
}

/** A vertex that has grown into its neighbours pushes aside all that lies beyond it. */
function makeRoom(grown: GraphNode, old: Box, placed: GraphNode[]): void {
  const others = placed.filter((node) => node !== grown);
  if (!others.some(({ box }) => overlaps(box, grow(grown.box, GAP / 2)))) return;
  const [dx, dy] = [
    Math.max(grown.box.width - old.width, 0) / 2,
    Math.max(grown.box.height - old.height, 0) / 2,
  ];
  for (const node of others) {
    const { box } = node;
    const across = Number(box.x >= right(old)) - Number(right(box) <= old.x);
    const down = Number(box.y >= bottom(old)) - Number(bottom(box) <= old.y);
    moveBy(node, across * dx, down * dy);
  }
}

/** The free place nearest to `wish`. */
function freePlace(size: Size, wish: Point, isFree: (box: Box) => boolean): Box | undefined {
  const steps = Array.from({ length: 2 * MOST_STEPS + 1 }, (_, at) => (at - MOST_STEPS) * STEP);
  return steps
    .flatMap((dx) => steps.map((dy) => ({ x: wish.x + dx, y: wish.y + dy })))
    .sort((a, b) => distance(a, wish) - distance(b, wish))
    .map((middle) => boxAround(middle, size))
    .find(isFree);
}

function wishFor(
  node: GraphNode,
  edges: HostedEdge[],
  placed: GraphNode[],
  direction: Direction | undefined,
): Point {
  const [edge] = edges.filter(({ source, target }) =>
    placed.some((other) => (source === other && target === node) || (target === other && source === node)),
  );
  if (!edge) {
    const all = hull(placed.map(({ box }) => box));
    return { x: all.x + node.box.width / 2, y: bottom(all) };
  }
  const [neighbour, sign] = edge.target === node ? [edge.source!, 1] : [edge.target!, -1];
  const { x, y } = centre(neighbour.box);
  return direction === 'RIGHT'
    ? { x: x + sign * (neighbour.box.width / 2 + REACH), y }
    : { x, y: y + sign * (neighbour.box.height / 2 + REACH) };
}

/** Puts each vertex back around its old centre. False if some then overlap. */
function putBack(vertices: GraphNode[], earlier: EarlierPicture): boolean {
  for (const node of vertices) {
    const old = earlier.boxOf(node)!;
    const { width, height } = node.box;
    if (node.kind === 'bar') Object.assign(node.box, old);
    // ELK widens a state at which many lines meet.
    else if (node.children.length === 0)
      Object.assign(node.box, { width: Math.max(old.width, width), height: Math.max(old.height, height) });
    moveTo(node, boxAround(centre(old), node.box));
  }
  for (const node of vertices) {
    const old = earlier.boxOf(node)!;
    if (!sameSize(node.box, old)) makeRoom(node, old, vertices);
  }
  return !vertices.some((node, at) => vertices.slice(0, at).some(({ box }) => overlaps(node.box, box)));
}

interface KeptLine {
  edge: GraphEdge;
  link: Link;
}

/** The old lines that no moved or grown vertex disturbs. */
function linesToKeep(vertices: GraphNode[], edges: HostedEdge[], earlier: EarlierPicture): KeptLine[] {
  const changed = vertices.filter((node) => {
    const old = earlier.boxOf(node)!;
    return !sameSize(node.box, old) || distance(node.box, old) > 1;
  });
  return edges.flatMap((hosted) => {
    const { edge, source, target } = hosted;
    const link = source === edge.source && target === edge.target ? earlier.takeLink(hosted) : undefined;
    if (!link || changed.includes(edge.source) || changed.includes(edge.target)) return [];
    const isInTheWay = ({ box }: GraphNode): boolean =>
      segmentsOf(link.points).some((segment) => crosses(segment, grow(box, 4))) ||
      (link.label !== undefined && overlaps(link.label.box, box));
    return changed.some(isInTheWay) ? [] : { edge, link };
  });
}

/** Gives nothing, and leaves the edges alone, where the region is better laid out afresh. */
export function arrangeInPlace(
  region: GraphNode,
  edges: HostedEdge[],
  earlier: EarlierPicture,
): Size | undefined {
  const vertices = region.children;
  const placed = vertices.filter((node) => earlier.boxOf(node));
  const added = vertices.filter((node) => !earlier.boxOf(node));
  if (vertices.length < LEAST_VERTICES || vertices.length > MOST_VERTICES || added.length > MOST_NEW_VERTICES)
    return undefined;
  if (!putBack(placed, earlier)) return undefined;

  const kept = linesToKeep(placed, edges, earlier);
  const lines = kept.flatMap(({ link }) => segmentsOf(link.points));
  const labels = kept.flatMap(({ link }) => link.label?.box ?? []);
  const isFree = (box: Box): boolean =>
    !placed.some((node) => overlaps(node.box, grow(box, 2 * GAP))) &&
    !labels.some((label) => overlaps(label, grow(box, GAP))) &&
    !lines.some((segment) => crosses(segment, grow(box, GAP)));
  region.direction = earlier.diagram.directions?.[region.id];
  for (const node of added) {
    const box = freePlace(node.box, wishFor(node, edges, placed, region.direction), isFree);
    if (!box) return undefined;
    moveTo(node, box);
    placed.push(node);
  }

  const taken = vertices.map(({ box }) => box);
  for (const { edge, link } of kept) {
    edge.route = link.points.map((point) => ({ ...point }));
    region.carried.push(...edge.route);
    taken.push(...edge.route.map(pointBox));
    if (!link.label || !showsWhole(link.label, edge.text)) continue;
    edge.label = { ...link.label, box: { ...link.label.box } };
    edge.labelled = true;
    region.carried.push(edge.label.box);
    taken.push(edge.label.box);
  }
  const { x, y, width, height } = hull(taken);
  for (const node of vertices) moveBy(node, -x, -y);
  shift(region.carried, -x, -y);
  return { width, height };
}
