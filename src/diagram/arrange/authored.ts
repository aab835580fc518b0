import type { Box, Point } from '../../model/element';
import {
  bottom,
  boxAround,
  centre,
  contains,
  grow,
  hull,
  overlaps,
  pointBox,
  right,
  type Size,
} from '../geometry';
import { headerSize, isSymbol, leafSize } from '../graph/compartments';
import { isPoint, moveBy, moveTo, type GraphEdge, type GraphNode, type Lane } from '../graph/graph';
import { SpatialIndex } from '../spatial-index';
import { stretchAxis, type Span } from './stretch';

const PADDING = 18;
const LEAST_GAP = 16;
const LANE_HEADER = 40;
/** A larger drawing has its empty stretches narrowed, so that it can be read whole. */
const ROOMY = { width: 900, height: 640 };
const SNAP = 12;
/** A drawing wider or taller than this is taken for a fault in the file. */
const LARGEST_EXTENT = 60_000;

/** What the author placed directly in a container. A plain region has no place of its own. */
export function membersOf(container: GraphNode): GraphNode[] {
  return container.children.flatMap((child) =>
    child.kind === 'region' && !child.place ? child.children : [child],
  );
}

class Room {
  private readonly taken = new SpatialIndex<Box>();
  readonly places = new Map<GraphNode, Box>();

  /** Borders may cut a little into each other, as they do in drawings made by hand. */
  claim(node: GraphNode, box: Box): boolean {
    const core = grow(box, -Math.min(4, box.width / 3, box.height / 3));
    if (this.taken.some(core, (other) => overlaps(other, core))) return false;
    this.taken.add(core, core);
    this.places.set(node, core);
    return true;
  }

  claimBeside(node: GraphNode, neighbour: Box): boolean {
    const { x, y } = centre(neighbour);
    return [34, 60, 100].some((gap) =>
      [
        { x: neighbour.x - gap, y },
        { x, y: neighbour.y - gap },
        { x: right(neighbour) + gap, y },
        { x, y: bottom(neighbour) + gap },
      ].some((middle) => this.claim(node, boxAround(middle, { width: 28, height: 28 }))),
    );
  }
}

/**
 * The author's places for a container's members, or nothing when a state has none, or states or regions overlap.
 * A pseudostate with no free place goes beside a neighbour, and a note with none is left out.
 */
export function authoredPlaces(
  container: GraphNode,
  neighbours: Map<GraphNode, GraphNode[]>,
  notes: GraphNode[],
): Map<GraphNode, Box> | undefined {
  const members = membersOf(container);
  const extent = hull(members.flatMap(({ authored }) => authored ?? []));
  if (extent.width === 0 || Math.max(extent.width, extent.height) > LARGEST_EXTENT) return undefined;
  const room = new Room();
  const large = members.filter(({ kind }) => !isSymbol(kind));
  if (!large.every((node) => node.authored && room.claim(node, node.authored))) return undefined;
  const strays = members.filter(
    (node) => isSymbol(node.kind) && !(node.authored && room.claim(node, node.authored)),
  );
  for (const node of strays) {
    const beside = neighbours
      .get(node)
      ?.map((other) => room.places.get(other))
      .find(Boolean);
    if (!room.claimBeside(node, beside ?? extent)) return undefined;
  }
  const regions = new Room();
  for (const region of container.kind === 'region' ? [] : container.children) {
    const held = (region.place ? [region] : region.children).map((node) => room.places.get(node)!);
    if (!regions.claim(region, hull(held))) return undefined;
  }
  const near = grow(extent, 400);
  for (const note of notes)
    if (note.authored && contains(near, note.authored)) room.claim(note, note.authored);
  return room.places;
}

function drawnSize(node: GraphNode, place: Box): Size {
  if (node.children.length > 0) return node.box;
  const least = leafSize(node);
  if (node.kind === 'bar') {
    const length = Math.max(place.width, place.height, 40);
    return place.width >= place.height ? { width: length, height: 6 } : { width: 6, height: length };
  }
  if (isSymbol(node.kind) || node.kind === 'note' || node.fold) return least;
  return {
    width: Math.max(least.width, Math.min(place.width + 8, least.width + 56)),
    height: Math.max(least.height, Math.min(place.height + 8, least.height + 16)),
  };
}

/** Puts shapes that the author meant to line up exactly in line. None moves by more than half of SNAP. */
function alignNearlyEqual(middles: Point[], axis: 'x' | 'y'): void {
  const sorted = middles.toSorted((a, b) => a[axis] - b[axis]);
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (end < sorted.length && sorted[end][axis] - sorted[first][axis] <= SNAP) end++;
    const level = (sorted[first][axis] + sorted[end - 1][axis]) / 2;
    for (const middle of sorted.slice(first, end)) middle[axis] = level;
  }
}

/** Keeps the members where the author put them, moved apart as far as our text needs, and sizes the container. */
export function arrangeAsAuthored(
  container: GraphNode,
  places: Map<GraphNode, Box>,
  edges: GraphEdge[],
  lanes: Lane[],
  scale: number,
): void {
  const across: Span[] = [];
  const down: Span[] = [];
  const needs = (place: Box, { width, height }: Size): void => {
    across.push({ from: place.x, to: right(place), needs: width });
    down.push({ from: place.y, to: bottom(place), needs: height });
  };
  for (const [node, place] of places) {
    const { width, height } = drawnSize(node, place);
    Object.assign(node.box, { width, height });
    needs(place, { width: width + LEAST_GAP, height: height + LEAST_GAP });
  }
  for (const { node } of lanes) {
    const lane = node.authored!;
    const first = Math.min(
      bottom(lane),
      ...[...places.values()].filter((place) => overlaps(place, lane) && place.y > lane.y).map(({ y }) => y),
    );
    needs({ ...lane, height: first - lane.y }, { width: headerSize(node).width, height: LANE_HEADER });
  }
  const [mapX, mapY] = [stretchAxis(across, scale, ROOMY.width), stretchAxis(down, scale, ROOMY.height)];
  const map = ({ x, y }: Point): Point => ({ x: mapX(x), y: mapY(y) });
  const mapBox = (box: Box): Box => hull([map(box), map({ x: right(box), y: bottom(box) })].map(pointBox));

  const middles = [...places].map(([node, place]) => ({ node, ...centre(mapBox(place)) }));
  for (const axis of ['x', 'y'] as const) alignNearlyEqual(middles, axis);
  for (const middle of middles) moveTo(middle.node, boxAround(middle, middle.node.box));
  for (const { node } of lanes) node.box = mapBox(node.authored!);
  const limits = grow(hull([...places.values()]), 300);
  for (const edge of edges) {
    const direct = [edge.source, edge.target].every((end) => places.has(end) && !isPoint(end));
    const route =
      direct && edge.authoredRoute?.every((point) => contains(limits, pointBox(point)))
        ? edge.authoredRoute
        : [];
    edge.sketch = {
      points: route.map(map),
      label: direct && edge.authoredLabel ? map(edge.authoredLabel) : undefined,
    };
    container.carried.push(...edge.sketch.points, ...(edge.sketch.label ? [edge.sketch.label] : []));
  }
  enclose(container, [...places.keys(), ...lanes.map(({ node }) => node)], edges, scale);
  container.asAuthored = true;
}

function enclose(container: GraphNode, members: GraphNode[], edges: GraphEdge[], scale: number): void {
  const header = headerSize(container);
  const bends = edges.flatMap(({ sketch }) => sketch?.points.slice(1, -1) ?? []).map(pointBox);
  const content = hull([...members.map(({ box }) => box), ...bends]);
  const busy =
    container.points.length > 0 || edges.some(({ label }) => label) || members.some(({ caption }) => caption);
  const padding = PADDING * (busy ? 1.7 * scale : 1);
  const width = Math.max(content.width + 2 * padding, header.width);
  const height = content.height + 2 * padding + header.height;
  container.box = {
    x: content.x + (content.width - width) / 2,
    y: content.y - padding - header.height,
    width,
    height,
  };
  divideRegions(container, header.height);
  for (const member of members) if (!member.parent) moveBy(member, -container.box.x, -container.box.y);
  moveTo(container, { x: 0, y: 0 });
}

/** Draws dashed lines through the gaps between regions, or an outline round each where they are not in a row. */
function divideRegions(state: GraphNode, top: number): void {
  if (state.kind === 'region') return;
  const regions = state.children;
  const inside = { ...state.box, y: state.box.y + top, height: state.box.height - top };
  for (const region of regions) {
    if (!region.place) region.box = hull(region.children.map(({ box }) => box));
    if (!region.place) region.title = undefined;
  }
  if (regions.every(({ place }) => !place)) {
    for (const [start, length] of [
      ['x', 'width'],
      ['y', 'height'],
    ] as const) {
      const row = regions.toSorted((a, b) => a.box[start] - b.box[start]);
      const ends = row.map(({ box }) => box[start] + box[length]);
      if (row.some(({ box }, index) => index > 0 && box[start] < ends[index - 1])) continue;
      const cuts = row.map(({ box }, index) =>
        index === 0 ? inside[start] : (box[start] + ends[index - 1]) / 2,
      );
      cuts.push(inside[start] + inside[length]);
      row.forEach((region, index) => {
        region.box = { ...inside, [start]: cuts[index], [length]: cuts[index + 1] - cuts[index] };
        const { x, y } = region.box;
        if (index > 0)
          state.dividers.push([{ x, y }, start === 'x' ? { x, y: bottom(inside) } : { x: right(inside), y }]);
      });
      return;
    }
  }
  for (const region of regions) {
    region.outlined = true;
    if (!region.place) region.box = grow(region.box, 2);
  }
}
