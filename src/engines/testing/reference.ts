/** Verdicts by the textbook's fixed points, on the interpreter's graph. It shares no code with any engine. */
import { evaluate, isEnabled } from '../../system/interpreter';
import type { Formula, Question } from '../../system/question';
import type { System } from '../../system/system';
import type { Term } from '../../system/term';
import { strongFairnessOf } from '../../system/time/timers';
import { referenceGraph, type ReferenceEdge as Edge, type ReferenceGraph } from './reference-graph';

type Condition = (source: number, edge: Edge) => boolean;

function fixedPoint(from: boolean[], update: (set: boolean[], node: number) => boolean) {
  const set = [...from];
  for (let changed = true; changed;) {
    changed = false;
    for (let node = set.length - 1; node >= 0; node--) {
      const member = update(set, node);
      changed ||= member !== set[node];
      set[node] = member;
    }
  }
  return set;
}

function until(edges: Edge[][], way: boolean[], goal: boolean[]) {
  return fixedPoint(
    goal,
    (set, node) => goal[node] || (way[node] && edges[node].some(({ target }) => set[target])),
  );
}

/** Emerson and Lei: the nodes with a path inside `way` that meets every condition again and again. */
function forEver(edges: Edge[][], way: boolean[], conditions: Condition[]) {
  for (let set = way; ;) {
    const before = set;
    for (const meets of [() => true, ...conditions]) {
      const inside = set;
      const goal = edges.map(
        (out, node) => inside[node] && out.some((edge) => inside[edge.target] && meets(node, edge)),
      );
      set = until(edges, inside, goal);
    }
    if (set.every((member, node) => member === before[node])) return set;
  }
}

/** As `forEver`, with strong fairness: every choice is tried of the requests that the path makes only finitely often. */
function forEverStrongly(
  edges: Edge[][],
  way: boolean[],
  conditions: Condition[],
  pairs: [Condition, Condition][],
): boolean[] {
  if (pairs.length === 0) return forEver(edges, way, conditions);
  const [[request, grant], ...others] = pairs;
  const calm = edges.map((out, node) => out.filter((edge) => !request(node, edge)));
  return until(
    edges,
    way,
    join(
      forEverStrongly(edges, way, [...conditions, grant], others),
      forEverStrongly(calm, way, conditions, others),
    ),
  );
}

const complement = (set: boolean[]) => set.map((member) => !member);
const meet = (first: boolean[], second: boolean[]) => first.map((member, node) => member && second[node]);
const join = (first: boolean[], second: boolean[]) => first.map((member, node) => member || second[node]);

export function connect(kind: string, left: boolean, right: boolean) {
  return { and: left && right, or: left || right, implies: !left || right, iff: left === right }[kind]!;
}

/** A path operator's truth now, given its operands now and its own truth one step later. */
export function unfold(kind: string, left: boolean, right: boolean, later: boolean) {
  if (kind === 'F') return left || later;
  if (kind === 'G') return left && later;
  return kind === 'R' ? right && (left || later) : right || (left && later);
}

export class Reference {
  readonly graph: ReferenceGraph;
  private readonly all: boolean[];
  private readonly fairness: Condition[];
  private readonly strong: [request: Condition, grant: Condition][];
  readonly fair: boolean[];

  constructor(
    readonly system: System,
    graph = referenceGraph(system, 20_000),
  ) {
    if (!graph) throw new Error('The System has too many states for the reference.');
    this.graph = graph;
    this.all = graph.states.map(() => true);
    this.fairness = [
      ...system.fairness.map(({ commands }): Condition => {
        const disabled = graph.states.map(
          (state) => !commands.some((command) => isEnabled(system, command, state)),
        );
        return (source, { command }) => disabled[source] || commands.includes(command);
      }),
      ...system.justice.map((term): Condition => {
        const met = this.where(term);
        return (source) => met[source];
      }),
    ];
    const passes = (edge: Edge, marks: number[]) => edge.marks.some((mark) => marks.includes(mark));
    this.strong = strongFairnessOf(system).map(({ possible, requested, taken }) => {
      const isPossible = this.where(possible);
      return [
        (source, edge) => isPossible[source] || passes(edge, requested),
        (_, edge) => passes(edge, taken),
      ];
    });
    this.fair = forEverStrongly(graph.edges, this.all, this.fairness, this.strong);
  }

  where(term: Term) {
    return this.graph.states.map((state) => evaluate(this.system, term, state) !== 0);
  }

  recovering(goal: Term, marks: number[]) {
    const passing = this.graph.edges.map((out) =>
      out.some((edge) => edge.marks.some((mark) => marks.includes(mark))),
    );
    return until(this.graph.edges, this.all, join(this.where(goal), passing));
  }

  holds(question: Question): boolean {
    const { starts, edges } = this.graph;
    switch (question.kind) {
      case 'invariant':
        return !this.where(question.condition).includes(false);
      case 'neverMarked':
        return ![starts, ...edges]
          .flat()
          .some(({ marks }) => marks.some((mark) => question.marks.includes(mark)));
      case 'recoverable':
        return !this.recovering(question.goal, question.marks).includes(false);
      case 'acyclic': {
        const kept = edges.map((out) => out.filter(({ command }) => question.commands.includes(command)));
        return !forEver(kept, this.all, []).includes(true);
      }
      case 'ltl':
        return this.ltlHolds(question.formula);
      case 'ctl': {
        const satisfying = this.ctl(question.formula);
        return starts.every(({ target }) => satisfying[target] || !this.fair[target]);
      }
    }
  }

  ctl(formula: Formula): boolean[] {
    if (formula.kind === 'atom') return this.where(formula.atom);
    if ('left' in formula) {
      const right = this.ctl(formula.right);
      return this.ctl(formula.left).map((left, state) => connect(formula.kind, left, right[state]));
    }
    if (formula.kind === 'not') return complement(this.ctl(formula.operand));
    const path = formula.operand as Exclude<Formula, { kind: 'atom' }>;
    const p = this.ctl('left' in path ? path.left : path.operand);
    const q = 'right' in path ? this.ctl(path.right) : p;
    const [notP, notQ] = [complement(p), complement(q)];
    const { edges } = this.graph;
    const EX = (goal: boolean[]) =>
      edges.map((out) => out.some(({ target }) => goal[target] && this.fair[target]));
    const EU = (way: boolean[], goal: boolean[]) => until(edges, way, meet(goal, this.fair));
    const EG = (way: boolean[]) => forEverStrongly(edges, way, this.fairness, this.strong);
    const meanings: Record<string, () => boolean[]> = {
      EX: () => EX(p),
      EF: () => EU(this.all, p),
      EG: () => EG(p),
      EU: () => EU(p, q),
      EW: () => join(EU(p, q), EG(p)),
      ER: () => join(EU(q, meet(p, q)), EG(q)),
      AX: () => complement(EX(notP)),
      AF: () => complement(EG(notP)),
      AG: () => complement(EU(this.all, notP)),
      AU: () => complement(join(EU(notQ, meet(notP, notQ)), EG(notQ))),
      AW: () => complement(EU(notQ, meet(notP, notQ))),
      AR: () => complement(EU(notP, notQ)),
    };
    return meanings[formula.kind + path.kind]();
  }

  /** Pairs each state with every guess at what the path operators will be one step later, and keeps true guesses. */
  private ltlHolds(root: Formula) {
    const parts = (formula: Formula): Formula[] =>
      formula.kind === 'atom' ? [] : 'left' in formula ? [formula.left, formula.right] : [formula.operand];
    const below = (formula: Formula): Formula[] => [...parts(formula).flatMap(below), formula];
    const subformulas = [...new Set(below(root))];
    const temporal = subformulas.filter(({ kind }) => /^[XFGUWR]$/.test(kind));
    const guesses = 2 ** temporal.length;
    const nodes = Array.from({ length: this.all.length * guesses }, (_, node) => node);
    const stateOf = (node: number) => Math.floor(node / guesses);

    const truth = new Map<Formula, boolean[]>();
    for (const formula of subformulas) {
      const [left, right = left] = parts(formula).map((part) => truth.get(part)!);
      const inState = formula.kind === 'atom' ? this.where(formula.atom) : [];
      const bit = temporal.indexOf(formula);
      const valueAt = (node: number) => {
        if (formula.kind === 'atom') return inState[stateOf(node)];
        if (formula.kind === 'not') return !left[node];
        if (bit < 0) return connect(formula.kind, left[node], right[node]);
        const later = ((node >> bit) & 1) === 1;
        return formula.kind === 'X' ? later : unfold(formula.kind, left[node], right[node], later);
      };
      truth.set(formula, nodes.map(valueAt));
    }

    // For each state and guess, the nodes of that state that bear the guess out.
    const bearers = nodes.map((): number[] => []);
    const guessed = temporal.map((formula) => truth.get(formula.kind === 'X' ? formula.operand : formula)!);
    for (const node of nodes) {
      const guess = guessed.reduce((sum, values, bit) => sum + (Number(values[node]) << bit), 0);
      bearers[stateOf(node) * guesses + guess].push(node);
    }
    const edges = nodes.map((node) =>
      this.graph.edges[stateOf(node)].flatMap((edge) =>
        bearers[edge.target * guesses + (node % guesses)].map((bearer) => ({ ...edge, target: bearer })),
      ),
    );

    // F and U may not stay true, nor the others false, only because they are so later.
    const settled = temporal
      .filter(({ kind }) => kind !== 'X')
      .map((formula): Condition => {
        const [left, right = left] = parts(formula).map((part) => truth.get(part)!);
        const [values, limit] = [truth.get(formula)!, !'FU'.includes(formula.kind)];
        return (node) => values[node] === unfold(formula.kind, left[node], right[node], limit);
      });
    const inProduct =
      (meets: Condition): Condition =>
      (node, edge) =>
        meets(stateOf(node), edge);
    const alive = forEverStrongly(
      edges,
      nodes.map(() => true),
      [...this.fairness.map(inProduct), ...settled],
      this.strong.map(([request, grant]) => [inProduct(request), inProduct(grant)]),
    );
    return !nodes.some(
      (node) => this.graph.depths[stateOf(node)] === 0 && alive[node] && !truth.get(root)![node],
    );
  }
}
