// How tokens pass each node of an activity, with the readings that a broken or sketched diagram needs.
import type { Activity, ActivityEdge, ActivityNode, InterruptibleRegion } from '../../model/activity';
import type { Code, Element } from '../../model/element';
import type { SystemBuilder } from '../emit/builder';
import { entryOf } from '../maps';
import { conditionOf } from '../rewrite/value-guards';

export interface FlowNode {
  node: ActivityNode;
  /** The author's name, or a description. */
  name: string;
  incoming: FlowEdge[];
  outgoing: FlowEdge[];
  /** It waits for a token on each incoming edge. */
  joins: boolean;
  /** It gives a token to each outgoing edge, and not just to one. */
  forks: boolean;
  /** UML has it wait for all its edges, though they can never hold tokens together. */
  mergesAgainstUml: boolean;
  /** Some path leads here from a start. */
  connected: boolean;
}

export interface FlowEdge {
  edge: ActivityEdge;
  source: FlowNode;
  target: FlowNode;
  guard?: Code;
  interrupts?: FlowRegion;
}

export interface FlowRegion {
  region: InterruptibleRegion;
  nodes: Set<FlowNode>;
  /** They are among the starts, but listen only once a token has entered the region. */
  listeners: FlowNode[];
}

export interface Flow {
  activity: Activity;
  nodes: FlowNode[];
  edges: FlowEdge[];
  starts: FlowNode[];
  regions: FlowRegion[];
}

const KIND_NAMES: Record<ActivityNode['kind'], string> = {
  initial: 'initial node',
  action: 'action',
  call: 'call',
  sendSignal: 'send',
  acceptEvent: 'accept',
  object: 'object',
  decision: 'decision',
  merge: 'merge',
  fork: 'fork',
  join: 'join',
  flowFinal: 'flow final',
  activityFinal: 'activity final',
};

export function isAction({ node }: FlowNode): boolean {
  return ['action', 'call', 'sendSignal', 'acceptEvent'].includes(node.kind);
}

/** An accept-event action with no incoming edge listens for as long as its activity runs. */
export function isListener({ node, incoming }: FlowNode): boolean {
  return node.kind === 'acceptEvent' && incoming.length === 0;
}

export function regularExits({ outgoing }: FlowNode): FlowEdge[] {
  return outgoing.filter(({ edge }) => edge.kind !== 'exception');
}

export function downstream(starts: FlowNode[]): Set<FlowNode> {
  const found = new Set(starts);
  for (const { outgoing } of found) for (const { target } of outgoing) found.add(target);
  return found;
}

/** Each activity is read once, however many objects and calls run it. */
export class Flows {
  private readonly flows = new Map<Activity, Flow>();

  constructor(private readonly builder: SystemBuilder) {}

  of(activity: Activity): Flow {
    return entryOf(this.flows, activity, () => new FlowReader(this.builder, activity).read());
  }
}

class FlowReader {
  private readonly nodes: FlowNode[];
  /** The edges from objects that nothing produces. */
  private readonly supplies: Pick<FlowEdge, 'source' | 'target'>[] = [];

  constructor(
    private readonly builder: SystemBuilder,
    private readonly activity: Activity,
  ) {
    this.nodes = activity.nodes.map((node) => ({
      node,
      name: node.name.replace(/\s+/g, ' ').trim() || node.signal || '',
      incoming: [],
      outgoing: [],
      joins: false,
      forks: false,
      mergesAgainstUml: false,
      connected: false,
    }));
  }

  read(): Flow {
    const { nodes, activity } = this;
    const edges = this.connect();
    const names = nodes.map((node) => node.name || this.describe(node));
    nodes.forEach((node, index) => {
      node.name = names[index];
      node.forks = this.forks(node);
    });
    const starts = this.starts();
    for (const node of downstream(starts)) node.connected = true;
    for (const node of nodes) this.readInputs(node, starts);
    for (const node of nodes) this.reportDeadEnd(node);
    for (const node of nodes) this.assumeOffers(node);
    for (const supply of this.supplies) this.assumeAtHand(supply);
    return { activity, nodes, edges, starts, regions: this.regions(edges) };
  }

  private regions(edges: FlowEdge[]): FlowRegion[] {
    return (this.activity.interruptibleRegions ?? []).map((region) => {
      const inside = this.nodes.filter(({ node }) => region.nodes.includes(node.id));
      const listeners = inside.every(isListener) ? [] : inside.filter(isListener);
      const read = { region, nodes: new Set(inside), listeners };
      for (const edge of edges) if (edge.edge.interrupts === region.id) edge.interrupts = read;
      return read;
    });
  }

  /** A parameter has one token, and any other such object none. */
  private assumeAtHand({ source, target }: Pick<FlowEdge, 'source' | 'target'>): void {
    const usedAgain = downstream(target.outgoing.map((edge) => edge.target)).has(target);
    const isShared = this.supplies.some((other) => other.source === source && other.target !== target);
    if (source.node.parameter && !usedAgain && !isShared) return;
    const { id, position } = source.node;
    const text = `Nothing produces "${source.name}", so it is taken to be always at hand.`;
    this.builder.assumeAt('', {
      id: `at hand ${id}`,
      kind: 'object-flow',
      text,
      element: target.node.id,
      position,
    });
  }

  /** In UML a token waits until its target takes it. Here it moves on at once, which differs only in these cases. */
  private assumeOffers({ node, name, incoming, outgoing, forks }: FlowNode): void {
    const assume = (text: string): void =>
      this.builder.assumeAt('', {
        id: `offers ${node.id}`,
        kind: 'object-flow',
        text,
        element: node.id,
        position: node.position,
      });
    const rivals = forks ? [] : outgoing.filter(({ edge }) => !edge.guard && edge.kind !== 'exception');
    if (node.kind !== 'decision' && rivals.length > 1 && rivals.some(({ target }) => target.joins))
      assume(
        `A token at "${name}" is taken to pick its edge before the other inputs of that edge's target have come.`,
      );
    const passesOn = ({ target }: FlowEdge): boolean => !isAction(target) && target.outgoing.length > 0;
    if (incoming.some(({ edge }) => edge.weight) && outgoing.some(passesOn))
      assume(
        `The tokens that cross the weighted edge to "${outgoing[0].target.name}" are taken to go on as one.`,
      );
  }

  private warn(code: string, { id, position }: Element, message: string): void {
    this.builder.report({ severity: 'warning', code, message, element: id, position });
  }

  private readAs(code: string, element: Element, message: string): void {
    this.builder.readAs(code, element, message);
  }

  private describe({ node, incoming, outgoing }: FlowNode): string {
    const after = incoming.find(({ source }) => source.name)?.source.name;
    const before = outgoing.find(({ target }) => target.name)?.target.name;
    const kind = KIND_NAMES[node.kind];
    if (node.kind === 'initial' || node.kind === 'activityFinal') return kind;
    if (before && (!after || node.kind === 'join' || node.kind === 'merge'))
      return `${kind} before ${before}`;
    return after ? `${kind} after ${after}` : kind;
  }

  private connect(): FlowEdge[] {
    const { activity } = this;
    const byId = new Map(this.nodes.map((node) => [node.node.id, node]));
    const fed = new Set(activity.edges.map(({ target }) => target));
    const isSupply = ({ node }: FlowNode): boolean => node.kind === 'object' && !fed.has(node.id);
    const controlled = new Set(
      activity.edges
        .filter(({ source }) => byId.has(source) && !isSupply(byId.get(source)!))
        .map(({ target }) => target),
    );
    return activity.edges.flatMap((edge) => {
      const [source, target] = [byId.get(edge.source), byId.get(edge.target)];
      if (!source || !target) {
        this.readAs(
          'dangling-edge',
          edge,
          `An edge of ${activity.name} leads nowhere, so it is left out. Connect both its ends.`,
        );
        return [];
      }
      if (isSupply(source)) this.supplies.push({ source, target });
      if (isSupply(source) && controlled.has(edge.target)) return [];
      // Several objects at hand start an action once.
      controlled.add(edge.target);
      const link = { edge, source, target, guard: conditionOf(edge) };
      source.outgoing.push(link);
      target.incoming.push(link);
      return [link];
    });
  }

  private forks(node: FlowNode): boolean {
    const { kind, implicitMerge } = node.node;
    const exits = regularExits(node);
    if (exits.length < 2) return false;
    if (kind === 'fork' || kind === 'join') return true;
    if (kind === 'decision' || kind === 'merge' || kind === 'object') return false;
    const control = exits.filter((exit) => !carriesObjects(exit));
    if (implicitMerge) return control.length < 2 && !exits.some(({ edge }) => edge.guard);
    if (kind === 'initial') return false;
    if (!exits.every(({ edge }) => edge.guard?.text.trim())) return true;
    const { id, position } = node.node;
    const text = `The guarded edges from "${node.name}" are read as a decision. In UML each whose guard is true gets a token.`;
    return this.builder.otherReading({
      id: `guarded edges ${id}`,
      kind: 'guarded-edges',
      text,
      element: id,
      position,
    });
  }

  private starts(): FlowNode[] {
    const { nodes, activity } = this;
    const initials = nodes.filter(({ node }) => node.kind === 'initial');
    const sources = nodes.filter(({ incoming, node }) => incoming.length === 0 && node.kind !== 'initial');
    const supplies = sources.filter(({ node, outgoing }) => node.kind === 'object' && outgoing.length > 0);
    const listeners = sources.filter(isListener);
    // UML 2.5.1, 15.2.3.6: an action with no incoming edge starts with its activity. In a sketch it is left over.
    const loose = sources.filter(
      (node) => isAction(node) && !isListener(node) && (initials.length === 0 || !node.node.implicitMerge),
    );
    const starts = [...initials, ...supplies, ...listeners, ...loose];
    if (initials.length > 0) {
      for (const { node, name } of loose) {
        this.warn(
          'no-incoming-edge',
          node,
          `No edge leads to "${name}", so it starts together with ${activity.name}, as UML says.`,
        );
      }
    } else if (nodes.length > 0 && !(activity.structured && starts.length > 0)) {
      const isGuess = starts.length === 0 || loose.some(({ node }) => node.implicitMerge);
      if (starts.length === 0) starts.push(nodes.find(isAction) ?? nodes[0]);
      const names = starts
        .slice(0, 3)
        .map(({ name }) => `"${name}"`)
        .join(', ');
      const rest = starts.length > 3 ? ' and others' : '';
      this[isGuess ? 'readAs' : 'warn'](
        'no-initial-node',
        starts[0].node,
        `${activity.name} has no initial node, so it starts at ${names}${rest}. Add one.`,
      );
    }
    return starts;
  }

  private readInputs(node: FlowNode, starts: FlowNode[]): void {
    const { kind, implicitMerge } = node.node;
    node.joins = node.incoming.some(({ edge }) => edge.weight);
    if (node.incoming.length < 2) return;
    if (kind === 'join' || kind === 'fork' || node.incoming.some(({ edge }) => edge.decisionInput)) {
      node.joins = true;
    } else if (
      isAction(node) &&
      !implicitMerge &&
      node.incoming.every(({ edge }) => edge.kind !== 'exception')
    ) {
      node.joins = !node.connected || mayHoldTokensTogether(node, starts);
      node.mergesAgainstUml = !node.joins;
    }
  }

  private reportDeadEnd({ node, name, outgoing, connected }: FlowNode): void {
    if (outgoing.length > 0 || !connected || !['initial', 'merge', 'fork', 'join'].includes(node.kind))
      return;
    this.readAs(
      'no-outgoing-edge',
      node,
      `No edge leaves "${name}", so the flow ends there. Add an edge or a final node.`,
    );
  }
}

export function carriesObjects({ edge, source, target }: FlowEdge): boolean {
  return edge.kind === 'object' || source.node.kind === 'object' || target.node.kind === 'object';
}

/** Whether two branches of a fork, or two starts, lead to different edges into the node without passing it. */
export function mayHoldTokensTogether(node: FlowNode, starts: FlowNode[]): boolean {
  const origins = new Map<FlowNode | 'start', { branches: Set<object>; inputs: Set<FlowEdge> }>();
  const note = (origin: FlowNode | 'start', branch: object, input: FlowEdge): void => {
    const { branches, inputs } = origins.get(origin) ?? {
      branches: new Set<object>(),
      inputs: new Set<FlowEdge>(),
    };
    origins.set(origin, { branches: branches.add(branch), inputs: inputs.add(input) });
  };
  for (const input of node.incoming) {
    const upstream = new Set([input]);
    for (const edge of upstream) {
      if (edge.source === node) continue;
      if (edge.source.forks) note(edge.source, edge, input);
      if (starts.includes(edge.source)) note('start', edge.source, input);
      for (const earlier of edge.source.incoming) upstream.add(earlier);
    }
  }
  return [...origins.values()].some(({ branches, inputs }) => branches.size > 1 && inputs.size > 1);
}
