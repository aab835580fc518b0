import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, anyOf, not, type Term } from '../../system/term';

/** A condition whose unreadable parts are free choices. */
export interface Condition {
  /** Makes the free choices. It must run before `value` is read. */
  prepare: Statement[];
  value: Term;
  /** Some choice makes it true. It needs no preparation, so a command's guard may use it. */
  may: Term;
  /** Every choice makes it true. */
  must: Term;
  /** Where evaluating it may change a variable or raise an error. `may` is true there. */
  acts?: Term;
  /** It is words, and no code at all. */
  prose?: boolean;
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
