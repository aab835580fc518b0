import { applyArithmetic, applyComparison, type Arithmetic, type Comparison } from '../../system/term';
import { arithmeticRange, BOOLEAN_RANGE, hull, within, type Range } from '../../system/analysis/intervals';

/** Names for the values from `min` up. */
export interface Enumeration {
  min: number;
  names: string[];
}

export type Sort = 'boolean' | 'integer' | Enumeration;

export interface Declaration extends Range {
  name: string;
  sort: Sort;
  /** Text for a comment. */
  note?: string;
}

type Form =
  | { kind: 'constant' | 'not' | 'and' | 'or' | 'conditional' }
  | { kind: 'state' | 'next' | 'input'; declaration: Declaration }
  | { kind: 'compare'; operator: '==' | '<' | '<=' }
  | { kind: 'arithmetic'; operator: Arithmetic }
  /** Its one operand, as a DEFINE. */
  | { kind: 'named'; name: string };

/** Equal expressions are the same object. The value of a constant is `min`. */
export type Expression = Form &
  Range & {
    id: number;
    operands: Expression[];
    /** Undefined where only constants can come out, since they fit any sort. */
    sort: Sort | undefined;
    readsInput: boolean;
    /** What to call it, should it need a DEFINE. */
    hint?: string;
  };

type Key = string | number | Declaration;

/** A choice among at most this many constants is compared by asking which one was chosen. */
const MOST_CASES_UNFOLDED = 3;
const WIDEST_SPELT_DIVISOR = 32;

/** Its message is a sentence for the user. */
export class Untranslatable extends Error {}

export function isConstant(expression: Expression): boolean {
  return expression.kind === 'constant';
}

/** Works from the leaves up, once for each item and without recursion, for bodies can be very long. */
export function foldUp<Item, Result>(
  root: Item,
  partsOf: (item: Item) => Item[],
  combine: (item: Item, parts: Result[]) => Result,
  results = new Map<Item, Result>(),
): Result {
  const pending = [root];
  while (pending.length > 0) {
    const waiting = pending.length;
    const item = pending[waiting - 1];
    if (results.has(item)) {
      pending.pop();
      continue;
    }
    const parts = partsOf(item);
    for (let index = parts.length - 1; index >= 0; index--)
      if (!results.has(parts[index])) pending.push(parts[index]);
    if (pending.length > waiting) continue;
    results.set(
      item,
      combine(
        item,
        parts.map((part) => results.get(part)!),
      ),
    );
    pending.pop();
  }
  return results.get(root)!;
}

/** Makes expressions, sharing equal ones and folding what is known. */
export class Expressions {
  private readonly made = new Map<Key, Expression>();
  readonly false = this.constant(0);
  readonly true = this.constant(1);

  /** After the deadline, making more of them throws. */
  constructor(public deadline: number) {}

  get count(): number {
    return this.made.size;
  }

  constant(value: number): Expression {
    return (
      this.made.get(value) ??
      this.make(value, { kind: 'constant' }, [], { min: value, max: value }, undefined)
    );
  }

  variable(kind: 'state' | 'next' | 'input', declaration: Declaration): Expression {
    const key = kind === 'next' ? `next ${declaration.name}` : declaration;
    return this.made.get(key) ?? this.make(key, { kind, declaration }, [], declaration, declaration.sort);
  }

  named(name: string, condition: Expression): Expression {
    return this.make(`named ${name}`, { kind: 'named', name }, [condition], BOOLEAN_RANGE, 'boolean');
  }

  /** The condition that a value is not 0. The operands of `not`, `all` and `any` must be conditions. */
  truth(value: Expression): Expression {
    return this.compare('!=', value, this.false);
  }

  not(operand: Expression): Expression {
    if (isConstant(operand)) return this.constant(1 - operand.min);
    if (operand.kind === 'not') return operand.operands[0];
    return this.make('not', { kind: 'not' }, [operand], BOOLEAN_RANGE, 'boolean');
  }

  all(operands: Expression[]): Expression {
    return this.junction('and', operands, this.true, this.false);
  }

  any(operands: Expression[]): Expression {
    return this.junction('or', operands, this.false, this.true);
  }

  compare(operator: Comparison, left: Expression, right: Expression): Expression {
    if (operator === '!=') return this.not(this.compare('==', left, right));
    if (operator === '>') return this.not(this.compare('<=', left, right));
    if (operator === '>=') return this.not(this.compare('<', left, right));
    if (left === right) return operator === '<' ? this.false : this.true;
    if (operator === '==') {
      if (left.max < right.min || right.max < left.min) return this.false;
      if (isConstant(left)) return this.compare('==', right, left);
      if (left.sort === 'boolean' && isConstant(right)) return right.min ? left : this.not(left);
    } else {
      if (applyComparison(operator, left.max, right.min)) return this.true;
      if (!applyComparison(operator, left.min, right.max)) return this.false;
    }
    if (isConstant(right) && countCases(left, MOST_CASES_UNFOLDED) <= MOST_CASES_UNFOLDED) {
      const [test, ...branches] = left.operands;
      const [then, otherwise] = branches.map((branch) => this.compare(operator, branch, right));
      return this.branch(test, then, otherwise);
    }
    const offset = offsetOf(left);
    if (offset !== undefined && isConstant(right) && Math.abs(right.min - offset) < 2 ** 31)
      return this.compare(operator, left.operands[0], this.constant(right.min - offset));
    return this.make(operator, { kind: 'compare', operator }, [left, right], BOOLEAN_RANGE, 'boolean');
  }

  arithmetic(operator: Arithmetic, left: Expression, right: Expression): Expression {
    if (operator === '/' || operator === '%') return this.calculation(operator, left, this.divisor(right));
    if (operator === '*' || !isConstant(right)) return this.calculation(operator, left, right);
    return this.shifted(left, operator === '+' ? right.min : -right.min);
  }

  conditional(test: Expression, then: Expression, otherwise: Expression): Expression {
    if (isConstant(test)) return test.min ? then : otherwise;
    if (test.kind === 'not') return this.conditional(test.operands[0], otherwise, then);
    if (then.kind === 'conditional' && then.operands[0] === test) then = then.operands[1];
    if (otherwise.kind === 'conditional' && otherwise.operands[0] === test) otherwise = otherwise.operands[2];
    if (then === otherwise) return then;
    const range = hull(then, otherwise);
    const sorts = [then.sort ?? otherwise.sort, otherwise.sort ?? then.sort];
    const sort = sorts[0] === sorts[1] && fits(range, sorts[0]) ? sorts[0] : 'integer';
    if (sort === 'boolean') return this.branch(test, this.truth(then), this.truth(otherwise));
    return this.make('conditional', { kind: 'conditional' }, [test, then, otherwise], range, sort);
  }

  /** A conditional whose branches are conditions. */
  branch(test: Expression, then: Expression, otherwise: Expression): Expression {
    if (then === otherwise) return then;
    if (then === this.true || then === test) return this.any([test, otherwise]);
    if (otherwise === this.false || otherwise === test) return this.all([test, then]);
    if (then === this.false) return this.all([this.not(test), otherwise]);
    if (otherwise === this.true) return this.any([this.not(test), then]);
    if (isConstant(test)) return test.min ? then : otherwise;
    return this.make(
      'conditional',
      { kind: 'conditional' },
      [test, then, otherwise],
      BOOLEAN_RANGE,
      'boolean',
    );
  }

  /** A function that rebuilds expressions, with `replace` asked first about each part. */
  substitution(replace: (part: Expression) => Expression | undefined): (root: Expression) => Expression {
    const results = new Map<Expression, Expression>();
    return (root) =>
      foldUp(
        root,
        (part) => (replace(part) ? [] : part.operands),
        (part, operands: Expression[]) => replace(part) ?? this.rebuild(part, operands),
        results,
      );
  }

  private rebuild(expression: Expression, operands: Expression[]): Expression {
    if (expression.kind === 'named') return operands[0];
    if (operands.every((operand, index) => operand === expression.operands[index])) return expression;
    const [first, second, third] = operands;
    switch (expression.kind) {
      case 'constant':
      case 'state':
      case 'next':
      case 'input':
        return expression;
      case 'not':
        return this.not(first);
      case 'and':
        return this.all(operands);
      case 'or':
        return this.any(operands);
      case 'conditional':
        return expression.sort === 'boolean'
          ? this.branch(first, second, third)
          : this.conditional(first, second, third);
      case 'compare':
        return this.compare(expression.operator, first, second);
      case 'arithmetic':
        return this.calculation(expression.operator, first, second);
    }
  }

  private junction(
    kind: 'and' | 'or',
    all: Expression[],
    neutral: Expression,
    deciding: Expression,
  ): Expression {
    const distinct = new Set(all);
    distinct.delete(neutral);
    const operands = [...distinct];
    if (operands.some((part) => part === deciding || (part.kind === 'not' && distinct.has(part.operands[0]))))
      return deciding;
    if (operands.length < 2) return operands[0] ?? neutral;
    return this.make(kind, { kind }, operands, BOOLEAN_RANGE, 'boolean');
  }

  /**
   * SMV refuses a divisor that is 0 for any values at all, reachable or not. In LTL, NuSMV refuses even a
   * conditional with a branch that could be 0, so a narrow divisor is spelt out value by value.
   */
  private divisor(value: Expression): Expression {
    if (value.min > 0 || value.max < 0) return value;
    if (value.max - value.min > WIDEST_SPELT_DIVISOR)
      return this.conditional(this.truth(value), value, this.true);
    let spelt = this.true;
    for (let number = value.max; number >= value.min; number--) {
      const one = this.constant(number);
      if (number !== 0) spelt = this.conditional(this.compare('==', value, one), one, spelt);
    }
    return spelt;
  }

  private shifted(value: Expression, by: number): Expression {
    const offset = offsetOf(value);
    if (offset !== undefined && Math.abs(offset + by) < 2 ** 31)
      return this.shifted(value.operands[0], offset + by);
    return by === 0 ? value : this.calculation(by > 0 ? '+' : '-', value, this.constant(Math.abs(by)));
  }

  private calculation(operator: Arithmetic, left: Expression, right: Expression): Expression {
    if (isConstant(left) && isConstant(right))
      return this.constant(applyArithmetic(operator, left.min, right.min));
    const range = arithmeticRange(operator, left, right);
    return this.make(operator, { kind: 'arithmetic', operator }, [left, right], range, 'integer');
  }

  private make(
    key: Key,
    form: Form,
    operands: Expression[],
    { min, max }: Range,
    sort: Sort | undefined,
  ): Expression {
    if (min === max && form.kind !== 'constant') return this.constant(min);
    if (operands.length > 0) key = `${key} ${operands.map(({ id }) => id).join()}`;
    let expression = this.made.get(key);
    if (!expression) {
      if (this.made.size % 4096 === 4095 && Date.now() > this.deadline)
        throw new Untranslatable('The time limit was reached.');
      const readsInput = form.kind === 'input' || operands.some((operand) => operand.readsInput);
      expression = Object.assign(
        { id: this.made.size, operands, min, max, sort, readsInput, hint: undefined },
        form,
      );
      this.made.set(key, expression);
    }
    return expression;
  }
}

/** Whether every value in the range can be written in this sort. */
export function fits(range: Range, sort: Sort | undefined): boolean {
  if (sort === 'boolean') return within(range, BOOLEAN_RANGE);
  return typeof sort !== 'object' || within(range, { min: sort.min, max: sort.min + sort.names.length - 1 });
}

/** The `c` of `x + c` or `x - -c`. */
function offsetOf(value: Expression): number | undefined {
  if (value.kind !== 'arithmetic' || !isConstant(value.operands[1])) return undefined;
  const sign = value.operator === '+' ? 1 : value.operator === '-' ? -1 : undefined;
  return sign && sign * value.operands[1].min;
}

/** The number of constants that a nest of conditionals chooses among, or something above `most`. */
function countCases(value: Expression, most: number): number {
  if (isConstant(value)) return 1;
  if (value.sort !== undefined || most < 2) return Infinity;
  return countCases(value.operands[1], most - 1) + countCases(value.operands[2], most - 1);
}
