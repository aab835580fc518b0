import type { ElementId } from '../../model/element';
import type { Pseudostate, Region, State, StateMachine, Transition } from '../../model/state-machine';
import { isState } from '../../model/state-machine';
import { equals, TRUE, type Term } from '../../system/term';
import type { ObjectInstance } from '../objects/instance';

export interface StateNode {
  kind: 'state';
  element: State;
  /** The author's name, or a description. */
  name: string;
  /** Absent for the root, which stands for the whole machine. */
  region?: RegionNode;
  /** Its value in its region's variable. */
  code: number;
  regions: RegionNode[];
  points: PseudoNode[];
  insideMissing: boolean;
  /** Its place in document order, and that of its last descendant. */
  order: number;
  last: number;
  /** How many levels of states it has inside. */
  height: number;
  outgoing: TransitionNode[];
  incoming: TransitionNode[];
}

export interface PseudoNode {
  kind: 'pseudo';
  element: Pseudostate;
  name: string;
  /** A connection point has an `owner`, and any other a `region`. */
  region?: RegionNode;
  owner?: StateNode;
  order: number;
  outgoing: TransitionNode[];
  incoming: TransitionNode[];
}

export type ChartNode = StateNode | PseudoNode;

export interface RegionNode {
  name: string;
  parent: StateNode;
  /** The code of its active state, or 0 while it is inactive. */
  variable: number;
  states: StateNode[];
  pseudostates: PseudoNode[];
}

export interface TransitionNode {
  element: Transition;
  source: ChartNode;
  targets: ChartNode[];
  order: number;
}

const MAX_STATES = 100_000;

export function parentOf(node: ChartNode): StateNode | undefined {
  return node.kind === 'pseudo' && node.owner ? node.owner : node.region?.parent;
}

/** Nearest first, ending with the root. */
export function ancestorsOf(node: ChartNode): StateNode[] {
  const ancestors: StateNode[] = [];
  for (let parent = parentOf(node); parent; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

/** The node itself if it passes the test, and else the nearest state around it that does. */
export function outwardsFrom(node: ChartNode, test: (node: ChartNode) => boolean): ChartNode | undefined {
  let outer: ChartNode | undefined = node;
  while (outer && !test(outer)) outer = parentOf(outer);
  return outer;
}

/** True for the state itself too. */
export function contains(state: StateNode, node: ChartNode): boolean {
  return state.order <= node.order && node.order <= state.last;
}

/** The region of `state` that the node lies in, at any depth. */
export function regionTowards(state: StateNode, node: ChartNode): RegionNode | undefined {
  return outwardsFrom(node, ({ region }) => region?.parent === state)?.region;
}

/** The vertex of the region that the node is, or lies in. */
export function vertexIn(region: RegionNode | undefined, node: ChartNode): ChartNode | undefined {
  return region && outwardsFrom(node, (outer) => outer.region === region);
}

/** The innermost region that holds all the nodes. A connection point counts as its state. */
export function commonRegion(nodes: ChartNode[]): RegionNode | undefined {
  const inside = (region: RegionNode, node: ChartNode): boolean =>
    regionTowards(region.parent, node) === region;
  return outwardsFrom(nodes[0], ({ region }) => !!region && nodes.every((node) => inside(region, node)))
    ?.region;
}

/** Both can be active, and neither lies inside the other. */
export function areOrthogonal(first: StateNode, second: StateNode): boolean {
  if (contains(first, second) || contains(second, first)) return false;
  const common = ancestorsOf(first).find((ancestor) => contains(ancestor, second))!;
  return regionTowards(common, first) !== regionTowards(common, second);
}

export function canCoincide(first: StateNode, second: StateNode): boolean {
  return contains(first, second) || contains(second, first) || areOrthogonal(first, second);
}

export function anyOrthogonal(states: StateNode[]): boolean {
  const regionUsed = new Map<StateNode, RegionNode>();
  for (const state of states) {
    for (let region = state.region; region; region = region.parent.region) {
      if ((regionUsed.get(region.parent) ?? region) !== region) return true;
      regionUsed.set(region.parent, region);
    }
  }
  return false;
}

export function isActive(state: StateNode): Term {
  return state.region ? equals(state.region.variable, state.code, state.name) : TRUE;
}

export function isHistory(node: ChartNode): boolean {
  return node.element.kind === 'shallowHistory' || node.element.kind === 'deepHistory';
}

/** One object's machine, with its submachines written out and a variable for each region. */
export class Chart {
  readonly root: StateNode;
  /** In document order, without the root. */
  readonly states: StateNode[] = [];
  readonly regions: RegionNode[] = [];
  readonly pseudostates: PseudoNode[] = [];
  readonly transitions: TransitionNode[] = [];
  readonly machines = new Set<ElementId>();
  private readonly regionNames = new Set<string>();
  private count = 0;

  constructor(
    readonly instance: ObjectInstance,
    machine: StateMachine,
  ) {
    const { id, name, position } = machine;
    const element: State = {
      id,
      name,
      position,
      kind: 'state',
      regions: [],
      entry: [],
      exit: [],
      doActivity: [],
      deferred: [],
      connectionPoints: [],
    };
    this.root = this.stateNode(element, name, undefined);
    this.expand(this.root, machine, []);
    this.root.last = this.count;
  }

  /** A state by its name, or by a path such as `Outer::Inner`. */
  statesNamed(name: string): StateNode[] {
    const exact = this.states.filter(({ element }) => element.name === name || element.alias === name);
    const last = name.split(/[:.]/).at(-1);
    return exact.length > 0 ? exact : this.states.filter(({ element }) => element.name === last);
  }

  private stateNode(element: State, name: string, region: RegionNode | undefined): StateNode {
    const code = region ? region.states.length + 1 : 0;
    const insideMissing = element.insideMissing ?? false;
    return {
      kind: 'state',
      element,
      name,
      region,
      code,
      regions: [],
      points: [],
      insideMissing,
      order: this.count++,
      last: 0,
      height: 0,
      outgoing: [],
      incoming: [],
    };
  }

  private expand(state: StateNode, machine: StateMachine, within: ElementId[]): Map<ElementId, ChartNode> {
    const nodes = new Map<ElementId, ChartNode>();
    this.machines.add(machine.id);
    this.fill(state, machine, nodes, [...within, machine.id]);
    for (const element of machine.transitions) {
      const source = nodes.get(element.source);
      const targets = element.targets.flatMap((id) => nodes.get(id) ?? []);
      if (!source || targets.length < element.targets.length) continue;
      const transition = { element, source, targets, order: this.transitions.length };
      this.transitions.push(transition);
      source.outgoing.push(transition);
      for (const target of targets) target.incoming.push(transition);
    }
    return nodes;
  }

  private fill(
    state: StateNode,
    content: StateMachine | State,
    nodes: Map<ElementId, ChartNode>,
    within: ElementId[],
  ): void {
    for (const point of content.connectionPoints) {
      const shared = state.points.find(({ element }) => element.id === point.refersTo);
      nodes.set(point.id, shared ?? this.pseudoNode(point, state.points, { owner: state }));
    }
    const regions = content.regions.filter(({ vertices }) => vertices.length > 0);
    for (const region of regions) this.addRegion(state, region, regions.length, nodes, within);
  }

  private pseudoNode(
    element: Pseudostate,
    siblings: PseudoNode[],
    place: Pick<PseudoNode, 'owner' | 'region'>,
  ): PseudoNode {
    const name = element.name || element.kind.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
    const node: PseudoNode = {
      kind: 'pseudo',
      element,
      name,
      ...place,
      order: this.count++,
      outgoing: [],
      incoming: [],
    };
    siblings.push(node);
    this.pseudostates.push(node);
    return node;
  }

  private regionName(parent: StateNode, source: Region, siblings: number): string {
    const owner = parent.region ? parent.name : 'state';
    const plain = parent.element.parallel
      ? `in ${source.vertices[0].name}`
      : siblings > 1
        ? `${owner} ${source.name || parent.regions.length + 1}`
        : owner;
    let name = plain;
    for (let copy = 2; this.regionNames.has(name); copy++) name = `${plain} ${copy}`;
    this.regionNames.add(name);
    return name;
  }

  private addRegion(
    parent: StateNode,
    source: Region,
    siblings: number,
    nodes: Map<ElementId, ChartNode>,
    within: ElementId[],
  ): void {
    const { builder } = this.instance;
    const { behaviours } = this.instance.context.index;
    const name = this.regionName(parent, source, siblings);
    const labels: Record<number, string> = { 0: 'inactive' };
    const variable = builder.variable(this.instance.name, name, {
      max: source.vertices.filter(isState).length,
      labels,
    });
    const region: RegionNode = { name, parent, variable, states: [], pseudostates: [] };
    parent.regions.push(region);
    this.regions.push(region);
    for (const vertex of source.vertices) {
      if (!isState(vertex)) {
        nodes.set(vertex.id, this.pseudoNode(vertex, region.pseudostates, { region }));
        continue;
      }
      const where = parent.region && parent.element.name ? ` of ${parent.name}` : '';
      const unnamed =
        vertex.kind === 'final'
          ? `final state${where}`
          : vertex.implicit
            ? 'forked'
            : `unnamed state${where}`;
      const state = this.stateNode(vertex, vertex.name || unnamed, region);
      labels[state.code] = state.name;
      region.states.push(state);
      this.states.push(state);
      nodes.set(vertex.id, state);
      const submachine = behaviours.get(vertex.submachine ?? '');
      if (submachine?.kind === 'stateMachine') {
        if (within.includes(submachine.id) || this.count > MAX_STATES) {
          state.insideMissing = true;
          builder.readAs(
            'endless-submachine',
            vertex,
            `${state.name} contains its own machine, or too many states. Its inside is left out, and may finish at any time.`,
          );
        } else this.expand(state, submachine, within);
      }
      this.fill(state, vertex, nodes, within);
      state.last = this.count - 1;
      parent.height = Math.max(parent.height, state.height + 1);
    }
  }
}
