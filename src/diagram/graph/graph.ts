import type { Box, ElementId, Note, Point } from '../../model/element';
import type { Diagram, Direction, Shape, ShapeKind, TextBlock } from '../diagram';
import { contains, shift, type Segment } from '../geometry';
import { textBlock } from '../text';

/** What state machines and activities have in common while they are laid out. Layout changes it in place. */
export interface Graph {
  /** Holds regions, as a composite state does. */
  root: GraphNode;
  /** The root is drawn too. */
  framed: boolean;
  edges: GraphEdge[];
  notes: GraphNode[];
  lanes: Lane[];
  hidden: Diagram['hidden'];
  patched?: boolean;
}

export interface Lane {
  node: GraphNode;
  members: GraphNode[];
}

export interface GraphNode extends Pick<Shape, 'fold' | 'opens' | 'icon' | 'outlined'> {
  id: ElementId;
  kind: ShapeKind;
  name: string;
  place: boolean;
  parent?: GraphNode;
  /** A state's regions, or a region's vertices. */
  children: GraphNode[];
  /** Entry and exit points, which sit on the border. */
  points: GraphNode[];
  title?: TextBlock;
  details: TextBlock[];
  /** A name that stands beside a small shape. */
  caption?: TextBlock;
  authored?: Box;
  drawnApart?: boolean;
  box: Box;
  dividers: Segment[];
  /** Coordinates of edges inside, which move with this node. */
  carried: Point[];
  /** Its inside is arranged as the author drew it. */
  asAuthored?: boolean;
  /** Which way a region flows, where that was ours to choose. */
  direction?: Direction;
}

export interface GraphEdge {
  id: ElementId;
  source: GraphNode;
  target: GraphNode;
  text: string;
  label?: TextBlock;
  dashed?: boolean;
  authoredRoute?: Point[];
  authoredLabel?: Point;
  /** It should leave from below and arrive from above. */
  downward?: boolean;
  /** Its label found no room, so it should keep away from other lines. */
  aloof?: boolean;
  /** The final line, once it is known. */
  route?: Point[];
  /** The label is in its final place. */
  labelled?: boolean;
  /** The author's line and label position, moved with the shapes. */
  sketch?: { points: Point[]; label?: Point };
  /** A line between stand-ins for the true ends, beside which there is room for the label. */
  reserved?: { points: Point[]; sourceExact: boolean; targetExact: boolean };
}

export const LABEL_LIMITS = { width: 190, lines: 3 };
export const TITLE_LIMITS = { width: 200, lines: 3 };
export const DETAIL_LIMITS = { width: 260, lines: 6 };
export const CAPTION_LIMITS = { width: 130, lines: 2 };

export function graphNode(id: ElementId, kind: ShapeKind, more: Partial<GraphNode> = {}): GraphNode {
  const box = { x: 0, y: 0, width: 0, height: 0 };
  const empty = { name: '', place: false, children: [], points: [], details: [], dividers: [], carried: [] };
  const node: GraphNode = { id, kind, box, ...empty, ...more, authored: soundBox(more.authored) };
  for (const child of [...node.children, ...node.points]) child.parent = node;
  return node;
}

const isSound = ({ x, y }: Point): boolean => Math.abs(x) < 1e6 && Math.abs(y) < 1e6;

function soundBox(box: Box | undefined): Box | undefined {
  if (!box || !isSound(box) || !isSound({ x: box.width, y: box.height })) return undefined;
  return { x: box.x, y: box.y, width: Math.max(box.width, 4), height: Math.max(box.height, 4) };
}

export function graphEdge(
  element: { id: ElementId; route?: Point[]; labelAt?: Point },
  source: GraphNode,
  target: GraphNode,
  text: string,
): GraphEdge {
  const { id, route, labelAt } = element;
  return {
    id,
    source,
    target,
    text,
    label: text.trim() ? textBlock(text, 'label', LABEL_LIMITS) : undefined,
    authoredRoute: route && route.length > 1 && route.every(isSound) ? route : undefined,
    authoredLabel: labelAt && isSound(labelAt) ? labelAt : undefined,
  };
}

export function noteNodes(owner: ElementId, notes: Note[] = []): GraphNode[] {
  return notes
    .filter((note) => note.text.trim())
    .map(({ text, bounds }, index) => {
      const width = Math.max(170, Math.min(bounds?.width ?? 240, 420) - 24);
      const paragraphs = text.split('\n').filter((line) => line.trim());
      const shown = [...paragraphs.slice(0, 9), paragraphs.slice(9).join(' ')].filter(Boolean);
      const details = shown.map((line) =>
        textBlock(line, 'detail', { width, lines: shown.length > 2 ? 3 : 8 }, 'start'),
      );
      return graphNode(`${owner}#note${index}`, 'note', { name: text, details, authored: bounds });
    });
}

/** A large graph gets less effort for each line and label. */
export const isLarge = ({ edges }: Graph): boolean => edges.length > 160;

/** The node and all within it, parents first. */
export function subtree(node: GraphNode, found: GraphNode[] = []): GraphNode[] {
  found.push(node);
  for (const child of node.children) subtree(child, found);
  found.push(...node.points);
  return found;
}

/** From the root down to the node itself. */
export function lineage(node: GraphNode): GraphNode[] {
  const line = [];
  for (let at: GraphNode | undefined = node; at; at = at.parent) line.push(at);
  return line.reverse();
}

export function isWithin(node: GraphNode, ancestor: GraphNode): boolean {
  for (let at = node.parent; at; at = at.parent) if (at === ancestor) return true;
  return false;
}

/** The innermost region that holds all these. What joins or names them stays in it. A lone top region has no edge. */
export function homeOf(...nodes: GraphNode[]): GraphNode | undefined {
  const home = lineage(nodes[0]).findLast(
    (outer) => outer.kind === 'region' && nodes.every((node) => isWithin(node, outer)),
  );
  return home?.parent && (home.parent.parent || home.parent.children.length > 1) ? home : undefined;
}

export function isAtHome(box: Box, ...owners: GraphNode[]): boolean {
  const home = homeOf(...owners);
  return !home || contains(home.box, box);
}

export const isPoint = (node: GraphNode): boolean => node.parent?.points.includes(node) ?? false;

export function moveBy(node: GraphNode, dx: number, dy: number): void {
  for (const each of subtree(node)) shift([each.box, ...each.carried, ...each.dividers.flat()], dx, dy);
}

export function moveTo(node: GraphNode, { x, y }: Point): void {
  moveBy(node, x - node.box.x, y - node.box.y);
}
