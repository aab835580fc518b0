import type { Formula } from '../question';
import { binary, isCondition, unary } from './formula';

/**
 * The LTL formula that is true of all runs just where a CTL formula is true, for the forms that are known to have one
 * (Maidl, "The common fragment of CTL and LTL"). With `positive` false, that of the formula's negation.
 */
export function linearForm<Atom>(formula: Formula<Atom>, positive = true): Formula<Atom> | undefined {
  const signed = (part: Formula<Atom>): Formula<Atom> => (positive ? part : unary('not', part));
  if (isCondition(formula)) return signed(formula);
  switch (formula.kind) {
    case 'not':
      return linearForm(formula.operand, !positive);
    case 'and':
    case 'or':
    case 'implies': {
      const isConjunction = (formula.kind === 'and') === positive;
      if (!isConjunction && !isCondition(formula.left) && !isCondition(formula.right)) return undefined;
      const left = linearForm(formula.left, (formula.kind === 'implies') !== positive);
      const right = linearForm(formula.right, positive);
      return left && right && binary(left, isConjunction ? 'and' : 'or', right);
    }
    case 'A':
    case 'E': {
      const path = formula.operand;
      if ((formula.kind === 'A') !== positive || path.kind === 'atom') return undefined;
      if ('left' in path) return isCondition(path.left) && isCondition(path.right) ? signed(path) : undefined;
      if (isCondition(path.operand)) return signed(path);
      const operand = linearForm(path.operand, positive);
      if (path.kind === 'X') return operand && unary('X', operand);
      return path.kind === (positive ? 'G' : 'F') ? operand && unary('G', operand) : undefined;
    }
    default:
      return undefined;
  }
}
