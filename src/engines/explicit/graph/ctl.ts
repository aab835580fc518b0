import type { Formula } from '../../../system/question';
import type { Term } from '../../../system/term';
import { existentialForm, hasWitness, type Existential } from '../../../system/formula/existential-form';
import type { Budget } from '../../budget';
import { findComponents, spreadBackwards } from './components';
import { FairLoops, type Fairness } from './fair-loops';
import { endOf, initialNodes, nodesWhere, type Graph, type NodeSet, type Path } from './graph';
import { PathFinder } from './path-finder';

/** Checks CTL over the fair paths of a graph, by labelling its states with each subformula. */
export class CtlChecker {
  private readonly sets = new WeakMap<Existential, NodeSet>();
  private readonly fair: NodeSet;

  constructor(
    private readonly graph: Graph,
    private readonly fairness: Fairness,
    private readonly atomAt: (atom: Term) => (state: number) => boolean,
    private readonly budget: Budget,
  ) {
    // Fairness to steps alone leaves every state a fair path.
    this.fair =
      fairness.justice.length > 0
        ? new FairLoops(graph, fairness, undefined, budget).origins()
        : new Uint8Array(graph.size).fill(1);
  }

  /** The path shows why the formula fails, or is the witness of an existential one that holds. */
  check(formula: Formula): { holds: boolean; explain: () => Path | undefined } {
    const root = existentialForm(formula);
    const starts = initialNodes(this.graph).filter((state) => this.fair[state]);
    const failing = starts.filter((state) => !this.statesOf(root)[state]);
    if (failing.length > 0) return { holds: false, explain: () => this.explain(root, false, failing) };
    const witnessed = starts.length > 0 && hasWitness(root, true);
    return { holds: true, explain: () => (witnessed ? this.explain(root, true, starts) : undefined) };
  }

  private statesOf(formula: Existential): NodeSet {
    if (!this.sets.has(formula)) {
      this.budget.spend(this.graph.size);
      this.sets.set(formula, this.label(formula));
    }
    return this.sets.get(formula)!;
  }

  private label(formula: Existential): NodeSet {
    const { graph } = this;
    switch (formula.kind) {
      case 'atom':
        return nodesWhere(graph, this.atomAt(formula.atom));
      case 'true':
        return new Uint8Array(graph.size).fill(1);
      case 'not':
        return this.statesOf(formula.operand).map((member) => 1 - member);
      case 'and': {
        const right = this.statesOf(formula.right);
        return this.statesOf(formula.left).map((member, state) => member & right[state]);
      }
      case 'EX': {
        const goal = this.fairStatesOf(formula.operand);
        return nodesWhere(graph, (state) => this.hasEdgeInto(state, goal));
      }
      case 'EU':
        return this.until(this.statesOf(formula.left), this.fairStatesOf(formula.right));
      case 'EG':
        return this.loopsWithin(formula.operand).origins();
    }
  }

  private fairStatesOf(formula: Existential): NodeSet {
    return this.statesOf(formula).map((member, state) => member & this.fair[state]);
  }

  private loopsWithin(formula: Existential): FairLoops {
    return new FairLoops(this.graph, this.fairness, this.statesOf(formula), this.budget);
  }

  private hasEdgeInto(state: number, goal: NodeSet): boolean {
    const { firstEdge, targets } = this.graph;
    for (let edge = firstEdge[state]; edge < firstEdge[state + 1]; edge++)
      if (goal[targets[edge]]) return true;
    return false;
  }

  private until(way: NodeSet, goal: NodeSet): NodeSet {
    const { graph, budget } = this;
    const components = findComponents(
      graph,
      { nodes: way.map((member, state) => member & ~goal[state]) },
      budget,
    );
    const { of } = components;
    const leadsToGoal = new Int32Array(components.count);
    for (let state = 0; state < graph.size; state++)
      if (of[state] >= 0 && this.hasEdgeInto(state, goal)) leadsToGoal[of[state]] = 1;
    spreadBackwards(graph, components, leadsToGoal, budget);
    return nodesWhere(graph, (state) => goal[state] || (of[state] >= 0 && leadsToGoal[of[state]]));
  }

  /** A path from one of the sources, in all of which the formula has this truth value. */
  private explain(formula: Existential, truth: boolean, sources: number[]): Path {
    if (!hasWitness(formula, truth)) return { start: sources[0], edges: [] };
    const { graph } = this;
    switch (formula.kind) {
      case 'atom':
      case 'true':
        return { start: sources[0], edges: [] };
      case 'not':
        return this.explain(formula.operand, !truth, sources);
      case 'and': {
        const paths = [formula.left, formula.right].flatMap((part) => {
          const agreeing = sources.filter((state) => this.statesOf(part)[state] === Number(truth));
          return agreeing.length > 0 ? [this.explain(part, truth, agreeing)] : [];
        });
        // One false part is reason enough, so the shorter path wins. Of two true parts, the longer says more.
        paths.sort((first, second) => first.edges.length - second.edges.length);
        return paths.at(truth ? -1 : 0)!;
      }
      case 'EX': {
        const goal = this.fairStatesOf(formula.operand);
        const isGoal = (edge: number): boolean => goal[graph.targets[edge]] === 1;
        return this.goOn(
          new PathFinder(graph, this.budget).throughEdge(sources, isGoal, isGoal),
          formula.operand,
        );
      }
      case 'EU': {
        const [goal, onTheWay] = [this.fairStatesOf(formula.right), this.statesOf(formula)];
        const path = new PathFinder(graph, this.budget).toNode(
          sources,
          (state) => goal[state] === 1,
          (edge) => onTheWay[graph.targets[edge]] === 1,
        );
        return this.goOn(path, formula.right);
      }
      case 'EG':
        return this.loopsWithin(formula.operand).lasso(sources);
    }
  }

  private goOn(path: Path, trueAtEnd: Existential): Path {
    const { edges, loopStart } = this.explain(trueAtEnd, true, [endOf(this.graph, path)]);
    return {
      start: path.start,
      edges: path.edges.concat(edges),
      loopStart: loopStart === undefined ? undefined : path.edges.length + loopStart,
    };
  }
}
