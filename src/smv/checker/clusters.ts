import { FALSE, TRUE, type BddManager } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';

/** The number of nodes past which a conjunction is kept in parts. */
const CLUSTER_SIZE = 5000;

/** Conjoins neighbours while the result stays small. The result is never empty. */
export function cluster(bdds: BddManager, conjuncts: Bdd[], levelCount: number): Bdd[] {
  const needed = conjuncts.filter((f) => f !== TRUE);
  const sizes = needed.map((f) => bdds.size(f));
  // Guards come first, since they prune the rest; then the updates, by their variables from the bottom up.
  const keys = needed.map((f) => bdds.support(f, levelCount).find((level) => level & 1) ?? levelCount);
  const clusters = [TRUE];
  let size = 0;
  for (const index of [...needed.keys()].sort(
    (a, b) => keys[b] - keys[a] || bdds.level(needed[b]) - bdds.level(needed[a]),
  )) {
    const isHopeless = size * sizes[index] > CLUSTER_SIZE ** 2 / 4;
    const merged = isHopeless ? undefined : bdds.and(clusters.at(-1)!, needed[index]);
    if (merged === FALSE) return [FALSE];
    const mergedSize = merged === undefined ? Infinity : bdds.size(merged);
    if (mergedSize <= Math.max(bdds.threshold(CLUSTER_SIZE), size + sizes[index])) {
      clusters[clusters.length - 1] = merged!;
      size = mergedSize;
    } else {
      clusters.push(needed[index]);
      size = sizes[index];
    }
  }
  return clusters;
}

export interface Stage {
  part: Bdd;
  /** The cube of the levels that no later part mentions. */
  finished: Bdd;
}

/** Orders the parts of a relational product so that the levels to be quantified go as early as possible. */
export function schedule(bdds: BddManager, parts: Bdd[], quantified: number[], levelCount: number): Stage[] {
  const goes = new Set(quantified);
  const remaining = parts.map((part) => ({ part, levels: bdds.support(part, levelCount) }));
  const uses = new Uint32Array(levelCount);
  for (const { levels } of remaining) for (const level of levels) uses[level]++;
  const present = new Set<number>();
  // A level that few parts still need is nearly gone, and one that stays makes the product wider.
  const gain = (levels: number[]): number =>
    levels.reduce(
      (sum, level) => sum + (goes.has(level) ? 1 / uses[level] ** 2 : present.has(level) ? 0 : -0.25),
      0,
    );
  const stages: Stage[] = [];
  while (remaining.length > 0) {
    const gains = remaining.map(({ levels }) => gain(levels));
    const [{ part, levels }] = remaining.splice(gains.indexOf(Math.max(...gains)), 1);
    for (const level of levels) {
      uses[level]--;
      present.add(level);
    }
    const finished = [...goes].filter((level) => uses[level] === 0);
    for (const level of finished) goes.delete(level);
    stages.push({ part, finished: bdds.cube(finished) });
  }
  return stages;
}
