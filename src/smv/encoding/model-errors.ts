import { FALSE, not, TRUE } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import { Evaluator } from '../language/evaluate';
import type { Assignment, FlatModel } from '../language/flat-model';
import { Refusal } from '../language/source';
import { fold, MAY_FAIL, type Term } from '../language/term';
import type { Compiler } from './compiler';
import { fitsVariable } from './membership';

/** Finds the errors that depend on values. As in NuSMV, every declared value counts, reachable or not. */
export class ModelErrors {
  constructor(
    private readonly model: FlatModel,
    private readonly compiler: Compiler,
  ) {}

  inModel(): Refusal | undefined {
    const { initial, invariants, transitions, justice, compassion, assignments } = this.model;
    const fairness = [...justice, ...compassion.flatMap(({ premise, response }) => [premise, response])];
    let error = this.inTerms([...initial, ...invariants, ...transitions, ...fairness]);
    for (const assignment of assignments) error ??= this.inAssignment(assignment);
    return error;
  }

  inTerms(roots: Term[]): Refusal | undefined {
    const { bdds } = this.compiler;
    const risky = (term: Term): boolean => (term.flags & MAY_FAIL) > 0;
    const known = new Map<Term, Bdd>();
    const failing = (term: Term): Bdd =>
      bdds.scope(() => this.failing(term, (each) => known.get(each) ?? FALSE));
    return bdds.discarding(() => {
      for (const root of roots.filter(risky)) {
        const failure = this.example(
          fold(root, known, failing, (term) => term.operands.filter(risky)),
        )?.failure(root);
        if (failure) return new Refusal(failure.message, failure.at);
      }
      return undefined;
    });
  }

  /** Where the term has no value, given that for its operands. */
  private failing(term: Term, of: (operand: Term) => Bdd): Bdd {
    const { compiler } = this;
    const { bdds } = compiler;
    if (term.op === 'failure') return TRUE;
    if (term.op === 'if') {
      const [condition, then, otherwise] = term.operands.map(of);
      const inBranch =
        then === otherwise ? then : bdds.choose(compiler.condition(term.operands[0]), then, otherwise);
      return bdds.or(condition, inBranch);
    }
    // Dropping what only invalid values cause spares the compiling of whole disjunctions below.
    let failing = bdds.any(term.operands.map(of).filter((f) => this.valid(f) !== FALSE));
    if (term.op !== 'and' && term.op !== 'or') return failing;
    for (const operand of term.operands) {
      if (this.valid(failing) === FALSE) return FALSE;
      const value = compiler.condition(operand);
      failing = bdds.and(failing, bdds.or(of(operand), term.op === 'and' ? value : not(value)));
    }
    return failing;
  }

  private inAssignment({ variable, value, at }: Assignment): Refusal | undefined {
    const { compiler, model } = this;
    const { terms } = model;
    const fits = compiler.condition(fitsVariable(terms, value, variable));
    const example = compiler.bdds.discarding(() => this.example(not(fits)));
    if (!example) return undefined;
    const culprit = example
      .values(value)
      .find((each) => fitsVariable(terms, terms.constant(each), variable) !== terms.true);
    const what = culprit === undefined ? 'a value' : `the value ${culprit}`;
    return new Refusal(
      `This may assign ${what} to ${variable.name}, outside its type. Exclude that with a case.`,
      at,
    );
  }

  private valid(f: Bdd): Bdd {
    return f === FALSE ? f : this.compiler.withValid(f, () => true);
  }

  /** Values of the variables that satisfy `f`, if there are any. */
  private example(f: Bdd): Evaluator | undefined {
    const { bdds, layout } = this.compiler;
    let rest = this.valid(f);
    if (rest === FALSE) return undefined;
    const states = [layout.blank(), layout.blank()];
    while (rest !== TRUE) {
      const level = bdds.level(rest);
      const value = bdds.branch(rest, 0) === FALSE ? 1 : 0;
      states[level & 1][level >> 1] = value;
      rest = bdds.branch(rest, value);
    }
    const [current, next] = states.map((bits) =>
      this.model.variables.map((each) => layout.decode(each, bits)),
    );
    return new Evaluator(current, next);
  }
}
