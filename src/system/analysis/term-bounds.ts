import { allOf, anyOf, FALSE, not, TRUE, type Term } from '../term';

/**
 * A condition without its unknown parts. The `upper` bound is true wherever the condition may be, and the lower only
 * where it must be.
 */
export function boundOf(term: Term, isUnknown: (term: Term) => boolean, upper: boolean): Term {
  if (!isUnknown(term)) return term;
  if (term.kind === 'not') return not(boundOf(term.operand, isUnknown, !upper));
  if (term.kind !== 'and' && term.kind !== 'or') return upper ? TRUE : FALSE;
  const operands = term.operands.map((operand) => boundOf(operand, isUnknown, upper));
  return term.kind === 'and' ? allOf(operands) : anyOf(operands);
}
