import type { Span } from './source';
import type { PropertyKind, Moment, Window } from './syntax';
import type { Term, Variable } from './term';
import type { Terms } from './terms';

export type CtlOperator = `${'E' | 'A'}${'X' | 'F' | 'G' | 'U' | 'BF' | 'BG' | 'BU'}`;
export type LtlOperator = 'X' | 'F' | 'G' | 'U' | 'V' | 'Y' | 'Z' | 'O' | 'H' | 'S' | 'T';

export type Formula<Temporal = CtlOperator | LtlOperator> = Span &
  (
    | { op: 'atom'; term: Term }
    | { op: 'not' | 'and' | 'or' | 'iff' | Temporal; operands: Formula<Temporal>[]; window?: Window }
  );

/** The least or the greatest number of steps from a `start` state to the next `final` one. */
export interface Distance {
  extreme: 'MIN' | 'MAX';
  start: Formula<CtlOperator>;
  final: Formula<CtlOperator>;
}

export type Property = { at: number; span: Span; name?: Span; instance?: string } & (
  | { kind: Extract<PropertyKind, 'CTLSPEC'>; formula: Formula<CtlOperator> }
  | { kind: Extract<PropertyKind, 'LTLSPEC'>; formula: Formula<LtlOperator> }
  | { kind: Extract<PropertyKind, 'INVARSPEC'>; condition: Term }
  | ({ kind: Extract<PropertyKind, 'COMPUTE'> } & Distance)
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
  if (property.kind === 'COMPUTE') return [property.start, property.final].flatMap(atomsOf);
  return property.kind === 'INVARSPEC' ? [property.condition] : atomsOf(property.formula);
}
