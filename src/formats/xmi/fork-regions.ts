// People draw a fork among plain states, where UML wants it to lead into the regions of a composite state.
// This supplies that state: each branch becomes one of its regions.
import type { ElementId } from '../../model/element';
import {
  isState,
  verticesOf,
  type Pseudostate,
  type Region,
  type State,
  type StateMachine,
  type Vertex,
} from '../../model/state-machine';

type Neighbours = Map<Vertex, Vertex[]>;

export function emptyState(element: Pick<State, 'id' | 'name' | 'position'>): State {
  return {
    ...element,
    kind: 'state',
    regions: [],
    entry: [],
    exit: [],
    doActivity: [],
    deferred: [],
    connectionPoints: [],
  };
}

/** Fork and join are the same bar on paper, and tools and authors mix them up. The arrows tell which it is. */
function settleBars(machine: StateMachine, region: Region): void {
  for (const bar of region.vertices.filter(
    (vertex): vertex is Pseudostate => vertex.kind === 'fork' || vertex.kind === 'join',
  )) {
    const incoming = machine.transitions.filter(({ targets }) => targets.includes(bar.id));
    const outgoing = machine.transitions.filter(({ source }) => source === bar.id);
    if (incoming.length > 1 || outgoing.length > 1) bar.kind = outgoing.length > 1 ? 'fork' : 'join';
    if (incoming.length <= 1 || outgoing.length <= 1) continue;
    const join: Pseudostate = { ...bar, id: `${bar.id}/join`, kind: 'join' };
    for (const transition of incoming) transition.targets = [join.id];
    region.vertices.push(join);
    const onward = { id: `${bar.id}/onward`, name: '', position: bar.position };
    machine.transitions.push({
      ...onward,
      source: join.id,
      targets: [bar.id],
      kind: 'external',
      triggers: [],
      effect: [],
    });
  }
}

export function supplyForkRegions(machine: StateMachine): void {
  const visit = (region: Region): void => {
    settleBars(machine, region);
    // Outer forks come first, so that an inner one is found again inside its branch.
    const forks = region.vertices.filter((vertex) => vertex.kind === 'fork');
    if (forks.length > 0) {
      const order = [...reach(entrances(region), linksWithin(machine, region).successors, () => true)];
      for (const fork of new Set([...order.filter((vertex) => vertex.kind === 'fork'), ...forks])) {
        if (region.vertices.includes(fork)) wrapBranches(machine, region, fork);
      }
    }
    region.vertices.filter(isState).forEach((state) => state.regions.forEach(visit));
  };
  machine.regions.forEach(visit);
}

function entrances(region: Region): Vertex[] {
  return region.vertices.filter((vertex) => vertex.kind === 'initial');
}

/** The transitions between a region's own vertices, counting a nested end as the state around it. */
function linksWithin(
  machine: StateMachine,
  region: Region,
): { successors: Neighbours; predecessors: Neighbours } {
  const outermost = new Map<ElementId, Vertex>();
  for (const vertex of region.vertices) {
    for (const inner of [vertex, ...(isState(vertex) ? verticesOf(vertex) : [])])
      outermost.set(inner.id, vertex);
  }
  const successors: Neighbours = new Map(region.vertices.map((vertex) => [vertex, []]));
  const predecessors: Neighbours = new Map(region.vertices.map((vertex) => [vertex, []]));
  for (const transition of machine.transitions) {
    const source = outermost.get(transition.source);
    const target = outermost.get(transition.targets[0]);
    if (!source || !target || source === target) continue;
    successors.get(source)!.push(target);
    predecessors.get(target)!.push(source);
  }
  return { successors, predecessors };
}

function reach(
  starts: Vertex[],
  successors: Neighbours,
  admits: (vertex: Vertex, found: Set<Vertex>) => boolean,
): Set<Vertex> {
  const found = new Set<Vertex>();
  const add = (vertex: Vertex): unknown => admits(vertex, found) && found.add(vertex);
  starts.forEach(add);
  for (const vertex of found) successors.get(vertex)!.forEach(add);
  return found;
}

function wrapBranches(machine: StateMachine, region: Region, fork: Vertex): void {
  const { successors, predecessors } = linksWithin(machine, region);
  const heads = [...new Set(successors.get(fork))];
  const before = reach(
    [...entrances(region), ...predecessors.get(fork)!],
    successors,
    (vertex) => vertex !== fork && !heads.includes(vertex),
  );
  const reached = heads.map((head) =>
    reach([head], successors, (vertex, found) => {
      if (vertex === fork || before.has(vertex) || (vertex !== head && heads.includes(vertex))) return false;
      return vertex.kind !== 'join' || predecessors.get(vertex)!.every((source) => found.has(source));
    }),
  );
  const branches = reached
    .map((own) =>
      region.vertices.filter(
        (vertex) => own.has(vertex) && reached.every((other) => other === own || !other.has(vertex)),
      ),
    )
    .filter((vertices) => vertices.length > 0);
  if (branches.length < 2) return;

  const id = `${fork.id}/branches`;
  const state: State = { ...emptyState({ id, name: '', position: fork.position }), implicit: true };
  state.regions = branches.map((vertices, index) => ({ id: `${id}/${index + 1}`, name: '', vertices }));
  const moved = new Set(branches.flat());
  region.vertices = region.vertices.flatMap((vertex) =>
    vertex === fork ? [fork, state] : moved.has(vertex) ? [] : [vertex],
  );
}
