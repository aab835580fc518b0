import type { Formula } from '../system/question';

export function atomsOf<Atom>(formula: Formula<Atom>): Atom[] {
  if (formula.kind === 'atom') return [formula.atom];
  return 'operand' in formula
    ? atomsOf(formula.operand)
    : [...atomsOf(formula.left), ...atomsOf(formula.right)];
}
