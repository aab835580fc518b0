import type { Lowered, ValueType } from '../semantics/lowered';
import { and, anyOf, enabled, not, type Term } from '../system/term';

export interface NamedValue {
  name: string;
  value: Term;
  type: ValueType;
}

/** A part of a property with no logical operator in it. */
export type Atom = {
  text: string;
  /** Clauses for sentences, such as `ATM is in idle` and `ATM is not in idle`. */
  phrase: string;
  denial: string;
} & (
  | { kind: 'state'; term: Term; reads: NamedValue[] }
  /** True right after a step that passes one of the marks. */
  | { kind: 'event'; marks: number[] }
);

export function deadlockTerm({ system, cut, objects, commands }: Lowered): Term {
  const moves = system.commands.flatMap((_, index) => (commands[index].inert ? [] : [index]));
  return and(not(enabled(moves)), not(cut), anyOf(objects.map(({ mayRest }) => not(mayRest))));
}

export function valueText(value: number, type: ValueType | undefined): string {
  if (type?.kind === 'boolean' && (value === 0 || value === 1)) return String(value === 1);
  return (type && type.kind !== 'boolean' ? type.labels?.[value] : undefined) ?? String(value);
}
