import type { Box, Point } from '../../model/element';
import {
  between,
  crosses,
  distance,
  grow,
  hull,
  nearestOn,
  overlaps,
  pointBox,
  segmentsOf,
  sidesOf,
  type Segment,
} from '../geometry';
import { textsOf } from '../graph/compartments';
import { isPoint, isWithin, type GraphEdge, type GraphNode } from '../graph/graph';
import { SpatialIndex } from '../spatial-index';

const PIECE = 200;

/** A container's name and compartments, with its folding button. */
export function headingsOf(node: GraphNode): Box[] {
  const indent = node.fold ? 22 : 0;
  return textsOf(node).map(({ box }, index) =>
    index === 0 ? { ...box, x: box.x - indent, width: box.width + indent } : box,
  );
}

export const isBackdrop = (node: GraphNode): boolean =>
  node.children.length > 0 || node.kind === 'partition' || node.kind === 'region';

/** All that is drawn so far, for asking whether something new would be in its way. */
export class Scene {
  private readonly solids = new SpatialIndex<GraphNode>();
  private readonly texts = new SpatialIndex<Box>();
  private readonly removed = new Set<Box>();
  private readonly borders = new SpatialIndex<{ segment: Segment; node: GraphNode }>();
  private readonly lines = new SpatialIndex<Segment>();

  /** `rules` are the lines between a node's compartments and regions. */
  constructor(nodes: GraphNode[], rules: (node: GraphNode) => Segment[]) {
    for (const node of nodes) {
      if (!isBackdrop(node)) this.solids.add(node.box, node);
      else {
        const outline = node.kind === 'region' && !node.outlined ? [] : sidesOf(node.box);
        for (const segment of [...outline, ...rules(node)])
          this.borders.add(hull(segment.map(pointBox)), { segment, node });
        for (const box of headingsOf(node)) this.addText(box);
      }
    }
  }

  addText(box: Box): void {
    this.texts.add(box, box);
  }

  removeText(box: Box): void {
    this.removed.add(box);
  }

  addLine(points: Point[]): void {
    for (const segment of segmentsOf(points))
      for (const area of piecesOf(segment)) this.lines.add(grow(area, 5), segment);
  }

  /** No shape, text or border is there. */
  hasRoom(box: Box): boolean {
    const padded = grow(box, 2);
    return !(
      this.solids.some(padded, (node) => overlaps(node.box, padded)) ||
      this.texts.some(padded, (text) => overlaps(text, padded) && !this.removed.has(text)) ||
      this.borders.some(padded, ({ segment }) => crosses(segment, padded))
    );
  }

  hasLine(box: Box): boolean {
    return this.lines.some(box, (segment) => crosses(segment, box));
  }

  /** Whether an edge may take this line: through no text or stranger's shape, and along no other line. */
  admits(points: Point[], { source, target }: GraphEdge): boolean {
    const isOwn = (node: GraphNode): boolean =>
      [source, target].some((end) => isWithin(end, node) || (end === node && isBackdrop(node)));
    const mayCross = (node: GraphNode): boolean =>
      node.kind === 'partition' || node.kind === 'region' || isOwn(node);
    const margin = (node: GraphNode): number =>
      node === source || node === target
        ? node.title
          ? -3
          : -99
        : [source, target].some((end) => isPoint(end) && end.parent === node)
          ? -10
          : 2;
    return segmentsOf(points).every((segment) =>
      piecesOf(segment).every(
        (area) =>
          !this.solids.some(
            area,
            (node) => margin(node) > -99 && crosses(segment, grow(node.box, margin(node))),
          ) &&
          !this.texts.some(area, (text) => crosses(segment, text) && !this.removed.has(text)) &&
          !this.borders.some(
            area,
            (border) =>
              runsAlong(segment, border.segment) ||
              (!mayCross(border.node) && crosses(segment, border.node.box)),
          ) &&
          !this.lines.some(area, (other) => runsAlong(segment, other)),
      ),
    );
  }
}

/** Small boxes that cover a segment, so that a long diagonal does not count as a large area. */
function piecesOf([a, b]: Segment): Box[] {
  const count = Math.max(1, Math.ceil(distance(a, b) / PIECE));
  return Array.from({ length: count }, (_, index) =>
    hull([index, index + 1].map((at) => pointBox(between(a, b, at / count)))),
  );
}

/** Two segments lie so close for so long that they read as one. */
function runsAlong(one: Segment, other: Segment): boolean {
  const shared = [
    ...one.filter((end) => distance(nearestOn(other, end), end) < 4),
    ...other.filter((end) => distance(nearestOn(one, end), end) < 4),
  ];
  return shared.some((a) => shared.some((b) => distance(a, b) > 14));
}
