import type { Budget } from '../../budget';
import type { Graph, Restriction } from './graph';

/** Strongly connected components, numbered so that no edge leads to a later one. */
export interface Components {
  count: number;
  /** Each node's component, or -1 outside the restriction. */
  of: Int32Array;
  /** Component c has the nodes in `members` from `firstMember[c]` up to `firstMember[c + 1]`. */
  members: Int32Array;
  firstMember: Int32Array;
}

/** Tarjan's algorithm, without recursion. */
export function findComponents(graph: Graph, { nodes, actions }: Restriction, budget: Budget): Components {
  const { size, firstEdge, targets } = graph;
  const DONE = 0x7fffffff;
  // 0 until a node is visited, then the lowest visit number that it reaches, then DONE.
  const lowest = new Int32Array(size);
  const of = new Int32Array(size).fill(-1);
  const members = new Int32Array(size);
  const firstMember = new Int32Array(size + 1);
  const open = new Int32Array(size);
  // The depth-first path: each node's place in `open`, which is its visit number less 1, and its next edge.
  const pathPlaces = new Int32Array(size);
  const pathEdges = new Int32Array(size);
  let [count, placed] = [0, 0];

  for (let root = 0; root < size; root++) {
    if (lowest[root] !== 0 || (nodes && !nodes[root])) continue;
    let depth = 0;
    pathPlaces[0] = 0;
    pathEdges[0] = firstEdge[root];
    open[0] = root;
    let openCount = (lowest[root] = 1);
    while (depth >= 0) {
      const place = pathPlaces[depth];
      const node = open[place];
      const end = firstEdge[node + 1];
      let edge = pathEdges[depth];
      let low = lowest[node];
      for (; edge < end; edge++) {
        if ((actions && !actions[graph.actions[edge]]) || (nodes && !nodes[targets[edge]])) continue;
        const reached = lowest[targets[edge]];
        if (reached === 0) break;
        if (reached < low) low = reached;
      }
      lowest[node] = low;
      if (edge < end) {
        const target = targets[edge];
        pathEdges[depth++] = edge;
        pathPlaces[depth] = openCount;
        pathEdges[depth] = firstEdge[target];
        open[openCount++] = target;
        lowest[target] = openCount;
        continue;
      }
      depth--;
      budget.spend(1);
      if (low <= place) continue;
      while (openCount > place) {
        const member = open[--openCount];
        lowest[member] = DONE;
        of[member] = count;
        members[placed++] = member;
      }
      firstMember[++count] = placed;
    }
  }
  return { count, of, members, firstMember };
}

/** Adds to each component's bits those of every component that it can reach. */
export function spreadBackwards(
  graph: Graph,
  components: Components,
  bits: Int32Array,
  budget: Budget,
): void {
  const { firstEdge, targets } = graph;
  const { count, of, members, firstMember } = components;
  for (let component = 0; component < count; component++) {
    let gathered = bits[component];
    for (let index = firstMember[component]; index < firstMember[component + 1]; index++) {
      const node = members[index];
      for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
        const reached = of[targets[edge]];
        if (reached >= 0) gathered |= bits[reached];
      }
      budget.spend(1);
    }
    bits[component] = gathered;
  }
}

export function membersOf({ members, firstMember }: Components, component: number): Int32Array {
  return members.subarray(firstMember[component], firstMember[component + 1]);
}

export function hasCycle(
  graph: Graph,
  components: Components,
  component: number,
  actions?: Uint8Array,
): boolean {
  const { members, firstMember } = components;
  if (firstMember[component + 1] - firstMember[component] > 1) return true;
  const node = members[firstMember[component]];
  for (let edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++)
    if (graph.targets[edge] === node && (!actions || actions[graph.actions[edge]])) return true;
  return false;
}
