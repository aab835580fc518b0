import type { Conditions, Invariant } from './conditions';
import { HALTED, type Network } from './network';
import type { Provisos } from './stubborn-sets';

/** What a reduced search must keep if it is to see every way of breaking these invariants. */
export function provisosFor(
  { processes, steps: all }: Network,
  { ownerOf }: Conditions,
  invariants: Invariant[],
  watchesOverflow: Provisos['watchesOverflow'],
): Provisos {
  const watched = invariants.flatMap(({ excuses, jointlyRead }) => (excuses ? [] : [...jointlyRead]));
  const [isKey, isVisible] = [new Uint8Array(all.length), new Uint8Array(all.length)];
  for (const { steps, states, variables } of processes) {
    const read = [...variables.keys()].filter((index) => watched.includes(variables[index]));
    for (const { id, move, source, target } of steps) {
      isKey[id] = Number(invariants.every(({ excuses }) => excuses?.has(move.command) ?? true));
      isVisible[id] = Number(
        target !== HALTED && read.some((at) => states[source][at] !== states[target][at]),
      );
    }
  }
  return {
    watchesOverflow,
    isKey: ({ id }) => isKey[id] === 1,
    observed: [...new Set(watched.map((variable) => ownerOf.get(variable)!))],
    isVisible: ({ id }) => isVisible[id] === 1,
  };
}

/** For a search that looks only for steps. */
export function keepingOverflows(watchesOverflow: Provisos['watchesOverflow']): Provisos {
  return { watchesOverflow, isKey: () => true, observed: [], isVisible: () => false };
}
