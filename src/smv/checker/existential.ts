import type { CtlOperator, Formula, LtlOperator } from '../language/flat-model';
import type { Source } from '../language/source';
import type { Window } from '../language/syntax';
import { isStateTerm, type Term } from '../language/term';
import type { Terms } from '../language/terms';

export type PathFormula =
  | { op: 'EX'; operand: ExistentialFormula }
  | { op: 'EU'; hold: ExistentialFormula; goal: ExistentialFormula }
  /** `steps` is a condition that every step of the path meets, and may read inputs. */
  | { op: 'EG'; operand: ExistentialFormula; steps?: Term }
  | BoundedFormula;

/**
 * `EBU`: the goal is met at some step of the window, and `hold` at every step before. `EBR` is its dual: the goal is
 * met at every step of the window, until `hold` is met at some step.
 */
export interface BoundedFormula {
  op: 'EBU' | 'EBR';
  window: Window;
  hold: ExistentialFormula;
  goal: ExistentialFormula;
}

/** CTL with only existential operators, and with negation only before atoms and before those. */
export type ExistentialFormula =
  | { op: 'atom'; term: Term }
  | { op: 'and' | 'or'; operands: ExistentialFormula[] }
  | PathFormula
  /** No such path exists. The text spells the path that is lacking. */
  | { op: 'none'; path: PathFormula; text: () => string };

/** Remembers the results for both polarities, since `<->` asks for each operand twice. */
export function byPolarity<Key, T>(
  compute: (key: Key, positive: boolean) => T,
): (key: Key, positive: boolean) => T {
  const known = [new Map<Key, T>(), new Map<Key, T>()];
  return (key, positive) => {
    const results = known[Number(positive)];
    if (!results.has(key)) results.set(key, compute(key, positive));
    return results.get(key)!;
  };
}

/** Gives what a CTL formula claims, or what its negation does. */
export function ctlToExistential(
  terms: Terms,
  source: Source,
): (formula: Formula<CtlOperator>, positive: boolean) => ExistentialFormula {
  const anything: ExistentialFormula = { op: 'atom', term: terms.true };
  const nothing: ExistentialFormula = { op: 'atom', term: terms.false };
  const both = (...operands: ExistentialFormula[]): ExistentialFormula => ({ op: 'and', operands });
  const existential = byPolarity((formula: Formula<CtlOperator>, positive): ExistentialFormula => {
    if (formula.op === 'atom') return { op: 'atom', term: positive ? formula.term : terms.not(formula.term) };
    const [p, q] = formula.operands;
    const path = (found: PathFormula): ExistentialFormula =>
      positive ? found : { op: 'none', path: found, text: () => source.excerpt(formula) };
    const noPath = (found: PathFormula, text: () => string): ExistentialFormula =>
      positive ? { op: 'none', path: found, text } : found;
    const negated = (operand: Formula): string => `!(${source.excerpt(operand)})`;
    const junction = (op: 'and' | 'or', operands: ExistentialFormula[]): ExistentialFormula => ({
      op: positive === (op === 'and') ? 'and' : 'or',
      operands,
    });
    const bounded = (
      op: BoundedFormula['op'],
      hold: ExistentialFormula,
      goal: ExistentialFormula,
    ): BoundedFormula => ({ op, window: formula.window!, hold, goal });
    const denial = (): string => negated(formula);
    switch (formula.op) {
      case 'EBF':
        return path(bounded('EBU', anything, existential(p, true)));
      case 'EBG':
        return path(bounded('EBR', nothing, existential(p, true)));
      case 'EBU':
        return path(bounded('EBU', existential(p, true), existential(q, true)));
      case 'ABF':
        return noPath(bounded('EBR', nothing, existential(p, false)), denial);
      case 'ABG':
        return noPath(bounded('EBU', anything, existential(p, false)), denial);
      case 'ABU':
        return noPath(bounded('EBR', existential(p, false), existential(q, false)), denial);
      case 'not':
        return existential(p, !positive);
      case 'and':
      case 'or':
        return junction(
          formula.op,
          formula.operands.map((operand) => existential(operand, positive)),
        );
      case 'iff':
        return {
          op: 'or',
          operands: [true, false].map((value) =>
            both(existential(p, value), existential(q, value === positive)),
          ),
        };
      case 'EX':
      case 'EG':
        return path({ op: formula.op, operand: existential(p, true) });
      case 'EF':
        return path({ op: 'EU', hold: anything, goal: existential(p, true) });
      case 'EU':
        return path({ op: 'EU', hold: existential(p, true), goal: existential(q, true) });
      case 'AX':
        return noPath({ op: 'EX', operand: existential(p, false) }, () => `EX ${negated(p)}`);
      case 'AF':
        return noPath({ op: 'EG', operand: existential(p, false) }, () => `EG ${negated(p)}`);
      case 'AG':
        return noPath({ op: 'EU', hold: anything, goal: existential(p, false) }, () => `EF ${negated(p)}`);
      case 'AU': {
        const waiting = existential(q, false);
        return junction('and', [
          noPath({ op: 'EU', hold: waiting, goal: both(waiting, existential(p, false)) }, denial),
          noPath({ op: 'EG', operand: waiting }, denial),
        ]);
      }
    }
  });
  return existential;
}

/**
 * "Some path satisfies this LTL formula (or its negation)" as a claim, where the path never has two things to do at
 * once. That covers the negations of `G p`, `G F p` and `G (p -> F q)`, which then need no tableau.
 */
export function ltlToExistential(
  terms: Terms,
  formula: Formula<LtlOperator>,
  positive: boolean,
): ExistentialFormula | undefined {
  if (formula.op === 'atom') {
    return isStateTerm(formula.term)
      ? { op: 'atom', term: positive ? formula.term : terms.not(formula.term) }
      : undefined;
  }
  const [p, q] = formula.operands;
  const inner = (operand: Formula<LtlOperator>): ExistentialFormula | undefined =>
    ltlToExistential(terms, operand, positive);
  const anything: ExistentialFormula = { op: 'atom', term: terms.true };
  if (formula.op === 'not') return ltlToExistential(terms, p, !positive);
  if (formula.op === 'and' || formula.op === 'or') {
    const operands = formula.operands.map(inner);
    if (!operands.every((operand) => operand !== undefined)) return undefined;
    if (positive !== (formula.op === 'and')) return { op: 'or', operands };
    return operands.filter(({ op }) => op !== 'atom').length <= 1 ? { op: 'and', operands } : undefined;
  }
  if (formula.op === (positive ? 'G' : 'F') && p.op === 'atom') {
    const operand = inner(p);
    return operand
      ? { op: 'EG', operand }
      : { op: 'EG', operand: anything, steps: positive ? p.term : terms.not(p.term) };
  }
  if (formula.op === 'X' || formula.op === (positive ? 'F' : 'G')) {
    const operand = inner(p);
    return (
      operand && (formula.op === 'X' ? { op: 'EX', operand } : { op: 'EU', hold: anything, goal: operand })
    );
  }
  if (formula.op !== (positive ? 'U' : 'V')) return undefined;
  const [hold, goal] = [inner(p), inner(q)];
  return hold?.op === 'atom' && goal ? { op: 'EU', hold, goal } : undefined;
}
