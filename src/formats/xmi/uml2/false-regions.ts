import {
  isState,
  verticesOf,
  type Region,
  type State,
  type StateMachine,
} from '../../../model/state-machine';
import type { Reading } from '../reading';

/**
 * UML allows no transition between orthogonal regions. Where one region has no start of its own and is
 * entered from the one beside it, the author has used them as two halves of a page.
 */
export function mergeFalseRegions(reading: Reading, machine: StateMachine): void {
  const leadsInto = (from: Region, to: Region): boolean => {
    const [sources, targets] = [from, to].map(
      ({ vertices }) => new Set(vertices.filter(({ kind }) => kind !== 'fork').map(({ id }) => id)),
    );
    return machine.transitions.some(
      ({ source, targets: [target] }) => sources.has(source) && targets.has(target),
    );
  };
  const hasStart = ({ vertices }: Region): boolean =>
    vertices.some(({ kind }) => kind === 'initial' || kind.endsWith('History'));
  const isForkedInto = ({ vertices }: Region): boolean => {
    const forks = new Set(
      verticesOf(machine)
        .filter(({ kind }) => kind === 'fork')
        .map(({ id }) => id),
    );
    return machine.transitions.some(
      ({ source, targets }) => forks.has(source) && vertices.some(({ id }) => id === targets[0]),
    );
  };

  const owners: (StateMachine | State)[] = [machine, ...verticesOf(machine).filter(isState)];
  for (const owner of owners.filter(({ regions }) => regions.length > 1)) {
    for (const region of owner.regions.filter((one) => !hasStart(one) && !isForkedInto(one))) {
      const host = owner.regions.find((other) => other !== region && leadsInto(other, region));
      if (!host) continue;
      // The new id keeps the merged region from taking the shape of its first half.
      Object.assign(host, {
        id: `${host.id}+${region.id}`,
        vertices: [...host.vertices, ...region.vertices],
      });
      owner.regions = owner.regions.filter((other) => other !== region);
      const message = `A region of "${owner.name}" has no initial state and is entered from the region beside it, so the two are read as one.`;
      reading.warn('false-region', message, region, owner.id);
    }
  }
}
