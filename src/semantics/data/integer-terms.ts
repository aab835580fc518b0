// Bit operations and wrap-around on two's complement integers, in the System's plain arithmetic.
import type { ArithmeticOperator } from '../../code/syntax';
import { arithmetic, compare, conditional, constant, FALSE, type Term } from '../../system/term';

/** Terms must stay within 32 bits, sums of two of them too. */
const MAX_SHIFT = 29;

/** The remainder that is never negative. */
export function modulo(term: Term, modulus: number): Term {
  const rest = arithmetic('%', term, constant(modulus));
  return arithmetic('%', arithmetic('+', rest, constant(modulus)), constant(modulus));
}

export function floorDivide(term: Term, divisor: number): Term {
  if (divisor === 1) return term;
  const lowered = conditional(compare('<', term, FALSE), arithmetic('-', term, constant(divisor - 1)), term);
  return arithmetic('/', lowered, constant(divisor));
}

/** Brings a number into the `2 ** bits` values from `min`. */
export function wrap(term: Term, min: number, bits: number): Term {
  if (min === 0) return modulo(term, 2 ** bits);
  return arithmetic('+', modulo(arithmetic('-', term, constant(min)), 2 ** bits), constant(min));
}

function bitAt(term: Term, position: number): Term {
  return arithmetic('/', modulo(term, 2 ** (position + 1)), constant(2 ** position));
}

function sum(terms: Term[]): Term {
  return terms.length > 0 ? terms.reduce((total, term) => arithmetic('+', total, term)) : FALSE;
}

function masked(term: Term, mask: number): Term | undefined {
  if (mask < 0) {
    const cleared = masked(term, ~mask);
    return cleared && arithmetic('-', term, cleared);
  }
  if (mask >= 2 ** MAX_SHIFT) return undefined;
  const runs = [...[...mask.toString(2)].reverse().join('').matchAll(/1+/g)];
  return sum(
    runs.map(({ index, 0: ones }) => {
      const low = modulo(term, 2 ** (index + ones.length));
      return index === 0
        ? low
        : arithmetic('*', arithmetic('/', low, constant(2 ** index)), constant(2 ** index));
    }),
  );
}

/** `|` and `^` follow from `&`. */
function fromAnd(operator: ArithmeticOperator, left: Term, right: Term, both: Term): Term {
  if (operator === '&') return both;
  return arithmetic(
    '-',
    arithmetic('+', left, right),
    operator === '|' ? both : arithmetic('*', both, constant(2)),
  );
}

/** Undefined where the terms would be too wide. */
export function withConstant(operator: ArithmeticOperator, term: Term, other: number): Term | undefined {
  if (operator === '<<' || operator === '>>') {
    if (other < 0 || other > MAX_SHIFT) return undefined;
    return operator === '<<' ? arithmetic('*', term, constant(2 ** other)) : floorDivide(term, 2 ** other);
  }
  const both = masked(term, other);
  return both && fromAnd(operator, term, constant(other), both);
}

/** `&`, `|` or `^`, where one operand is known to lie in `0..2 ** bits - 1`. */
export function bitwise(operator: ArithmeticOperator, left: Term, right: Term, bits: number): Term {
  const common = Array.from({ length: bits }, (_, position) =>
    arithmetic('*', arithmetic('*', bitAt(left, position), bitAt(right, position)), constant(2 ** position)),
  );
  return fromAnd(operator, left, right, sum(common));
}
