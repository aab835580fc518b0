import {
  isState,
  verticesOf,
  type Region,
  type State,
  type StateMachine,
} from '../../../model/state-machine';
import type { XmiReading } from '../reading';

/**
 * UML allows no transition between orthogonal regions. Where one region has no start of its own and is
 * entered from the one beside it, the author has used them as two halves of a page.
 */
export function mergeFalseRegions(reading: XmiReading, machine: StateMachine): void {
  const vertices = verticesOf(machine);
  const forks = new Set(vertices.filter(({ kind }) => kind === 'fork').map(({ id }) => id));
  const forkedInto = new Set(
    machine.transitions.filter(({ source }) => forks.has(source)).flatMap(({ targets }) => targets),
  );
  const hasStart = (region: Region): boolean =>
    region.vertices.some(
      ({ id, kind }) => kind === 'initial' || kind.endsWith('History') || forkedInto.has(id),
    );

  const owners: (StateMachine | State)[] = [machine, ...vertices.filter(isState)];
  for (const owner of owners.filter(({ regions }) => regions.length > 1 && !regions.every(hasStart))) {
    const regionOf = new Map(
      owner.regions.flatMap((region) => region.vertices.map(({ id }) => [id, region] as const)),
    );
    for (const { source, targets } of machine.transitions) {
      const [host, region] = [regionOf.get(source), regionOf.get(targets[0])];
      if (!host || !region || host === region || hasStart(region)) continue;
      // The new id keeps the merged region from taking the shape of its first half.
      Object.assign(host, {
        id: `${host.id}+${region.id}`,
        vertices: [...host.vertices, ...region.vertices],
      });
      for (const { id } of region.vertices) regionOf.set(id, host);
      owner.regions = owner.regions.filter((other) => other !== region);
      const message = `A region of "${owner.name}" has no initial state and is entered from the region beside it, so the two are read as one.`;
      reading.leaveOut('false-region', message, region, owner.id);
    }
  }
}
