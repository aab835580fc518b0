import type { Formula } from '../question';
import type { Term } from '../term';

/** CTL with only the three operators that a single path can bear out. */
export type Existential =
  | { kind: 'atom'; atom: Term }
  | { kind: 'true' }
  | { kind: 'not' | 'EX' | 'EG'; operand: Existential }
  | { kind: 'and' | 'EU'; left: Existential; right: Existential };

const ALWAYS: Existential = { kind: 'true' };

const not = (operand: Existential): Existential =>
  operand.kind === 'not' ? operand.operand : { kind: 'not', operand };
const and = (left: Existential, right: Existential): Existential => ({ kind: 'and', left, right });
const or = (left: Existential, right: Existential): Existential => not(and(not(left), not(right)));
const until = (left: Existential, right: Existential): Existential => ({ kind: 'EU', left, right });
const forEver = (operand: Existential): Existential => ({ kind: 'EG', operand });
const unless = (left: Existential, right: Existential): Existential => or(until(left, right), forEver(left));

/** Some path satisfies the path formula, or with `negated` some path does not. */
function somePath(path: Formula, negated: boolean): Existential {
  const inner = (formula: Formula): Existential =>
    negated ? not(existentialForm(formula)) : existentialForm(formula);
  switch (path.kind) {
    case 'X':
      return { kind: 'EX', operand: inner(path.operand) };
    case 'F':
    case 'G':
      return (path.kind === 'F') === negated
        ? forEver(inner(path.operand))
        : until(ALWAYS, inner(path.operand));
    case 'U':
    case 'W':
    case 'R': {
      const [left, right] = [inner(path.left), inner(path.right)];
      if (path.kind === 'R') return negated ? until(left, right) : unless(right, and(left, right));
      if (negated) return (path.kind === 'U' ? unless : until)(right, and(left, right));
      return (path.kind === 'U' ? until : unless)(left, right);
    }
    default:
      throw new Error(`In CTL, A and E stand before a path operator, not before ${path.kind}.`);
  }
}

export function existentialForm(formula: Formula): Existential {
  switch (formula.kind) {
    case 'atom':
      return formula;
    case 'not':
      return not(existentialForm(formula.operand));
    case 'and':
      return and(existentialForm(formula.left), existentialForm(formula.right));
    case 'or':
      return or(existentialForm(formula.left), existentialForm(formula.right));
    case 'implies':
      return or(not(existentialForm(formula.left)), existentialForm(formula.right));
    case 'iff': {
      const [left, right] = [existentialForm(formula.left), existentialForm(formula.right)];
      return or(and(left, right), and(not(left), not(right)));
    }
    case 'E':
      return somePath(formula.operand, false);
    case 'A':
      return not(somePath(formula.operand, true));
    default:
      throw new Error(`In CTL, ${formula.kind} stands under A or E.`);
  }
}

/** Whether a path can say anything about why the formula has this truth value. */
export function hasWitness(formula: Existential, truth: boolean): boolean {
  switch (formula.kind) {
    case 'atom':
    case 'true':
      return false;
    case 'not':
      return hasWitness(formula.operand, !truth);
    case 'and':
      return hasWitness(formula.left, truth) || hasWitness(formula.right, truth);
    case 'EX':
    case 'EU':
    case 'EG':
      return truth;
  }
}
