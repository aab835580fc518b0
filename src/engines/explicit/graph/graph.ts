import { allocate } from '../../budget';

/** Node n has the edges from `firstEdge[n]` up to `firstEdge[n + 1]`. Nodes are numbered breadth first. */
export interface Graph {
  size: number;
  /** The initial nodes come first. */
  initialCount: number;
  firstEdge: Int32Array;
  targets: Int32Array;
  /** 1 + each edge's command, so 0 is the idle step. */
  actions: Int32Array;
}

/** 1 for each member. */
export type NodeSet = Uint8Array;

/** A part of a graph. What is left out means all. */
export interface Restriction {
  nodes?: NodeSet;
  actions?: Uint8Array;
}

/** With `loopStart`, the node after the last edge is the one before that edge. */
export interface Path {
  start: number;
  edges: number[];
  loopStart?: number;
}

export function endOf(graph: Graph, { start, edges }: Path): number {
  return edges.length > 0 ? graph.targets[edges.at(-1)!] : start;
}

export function initialNodes(graph: Graph): number[] {
  return Array.from({ length: graph.initialCount }, (_, node) => node);
}

export function nodesWhere(graph: Graph, isMember: (node: number) => number | boolean): NodeSet {
  const members = new Uint8Array(graph.size);
  for (let node = 0; node < graph.size; node++) if (isMember(node)) members[node] = 1;
  return members;
}

export class IntList {
  length = 0;
  items = new Int32Array(256);

  push(value: number): void {
    if (this.length === this.items.length) this.grow();
    this.items[this.length++] = value;
  }

  private grow(): void {
    const larger = allocate(() => new Int32Array(2 * this.length));
    larger.set(this.items);
    this.items = larger;
  }

  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}

/** What the algorithms need for each node, beside the graph itself. */
const WORKING_BYTES_PER_NODE = 28;
/** A target and an action, and room for one list to be copied as it grows. */
const BYTES_PER_EDGE = 12;

/** Takes the edges in order of their sources. */
export class GraphBuilder {
  private readonly firstEdge = new IntList();
  private readonly targets = new IntList();
  private readonly actions = new IntList();

  get neededBytes(): number {
    return WORKING_BYTES_PER_NODE * this.firstEdge.length + BYTES_PER_EDGE * this.targets.length;
  }

  addEdge(source: number, action: number, target: number): void {
    this.reach(source);
    this.targets.push(target);
    this.actions.push(action);
  }

  finish(size: number, initialCount: number): Graph {
    this.reach(size);
    return {
      size,
      initialCount,
      firstEdge: this.firstEdge.view(),
      targets: this.targets.view(),
      actions: this.actions.view(),
    };
  }

  private reach(node: number): void {
    while (this.firstEdge.length <= node) this.firstEdge.push(this.targets.length);
  }
}
