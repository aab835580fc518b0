import { BOOLEAN_RANGE, hull, magnitude, termRange, type Range } from '../../system/analysis/intervals';
import { forEachStatement, when } from '../../system/statement';
import { compare, constant, or, subterms, variablesIn, FALSE, type Term } from '../../system/term';
import type { DraftVariable, SystemBuilder } from '../emit/builder';
import { addTo } from '../maps';
import { MAX_MAGNITUDE } from '../data/value';
import { allBodies, mapStatements } from './draft';

/** The least room that a counter gets. */
const LEAST_LIMIT = 15;
const ROUNDS_BEFORE_LIMIT = 4;
const INT32_MAX = 2 ** 31 - 1;

/** From `-limit` to `limit`. */
function upTo(limit: number): Range {
  return { min: -limit, max: limit };
}

function only(value: number): Range {
  return { min: value, max: value };
}

const UNBOUNDED = upTo(1e18);

/** The variables whose values, and not merely whose truth, flow into a term's value. */
function sourcesOf(term: Term, into = new Set<number>()): Set<number> {
  if (term.kind === 'variable') return into.add(term.variable);
  if (term.kind === 'conditional') return sourcesOf(term.otherwise, sourcesOf(term.then, into));
  return term.kind === 'arithmetic' ? sourcesOf(term.right, sourcesOf(term.left, into)) : into;
}

/** Finds a range for every data variable, and cuts the run at each assignment that could pass it. */
export class RangeInference {
  private readonly variables: DraftVariable[];
  private readonly ranges: Range[];
  private readonly limits = new Map<number, Range>();
  private readonly inflows = new Map<number, Term[]>();
  /** For each variable, those that its value flows into. */
  private readonly feeds = new Map<number, number[]>();
  /** The parts of the terms that engines evaluate. */
  private readonly calculations = new Set<Term>();
  private readonly comparisons = new Set<Extract<Term, { kind: 'compare' }>>();
  private comparedWith?: Map<number, Term[]>;
  private readonly observed = new Set<number>();
  /** Variables that a `send` writes, where no check can stand. */
  private readonly queued = new Set<number>();

  constructor(
    private readonly builder: SystemBuilder,
    observed: Term[],
    /** The largest number that a property names. */
    private readonly asked: number,
  ) {
    this.variables = builder.variables;
    this.ranges = this.variables.map(({ role, min, max, initial }) =>
      role === 'control' ? { min, max } : only(initial),
    );
    for (const term of observed) sourcesOf(term, this.observed);
    for (const term of [...observed, ...builder.commands.map(({ guard }) => guard)]) this.noteParts(term);
    const flow = (variable: number, value: Term): void => {
      if (this.isData(variable)) addTo(this.inflows, variable, value);
      if (this.variables[variable].lifetime !== 'sliced') this.noteParts(value);
    };
    for (const body of allBodies(builder)) {
      forEachStatement(body, (statement) => {
        if (statement.kind === 'if') this.noteParts(statement.test);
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
    this.inflows.forEach((values, variable) => {
      const sources = values.reduce((found, value) => sourcesOf(value, found), new Set<number>());
      sources.forEach((source) => addTo(this.feeds, source, variable));
    });
  }

  private noteParts(term: Term): void {
    if (term.kind === 'constant' || term.kind === 'variable') return;
    if (term.kind === 'arithmetic') this.calculations.add(term);
    if (term.kind === 'compare') this.comparisons.add(term);
    for (const part of subterms(term)) this.noteParts(part);
  }

  private isData(variable: number): boolean {
    return this.variables[variable].role !== 'control' && this.variables[variable].lifetime !== 'sliced';
  }

  apply(): void {
    const { limits } = this;
    this.variables.forEach(
      ({ role, min, max }, variable) => role === 'declared' && limits.set(variable, { min, max }),
    );
    const declared = new Map(limits);
    do this.propagate();
    while (this.narrowForOverflow());

    this.variables.forEach((variable, index) => {
      if (this.isData(index))
        Object.assign(variable, variable.type === 'boolean' ? BOOLEAN_RANGE : this.ranges[index]);
    });
    mapStatements(this.builder, (statement) => {
      if (statement.kind !== 'assign' || !this.isData(statement.variable)) return undefined;
      const variable = this.variables[statement.variable];
      const reach = termRange(statement.value, this.ranges);
      const outside = or(
        reach.min < variable.min ? compare('<', statement.value, constant(variable.min)) : FALSE,
        reach.max > variable.max ? compare('>', statement.value, constant(variable.max)) : FALSE,
      );
      if (outside === FALSE) return undefined;
      const given = declared.get(statement.variable);
      const isDeclared = given !== undefined && given === limits.get(statement.variable);
      const { name, owner } = variable;
      const { min, max } = isDeclared ? given : variable;
      const cut = this.builder.passBound({
        key: `range ${owner}.${name}`,
        description: `${name} stays within ${min}..${max}`,
        object: owner,
        limit: { kind: 'range', variable: name, min, max, declared: isDeclared },
      });
      return when(outside, cut, [statement]);
    });
  }

  private withInflows(variable: number, held: Range): Range {
    return this.inflows.get(variable)!.reduce((sum, value) => hull(sum, termRange(value, this.ranges)), held);
  }

  private propagate(): void {
    const { ranges, inflows, limits } = this;
    for (const variable of inflows.keys()) ranges[variable] = only(this.variables[variable].initial);
    const rounds = new Map<number, number>();
    const pending = new Set(inflows.keys());
    for (const variable of pending) {
      pending.delete(variable);
      const before = ranges[variable];
      let { min, max } = this.withInflows(variable, before);
      if (min === before.min && max === before.max) continue;
      rounds.set(variable, (rounds.get(variable) ?? 0) + 1);
      // A cycle through a temporary is better limited at the variable that the author knows.
      const patience = ROUNDS_BEFORE_LIMIT * (this.variables[variable].lifetime === 'scratch' ? 4 : 1);
      if (
        rounds.get(variable)! > patience &&
        !this.queued.has(variable) &&
        (limits.has(variable) || this.fedBy(this.feeds.get(variable)).has(variable))
      ) {
        const wrapped = limits.has(variable) ? undefined : this.wrappedRange(variable);
        const limit = wrapped ?? limits.get(variable) ?? this.limitFor(variable, before);
        if (!wrapped) limits.set(variable, limit);
        if (min < before.min) min = limit.min;
        if (max > before.max) max = limit.max;
      }
      const limit = limits.get(variable) ?? upTo(this.queued.has(variable) ? Infinity : MAX_MAGNITUDE);
      ranges[variable] = { min: Math.max(limit.min, min), max: Math.min(limit.max, max) };
      if (ranges[variable].min !== before.min || ranges[variable].max !== before.max)
        for (const fed of this.feeds.get(variable) ?? []) pending.add(fed);
    }
  }

  /** These variables, and all that their values flow into. */
  private fedBy(variables: number[] | undefined): Set<number> {
    const fed = new Set(variables);
    for (const next of fed) for (const further of this.feeds.get(next) ?? []) fed.add(further);
    return fed;
  }

  /** Runs `calculate` while these variables have other ranges. */
  private supposing<T>(
    variables: Set<number>,
    rangeOf: (variable: number) => Range,
    calculate: (real: Map<number, Range>) => T,
  ): T {
    const real = new Map([...variables].map((variable) => [variable, this.ranges[variable]]));
    for (const variable of variables) this.ranges[variable] = rangeOf(variable);
    const result = calculate(real);
    real.forEach((range, variable) => (this.ranges[variable] = range));
    return result;
  }

  /** The range that the variable keeps whatever it holds, if the author wraps it, as in `(n + 1) % 256`. */
  private wrappedRange(variable: number): Range | undefined {
    const { ranges, limits } = this;
    const fed = this.fedBy([variable]);
    const unlimited = [...fed].filter((member) => !limits.has(member));
    return this.supposing(
      fed,
      (member) => limits.get(member) ?? UNBOUNDED,
      (real) => {
        for (let round = 0; round < ROUNDS_BEFORE_LIMIT; round++) {
          for (const member of unlimited) {
            const reached = this.withInflows(member, real.get(member)!);
            ranges[member] = magnitude(reached) <= MAX_MAGNITUDE ? reached : UNBOUNDED;
          }
        }
        return ranges[variable] === UNBOUNDED ? undefined : ranges[variable];
      },
    );
  }

  /** What a term is compared with, for each variable that its value comes from. */
  private otherSides(): Map<number, Term[]> {
    const others = new Map<number, Term[]>();
    for (const { left, right } of this.comparisons) {
      sourcesOf(left).forEach((source) => addTo(others, source, right));
      sourcesOf(right).forEach((source) => addTo(others, source, left));
    }
    return others;
  }

  /** Room for twice the largest number that the variable, or one that it feeds, is compared with, and for all that is added to it. */
  private limitFor(variable: number, reached: Range): Range {
    const related = this.fedBy([variable]);
    const comparedWith = (this.comparedWith ??= this.otherSides());
    const size = (term: Term): number => magnitude(termRange(term, this.ranges));
    let largest = 0;
    for (const member of related) {
      if (this.observed.has(member)) largest = Math.max(largest, this.asked);
      for (const other of comparedWith.get(member) ?? [])
        if (![...sourcesOf(other)].some((source) => related.has(source)))
          largest = Math.max(largest, size(other));
    }
    const added = this.supposing(
      related,
      () => only(0),
      () => this.inflows.get(variable)!.reduce((sum, value) => sum + size(value), 0),
    );
    return hull(upTo(Math.min(MAX_MAGNITUDE, Math.max(LEAST_LIMIT, 2 * largest, added))), reached);
  }

  /** Engines calculate in 32 bits. Where a term could need more, its widest variable gets half the room. */
  private narrowForOverflow(): boolean {
    const width = (variable: number): number => magnitude(this.ranges[variable]);
    const narrowed = new Set<number>();
    for (const calculation of this.calculations) {
      if (magnitude(termRange(calculation, this.ranges)) <= INT32_MAX) continue;
      const candidates = [...variablesIn(calculation)].filter(
        (variable) => this.isData(variable) && !this.queued.has(variable) && width(variable) > 0,
      );
      if (candidates.length > 0) narrowed.add(candidates.reduce((a, b) => (width(b) > width(a) ? b : a)));
    }
    for (const variable of narrowed) {
      const { initial } = this.variables[variable];
      const { min, max } = this.ranges[variable];
      const half = { min: Math.trunc(min / 2) + 0, max: Math.trunc(max / 2) + 0 };
      if (width(variable) <= Math.abs(initial)) narrowed.delete(variable);
      else this.limits.set(variable, hull(half, only(initial)));
    }
    return narrowed.size > 0;
  }
}
