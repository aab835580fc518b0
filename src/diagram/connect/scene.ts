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
import { isAtHome, isPoint, isWithin, type GraphEdge, type GraphNode } from '../graph/graph';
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
  private readonly removed = new Set<Box | Point[]>();
  private readonly borders = new SpatialIndex<{ segment: Segment; node: GraphNode }>();
  private readonly lines = new SpatialIndex<{ segment: Segment; line: Point[] }>();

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

  /** Sets a text or a line aside, or with `false` brings it back. */
  setAside(item: Box | Point[], aside = true): void {
    if (aside) this.removed.add(item);
    else this.removed.delete(item);
  }

  addLine(line: Point[]): void {
    for (const segment of segmentsOf(line))
      for (const area of piecesOf(segment)) this.lines.add(grow(area, 10), { segment, line });
  }

  private someLine(area: Box, test: (segment: Segment, line: Point[]) => boolean): boolean {
    return this.lines.some(area, ({ segment, line }) => !this.removed.has(line) && test(segment, line));
  }

  /** How many stretches of other lines this one crosses. */
  crossings(points: Point[]): number {
    const met = new Set<Segment>();
    for (const area of segmentsOf(points).flatMap(piecesOf)) {
      this.someLine(area, (other) => {
        if (crosses(other, grow(area, 0.5))) met.add(other);
        return false;
      });
    }
    return met.size;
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

  hasLine(box: Box, except?: Point[]): boolean {
    return this.someLine(box, (segment, line) => line !== except && crosses(segment, box));
  }

  /** Whether an edge may take this line: within its region, through no text or stranger's shape, and along no other line. */
  admits(points: Point[], { source, target }: GraphEdge, spacing = 4): boolean {
    if (!isAtHome(hull(points.map(pointBox)), source, target)) return false;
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
              runsAlong(segment, border.segment, spacing) ||
              (!mayCross(border.node) && crosses(segment, border.node.box)),
          ) &&
          !this.someLine(area, (other) => runsAlong(segment, other, spacing)),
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
function runsAlong(one: Segment, other: Segment, spacing: number): boolean {
  const shared = [
    ...one.filter((end) => distance(nearestOn(other, end), end) < spacing),
    ...other.filter((end) => distance(nearestOn(one, end), end) < spacing),
  ];
  return shared.some((a) => shared.some((b) => distance(a, b) > 8 + spacing));
}
