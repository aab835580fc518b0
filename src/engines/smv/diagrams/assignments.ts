import { FALSE, TRUE, type Diagrams } from './diagrams';
import type { Bdd } from './kernel';

/** A 0 or 1 for each bit; bit k stands at level 2k. */
export type Assignment = Uint8Array;

/** A member of a set that is not empty. Where the set leaves a choice, the bit is as in `near`. */
export function pick(diagrams: Diagrams, set: Bdd, near: Assignment): Assignment {
  if (set === FALSE) throw new Error('Nothing can be picked from an empty set');
  const picked = near.slice();
  for (let f = set; f !== TRUE;) {
    const bit = diagrams.level(f) >> 1;
    if (diagrams.branch(f, picked[bit]) === FALSE) picked[bit] ^= 1;
    f = diagrams.branch(f, picked[bit]);
  }
  return picked;
}

export function contains(diagrams: Diagrams, set: Bdd, assignment: Assignment): boolean {
  let f = set;
  while (f > TRUE) f = diagrams.branch(f, assignment[diagrams.level(f) >> 1]);
  return f === TRUE;
}

/** The set in which the given levels, listed from the top down, are as in the assignment. */
export function singleton(diagrams: Diagrams, levels: number[], assignment: Assignment): Bdd {
  return diagrams.scope(() =>
    levels.reduceRight(
      (rest, level) =>
        assignment[level >> 1] ? diagrams.node(level, FALSE, rest) : diagrams.node(level, rest, FALSE),
      TRUE,
    ),
  );
}

/** What remains of `f` once each level for which `valueAt` gives a value has it. */
export function cofactor(diagrams: Diagrams, f: Bdd, valueAt: (level: number) => number | undefined): Bdd {
  const known = new Map<Bdd, Bdd>();
  function visit(start: Bdd): Bdd {
    let rest = start;
    for (let value; rest > TRUE && (value = valueAt(diagrams.level(rest))) !== undefined;) {
      rest = diagrams.branch(rest, value);
    }
    if (rest <= TRUE) return rest;
    let result = known.get(rest);
    if (result === undefined) {
      result = diagrams.node(
        diagrams.level(rest),
        visit(diagrams.branch(rest, 0)),
        visit(diagrams.branch(rest, 1)),
      );
      known.set(rest, result);
    }
    return result;
  }
  return visit(f);
}

/** The number of members of a set that depends on no levels but these, listed from the top down. */
export function count(diagrams: Diagrams, set: Bdd, levels: number[]): bigint {
  const ranks = new Map(levels.map((level, rank) => [level, rank]));
  // Each count is over the levels from the node's own downwards.
  const counts = new Map<Bdd, bigint>([
    [FALSE, 0n],
    [TRUE, 1n],
  ]);
  const rankOf = (f: Bdd): number => (f <= TRUE ? levels.length : ranks.get(diagrams.level(f))!);
  const countFrom = (f: Bdd, rank: number): bigint => counts.get(f)! << BigInt(rankOf(f) - rank);
  for (const pending = [set]; !counts.has(set);) {
    const f = pending.at(-1)!;
    const [low, high] = [diagrams.branch(f, 0), diagrams.branch(f, 1)];
    if (!counts.has(low)) pending.push(low);
    else if (!counts.has(high)) pending.push(high);
    else counts.set(pending.pop()!, countFrom(low, rankOf(f) + 1) + countFrom(high, rankOf(f) + 1));
  }
  return countFrom(set, 0);
}
