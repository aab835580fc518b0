import type { Compassion, FlatModel, Formula, LtlOperator } from '../language/flat-model';
import { BOOLEAN, isStateTerm, type Term, type Variable } from '../language/term';
import type { Terms } from '../language/terms';
import { byPolarity } from './existential';

const duals = {
  F: 'G',
  G: 'F',
  U: 'V',
  V: 'U',
  Y: 'Z',
  Z: 'Y',
  O: 'H',
  H: 'O',
  S: 'T',
  T: 'S',
  X: 'X',
} as const;

/**
 * Extra booleans, and constraints on them, whose fair paths are those on which a formula is false. A true boolean
 * is a promise that its sub-formula holds; a false one promises nothing, so all constraints are implications.
 */
export class Tableau {
  /** These may change in every step. */
  readonly promises: Variable[] = [];
  /** Each always equals a condition on the model's state, so an event that leaves that alone need not read it. */
  readonly observers = new Map<Term, Variable>();
  readonly initial: Term[] = [];
  readonly transitions: Term[] = [];
  readonly justice: Term[] = [];
  /** The model's, with premises that read no input. */
  readonly compassion: Compassion[];
  private readonly terms: Terms;
  private readonly meaning = byPolarity((formula: Formula<LtlOperator>, positive) =>
    this.translate(formula, positive),
  );

  /** `spare` holds the booleans that earlier tableaux have used, and grows as needed. */
  constructor(
    private readonly model: FlatModel,
    formula: Formula<LtlOperator>,
    private readonly spare: Variable[],
    private readonly observes: boolean,
  ) {
    const terms = (this.terms = model.terms);
    this.initial.push(this.asState(this.meaning(formula, false)));
    this.compassion = model.compassion.map(({ premise, response }) => ({
      premise: terms.not(this.asState(terms.not(premise))),
      response,
    }));
  }

  private fresh(): Variable {
    const number = this.promises.length + this.observers.size;
    const index = this.model.variables.length + number;
    return (this.spare[number] ??= { index, name: `tableau ${number}`, role: 'state', type: BOOLEAN });
  }

  private promise(): Term {
    this.promises.push(this.fresh());
    return this.terms.variable(this.promises.at(-1)!);
  }

  private require(premise: Term, consequence: Term): Term {
    this.transitions.push(this.terms.implies(premise, consequence));
    return premise;
  }

  /** A condition on the state that implies one on the step that leaves it. */
  private asState(term: Term): Term {
    return isStateTerm(term) ? term : this.require(this.promise(), term);
  }

  private atom(term: Term): Term {
    if (!this.observes || !isStateTerm(term) || term.op === 'constant') return term;
    if (term.op === 'not') return this.terms.not(this.atom(term.operands[0]));
    if (!this.observers.has(term)) this.observers.set(term, this.fresh());
    return this.terms.variable(this.observers.get(term)!);
  }

  /** A condition on a step that, on a fair path, implies the formula (or its negation) where that step starts. */
  private translate(formula: Formula<LtlOperator>, positive: boolean): Term {
    const { terms, meaning } = this;
    if (formula.op === 'atom') return this.atom(positive ? formula.term : terms.not(formula.term));
    const [p, q] = formula.operands;
    if (formula.op === 'not') return meaning(p, !positive);
    if (formula.op === 'iff') {
      return terms.or(
        [true, false].map((value) => terms.and([meaning(p, value), meaning(q, value === positive)])),
      );
    }
    const operands = formula.operands.map((operand) => meaning(operand, positive));
    if (formula.op === 'and' || formula.op === 'or')
      return terms[positive === (formula.op === 'and') ? 'and' : 'or'](operands);
    return this.temporal(positive ? formula.op : duals[formula.op], operands[0], operands[1]);
  }

  private temporal(op: LtlOperator, a: Term, b: Term): Term {
    const { terms } = this;
    switch (op) {
      case 'X':
        return terms.next(this.require(this.promise(), a));
      case 'F':
        return this.temporal('U', terms.true, a);
      case 'G':
        return this.temporal('V', terms.false, a);
      case 'O':
        return this.temporal('S', terms.true, a);
      case 'H':
        return this.temporal('T', terms.false, a);
      case 'U': {
        const [promise, goal] = [this.promise(), this.asState(b)];
        this.justice.push(terms.implies(promise, goal));
        return this.require(promise, terms.or([goal, terms.and([a, terms.next(promise)])]));
      }
      case 'V': {
        const promise = this.promise();
        return this.require(promise, terms.and([b, terms.or([a, terms.next(promise)])]));
      }
      case 'Y':
      case 'Z':
      case 'S':
      case 'T':
        return this.past(op, a, b);
    }
  }

  private past(op: 'Y' | 'Z' | 'S' | 'T', a: Term, b: Term): Term {
    const { terms } = this;
    const before = this.promise();
    if (op === 'Y' || op === 'S') this.initial.push(terms.not(before));
    const now =
      op === 'S'
        ? terms.or([b, terms.and([a, before])])
        : op === 'T'
          ? terms.and([b, terms.or([a, before])])
          : before;
    this.require(terms.next(before), op === 'Y' || op === 'Z' ? a : now);
    return now;
  }
}
