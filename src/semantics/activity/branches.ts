import type { Code } from '../../model/element';
import { assign } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, FALSE, isFalse, not, or, type Term } from '../../system/term';
import { conjunction, negation, type Condition } from '../data/condition';
import type { GuardUse } from '../data/free-guards';
import { compileGuard, isElse } from '../data/guards';
import type { Scope } from '../data/scope';
import { freeGuardsLeaveWayOut } from './way-out';

/** One way out of a branch point: when it may be taken, and what taking it says of the free guards. */
export interface Branch {
  open: Term;
  take: Statement[];
  /** It is open by a free choice. */
  isFree?: boolean;
}

/** Side by side, `[true]` and `[false]` answer the question that the branch point asks, as `[yes]` and `[no]` do. */
function asAnswers(guards: (Code | undefined)[]): (Code | undefined)[] {
  const texts = guards.map((guard) => guard?.text.trim().toLowerCase());
  if (texts.length !== 2 || !texts.includes('true') || !texts.includes('false')) return guards;
  return guards.map((guard, index) => ({ ...guard, text: texts[index] === 'true' ? 'yes' : 'no' }));
}

/** The condition of each branch. `else` stands for "none of the others". */
export function branchConditions(guards: (Code | undefined)[], scope: Scope, use: GuardUse): Condition[] {
  const own = asAnswers(guards).map((guard) => (isElse(guard) ? undefined : compileGuard(guard, scope, use)));
  const otherwise = conjunction(own.filter((condition) => condition !== undefined).map(negation));
  return own.map((condition) => condition ?? otherwise);
}

function freeChoicesIn(body: Statement[]): Extract<Statement, { kind: 'choose' }>[] {
  return body.flatMap((statement) => {
    if (statement.kind === 'if') return freeChoicesIn([...statement.then, ...statement.otherwise]);
    return statement.kind === 'choose' ? [statement] : [];
  });
}

/**
 * Makes the free choices so that the condition is true, instead of making them blindly. A branch can then be a
 * command of its own, and k unreadable guards cost k steps and not 2^k.
 */
export function insist({ prepare, value, may }: Condition): Branch {
  const free = new Map(freeChoicesIn(prepare).map((choice) => [choice.variable, choice]));
  const answers = new Map<number, number>();
  for (const term of value.kind === 'and' ? value.operands : [value]) {
    if (term.kind !== 'compare' || term.left.kind !== 'variable' || term.right.kind !== 'constant') continue;
    const choice = free.get(term.left.variable);
    if (!choice) continue;
    const answer = term.operator === '==' ? term.right.value : choice.min + choice.max - term.right.value;
    if ((answers.get(choice.variable) ?? answer) !== answer) return { open: FALSE, take: [] };
    answers.set(choice.variable, answer);
  }
  return {
    open: may,
    isFree: free.size > 0,
    take: [...[...answers].map(([variable, answer]) => assign(variable, constant(answer))), ...prepare],
  };
}

/** Earlier answers to free guards still stand, unless they would leave no way out. */
export function branchesOf(
  guards: (Code | undefined)[],
  scope: Scope,
  at: string,
  remembered: boolean,
): Branch[] {
  const afresh = branchConditions(guards, scope, { at }).map(insist);
  if (!remembered) return afresh;
  const consistent = branchConditions(guards, scope, { at, remembered }).map(insist);
  const shut = not(anyOf(consistent.map(({ open }) => open)));
  return consistent.map((branch, index) =>
    branch.isFree ? { ...branch, open: or(branch.open, and(shut, afresh[index].open)) } : branch,
  );
}

/** Whether, in the reading of this lowering, the guards that cannot be evaluated may leave no way out. */
export function mayAllBeShut(guards: (Code | undefined)[], scope: Scope, at: string): boolean {
  if (guards.some((guard) => !guard || isElse(guard))) return false;
  const none = insist(conjunction(branchConditions(guards, scope, { at }).map(negation)));
  return !!none.isFree && !isFalse(none.open) && !freeGuardsLeaveWayOut(scope.instance);
}
