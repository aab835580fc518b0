import type { Budget } from '../../budget';
import type { Graph, Path } from './graph';

const UNSEEN = -2;
const SOURCE = -1;

/** Breadth-first searches of one graph. Each costs only what it visits. */
export class PathFinder {
  private readonly previous: Int32Array;
  private readonly arrival: Int32Array;
  private readonly queue: Int32Array;
  private visited = 0;

  constructor(
    private readonly graph: Graph,
    private readonly budget: Budget,
  ) {
    this.previous = new Int32Array(graph.size).fill(UNSEEN);
    this.arrival = new Int32Array(graph.size);
    this.queue = new Int32Array(graph.size);
  }

  /** A shortest path over allowed edges to a goal. It may be empty, and the caller knows that there is one. */
  toNode(sources: number[], isGoal: (node: number) => boolean, allows: (edge: number) => boolean): Path {
    const start = sources.find(isGoal);
    if (start !== undefined) return { start, edges: [] };
    return this.throughEdge(sources, (edge) => isGoal(this.graph.targets[edge]), allows);
  }

  /** A shortest path over allowed edges whose last edge is a goal. */
  throughEdge(sources: number[], isGoal: (edge: number) => boolean, allows: (edge: number) => boolean): Path {
    const { firstEdge, targets } = this.graph;
    while (this.visited > 0) this.previous[this.queue[--this.visited]] = UNSEEN;
    for (const source of sources) this.visit(source, SOURCE, 0);
    for (let head = 0; head < this.visited; head++) {
      const node = this.queue[head];
      for (let edge = firstEdge[node]; edge < firstEdge[node + 1]; edge++) {
        if (!allows(edge)) continue;
        if (isGoal(edge)) return this.pathEndingIn(node, edge);
        this.visit(targets[edge], node, edge);
      }
      this.budget.spend(1);
    }
    throw new Error('A path that must exist was not found.');
  }

  private visit(node: number, from: number, edge: number): void {
    if (this.previous[node] !== UNSEEN) return;
    this.previous[node] = from;
    this.arrival[node] = edge;
    this.queue[this.visited++] = node;
  }

  private pathEndingIn(node: number, edge: number): Path {
    const edges = [edge];
    for (; this.previous[node] !== SOURCE; node = this.previous[node]) edges.push(this.arrival[node]);
    return { start: node, edges: edges.reverse() };
  }
}
