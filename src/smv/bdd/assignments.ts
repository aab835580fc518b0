import { FALSE, TRUE, type BddManager } from './manager';
import type { Bdd } from './kernel';

/** A 0 or 1 for each bit; bit k stands at level 2k. */
export type Assignment = Uint8Array;

/** A member of a set that is not empty. Where the set leaves a choice, the bit is as in `near`. */
export function pick(bdds: BddManager, set: Bdd, near: Assignment): Assignment {
  if (set === FALSE) throw new Error('Nothing can be picked from an empty set');
  const picked = near.slice();
  for (let f = set; f !== TRUE;) {
    const bit = bdds.level(f) >> 1;
    if (bdds.branch(f, picked[bit]) === FALSE) picked[bit] ^= 1;
    f = bdds.branch(f, picked[bit]);
  }
  return picked;
}

export function contains(bdds: BddManager, set: Bdd, assignment: Assignment): boolean {
  let f = set;
  while (f > TRUE) f = bdds.branch(f, assignment[bdds.level(f) >> 1]);
  return f === TRUE;
}

/** The set in which the given levels, listed from the top down, are as in the assignment. */
export function singleton(bdds: BddManager, levels: number[], assignment: Assignment): Bdd {
  return bdds.scope(() =>
    levels.reduceRight(
      (rest, level) =>
        assignment[level >> 1] ? bdds.node(level, FALSE, rest) : bdds.node(level, rest, FALSE),
      TRUE,
    ),
  );
}

/** What remains of `f` once each level for which `valueAt` gives a value has it. */
export function cofactor(bdds: BddManager, f: Bdd, valueAt: (level: number) => number | undefined): Bdd {
  const known = new Map<Bdd, Bdd>();
  function visit(start: Bdd): Bdd {
    let rest = start;
    for (let value; rest > TRUE && (value = valueAt(bdds.level(rest))) !== undefined;) {
      rest = bdds.branch(rest, value);
    }
    if (rest <= TRUE) return rest;
    let result = known.get(rest);
    if (result === undefined) {
      result = bdds.node(bdds.level(rest), visit(bdds.branch(rest, 0)), visit(bdds.branch(rest, 1)));
      known.set(rest, result);
    }
    return result;
  }
  return visit(f);
}

/** The number of members of a set that depends on no levels but these, listed from the top down. */
export function count(bdds: BddManager, set: Bdd, levels: number[]): bigint {
  const ranks = new Map(levels.map((level, rank) => [level, rank]));
  // Each count is over the levels from the node's own downwards.
  const counts = new Map<Bdd, bigint>([
    [FALSE, 0n],
    [TRUE, 1n],
  ]);
  const rankOf = (f: Bdd): number => (f <= TRUE ? levels.length : ranks.get(bdds.level(f))!);
  const countFrom = (f: Bdd, rank: number): bigint => counts.get(f)! << BigInt(rankOf(f) - rank);
  for (const pending = [set]; !counts.has(set);) {
    const f = pending.at(-1)!;
    const [low, high] = [bdds.branch(f, 0), bdds.branch(f, 1)];
    if (!counts.has(low)) pending.push(low);
    else if (!counts.has(high)) pending.push(high);
    else counts.set(pending.pop()!, countFrom(low, rankOf(f) + 1) + countFrom(high, rankOf(f) + 1));
  }
  return countFrom(set, 0);
}
