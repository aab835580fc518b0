import { foldUp, Untranslatable, type Expression, type Expressions } from './expressions';

const MOST_WORK = 500_000;

const TOO_MANY = 'The free choices in one step have too many combinations to be written in SMV.';

/** The conditions that mentioned an input when its turn came. */
interface Bucket {
  input: Expression;
  condition: Expression;
  /** A variable that the input must equal, which saves trying its values. */
  equal?: Expression;
}

function conjunctsOf(condition: Expression): Expression[] {
  const conjuncts = new Set([condition]);
  for (const part of conjuncts) {
    if (part.kind !== 'and' || !part.readsInput) continue;
    for (const operand of part.operands) conjuncts.add(operand);
  }
  return [...conjuncts].filter((part) => part.kind !== 'and' || !part.readsInput);
}

/**
 * "Some choices make this condition true", written without inputs, which SMV forbids in INIT and CTL. Inputs go one
 * at a time, each from the conjuncts that mention it, so independent choices do not multiply.
 */
export class Elimination {
  readonly conjuncts: Expression[];
  private readonly buckets: Bucket[] = [];
  private readonly inputSets = new Map<Expression, Set<Expression>>();
  private work = 0;

  constructor(
    private readonly expressions: Expressions,
    condition: Expression,
  ) {
    const conjuncts = new Set(conjunctsOf(condition));
    for (const input of [...this.inputsOf(condition)].sort((first, second) => second.id - first.id)) {
      const mentioning = [...conjuncts].filter((part) => this.inputsOf(part).has(input));
      for (const part of mentioning) conjuncts.delete(part);
      for (const part of conjunctsOf(this.eliminate(input, mentioning))) conjuncts.add(part);
    }
    this.conjuncts = [...conjuncts];
  }

  get condition(): Expression {
    return this.expressions.all(this.conjuncts);
  }

  /** Adds to the variables' values some values of the inputs that make the condition true, if any do. */
  solve(values: Map<Expression, number>): boolean {
    const valueOf = (expression: Expression): number => evaluator(this.expressions, values)(expression);
    if (!valueOf(this.condition)) return false;
    for (const { input, condition, equal } of this.buckets.toReversed()) {
      let value = equal ? valueOf(equal) : input.min;
      do values.set(input, value);
      while (!valueOf(condition) && ++value <= input.max);
    }
    return true;
  }

  private inputsOf(root: Expression): Set<Expression> {
    return foldUp(
      root,
      (part) => (part.readsInput ? part.operands : []),
      (part, sets) => new Set(part.kind === 'input' ? [part] : sets.flatMap((set) => [...set])),
      this.inputSets,
    );
  }

  private eliminate(input: Expression, mentioning: Expression[]): Expression {
    const { expressions } = this;
    const condition = expressions.all(mentioning);
    const equal = mentioning.find(
      (part) =>
        part.kind === 'compare' &&
        part.operator === '==' &&
        part.operands[0].kind === 'state' &&
        part.operands[1] === input,
    )?.operands[0];
    this.buckets.push({ input, condition, equal });
    const given = (value: Expression): Expression =>
      expressions.substitution((part) => {
        if (++this.work > MOST_WORK) throw new Untranslatable(TOO_MANY);
        return part === input ? value : this.inputsOf(part).has(input) ? undefined : part;
      })(condition);
    if (equal) {
      const [min, max] = [expressions.constant(input.min), expressions.constant(input.max)];
      return expressions.all([
        expressions.compare('>=', equal, min),
        expressions.compare('<=', equal, max),
        given(equal),
      ]);
    }
    const cases: Expression[] = [];
    for (let value = input.min; value <= input.max && cases.at(-1) !== expressions.true; value++)
      cases.push(given(expressions.constant(value)));
    return expressions.any(cases);
  }
}

/** Evaluates expressions. A variable or input that has no value takes its least. */
export function evaluator(
  expressions: Expressions,
  values: Map<Expression, number>,
): (root: Expression) => number {
  const substitute = expressions.substitution((part) =>
    'declaration' in part ? expressions.constant(values.get(part) ?? part.min) : undefined,
  );
  return (root) => substitute(root).min;
}
