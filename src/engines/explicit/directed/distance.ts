import { evaluate, type Valuation } from '../../../system/interpreter';
import { bodiesOf, forEachStatement } from '../../../system/statement';
import type { System } from '../../../system/system';
import { isLargerThan, not, subterms, variablesIn, type Term } from '../../../system/term';

const MOST_CONDITIONS = 1000;
/** Measuring the distance to a condition with more subterms would cost more than it helps. */
const LARGEST_CONDITION = 120;

function isSmall(term: Term): boolean {
  return !isLargerThan(term, LARGEST_CONDITION);
}

/** Roughly how far a state is from meeting a condition, and 0 if it does: the branch distance of test generation. */
export function distanceTo(system: System, term: Term, state: Valuation): number {
  if (term.kind === 'not' && (term.operand.kind === 'and' || term.operand.kind === 'or')) {
    const kind = term.operand.kind === 'and' ? 'or' : 'and';
    return distanceTo(system, { kind, operands: term.operand.operands.map(not) }, state);
  }
  if (term.kind === 'and' || term.kind === 'or') {
    let total = term.kind === 'and' ? 0 : Infinity;
    for (const operand of term.operands) {
      const distance = distanceTo(system, operand, state);
      total = term.kind === 'and' ? total + distance : Math.min(total, distance);
    }
    return total;
  }
  if (evaluate(system, term, state)) return 0;
  if (term.kind !== 'compare') return 1;
  const { left, right, operator } = term;
  if (left.kind === 'variable' && system.variables[left.variable].labels) return 1;
  const gap = Math.abs(evaluate(system, left, state) - evaluate(system, right, state));
  return operator === '<' || operator === '>' || operator === '!=' ? gap + 1 : gap;
}

/** The guards, and the conjunctions within bodies that can be judged before the step. */
export function conditionsOf(system: System): Term[] {
  const conditions = new Set(system.commands.map(({ guard }) => guard).filter(isSmall));
  const isOfState = (term: Term): boolean =>
    [...variablesIn(term)].every((variable) => system.variables[variable].lifetime === 'state');
  const collect = (term: Term): void => {
    if (conditions.size >= MOST_CONDITIONS) return;
    if (term.kind !== 'and') return subterms(term).forEach(collect);
    if (!isSmall(term)) return;
    const operands = term.operands.filter(isOfState);
    if (operands.length > 1) conditions.add({ kind: 'and', operands });
  };
  for (const body of bodiesOf(system)) {
    forEachStatement(body, (statement) => {
      if (statement.kind === 'if') collect(statement.test);
      if (statement.kind === 'assign') collect(statement.value);
    });
  }
  return [...conditions];
}
