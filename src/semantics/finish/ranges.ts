import { forEachStatement, when } from '../../system/statement';
import { compare, constant, or, subterms, variablesIn, FALSE, type Term } from '../../system/term';
import type { DraftVariable, SystemBuilder } from '../emit/builder';
import { addTo } from '../maps';
import { MAX_MAGNITUDE } from '../data/value';
import { allBodies, mapStatements } from './draft';

type Range = [min: number, max: number];

/** The least room that a counter gets. */
const LEAST_LIMIT = 15;
const ROUNDS_BEFORE_LIMIT = 4;
const UNBOUNDED: Range = [-1e18, 1e18];
const INT32_MAX = 2 ** 31 - 1;

function rangeOf(term: Term, ranges: Range[]): Range {
  switch (term.kind) {
    case 'constant':
      return [term.value, term.value];
    case 'variable':
      return ranges[term.variable];
    case 'conditional':
      return hull(rangeOf(term.then, ranges), rangeOf(term.otherwise, ranges));
    case 'arithmetic': {
      const [[a, b], [c, d]] = [rangeOf(term.left, ranges), rangeOf(term.right, ranges)];
      if (term.operator === '+') return [a + c, b + d];
      if (term.operator === '-') return [a - d, b - c];
      if (term.operator === '*')
        return [Math.min(a * c, a * d, b * c, b * d) + 0, Math.max(a * c, a * d, b * c, b * d) + 0];
      if (term.operator === '/')
        return c >= 0 ? [Math.min(a, 0), Math.max(b, 0)] : [-Math.max(-a, b), Math.max(-a, b)];
      const largest = Math.max(-c, d, 1) - 1;
      return [Math.max(Math.min(a, 0), -largest) + 0, Math.min(Math.max(b, 0), largest)];
    }
    default:
      return [0, 1];
  }
}

function hull([a, b]: Range, [c, d]: Range): Range {
  return [Math.min(a, c), Math.max(b, d)];
}

/** The variables whose values, and not merely whose truth, flow into a term's value. */
function sourcesOf(term: Term): number[] {
  if (term.kind === 'variable') return [term.variable];
  if (term.kind === 'conditional') return [...sourcesOf(term.then), ...sourcesOf(term.otherwise)];
  return term.kind === 'arithmetic' ? [...sourcesOf(term.left), ...sourcesOf(term.right)] : [];
}

function walk(term: Term, visit: (term: Term) => void): void {
  visit(term);
  for (const subterm of subterms(term)) walk(subterm, visit);
}

/** Finds a range for every data variable, and cuts the run at each assignment that could pass it. */
export class RangeInference {
  private readonly variables: DraftVariable[];
  private readonly ranges: Range[];
  private readonly inflows = new Map<number, Term[]>();
  private readonly terms: Term[];
  private readonly observed: number[];
  /** Variables that a `send` writes, where no check can stand. */
  private readonly queued = new Set<number>();

  constructor(
    private readonly builder: SystemBuilder,
    observed: Term[],
    /** The largest number that a property names. */
    private readonly asked: number,
  ) {
    this.variables = builder.variables;
    this.observed = observed.flatMap(sourcesOf);
    this.ranges = this.variables.map(({ role, min, max, initial }) =>
      role === 'control' ? [min, max] : [initial, initial],
    );
    this.terms = [...observed, ...builder.commands.map(({ guard }) => guard)];
    const flow = (variable: number, value: Term): void => {
      if (this.isData(variable)) addTo(this.inflows, variable, value);
      if (this.variables[variable].lifetime !== 'sliced') this.terms.push(value);
    };
    for (const body of allBodies(builder)) {
      forEachStatement(body, (statement) => {
        if (statement.kind === 'if') this.terms.push(statement.test);
        if (statement.kind === 'assign') flow(statement.variable, statement.value);
        if (statement.kind === 'choose')
          for (const end of [statement.min, statement.max]) flow(statement.variable, constant(end));
        if (statement.kind !== 'send') return;
        for (const slot of builder.queues[statement.queue].slots) {
          slot.forEach((variable, field) => {
            this.queued.add(variable);
            flow(variable, statement.values[field]);
          });
        }
      });
    }
  }

  private isData(variable: number): boolean {
    return this.variables[variable].role !== 'control' && this.variables[variable].lifetime !== 'sliced';
  }

  apply(): void {
    const limits = new Map<number, Range>();
    this.variables.forEach(
      ({ role, min, max }, variable) => role === 'declared' && limits.set(variable, [min, max]),
    );
    const declared = new Map(limits);
    do this.propagate(limits);
    while (this.narrowForOverflow(limits));

    this.variables.forEach((variable, index) => {
      if (!this.isData(index)) return;
      [variable.min, variable.max] = variable.type === 'boolean' ? [0, 1] : this.ranges[index];
    });
    mapStatements(this.builder, (statement) => {
      if (statement.kind !== 'assign' || !this.isData(statement.variable)) return [statement];
      const { name, owner, min, max } = this.variables[statement.variable];
      const [low, high] = rangeOf(statement.value, this.ranges);
      const outside = or(
        low < min ? compare('<', statement.value, constant(min)) : FALSE,
        high > max ? compare('>', statement.value, constant(max)) : FALSE,
      );
      if (outside === FALSE) return [statement];
      const given = declared.get(statement.variable);
      const isDeclared = given !== undefined && given === limits.get(statement.variable);
      const [from, to] = isDeclared ? given : [min, max];
      const limit = { kind: 'range', variable: name, min: from, max: to, declared: isDeclared } as const;
      const cut = this.builder.passBound({
        key: `range ${owner}.${name}`,
        description: `${name} stays within ${from}..${to}`,
        object: owner,
        limit,
      });
      return when(outside, cut, [statement]);
    });
  }

  private propagate(limits: Map<number, Range>): void {
    const { ranges, inflows } = this;
    const feeds = new Map<number, number[]>();
    for (const [variable, values] of inflows) {
      ranges[variable] = [this.variables[variable].initial, this.variables[variable].initial];
      for (const source of new Set(values.flatMap(sourcesOf))) addTo(feeds, source, variable);
    }
    const rounds = new Map<number, number>();
    const pending = new Set(inflows.keys());
    for (const variable of pending) {
      pending.delete(variable);
      const before = ranges[variable];
      let range = inflows.get(variable)!.reduce((sum, value) => hull(sum, rangeOf(value, ranges)), before);
      if (range[0] === before[0] && range[1] === before[1]) continue;
      rounds.set(variable, (rounds.get(variable) ?? 0) + 1);
      // A cycle through a temporary is better limited at the variable that the author knows.
      const patience = ROUNDS_BEFORE_LIMIT * (this.variables[variable].lifetime === 'scratch' ? 4 : 1);
      if (
        rounds.get(variable)! > patience &&
        !this.queued.has(variable) &&
        (limits.has(variable) || this.growsByItself(variable, feeds))
      ) {
        const wrapped = limits.has(variable) ? undefined : this.wrappedRange(variable, feeds, limits);
        const limit = wrapped ?? limits.get(variable) ?? this.limitFor(variable, before);
        if (!wrapped) limits.set(variable, limit);
        range = [range[0] < before[0] ? limit[0] : range[0], range[1] > before[1] ? limit[1] : range[1]];
      }
      const [min, max] =
        limits.get(variable) ??
        (this.queued.has(variable) ? [-Infinity, Infinity] : [-MAX_MAGNITUDE, MAX_MAGNITUDE]);
      ranges[variable] = [Math.max(min, range[0]), Math.min(max, range[1])];
      if (ranges[variable][0] !== before[0] || ranges[variable][1] !== before[1])
        for (const fed of feeds.get(variable) ?? []) pending.add(fed);
    }
  }

  /** The range that the variable keeps whatever it holds, if the author wraps it, as in `(n + 1) % 256`. */
  private wrappedRange(
    variable: number,
    feeds: Map<number, number[]>,
    limits: Map<number, Range>,
  ): Range | undefined {
    const fed = new Set([variable]);
    for (const next of fed) for (const further of feeds.get(next) ?? []) fed.add(further);
    const ranges = this.ranges.map((range, index): Range =>
      fed.has(index) ? (limits.get(index) ?? UNBOUNDED) : range,
    );
    for (let round = 0; round < ROUNDS_BEFORE_LIMIT; round++) {
      for (const member of [...fed].filter((index) => !limits.has(index))) {
        const reached = this.inflows
          .get(member)!
          .map((value) => rangeOf(value, ranges))
          .reduce(hull, this.ranges[member]);
        ranges[member] = reached.every((end) => Math.abs(end) <= MAX_MAGNITUDE) ? reached : UNBOUNDED;
      }
    }
    return ranges[variable] === UNBOUNDED ? undefined : ranges[variable];
  }

  private growsByItself(variable: number, feeds: Map<number, number[]>): boolean {
    const fed = new Set(feeds.get(variable));
    for (const next of fed) for (const further of feeds.get(next) ?? []) fed.add(further);
    return fed.has(variable);
  }

  /** Room for twice the largest number that the variable, or one that it feeds, is compared with, and for all that is added to it. */
  private limitFor(variable: number, reached: Range): Range {
    const related = new Set([variable]);
    for (const member of related) {
      for (const [other, values] of this.inflows)
        if (values.some((value) => sourcesOf(value).includes(member))) related.add(other);
    }
    const size = (term: Term): number => Math.max(...rangeOf(term, this.ranges).map(Math.abs));
    let largest = this.observed.some((source) => related.has(source)) ? this.asked : 0;
    for (const term of this.terms) {
      walk(term, (part) => {
        if (part.kind !== 'compare') return;
        for (const [side, other] of [
          [part.left, part.right],
          [part.right, part.left],
        ]) {
          const involves = (operand: Term): boolean =>
            sourcesOf(operand).some((source) => related.has(source));
          if (involves(side) && !involves(other)) largest = Math.max(largest, size(other));
        }
      });
    }
    const withoutSelf = this.ranges.map((range, index): Range => (related.has(index) ? [0, 0] : range));
    const added = this.inflows
      .get(variable)!
      .reduce((sum, value) => sum + Math.max(...rangeOf(value, withoutSelf).map(Math.abs)), 0);
    const limit = Math.min(MAX_MAGNITUDE, Math.max(LEAST_LIMIT, 2 * largest, added));
    return hull([-limit, limit], reached);
  }

  /** Engines calculate in 32 bits. Where a term could need more, its widest variable gets half the room. */
  private narrowForOverflow(limits: Map<number, Range>): boolean {
    const width = (variable: number): number => Math.max(...this.ranges[variable].map(Math.abs));
    const narrowed = new Set<number>();
    for (const term of this.terms) {
      walk(term, (part) => {
        if (
          part.kind !== 'arithmetic' ||
          rangeOf(part, this.ranges).every((end) => Math.abs(end) <= INT32_MAX)
        )
          return;
        const candidates = [...variablesIn(part)].filter(
          (variable) => this.isData(variable) && !this.queued.has(variable) && width(variable) > 0,
        );
        if (candidates.length > 0) narrowed.add(candidates.reduce((a, b) => (width(b) > width(a) ? b : a)));
      });
    }
    for (const variable of narrowed) {
      const { initial } = this.variables[variable];
      const half = this.ranges[variable].map((end) => Math.trunc(end / 2) + 0) as Range;
      if (width(variable) <= Math.abs(initial)) narrowed.delete(variable);
      else limits.set(variable, hull(half, [initial, initial]));
    }
    return narrowed.size > 0;
  }
}
