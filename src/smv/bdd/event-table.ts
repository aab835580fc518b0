import type { Bdd } from './kernel';

export interface LocalRelation {
  relation: Bdd;
  written: Bdd;
}

/** Local relations as wasm/kernel/saturation.c reads them. */
export interface EventTable {
  rows: Uint32Array;
  key: number;
}

interface NodeReader {
  level(f: Bdd): number;
  branch(f: Bdd, value: 0 | 1): Bdd;
}

export const WORDS_PER_EVENT = 4;
/** How many events before it are tried again when one has found new states. */
const NEIGHBOURS = 4;
/** An event's top level may be raised by one part in so many of its distance from what the event writes. */
const FAR = 4;

export function topOf(bdds: NodeReader, { relation, written }: LocalRelation): number {
  return Math.min(bdds.level(relation) & ~1, bdds.level(written));
}

function bottomOf(bdds: NodeReader, cube: Bdd): number {
  let level = -1;
  for (let rest = cube; rest > 1; rest = bdds.branch(rest, 1)) level = bdds.level(rest);
  return level;
}

/**
 * Events whose guards read far share a top level, though they write in different places. Among those, the ones
 * that write the same bits stand together and are exhausted together, much as saturation would have done.
 */
export function rowsOf(bdds: NodeReader, events: LocalRelation[]): Uint32Array {
  const sorted = events
    .map((event) => ({
      ...event,
      top: topOf(bdds, event),
      first: bdds.level(event.written),
      last: bottomOf(bdds, event.written),
    }))
    .sort((a, b) => a.top - b.top);
  // Raising a top level is always sound, and costs little where the event reads far above what it writes anyway.
  let shared = -Infinity;
  for (const event of sorted) {
    if (event.last >= 0 && (event.top - shared) * FAR <= event.first - event.top) event.top = shared;
    else shared = event.top;
  }
  sorted.sort((a, b) => a.top - b.top || a.first - b.first);
  const rows = sorted.flatMap(({ top, relation, written, first }, index) => {
    let resume = Math.max(0, index - NEIGHBOURS);
    while (resume < index && (sorted[resume].top !== top || sorted[resume].last < first)) resume++;
    return [top, relation, written, resume];
  });
  return Uint32Array.from(rows);
}
