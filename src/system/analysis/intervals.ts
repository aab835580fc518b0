import type { Arithmetic, Term } from '../term';

export interface Range {
  min: number;
  max: number;
}

export const BOOLEAN_RANGE: Range = { min: 0, max: 1 };

export function within(inner: Range, outer: Range): boolean {
  return inner.min >= outer.min && inner.max <= outer.max;
}

export function hull(first: Range, second: Range): Range {
  return { min: Math.min(first.min, second.min), max: Math.max(first.max, second.max) };
}

export function magnitude({ min, max }: Range): number {
  return Math.max(-min, max);
}

export function arithmeticRange(operator: Arithmetic, left: Range, right: Range): Range {
  switch (operator) {
    case '+':
      return { min: left.min + right.min, max: left.max + right.max };
    case '-':
      return { min: left.min - right.max, max: left.max - right.min };
    case '*': {
      const corners = [left.min, left.max].flatMap((factor) => [factor * right.min, factor * right.max]);
      return { min: Math.min(...corners) + 0, max: Math.max(...corners) + 0 };
    }
    case '/':
      return right.min >= 0
        ? hull(left, { min: 0, max: 0 })
        : { min: 0 - magnitude(left), max: magnitude(left) };
    case '%': {
      const largest = Math.max(0, magnitude(right) - 1);
      return {
        min: Math.max(0 - largest, Math.min(0, left.min)),
        max: Math.min(largest, Math.max(0, left.max)),
      };
    }
  }
}

/** Bounds on a term's value, given bounds on the variables. */
export function termRange(term: Term, variables: Range[]): Range {
  switch (term.kind) {
    case 'constant':
      return { min: term.value, max: term.value };
    case 'variable':
      return variables[term.variable];
    case 'arithmetic':
      return arithmeticRange(
        term.operator,
        termRange(term.left, variables),
        termRange(term.right, variables),
      );
    case 'conditional':
      return hull(termRange(term.then, variables), termRange(term.otherwise, variables));
    case 'not':
    case 'and':
    case 'or':
    case 'compare':
    case 'enabled':
      return BOOLEAN_RANGE;
  }
}
