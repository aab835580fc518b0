import { parseExpression } from '../../code/parse-expression';
import type { Expression } from '../../code/syntax';
import type { Code } from '../../model/element';
import { and, isFalse, not, or, TRUE, type Term } from '../../system/term';
import { certain, conjunction, disjunction, negation, type Condition } from './condition';
import { Evaluation } from './evaluation';
import type { FreeGuard, GuardUse } from './free-guards';
import type { Scope } from './scope';
import { isUnknown, truthy } from './value';

export function isElse(code: Code | undefined): boolean {
  return /^\s*\[?\s*(else|otherwise|default)\s*\]?\s*$/i.test(code?.text ?? '');
}

const NEGATED_PROSE = /^(?:!|not\s|no\s)\s*/i;

export function compileGuard(written: Code | undefined, scope: Scope, use: GuardUse = {}): Condition {
  if (!written?.text.trim()) return certain(TRUE);
  const { instance } = scope;
  const text = written.text.trim();
  const { guards } = instance.context.settings;
  const code = {
    ...written,
    text: Object.hasOwn(guards, text) ? guards[text] : (written.meaning?.text ?? text),
  };
  // A guard in C++ or Java is often a function's body. Spaces keep the offsets.
  const parsed = parseExpression(code.text.replace(/^return\b([^;]*);?$/, '      $1'));
  const answer = /^(yes|no)$/i.test(code.text) && !instance.store.find(code.text);
  if (parsed.ok && !answer)
    return compileCondition(new Evaluation(scope, code), parsed.expression, use, written, true);

  const prose = code.text.replace(/\s+/g, ' ');
  // In `not a or b` the `not` may cover less than the whole.
  const negated = answer
    ? /^no$/i.test(prose)
    : NEGATED_PROSE.test(prose) && !/\b(and|or)\b|&&|\|\||[<>=]/i.test(prose);
  const claim = answer ? 'yes' : negated ? prose.replace(NEGATED_PROSE, '') : prose;
  const choice = instance.freeGuards.choice(
    {
      key: answer ? `yes at ${use.at}` : claim.toLowerCase(),
      text: claim,
      claim: written.meaning ? { text, negated } : { text: claim },
      source: 'outside',
      needed: TRUE,
      code: written,
      written,
    },
    use,
  );
  return { ...(negated ? negation(choice) : choice), prose: true };
}

/** `written` is the whole guard or effect, as the settings know it. */
export function compileCondition(
  evaluation: Evaluation,
  expression: Expression,
  use: GuardUse,
  written?: Code,
  /** Where the expression is all of the guard but for negations: whether the two have the same value. */
  agrees?: boolean,
): Condition {
  const { instance } = evaluation.scope;
  const part = (operand: Expression): Condition => compileCondition(evaluation, operand, use, written);
  if (expression.kind === 'unary' && expression.operator === '!')
    return negation(
      compileCondition(
        evaluation,
        expression.operand,
        use,
        written,
        agrees === undefined ? undefined : !agrees,
      ),
    );
  if (expression.kind === 'binary' && (expression.operator === '&&' || expression.operator === '||')) {
    return (expression.operator === '&&' ? conjunction : disjunction)([
      part(expression.left),
      part(expression.right),
    ]);
  }
  const value = evaluation.value(expression);
  const faults = evaluation.takeFaults();
  const [unknown, holds] = [isUnknown(value), truthy(instance.context.symbols, value)];
  if (isFalse(unknown)) return { ...certain(holds), prepare: faults };

  const { text, negated } = positiveForm(evaluation, expression);
  const key =
    expression.kind === 'name' && !evaluation.lookUp(expression.name) && !instance.dynamic
      ? text.toLowerCase()
      : text;
  const chosen = instance.freeGuards.choice(
    {
      key,
      text,
      source: sourceOf(evaluation, expression),
      needed: unknown,
      code: evaluation.code,
      offset: expression.from,
      // Nobody wrote the parts of an XState guard's meaning, so only the whole guard has a name.
      claim: !written?.meaning
        ? { text }
        : agrees === undefined
          ? undefined
          : { text: written.text, negated: agrees === negated },
      written,
    },
    use,
  );
  const choice = negated ? negation(chosen) : chosen;
  const either = (free: Term): Term => or(and(unknown, free), and(not(unknown), holds));
  return {
    prepare: [...faults, ...choice.prepare],
    value: either(choice.value),
    may: either(choice.may),
    must: either(choice.must),
  };
}

/** `a >= b` is the negation of `a < b`, so the two share one choice. */
function positiveForm(evaluation: Evaluation, expression: Expression): { text: string; negated: boolean } {
  if (expression.kind === 'binary') {
    const [left, right] = [evaluation.source(expression.left), evaluation.source(expression.right)];
    const { operator } = expression;
    if (operator === '==' || operator === '!=')
      return {
        text: `(${left}) ${expression.spelling?.length === 3 ? '===' : '=='} (${right})`,
        negated: operator === '!=',
      };
    if (operator === '<' || operator === '>=')
      return { text: `(${left}) < (${right})`, negated: operator === '>=' };
    if (operator === '>' || operator === '<=')
      return { text: `(${right}) < (${left})`, negated: operator === '<=' };
  }
  return { text: evaluation.source(expression), negated: false };
}

function sourceOf(evaluation: Evaluation, expression: Expression): FreeGuard['source'] {
  const parts = partsOf(expression);
  if (parts.some(({ kind }) => kind === 'call')) return 'call';
  return parts.some((part) => part.kind === 'name' && !evaluation.lookUp(part.name)) ? 'outside' : 'data';
}

function partsOf(expression: Expression): Expression[] {
  const inner = Object.values(expression)
    .flat()
    .filter((part): part is Expression => part instanceof Object && 'kind' in part);
  return [expression, ...inner.flatMap(partsOf)];
}
