import type { Budget } from '../../budget';
import type { Configuration, Transitions } from './configurations';
import type { LocalStep } from './network';
import type { Pressure } from './pressure';

const STEPS_PER_PLACE = 4;

/**
 * Tries for one run that overflows an inbox, by always taking the step that leaves the most pressure on it. Once that
 * is found, a search need not keep the orders in which the owner is slow.
 */
export function flood(
  owner: number,
  start: Configuration,
  transitions: Transitions,
  pressure: Pressure,
  budget: Budget,
): LocalStep[] | undefined {
  const { processes } = transitions.network;
  const { capacity } = processes[owner];
  const run: LocalStep[] = [];
  const visited = new Set<string>();
  for (let from = start; run.length < STEPS_PER_PLACE * (capacity + 1) * processes.length;) {
    visited.add(from.join());
    const possible = transitions.possibleSteps(from);
    const last = possible.find(({ overflow }) => overflow?.to === owner);
    if (last) return [...run, last];
    budget.spend(possible.length * from.length);
    const options = possible
      .filter(({ advances }) => advances)
      .map((step) => {
        const to = transitions.perform(step, from.slice());
        const bound = Math.min(pressure.on(owner, to), Number.MAX_SAFE_INTEGER);
        return { step, to, bound, length: transitions.lengths[to[2 * owner + 1]] };
      })
      .sort((a, b) => b.bound - a.bound || b.length - a.length);
    const best = options.find(({ to }) => !visited.has(to.join()));
    if (!best) return undefined;
    run.push(best.step);
    from = best.to;
  }
  return undefined;
}
