import { expandSend, expandTake } from '../../system/statement';
import type { Statement, System } from '../../system/system';
import type { Term } from '../../system/term';
import { accessAnalysis, type Access } from '../../system/analysis/access';
import type { Range } from '../../system/analysis/intervals';
import type { Declaration, Expression, Expressions } from './expressions';

const SIMPLIFICATION_DEPTH = 4;
/**
 * Merging the two sides of an `if` wraps each variable that they write once for every enclosing `if`, which is
 * quadratic in a long chain. Below this depth each write carries its own path's condition instead.
 */
const DEEPEST_MERGE = 12;

/** A procedure that touches fewer variables is always run anew. */
const FEWEST_SUMMARISED = 6;

/** A `choose`, and the condition under which it runs. */
export interface ChoiceSite {
  value: Expression;
  reached: Expression;
}

/** All that a body does, in terms of the state before it and its choices. */
export interface Effect {
  values: Map<number, Expression>;
  /** For each mark that it may pass, the conditions of the paths on which it does. */
  passes: Map<number, Expression[]>;
  /** In the order in which they run. */
  choices: ChoiceSite[];
}

export interface Surroundings {
  system: System;
  expressions: Expressions;
  /** A variable's value before the body. */
  before: (variable: number) => Expression;
  /** The input for the nth choice from a range on one path. */
  pick: (range: Range, nth: number) => Declaration;
}

/** Turns a term into an expression. `known` may replace any part by its value. */
export function expressionOf(
  term: Term,
  expressions: Expressions,
  leaf: (term: Extract<Term, { kind: 'variable' | 'enabled' }>) => Expression,
  known: (part: Expression) => Expression = (part) => part,
): Expression {
  const value = (part: Term): Expression => known(build(part));
  const truth = (part: Term): Expression => known(expressions.truth(value(part)));
  function build(part: Term): Expression {
    switch (part.kind) {
      case 'constant':
        return expressions.constant(part.value);
      case 'variable':
      case 'enabled':
        return leaf(part);
      case 'not':
        return expressions.not(truth(part.operand));
      case 'and':
        return expressions.all(part.operands.map(truth));
      case 'or':
        return expressions.any(part.operands.map(truth));
      case 'compare':
        return expressions.compare(part.operator, value(part.left), value(part.right));
      case 'arithmetic':
        return expressions.arithmetic(part.operator, value(part.left), value(part.right));
      case 'conditional':
        return expressions.conditional(truth(part.test), value(part.then), value(part.otherwise));
    }
  }
  return value(term);
}

interface Changes {
  values: Map<number, Expression>;
  picks: Map<string, number>;
}

/** A map whose recent changes can be taken back. */
class UndoableMap<Key, Value> {
  readonly entries = new Map<Key, Value>();
  private readonly log: [Key, Value | undefined][] = [];

  set(key: Key, value: Value): void {
    this.log.push([key, this.entries.get(key)]);
    this.entries.set(key, value);
  }

  get version(): number {
    return this.log.length;
  }

  /** Returns the entries that have been set since. */
  goBackTo(version: number): Map<Key, Value> {
    const undone = this.log.splice(version);
    const changed = new Map(undone.map(([key]) => [key, this.entries.get(key)!]));
    for (const [key, old] of undone.reverse()) {
      if (old === undefined) this.entries.delete(key);
      else this.entries.set(key, old);
    }
    return changed;
  }
}

/** Runs a body on expressions in place of values. What the guard and each `if` establish prunes what follows. */
class Execution {
  private readonly values = new UndoableMap<number, Expression>();
  private readonly facts = new UndoableMap<Expression, Expression>();
  private readonly picksMade = new UndoableMap<string, number>();
  private readonly passes = new Map<number, Expression[]>();
  private readonly choices: ChoiceSite[] = [];
  private readonly expressions: Expressions;
  private reached: Expression;
  private depth = 0;
  /** The part of `reached` that lies below the deepest merge. */
  private predicate: Expression;

  /** `guarded` are the variables that the guard reads. */
  constructor(
    private readonly surroundings: Surroundings,
    private readonly summaries: Executor,
    private readonly guarded: ReadonlySet<number>,
  ) {
    this.expressions = surroundings.expressions;
    this.reached = this.predicate = this.expressions.true;
  }

  effect(guard: Expression, body: Statement[]): Effect {
    this.assume(guard, true);
    this.run(body);
    return { values: this.values.entries, passes: this.passes, choices: this.choices };
  }

  private assume(condition: Expression, truth: boolean): void {
    const [first, second] = condition.operands;
    if (condition.kind === 'constant') return;
    if (condition.kind === 'not') return this.assume(first, !truth);
    if (this.facts.entries.has(condition)) return;
    this.facts.set(condition, this.expressions.constant(Number(truth)));
    if (condition.kind === (truth ? 'and' : 'or'))
      for (const operand of condition.operands) this.assume(operand, truth);
    if (truth && condition.kind === 'compare' && condition.operator === '==' && second.kind === 'constant')
      this.facts.set(first, second);
  }

  /** Simplifies by the facts, looking only a little way into the expression. */
  private known(part: Expression, depth = SIMPLIFICATION_DEPTH): Expression {
    const { expressions } = this;
    const fact = this.facts.entries.get(part);
    if (fact || depth === 0) return fact ?? part;
    const [first, second, third] = part.operands;
    switch (part.kind) {
      case 'not':
        return expressions.not(this.known(first, depth));
      case 'compare': {
        const value = this.facts.entries.get(first);
        return value ? expressions.compare(part.operator, value, second) : part;
      }
      case 'and':
      case 'or': {
        const operands = part.operands.map((operand) => this.known(operand, depth - 1));
        const simplified = part.kind === 'and' ? expressions.all(operands) : expressions.any(operands);
        // A new expression would be shared less than the old one.
        return simplified.kind === 'constant' ? simplified : part;
      }
      case 'conditional': {
        const test = this.known(first, depth - 1);
        return test.kind === 'constant' ? this.known(test.min ? second : third, depth) : part;
      }
      default:
        return part;
    }
  }

  private read(variable: number): Expression {
    return this.values.entries.get(variable) ?? this.surroundings.before(variable);
  }

  private evaluate(term: Term): Expression {
    const leaf = (part: Term): Expression => {
      if (part.kind !== 'variable') throw new Error('A body asks which commands are enabled.');
      return this.read(part.variable);
    };
    return expressionOf(term, this.expressions, leaf, (part) => this.known(part));
  }

  private write(variable: number, value: Expression): void {
    const { name, type } = this.surroundings.system.variables[variable];
    const typed = type === 'boolean' ? this.expressions.truth(value) : value;
    const written = this.expressions.conditional(this.predicate, typed, this.read(variable));
    written.hint ??= name;
    this.values.set(variable, written);
  }

  private run(body: Statement[]): void {
    const { queues, procedures } = this.surroundings.system;
    for (const statement of body) {
      switch (statement.kind) {
        case 'assign':
          this.write(statement.variable, this.evaluate(statement.value));
          break;
        case 'if': {
          const test = this.known(this.expressions.truth(this.evaluate(statement.test)));
          if (test.kind === 'constant') this.run(test.min ? statement.then : statement.otherwise);
          else if (this.depth >= DEEPEST_MERGE) this.runPredicated(test, statement.then, statement.otherwise);
          else
            this.merge(
              test,
              this.side(test, statement.then),
              this.side(this.expressions.not(test), statement.otherwise),
            );
          break;
        }
        case 'choose':
          this.write(statement.variable, this.choose(statement));
          break;
        case 'send':
          this.run(expandSend(queues[statement.queue], statement.values));
          break;
        case 'take':
          this.run(expandTake(queues[statement.queue], statement.position));
          break;
        case 'call':
          if (!this.applySummary(statement.procedure)) this.run(procedures[statement.procedure].body);
          break;
        case 'mark':
          this.pass(statement.mark, [this.reached]);
          break;
      }
    }
  }

  private pass(mark: number, paths: Expression[]): void {
    this.passes.set(mark, this.passes.get(mark)?.concat(paths) ?? paths);
  }

  /** A procedure that finds its variables as the step did, and of which the guard says nothing, does the same in every command. */
  private applySummary(procedure: number): boolean {
    if (this.depth > 0 || this.summaries.isFirstCall(procedure)) return false;
    const touched = this.summaries.touchedBy(procedure);
    const isUntouched = (variable: number): boolean =>
      !this.values.entries.has(variable) && !this.guarded.has(variable);
    if (touched.length < FEWEST_SUMMARISED || !touched.every(isUntouched)) return false;
    const { values, passes, choices } = this.summaries.effectOf(procedure);
    if (choices.length > 0) return false;
    // Nothing is undone outside an `if`.
    values.forEach((value, variable) => this.values.entries.set(variable, value));
    passes.forEach((paths, mark) => this.pass(mark, paths));
    return true;
  }

  private choose({ min, max }: Range): Expression {
    let value = this.expressions.constant(min);
    if (min < max) {
      const nth = this.picksMade.entries.get(`${min} ${max}`) ?? 0;
      this.picksMade.set(`${min} ${max}`, nth + 1);
      value = this.expressions.variable('input', this.surroundings.pick({ min, max }, nth));
    }
    this.choices.push({ value, reached: this.reached });
    return value;
  }

  /** Runs one side of an `if`, undoes it, and returns what it changed. */
  private side(condition: Expression, body: Statement[]): Changes {
    const { reached, values, facts, picksMade } = this;
    const versions = [values.version, facts.version, picksMade.version];
    if (body.length > 0) {
      this.reached = this.expressions.all([reached, condition]);
      this.assume(condition, true);
      this.depth++;
      this.run(body);
      this.depth--;
      this.reached = reached;
    }
    facts.goBackTo(versions[1]);
    return { values: values.goBackTo(versions[0]), picks: picksMade.goBackTo(versions[2]) };
  }

  /** Runs both sides of an `if` in place. Only where both do something is the first set aside for a while. */
  private runPredicated(test: Expression, then: Statement[], otherwise: Statement[]): void {
    const { expressions, reached, predicate, values, facts, picksMade } = this;
    const runUnder = (condition: Expression, body: Statement[]): Map<string, number> => {
      const versions = [facts.version, picksMade.version];
      this.reached = expressions.all([reached, condition]);
      this.predicate = expressions.all([predicate, condition]);
      this.assume(this.predicate, true);
      this.run(body);
      facts.goBackTo(versions[0]);
      return picksMade.goBackTo(versions[1]);
    };
    const before = values.version;
    const picks = [...runUnder(test, then)];
    if (otherwise.length > 0) {
      const [taken, changed] = [this.predicate, values.goBackTo(before)];
      picks.push(...runUnder(expressions.not(test), otherwise));
      for (const [variable, value] of changed)
        values.set(variable, expressions.conditional(taken, value, this.read(variable)));
    }
    [this.reached, this.predicate] = [reached, predicate];
    this.keepPicks(picks);
  }

  private keepPicks(picks: [range: string, made: number][]): void {
    for (const [range, made] of picks)
      this.picksMade.set(range, Math.max(made, this.picksMade.entries.get(range) ?? 0));
  }

  private merge(test: Expression, yes: Changes, no: Changes): void {
    const { expressions } = this;
    this.keepPicks([...yes.picks, ...no.picks]);
    for (const variable of new Set([...yes.values.keys(), ...no.values.keys()])) {
      const [first, second] = [yes, no].map(
        ({ values }) => values.get(variable) ?? this.known(this.read(variable)),
      );
      this.write(variable, expressions.conditional(test, first, second));
    }
  }
}

/** Finds the effects of bodies that all start in the same surroundings. */
export class Executor {
  private readonly accessOf: (body: Statement[]) => Access;
  private readonly called = new Set<number>();
  private readonly touched = new Map<number, number[]>();
  private readonly effects = new Map<number, Effect>();

  constructor(private readonly surroundings: Surroundings) {
    this.accessOf = accessAnalysis(surroundings.system);
  }

  /** The expressions in the effect are right only where the guard is true. `guarded` are the variables that it reads. */
  run(body: Statement[], guard = this.surroundings.expressions.true, guarded = new Set<number>()): Effect {
    return new Execution(this.surroundings, this, guarded).effect(guard, body);
  }

  /** Notes the call. A procedure that is called only once is not worth a summary. */
  isFirstCall(procedure: number): boolean {
    const isFirst = !this.called.has(procedure);
    this.called.add(procedure);
    return isFirst;
  }

  touchedBy(procedure: number): number[] {
    if (!this.touched.has(procedure)) {
      const { reads, writes } = this.accessOf([{ kind: 'call', procedure }]);
      writes.forEach((variable) => reads.add(variable));
      this.touched.set(procedure, [...reads]);
    }
    return this.touched.get(procedure)!;
  }

  effectOf(procedure: number): Effect {
    if (!this.effects.has(procedure))
      this.effects.set(procedure, this.run(this.surroundings.system.procedures[procedure].body));
    return this.effects.get(procedure)!;
  }
}
