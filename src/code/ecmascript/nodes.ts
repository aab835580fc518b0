import type * as acorn from 'acorn';
import type { Extent, Unreadable } from '../syntax';

/** Unwinds to the nearest statement or expression, which is then unreadable as a whole. */
export class NoForm {}

export function extentOf({ start, end }: acorn.Node): Extent {
  return { from: start, to: end };
}

function identifiersIn(root: acorn.Node): string[] {
  const parts = new Set<unknown>([root]);
  const names = new Set<string>();
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue;
    if ('type' in part && part.type === 'Identifier') names.add((part as acorn.Identifier).name);
    for (const inner of Object.values(part)) parts.add(inner);
  }
  return [...names];
}

export function unreadable(node: acorn.Node): Unreadable {
  return { kind: 'unreadable', mayAssign: identifiersIn(node), ...extentOf(node) };
}
