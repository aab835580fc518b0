import type { Budget } from '../../budget';
import { findComponents, hasCycle, membersOf, spreadBackwards, type Components } from './components';
import { endOf, nodesWhere, type Graph, type NodeSet, type Path } from './graph';
import { PathFinder } from './path-finder';

type NodeTest = (node: number) => boolean;

export interface Fairness {
  /** For each action, the fairness groups that it belongs to. */
  groupsOfAction: number[][];
  /** A fair loop has a node that meets each. */
  justice: NodeTest[];
  /** A fair loop with a node that meets `request` has one that meets `grant`. */
  compassion: { request: NodeTest; grant: NodeTest }[];
}

/** What a loop has still to do to be fair. */
class Debts {
  private groups: Set<number>;
  private justice: NodeTest[];
  /** The pairs of which the loop has met neither half. */
  private compassion: Fairness['compassion'];

  /** Only a group that is enabled at the loop's first node can be neglected. */
  constructor(
    private readonly graph: Graph,
    private readonly fairness: Fairness,
    first: number,
  ) {
    this.groups = this.enabledAt(first);
    this.justice = fairness.justice;
    this.compassion = fairness.compassion;
    this.visit(first);
  }

  get count(): number {
    return this.groups.size + this.justice.length;
  }

  areLessenedBy(edge: number): boolean {
    const target = this.graph.targets[edge];
    if (this.justice.some((isMet) => isMet(target))) return true;
    if (this.groups.size === 0) return false;
    if (this.groupsOf(edge).some((group) => this.groups.has(group))) return true;
    return this.enabledAt(target, this.groups).size < this.groups.size;
  }

  take(edge: number): void {
    for (const group of this.groupsOf(edge)) this.groups.delete(group);
  }

  visit(node: number): void {
    if (this.groups.size > 0) this.groups = this.enabledAt(node, this.groups);
    if (this.compassion.length > 0) {
      const requested = this.compassion.filter(({ request }) => request(node));
      this.justice = [...this.justice, ...requested.map(({ grant }) => grant)];
      this.compassion = this.compassion.filter((pair) => !requested.includes(pair) && !pair.grant(node));
    }
    if (this.justice.length > 0) this.justice = this.justice.filter((isMet) => !isMet(node));
  }

  private groupsOf(edge: number): number[] {
    return this.fairness.groupsOfAction[this.graph.actions[edge]];
  }

  private enabledAt(node: number, among?: Set<number>): Set<number> {
    const enabled = new Set<number>();
    for (let edge = this.graph.firstEdge[node]; edge < this.graph.firstEdge[node + 1]; edge++)
      for (const group of this.groupsOf(edge)) if (!among || among.has(group)) enabled.add(group);
    return enabled;
  }
}

/**
 * The fair loops that stay within a set of nodes. A command counts as enabled at a node that has an edge for it,
 * so the graph must keep such an edge even where no fair path goes on.
 */
export class FairLoops {
  private readonly whole: Components;
  /** Of the nodes whose requests can be granted. */
  private readonly components: Components;
  private readonly isFair: Int32Array;

  constructor(
    private readonly graph: Graph,
    private readonly fairness: Fairness,
    private readonly nodes: NodeSet | undefined,
    private readonly budget: Budget,
  ) {
    this.whole = findComponents(graph, { nodes }, budget);
    this.components = this.withoutVainRequests(this.whole);
    this.isFair = new Int32Array(this.components.count).map((_, component) =>
      Number(this.hasFairLoop(component)),
    );
  }

  get exist(): boolean {
    return this.isFair.includes(1);
  }

  /** The nodes where a fair path within the set begins. */
  origins(): NodeSet {
    const { of, count } = this.whole;
    const leadsToFair = new Int32Array(count);
    this.isFair.forEach((isFair, component) => {
      leadsToFair[of[this.components.members[this.components.firstMember[component]]]] |= isFair;
    });
    spreadBackwards(this.graph, this.whole, leadsToFair, this.budget);
    return nodesWhere(this.graph, (node) => of[node] >= 0 && leadsToFair[of[node]]);
  }

  /** From one of the sources, of which some must be an origin: the shortest way to a fair loop, and once round. */
  lasso(sources: number[]): Path {
    const { graph, nodes } = this;
    const { of } = this.components;
    const finder = new PathFinder(graph, this.budget);
    const path = finder.toNode(
      sources,
      (node) => this.isFair[of[node]] === 1,
      (edge) => !nodes || nodes[graph.targets[edge]] === 1,
    );
    const loopStart = path.edges.length;
    const first = endOf(graph, path);
    const debts = new Debts(graph, this.fairness, first);
    const extend = (isGoal: (edge: number) => boolean): void => {
      const staysInside = (edge: number): boolean => of[graph.targets[edge]] === of[first];
      for (const edge of finder.throughEdge([endOf(graph, path)], isGoal, staysInside).edges) {
        path.edges.push(edge);
        debts.take(edge);
        debts.visit(graph.targets[edge]);
      }
    };
    // The way back may pass a further request.
    do {
      while (debts.count > 0) extend((edge) => debts.areLessenedBy(edge));
      if (path.edges.length === loopStart || endOf(graph, path) !== first)
        extend((edge) => graph.targets[edge] === first);
    } while (debts.count > 0);
    return { ...path, loopStart };
  }

  /** No fair loop has a request that its component never grants. Taking those nodes out may split the component. */
  private withoutVainRequests(components: Components): Components {
    const { graph, fairness, budget } = this;
    if (fairness.compassion.length === 0) return components;
    const nodes = new Uint8Array(graph.size);
    let isSettled = true;
    for (let component = 0; component < components.count; component++) {
      if (!hasCycle(graph, components, component)) continue;
      const members = membersOf(components, component);
      const vain = fairness.compassion.filter(({ grant }) => !members.some(grant));
      for (const node of members) {
        if (vain.some(({ request }) => request(node))) isSettled = false;
        else nodes[node] = 1;
      }
      budget.spend(members.length);
    }
    return isSettled ? components : this.withoutVainRequests(findComponents(graph, { nodes }, budget));
  }

  private hasFairLoop(component: number): boolean {
    const { graph, components } = this;
    if (!hasCycle(graph, components, component)) return false;
    const members = membersOf(components, component);
    const debts = new Debts(graph, { ...this.fairness, compassion: [] }, members[0]);
    for (const node of members) {
      if (debts.count === 0) break;
      debts.visit(node);
      for (let edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++)
        if (components.of[graph.targets[edge]] === component) debts.take(edge);
      this.budget.spend(4);
    }
    return debts.count === 0;
  }
}
