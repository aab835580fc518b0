import { parseExpression } from '../../code/parse-expression';
import type { Expression } from '../../code/syntax';
import type { Code } from '../../model/element';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, equals, FALSE, isFalse, not, or, TRUE, type Term } from '../../system/term';
import type { Actor } from '../objects/actor';
import { Evaluation, type Scope } from './evaluation';
import { isUnknown, truthy } from './value';

/** A condition whose unreadable parts are free choices. */
export interface Condition {
  /** Makes the free choices. It must run before `value` is read. */
  prepare: Statement[];
  value: Term;
  /** Some choice makes it true. It needs no preparation, so a command's guard may use it. */
  may: Term;
  /** Every choice makes it true. */
  must: Term;
}

export function certain(term: Term): Condition {
  return { prepare: [], value: term, may: term, must: term };
}

/** Whether a free choice can decide it. */
export function isFree({ may, must }: Condition): boolean {
  return may !== must && JSON.stringify(may) !== JSON.stringify(must);
}

export function negation(condition: Condition): Condition {
  return {
    prepare: condition.prepare,
    value: not(condition.value),
    may: not(condition.must),
    must: not(condition.may),
  };
}

/** A later operand makes its choices only when the earlier ones are true. */
export function conjunction(conditions: Condition[]): Condition {
  return {
    prepare: conditions.reduceRight<Statement[]>(
      (rest, { prepare, value }) => [...prepare, ...when(value, rest)],
      [],
    ),
    value: allOf(conditions.map(({ value }) => value)),
    may: allOf(conditions.map(({ may }) => may)),
    must: allOf(conditions.map(({ must }) => must)),
  };
}

export function disjunction(conditions: Condition[]): Condition {
  return {
    prepare: conjunction(conditions.map(negation)).prepare,
    value: anyOf(conditions.map(({ value }) => value)),
    may: anyOf(conditions.map(({ may }) => may)),
    must: anyOf(conditions.map(({ must }) => must)),
  };
}

export function isElse(code: Code | undefined): boolean {
  return /^\s*\[?\s*(else|otherwise|default)\s*\]?\s*$/i.test(code?.text ?? '');
}

export interface GuardUse {
  /** Its choices outlast the step, because it can be read with no event under way. */
  kept?: boolean;
  /** As `kept`, and `may` and `must` heed the choices made so far. */
  remembered?: boolean;
  /** The branch point: a bare `yes` or `no` answers another question at each. */
  at?: string;
}

const [UNDECIDED, NO, YES] = [0, 1, 2];
const NEGATED_PROSE = /^(?:!|not\s|no\s)\s*/i;

/** Compiles an object's guards, and keeps the value chosen for each unreadable one. */
export class Guards {
  private readonly choices = new Map<string, number>();

  constructor(private readonly actor: Actor) {}

  /** Undecides every free guard, after an event, timer or effect that could have changed it. */
  forget(): Statement {
    const { name, world } = this.actor;
    return world.builder.callLater(`forget ${name}`, `${name} forgets free guards`, () =>
      [...this.choices.values()].map((variable) => assign(variable, FALSE)),
    );
  }

  compile(written: Code | undefined, scope: Scope, use: GuardUse = {}): Condition {
    if (!written?.text.trim()) return certain(TRUE);
    const text = written.text.trim();
    const { guards } = this.actor.world.settings;
    const code = { ...written, text: Object.hasOwn(guards, text) ? guards[text] : text };
    // A guard in C++ or Java is often a function's body. Spaces keep the offsets.
    const parsed = parseExpression(code.text.replace(/^return\b([^;]*);?$/, '      $1'));
    const answer = /^(yes|no)$/i.test(code.text) && !this.actor.store.find(code.text);
    if (parsed.ok && !answer)
      return this.expression(new Evaluation(scope, code), parsed.expression, use, written);

    const prose = code.text.replace(/\s+/g, ' ');
    // In `not a or b` the `not` may cover less than the whole.
    const negated = answer
      ? /^no$/i.test(prose)
      : NEGATED_PROSE.test(prose) && !/\b(and|or)\b|&&|\|\||[<>=]/i.test(prose);
    const claim = answer ? 'yes' : negated ? prose.replace(NEGATED_PROSE, '') : prose;
    const choice = this.freeChoice(
      answer ? `yes at ${use.at}` : claim.toLowerCase(),
      claim,
      TRUE,
      use,
      written,
    );
    return negated ? negation(choice) : choice;
  }

  /** `written` is the whole guard or effect, as the settings know it. */
  expression(evaluation: Evaluation, expression: Expression, use: GuardUse, written?: Code): Condition {
    const part = (operand: Expression): Condition => this.expression(evaluation, operand, use, written);
    if (expression.kind === 'unary' && expression.operator === '!') return negation(part(expression.operand));
    if (expression.kind === 'binary' && (expression.operator === '&&' || expression.operator === '||')) {
      return (expression.operator === '&&' ? conjunction : disjunction)([
        part(expression.left),
        part(expression.right),
      ]);
    }
    const value = evaluation.value(expression);
    const faults = evaluation.takeFaults();
    const [unknown, holds] = [isUnknown(value), truthy(this.actor.world.symbols, value)];
    if (isFalse(unknown)) return { ...certain(holds), prepare: faults };

    const { text, negated } = positiveForm(evaluation, expression);
    const key =
      expression.kind === 'name' && !evaluation.lookUp(expression.name) && !this.actor.dynamic
        ? text.toLowerCase()
        : text;
    const chosen = this.freeChoice(key, text, unknown, use, written, evaluation.code);
    const choice = negated ? negation(chosen) : chosen;
    const either = (free: Term): Term => or(and(unknown, free), and(not(unknown), holds));
    return {
      prepare: [...faults, ...choice.prepare],
      value: either(choice.value),
      may: either(choice.may),
      must: either(choice.must),
    };
  }

  private freeChoice(
    key: string,
    text: string,
    needed: Term,
    use: GuardUse,
    written?: Code,
    code = written,
  ): Condition {
    const { name, world } = this.actor;
    const { builder } = world;
    const labels = { [UNDECIDED]: 'undecided', [NO]: 'no', [YES]: 'yes' };
    const variable =
      this.choices.get(key) ??
      builder.variable(name, `guard ${text}`, { labels, lifetime: 'scratch', role: 'inferred' });
    this.choices.set(key, variable);
    if (use.kept || use.remembered) builder.variables[variable].lifetime = 'state';

    const is = (answer: number): Term => equals(variable, answer, labels[answer]);
    const shown = (written?.text ?? text).replace(/\s+/g, ' ').trim();
    const assumed = builder.assume(name, {
      id: `guard ${shown}`,
      effect: 'adds-runs',
      text: `The guard [${shown}] cannot be evaluated from the model, so it may be true or false.`,
      replaceable: written && { kind: 'guard', text: written.text.trim() },
      position: code?.position,
    });
    const choose: Statement = { kind: 'choose', variable, min: NO, max: YES };
    return {
      prepare: when(needed, [
        ...when(is(UNDECIDED), [choose]),
        builder.incidentalMark(assumed, [variable], [is(YES)]),
      ]),
      value: is(YES),
      may: use.remembered ? not(is(NO)) : TRUE,
      must: use.remembered ? is(YES) : FALSE,
    };
  }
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
