import { termsOf, type FlatModel } from '../language/flat-model';
import { fold, type Term, type Variable } from '../language/term';
import { force, grow, stretch, type Edges } from './arrangement';
import type { Event } from './events';
import { bitWidth, type Order } from './layout';
import { indicesOf, type Supports, type VariableSet } from './supports';

/** Relating two variables of fewer bits than this is cheap wherever they stand. */
const WIDE = 6;
/** Interleaved variables that turn out to be independent cost a factor of two or more each. */
const LARGEST_BLOCK = 16;
/** With fewer events than this, a variable that most of them touch is nothing special. */
const MANY_EVENTS = 16;
const SMALL_EDGE = 12;
/** The author's order is given up only for one that is clearly tighter. */
const PREFERENCE_FOR_DECLARED = 0.7;
const PREFERENCE_FOR_UPRIGHT = 0.85;

/** Orders that are worth trying, the most promising first. All come from the model's structure alone. */
export function candidateOrders(model: FlatModel, events: Event[], supports: Supports): (() => Order)[] {
  const plan = (wide: number): Planner => new Planner(model, events, supports, wide);
  const usual = plan(WIDE);
  const isAsynchronous = events.length >= MANY_EVENTS;
  return [
    () => usual.order(0, isAsynchronous),
    () => usual.order(1, !isAsynchronous),
    () => usual.order(0, !isAsynchronous).reverse(),
    () => plan(usual.interleaves ? Infinity : 2).order(0, false),
  ];
}

/** Joins the wide variables that are compared with, copied to or added to each other. */
function relatedBlocks(model: FlatModel, events: Event[], wide: number): Variable[][] {
  const blockOf = model.variables.map((variable) => [variable]);
  function join(a: Variable | undefined, b: Variable | undefined): Variable | undefined {
    if (!a || !b) return a ?? b;
    const [first, second] = [blockOf[a.index], blockOf[b.index]];
    if (first !== second && first.length + second.length <= LARGEST_BLOCK) {
      const block = [...first, ...second].sort((x, y) => x.index - y.index);
      for (const { index } of block) blockOf[index] = block;
    }
    return a;
  }
  if (model.variables.filter((variable) => bitWidth(variable) >= wide).length < 2) return blockOf;
  // Each term maps to one of the wide variables that its value comes from.
  const known = new Map<Term, Variable | undefined>();
  const roots = [
    events.flatMap(({ conjuncts }) => conjuncts),
    model.initial,
    model.properties.flatMap(termsOf),
  ];
  for (const root of roots.flat()) {
    fold(root, known, (term, operands) => {
      if ('variable' in term) return bitWidth(term.variable) >= wide ? term.variable : undefined;
      const source = operands.reduce(join, undefined);
      return term.type.kind === 'boolean' ? undefined : source;
    });
  }
  return [...new Set(blockOf)];
}

/** Saturation applies an event to all that lies below its top variable, so the end that most events reach goes down. */
function upright(line: number[], events: Edges): number[] {
  const heights = (topDown: number[]): number => {
    const heightOf = new Map(topDown.map((block, place) => [block, topDown.length - place]));
    return events.reduce(
      (sum, event) => sum + event.reduce((top, block) => Math.max(top, heightOf.get(block)!), 0),
      0,
    );
  };
  return heights(line.toReversed()) < PREFERENCE_FOR_UPRIGHT * heights(line) ? line.toReversed() : line;
}

class Planner {
  private readonly blocks: Variable[][];
  /** Blocks that most of the model touches. They would pull everything together, so they go to one end. */
  private readonly hubs: number[];
  private readonly lines: number[][];

  constructor(model: FlatModel, events: Event[], supports: Supports, wide: number) {
    this.blocks = relatedBlocks(model, events, wide);
    const blockNumbers: number[] = [];
    this.blocks.forEach((block, number) => block.forEach(({ index }) => (blockNumbers[index] = number)));
    const edgeOf = (set: VariableSet): number[] => [
      ...new Set(indicesOf(set).map((index) => blockNumbers[index])),
    ];
    // A condition on much of the model, such as "no region is completing", says nothing about what belongs together.
    const isTelling = (edge: number[]): boolean =>
      edge.length <= Math.max(SMALL_EDGE, this.blocks.length / 3);
    const ofConjuncts = new Map<Term, number[]>();
    const uses = new Map<Term, number>();
    for (const term of events.flatMap(({ conjuncts }) => conjuncts)) {
      if (!ofConjuncts.has(term)) ofConjuncts.set(term, edgeOf(supports.of(term)));
      uses.set(term, (uses.get(term) ?? 0) + 1);
    }
    // In a smaller model, such a condition shows itself by the many events that share it.
    for (const [term, edge] of ofConjuncts) {
      const isCommon = uses.get(term)! >= Math.max(MANY_EVENTS, events.length / 4);
      if (isCommon && edge.length > this.blocks.length / 3) ofConjuncts.delete(term);
    }
    const ofEvents = events.map(({ conjuncts, written }) =>
      edgeOf(
        conjuncts
          .filter((term) => ofConjuncts.has(term) && isTelling(ofConjuncts.get(term)!))
          .reduce((set, term) => set | supports.of(term), written),
      ),
    );
    const telling = (events.length >= MANY_EVENTS ? ofEvents : [...ofConjuncts.values()]).filter(isTelling);
    const hubs = this.findHubs(telling, events.length > 1);
    const all = [...ofConjuncts.values(), ...ofEvents].map((edge) =>
      edge.filter((block) => !hubs.has(block)),
    );
    const edges = [
      ...new Map(
        all.filter((edge) => edge.length > 1 && isTelling(edge)).map((edge) => [edge.join(), edge]),
      ).values(),
    ];
    const declared = [...this.blocks.keys()].filter((block) => !hubs.has(block));
    const score = (line: number[]): number =>
      stretch(line, edges) * (line === declared ? PREFERENCE_FOR_DECLARED : 1);
    const lines = new Set([declared, force(declared, edges), force(grow(declared, edges), edges)]);
    // A fork or a broadcast touches one variable of each strand, and would gather those in place of the strands.
    const small = edges.filter((edge) => edge.length <= SMALL_EDGE);
    if (small.length < edges.length) lines.add(force(grow(declared, small), small));
    const touched = events.map(({ conjuncts, written }) =>
      edgeOf(conjuncts.reduce((set, term) => set | supports.of(term), written)).filter(
        (block) => !hubs.has(block),
      ),
    );
    this.lines = [...lines]
      .sort((a, b) => score(a) - score(b))
      .map((line) => (events.length >= MANY_EVENTS ? upright(line, touched) : line));
    this.hubs = [...hubs];
  }

  private isInput(block: number): boolean {
    return this.blocks[block].every(({ role }) => role === 'input');
  }

  private findHubs(edges: Edges, inputsAreHubs: boolean): Set<number> {
    const degrees = this.blocks.map(() => 0);
    for (const block of edges.flat()) degrees[block]++;
    const isHub = (block: number): boolean =>
      (inputsAreHubs && this.isInput(block)) ||
      (degrees[block] > edges.length / 2 && edges.length >= MANY_EVENTS);
    return new Set([...this.blocks.keys()].filter(isHub));
  }

  get interleaves(): boolean {
    return this.blocks.some((block) => block.length > 1);
  }

  /** Saturation gains from hubs at the bottom, where they leave every event its own top level. */
  order(rank: number, hubsAtBottom: boolean): Order {
    const line = this.lines[Math.min(rank, this.lines.length - 1)];
    const inputs = this.hubs.filter((block) => this.isInput(block));
    const shared = this.hubs.filter((block) => !this.isInput(block));
    return [inputs, ...(hubsAtBottom ? [line, shared] : [shared, line])]
      .flat()
      .map((block) => this.blocks[block]);
  }
}
