import { childrenOf, type Loop, type Part } from './scene';

/**
 * Weak sequencing lets one lifeline run rounds ahead of another, without limit, which no finite system can
 * follow. So each loop has a window: the number of its rounds that may be under way at once.
 */
const WIDEST = 4;
/** For a loop with more rounds than the widest window holds. */
const PARTIAL = 3;
/** Each round in a window is a copy. Past this many copies of parts, windows narrow, down to one round. */
const MAX_PARTS = 1200;

function windowAt(width: number, { max }: Loop): number {
  return Math.max(1, Math.min(width, max <= WIDEST ? max : PARTIAL));
}

function sizeAt(width: number, part: Part): number {
  const inner = childrenOf(part).reduce((sum, child) => sum + sizeAt(width, child), 0);
  return 1 + inner * (part.kind === 'loop' ? windowAt(width, part) : 1);
}

export function windowsFor(root: Part): (loop: Loop) => number {
  const budget = Math.max(MAX_PARTS, PARTIAL * sizeAt(1, root));
  let width = WIDEST;
  while (width > 1 && sizeAt(width, root) > budget) width--;
  return (loop) => windowAt(width, loop);
}
