import type { ArithmeticOperator, ComparisonOperator } from '../../code/syntax';
import type { Dialect } from './conversions';
import { applyEcmascript, applyEcmascriptPrefix } from './ecmascript-operators';
import { applyTyped, applyTypedPrefix } from './typed-operators';
import { NO_VALUE, type SymbolicValue } from './value';

export function applyOperator(
  dialect: Dialect,
  operator: ArithmeticOperator | ComparisonOperator,
  left: SymbolicValue,
  right: SymbolicValue,
): SymbolicValue {
  if (left.tags.length === 0 || right.tags.length === 0) return NO_VALUE;
  if (dialect.language === 'ecmascript')
    return applyEcmascript(dialect.context.symbols, operator, left, right);
  return applyTyped(dialect, operator, left, right);
}

export function applyPrefix(
  dialect: Dialect,
  operator: '-' | '+' | '~',
  value: SymbolicValue,
): SymbolicValue {
  if (dialect.language === 'ecmascript')
    return applyEcmascriptPrefix(dialect.context.symbols, operator, value);
  return applyTypedPrefix(dialect, operator, value);
}
