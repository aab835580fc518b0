import { claimsOf, isBranching, isCondition, subformulasOf, unary } from '../system/formula/formula';
import { linearForm } from '../system/formula/linear-form';
import type { Formula, TimeBound } from '../system/question';
import { durationText } from '../system/time/duration-text';

/** The properties with time bounds that can be checked: those that a finite run breaks, one obligation at a time. */
export type TimedRule<Atom> =
  | { kind: 'now'; condition: Formula<Atom> }
  | { kind: 'within' | 'throughout'; condition: Formula<Atom>; bound: TimeBound }
  | { kind: 'if'; condition: Formula<Atom>; then: TimedRule<Atom> }
  | { kind: 'always' | 'next'; then: TimedRule<Atom> }
  | { kind: 'both'; first: TimedRule<Atom>; second: TimedRule<Atom> };

type BoundedFormula<Atom> = Formula<Atom> & { kind: 'F' | 'G'; bound: TimeBound };

function boundedParts<Atom>(formula: Formula<Atom>): BoundedFormula<Atom>[] {
  return subformulasOf(formula).filter(
    (part): part is BoundedFormula<Atom> => 'bound' in part && part.bound !== undefined,
  );
}

export function timeBound(milliseconds: number, isOpen: boolean): TimeBound {
  return {
    milliseconds,
    isOpen,
    text: `[0,${durationText(milliseconds).replaceAll(' ', '')}${isOpen ? ')' : ']'}`,
  };
}

/** The parts of a rule that have a time bound. */
export function obligationsOf<Atom>(rule: TimedRule<Atom>): (TimedRule<Atom> & { bound: TimeBound })[] {
  if (rule.kind === 'both') return [...obligationsOf(rule.first), ...obligationsOf(rule.second)];
  return 'then' in rule ? obligationsOf(rule.then) : 'bound' in rule ? [rule] : [];
}

export function hasTimeBound(formula: Formula<unknown>): boolean {
  return boundedParts(formula).length > 0;
}

function ruleOf<Atom>(formula: Formula<Atom>, positive: boolean): TimedRule<Atom> | undefined {
  const signed = (part: Formula<Atom>, sign: boolean): Formula<Atom> => (sign ? part : unary('not', part));
  if (isCondition(formula)) return { kind: 'now', condition: signed(formula, positive) };
  switch (formula.kind) {
    case 'not':
      return ruleOf(formula.operand, !positive);
    case 'and':
    case 'or':
    case 'implies': {
      const leftSign = (formula.kind === 'implies') !== positive;
      const [first, second] = [ruleOf(formula.left, leftSign), ruleOf(formula.right, positive)];
      if (!first || !second) return undefined;
      if ((formula.kind === 'and') === positive) return { kind: 'both', first, second };
      if (first.kind === 'now')
        return { kind: 'if', condition: signed(formula.left, !leftSign), then: second };
      return second.kind === 'now'
        ? { kind: 'if', condition: signed(formula.right, !positive), then: first }
        : undefined;
    }
    case 'X':
    case 'F':
    case 'G': {
      const isAlways = formula.kind === (positive ? 'G' : 'F');
      const then = ruleOf(formula.operand, positive);
      if (formula.bound)
        return then?.kind === 'now'
          ? { kind: isAlways ? 'throughout' : 'within', condition: then.condition, bound: formula.bound }
          : undefined;
      return then && (isAlways || formula.kind === 'X')
        ? { kind: isAlways ? 'always' : 'next', then }
        : undefined;
    }
    default:
      return undefined;
  }
}

/** The rule that all runs keep just where the property holds; or, for a claim about some run, just where it fails. */
export function timedRuleOf<Atom>(
  formula: Formula<Atom>,
): { rule: TimedRule<Atom>; isInverted: boolean } | undefined {
  if (!boundedParts(formula).every(({ operand }) => isCondition(operand))) return undefined;
  const isInverted = claimsOf(formula).some;
  const linear = isBranching(formula) ? linearForm(formula, !isInverted) : formula;
  const rule = linear && ruleOf(linear, true);
  return rule && { rule, isInverted };
}
