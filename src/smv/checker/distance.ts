// COMPUTE, after Campos, Clarke, Marrero and Minea 1995. `start` and `final` lie among the `fair` states.
import type { Bdd } from '../bdd/kernel';
import { FALSE, not } from '../bdd/manager';
import type { Machine } from './machine';
import type { SmvDistance } from './result';

/** The steps of a shortest path from `start` to `final`. */
export function leastDistance(machine: Machine, fair: Bdd, start: Bdd, final: Bdd): SmvDistance {
  const { bdds } = machine.space;
  let steps = 0;
  const reached = bdds.fixedPoint(start, (set) => {
    if (bdds.intersects(set, final)) return set;
    steps++;
    return bdds.or(set, machine.step(set, 'forward', fair));
  });
  return bdds.intersects(reached, final) ? steps : 'infinity';
}

/** The steps of a longest path from `start` that meets `final` only at its end. */
export function greatestDistance(machine: Machine, fair: Bdd, start: Bdd, final: Bdd): SmvDistance {
  const { bdds } = machine.space;
  if (start === FALSE || final === FALSE) return 'undefined';
  let steps = 0;
  const avoiding = bdds.fixedPoint(bdds.and(fair, not(final)), (set) => {
    if (!bdds.intersects(set, start)) return set;
    steps++;
    return machine.step(set, 'backward', set);
  });
  return bdds.intersects(avoiding, start) ? 'infinity' : steps;
}
