import { childrenOf, type Loop, type Part } from './tree';

/**
 * Weak sequencing lets one lifeline run rounds ahead of another, without limit, which no finite system can
 * follow. So each loop has a window: the number of its rounds that may be under way at once.
 */
const WIDEST = 4;
/** For a loop with more rounds than the widest window holds. */
const PARTIAL = 3;
/** Each round in a window is a copy. Past this many copies of parts, windows narrow, down to one round. */
const MAX_PARTS = 1200;

/** They narrow too where rounds that overlap could make more states than this. */
const MAX_STATES = 5e7;

function windowAt(width: number, { max }: Loop): number {
  return Math.max(1, Math.min(width, max <= WIDEST ? max : PARTIAL));
}

function sizeAt(width: number, part: Part): number {
  const inner = childrenOf(part).reduce((sum, child) => sum + sizeAt(width, child), 0);
  return 1 + inner * (part.kind === 'loop' ? windowAt(width, part) : 1);
}

/** A rough count: parts in sequence add their states, and parts that overlap multiply them. */
function statesAt(width: number, part: Part): number {
  const counts = childrenOf(part).map((child) => statesAt(width, child));
  const sum = counts.reduce((total, count) => total + count, 1);
  return part.kind === 'loop' ? sum ** windowAt(width, part) : sum;
}

export function windowsFor(root: Part): (loop: Loop) => number {
  const budget = Math.max(MAX_PARTS, PARTIAL * sizeAt(1, root));
  let width = WIDEST;
  while (width > 1 && (sizeAt(width, root) > budget || statesAt(width, root) > MAX_STATES)) width--;
  return (loop) => windowAt(width, loop);
}
