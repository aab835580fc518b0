import type { ShapeKind, TextBlock } from '../diagram';
import type { Size } from '../geometry';
import { textAt } from '../text';
import type { GraphNode } from './graph';

const INSET = 12;
/** Room before the name for the button that folds. */
export const FOLD_ROOM = 18;
const ICON_ROOM = 24;
const DETAIL_GAP = 2;

const DIAMETERS: Partial<Record<ShapeKind, number>> = {
  initial: 16,
  junction: 12,
  final: 24,
  flowFinal: 22,
  choice: 28,
  shallowHistory: 26,
  deepHistory: 26,
  entryPoint: 16,
  exitPoint: 16,
  terminate: 18,
  timeEvent: 26,
};

/** A small shape of one size, which lines meet head on. */
export const isSymbol = (kind: ShapeKind): boolean => kind in DIAMETERS;

function detailsHeight({ details }: GraphNode): number {
  return details.reduce((sum, { box }) => sum + box.height + DETAIL_GAP, 0);
}

/** The height of the name compartment. */
export function titleHeight({ title }: GraphNode): number {
  return title ? Math.max(title.box.height, 17) + 13 : 0;
}

/** The room that a node's own text takes, at its top. */
export function headerSize(node: GraphNode): Size {
  const before = node.fold ? FOLD_ROOM : 0;
  const beside = node.icon ? ICON_ROOM * (node.kind === 'state' ? 2 : 1) : 0;
  const widths = [
    (node.title?.box.width ?? 0) + before + beside,
    ...node.details.map(({ box }) => box.width),
  ];
  const details = node.details.length > 0 ? detailsHeight(node) + (node.kind === 'region' ? 0 : 11) : 0;
  return { width: Math.max(...widths) + 2 * INSET, height: titleHeight(node) + details };
}

/** The least size of a node that holds no others. */
export function leafSize(node: GraphNode): Size {
  const diameter = DIAMETERS[node.kind];
  if (diameter) return { width: diameter, height: diameter };
  if (node.kind === 'bar') return { width: 56, height: 6 };
  const { width, height } = headerSize(node);
  if (node.kind === 'note') return { width: width + 4, height: height + 4 };
  const point = node.kind === 'sendSignal' || node.kind === 'acceptEvent' ? 24 : 0;
  const forPoints = node.points.length > 0 ? 24 + 26 * node.points.length : 0;
  return {
    width: Math.max(width + point + 8 + (forPoints && 12), 72),
    height: Math.max(height, 40, forPoints),
  };
}

/** A node's own text, in its final place. */
export function textsOf(node: GraphNode): TextBlock[] {
  const { box, title, details, kind } = node;
  const left = box.x + INSET + (node.children.length === 0 && node.points.length > 0 ? 6 : 0);
  const xOf = (block: TextBlock, indent = 0): number =>
    block.align === 'start'
      ? left + indent
      : box.x + (box.width - block.box.width - (kind === 'action' && node.icon ? 14 : 0)) / 2;
  const fromTop =
    node.children.length > 0 || kind === 'partition' || (kind === 'state' && details.length > 0);
  const gap = kind === 'region' ? -4 : kind === 'state' ? 6 : 3;
  const stacked =
    (title?.box.height ?? 0) + (details.length > 0 ? detailsHeight(node) + (title ? gap : -2) : 0);
  const top = fromTop ? box.y + 7 : box.y + (box.height - stacked) / 2;
  const texts = title ? [textAt(title, xOf(title, node.fold ? FOLD_ROOM : 0), top)] : [];
  let y = fromTop ? box.y + titleHeight(node) + gap : top + (title ? title.box.height + gap : 0);
  for (const block of details) {
    texts.push(textAt(block, xOf(block), y));
    y += block.box.height + DETAIL_GAP;
  }
  return texts.filter((block) => block.lines.length > 0);
}
