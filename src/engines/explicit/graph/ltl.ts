import type { Formula } from '../../../system/question';
import type { Term } from '../../../system/term';
import { allocate, LimitReached, type Budget } from '../../budget';
import { FairLoops, type Fairness } from './fair-loops';
import { GraphBuilder, initialNodes, IntList, type Graph, type Path } from './graph';
import { Tableau } from './tableau';

export interface LtlContext {
  graph: Graph;
  fairness: Fairness;
  atomAt: (atom: Term) => (state: number) => boolean;
  budget: Budget;
  /** The memory that the product may take. */
  spareBytes: number;
}

/**
 * The graph run in step with a tableau. A node is a state and the tableau's state before it reads that state. So
 * a node that the tableau can leave at all keeps an edge for every enabled command, as fairness needs.
 */
class Product {
  readonly graph: Graph;
  readonly states = new IntList();
  readonly tableauStates = new IntList();
  /** For each tableau state, 1 + the node of each state. */
  private readonly nodes: Int32Array[] = [];
  private readonly builder = new GraphBuilder();
  private indexBytes = 0;

  constructor(
    private readonly context: LtlContext,
    tableau: Tableau,
  ) {
    const { graph, budget } = context;
    const { letters, truths } = lettersOf(context, tableau.atoms);
    const successors: number[][][] = [];
    for (let state = 0; state < graph.initialCount; state++) this.nodeOf(state, 0);
    for (let node = 0; node < this.states.length; node++) {
      const state = this.states.items[node];
      const before = this.tableauStates.items[node];
      const letter = letters[state];
      const afters = ((successors[before] ??= [])[letter] ??= tableau.successors(before, truths[letter]));
      for (const after of afters)
        for (let edge = graph.firstEdge[state]; edge < graph.firstEdge[state + 1]; edge++)
          this.builder.addEdge(node, graph.actions[edge], this.nodeOf(graph.targets[edge], after));
      budget.spend(1 + afters.length);
      this.checkMemory();
    }
    this.graph = this.builder.finish(this.states.length, graph.initialCount);
  }

  /** The same path in the graph itself. */
  project({ start, edges, loopStart }: Path): Path {
    const { firstEdge } = this.context.graph;
    let node = start;
    const projected = edges.map((edge) => {
      const state = this.states.items[node];
      const ordinal = (edge - this.graph.firstEdge[node]) % (firstEdge[state + 1] - firstEdge[state]);
      node = this.graph.targets[edge];
      return firstEdge[state] + ordinal;
    });
    return { start, edges: projected, loopStart };
  }

  private nodeOf(state: number, tableauState: number): number {
    const nodes = (this.nodes[tableauState] ??= this.newIndex());
    if (nodes[state] === 0) {
      this.states.push(state);
      this.tableauStates.push(tableauState);
      nodes[state] = this.states.length;
    }
    return nodes[state] - 1;
  }

  private newIndex(): Int32Array {
    this.indexBytes += 4 * this.context.graph.size;
    this.checkMemory();
    return allocate(() => new Int32Array(this.context.graph.size));
  }

  private checkMemory(): void {
    if (this.indexBytes + 8 * this.states.length + this.builder.neededBytes > this.context.spareBytes)
      throw new LimitReached('memory');
  }
}

/** Sorts the states into classes, or letters, by the truth values of the atoms. */
function lettersOf(
  { graph, atomAt }: LtlContext,
  atoms: Term[],
): { letters: Int32Array; truths: boolean[][] } {
  const letters = new Int32Array(graph.size);
  let truths: boolean[][] = [[]];
  for (const isTrueAt of atoms.map(atomAt)) {
    const refined: boolean[][] = [];
    const split = new Int32Array(2 * truths.length);
    for (let state = 0; state < graph.size; state++) {
      const truth = isTrueAt(state);
      const half = 2 * letters[state] + Number(truth);
      split[half] ||= refined.push([...truths[letters[state]], truth]);
      letters[state] = split[half] - 1;
    }
    truths = refined;
  }
  return { letters, truths };
}

/** The same infinite run, with the shortest loop and the shortest way to it. */
function tighten({ start, edges, loopStart = 0 }: Path): Path {
  const loop = edges.slice(loopStart);
  let period = 1;
  while (loop.length % period !== 0 || loop.some((edge, index) => edge !== loop[index % period])) period++;
  while (loopStart > 0 && edges[loopStart - 1] === edges[loopStart - 1 + period]) loopStart--;
  return { start, edges: edges.slice(0, loopStart + period), loopStart };
}

/** The path is a fair lasso that breaks the formula. */
export function checkLtl(
  context: LtlContext,
  formula: Formula,
): { holds: boolean; explain: () => Path | undefined } {
  const tableau = new Tableau(formula, context.budget);
  const product = new Product(context, tableau);
  const [states, tableauStates] = [product.states.view(), product.tableauStates.view()];
  const inProduct = (isMet: (state: number) => boolean) => (node: number) => isMet(states[node]);
  const compassion = context.fairness.compassion.map(({ request, grant }) => ({
    request: inProduct(request),
    grant: inProduct(grant),
  }));
  const justice = [
    ...context.fairness.justice.map(inProduct),
    ...tableau.acceptance().map((isMet) => (node: number) => isMet(tableauStates[node])),
  ];
  const loops = new FairLoops(
    product.graph,
    { ...context.fairness, justice, compassion },
    undefined,
    context.budget,
  );
  if (!loops.exist) return { holds: true, explain: () => undefined };
  return { holds: false, explain: () => tighten(product.project(loops.lasso(initialNodes(product.graph)))) };
}
