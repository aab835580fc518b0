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

interface Links {
  successors: Neighbours;
  predecessors: Neighbours;
}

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
    if (region.vertices.some(({ kind }) => kind === 'fork')) wrapForks(region, linksWithin(machine, region));
    region.vertices.filter(isState).forEach((state) => state.regions.forEach(visit));
  };
  machine.regions.forEach(visit);
}

function entrances(region: Region): Vertex[] {
  return region.vertices.filter((vertex) => vertex.kind === 'initial');
}

/** The transitions between a region's own vertices, counting a nested end as the state around it. */
function linksWithin(machine: StateMachine, region: Region): Links {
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

function wrapForks(region: Region, links: Links): void {
  const wrappers = new Map<Vertex, State>();
  const order = new Map(region.vertices.map((vertex, index) => [vertex, index]));
  const moved = new Set<Vertex>();
  const withWrappers = (vertices: Vertex[]): Vertex[] =>
    vertices
      .filter((vertex) => !moved.has(vertex))
      .flatMap((vertex) => [vertex, wrappers.get(vertex) ?? []].flat());

  // Outer forks come first, so that an inner one is found again inside its branch.
  const starts = entrances(region);
  for (const fork of new Set([...reach(starts, links.successors, () => true), ...region.vertices])) {
    if (fork.kind !== 'fork' || moved.has(fork)) continue;
    const branches = branchesOf(fork, starts, links)
      .map((branch) => withWrappers(branch.sort((first, second) => order.get(first)! - order.get(second)!)))
      .filter((branch) => branch.length > 0);
    if (branches.length < 2) continue;
    const id = `${fork.id}/branches`;
    const regions = branches.map((vertices, index) => ({ id: `${id}/${index + 1}`, name: '', vertices }));
    wrappers.set(fork, { ...emptyState({ id, name: '', position: fork.position }), implicit: true, regions });
    for (const vertex of branches.flat()) moved.add(vertex);
  }
  region.vertices = withWrappers(region.vertices);
}

/** For each arrow out of the fork, the vertices that only it leads to, short of the join. */
function branchesOf(fork: Vertex, starts: Vertex[], { successors, predecessors }: Links): Vertex[][] {
  const heads = new Set(successors.get(fork));
  const before = reach(
    [...starts, ...predecessors.get(fork)!],
    successors,
    (vertex) => vertex !== fork && !heads.has(vertex),
  );
  const reached = [...heads].map((head) => [
    ...reach([head], successors, (vertex, found) => {
      if (vertex === fork || before.has(vertex) || (vertex !== head && heads.has(vertex))) return false;
      return vertex.kind !== 'join' || predecessors.get(vertex)!.every((source) => found.has(source));
    }),
  ]);
  const owners = new Map<Vertex, number>();
  for (const vertex of reached.flat()) owners.set(vertex, (owners.get(vertex) ?? 0) + 1);
  return reached.map((branch) => branch.filter((vertex) => owners.get(vertex) === 1));
}
