// How tokens pass each node of an activity, with the readings that a broken or sketched diagram needs.
import type { Activity, ActivityEdge, ActivityNode } from '../../model/activity';
import type { Element } from '../../model/element';
import type { SystemBuilder } from '../emit/builder';
import { entryOf } from '../maps';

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
}

export interface Flow {
  activity: Activity;
  nodes: FlowNode[];
  edges: FlowEdge[];
  starts: FlowNode[];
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
    return { activity, nodes, edges, starts };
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
      if (carriesObjects({ edge, source, target })) {
        this.builder.assumeAt('', {
          id: `object flows ${activity.id}`,
          kind: 'object-flow',
          text: `The object flows of ${activity.name} count as control flow. An object that nothing produces is always at hand.`,
          element: edge.id,
          position: edge.position,
        });
      }
      if (isSupply(source) && controlled.has(edge.target)) return [];
      // Several objects at hand start an action once.
      controlled.add(edge.target);
      const link = { edge, source, target };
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
    return kind !== 'initial' && !exits.every(({ edge }) => edge.guard?.text.trim());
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
        this.readAs(
          'no-incoming-edge',
          node,
          `No edge leads to "${name}", so it starts together with ${activity.name}, as UML says.`,
        );
      }
    } else if (nodes.length > 0) {
      if (starts.length === 0) starts.push(nodes.find(isAction) ?? nodes[0]);
      const names = starts
        .slice(0, 3)
        .map(({ name }) => `"${name}"`)
        .join(', ');
      const rest = starts.length > 3 ? ' and others' : '';
      this.readAs(
        'no-initial-node',
        starts[0].node,
        `${activity.name} has no initial node, so it starts at ${names}${rest}. Add one.`,
      );
    }
    return starts;
  }

  private readInputs(node: FlowNode, starts: FlowNode[]): void {
    const { kind, implicitMerge } = node.node;
    if (node.incoming.length < 2) return;
    if (kind === 'join' || kind === 'fork') {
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
function mayHoldTokensTogether(node: FlowNode, starts: FlowNode[]): boolean {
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
