import type { Span } from './source';
import type { PropertyKind, Moment } from './syntax';
import type { Term, Variable } from './term';
import type { Terms } from './terms';

export type CtlOperator = 'EX' | 'EF' | 'EG' | 'EU' | 'AX' | 'AF' | 'AG' | 'AU';
export type LtlOperator = 'X' | 'F' | 'G' | 'U' | 'V' | 'Y' | 'Z' | 'O' | 'H' | 'S' | 'T';

export type Formula<Temporal = CtlOperator | LtlOperator> = Span &
  (
    | { op: 'atom'; term: Term }
    | { op: 'not' | 'and' | 'or' | 'iff' | Temporal; operands: Formula<Temporal>[] }
  );

export type Property = { at: number; span: Span; name?: Span; instance?: string } & (
  | { kind: Extract<PropertyKind, 'CTLSPEC'>; formula: Formula<CtlOperator> }
  | { kind: Extract<PropertyKind, 'LTLSPEC'>; formula: Formula<LtlOperator> }
  | { kind: Extract<PropertyKind, 'INVARSPEC'>; condition: Term }
);

export interface Assignment {
  variable: Variable;
  moment: Moment;
  value: Term;
  /** The name of the process that it belongs to. */
  process: string;
  at: number;
}

export interface Compassion {
  premise: Term;
  response: Term;
}

/** The one module that the hierarchy amounts to. Each list of terms is a conjunction. */
export interface FlatModel {
  terms: Terms;
  /** In the order of declaration. */
  variables: Variable[];
  /** The input that names the process that moves, if there are processes. */
  selector?: Variable;
  initial: Term[];
  invariants: Term[];
  transitions: Term[];
  /** The three lists above already say what these mean. They are kept for the check of their ranges. */
  assignments: Assignment[];
  justice: Term[];
  compassion: Compassion[];
  properties: Property[];
}

export function atomsOf(formula: Formula): Term[] {
  return formula.op === 'atom' ? [formula.term] : formula.operands.flatMap(atomsOf);
}

export function termsOf(property: Property): Term[] {
  return property.kind === 'INVARSPEC' ? [property.condition] : atomsOf(property.formula);
}
