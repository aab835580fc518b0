import type { StrictOperator, Type, Value } from './term';

/** What an operator gives on values. No divisor is zero, and no shift is out of range. */
export function operate(op: StrictOperator, type: Type, [a, b]: Value[]): Value {
  if (op === 'not') return !a;
  if (op === 'equal') return a === b;
  if (op === 'less') return a < b;
  const exact = calculate(op, BigInt(a), BigInt(b ?? 0));
  if (type.kind !== 'word') return Number(BigInt.asIntN(32, exact));
  return type.signed ? BigInt.asIntN(type.width, exact) : BigInt.asUintN(type.width, exact);
}

function calculate(op: Exclude<StrictOperator, 'not' | 'equal' | 'less'>, a: bigint, b: bigint): bigint {
  switch (op) {
    case 'convert':
      return a;
    case 'add':
      return a + b;
    case 'subtract':
      return a - b;
    case 'multiply':
      return a * b;
    case 'divide':
      return a / b;
    case 'remainder':
      return a % b;
    case 'bitAnd':
      return a & b;
    case 'bitOr':
      return a | b;
    case 'bitXor':
      return a ^ b;
    case 'shiftLeft':
      return a << b;
    case 'shiftRight':
      return a >> b;
  }
}
