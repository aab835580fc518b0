import type { Role } from './syntax';

/** A word is a bigint, and a symbolic constant is its name. */
export type Value = boolean | number | string | bigint;

export interface WordType {
  kind: 'word';
  width: number;
  signed: boolean;
}

export interface IntegerType {
  kind: 'integer';
  /** Bounds on what the term can be while every variable has one of its declared values. */
  low: number;
  high: number;
}

/** A `mixed` term may be an integer or a symbolic constant. */
export type Type = { kind: 'boolean' } | { kind: 'symbol' } | { kind: 'mixed' } | IntegerType | WordType;

export const BOOLEAN: Type = { kind: 'boolean' };

export interface Variable {
  index: number;
  name: string;
  role: Role;
  type: Type;
  /** Those of an enumeration; any other variable takes every value of its type. */
  values?: (string | number)[];
}

/** These work on two integers or on two words of one type, and wrap round. */
export type ArithmeticOperator = 'add' | 'subtract' | 'multiply' | 'divide' | 'remainder';
export type BitOperator = 'bitAnd' | 'bitOr' | 'bitXor' | 'shiftLeft' | 'shiftRight';
/** `convert` keeps the low bits that its own type has room for. */
export type StrictOperator = ArithmeticOperator | BitOperator | 'convert' | 'not' | 'equal' | 'less';

export type TermShape =
  | { op: 'constant'; value: Value }
  | { op: 'variable' | 'next'; variable: Variable }
  /** Has no value: evaluating it is an error in the model. */
  | { op: 'failure'; message: string; at: number }
  /** `if` has a condition and two branches; `in` asks whether all of one set or value lies in another. */
  | { op: StrictOperator | 'and' | 'or' | 'if' | 'in' | 'union' | 'range' };

/** What a term contains, as bits. */
export const READS_NEXT = 1;
export const READS_INPUT = 2;
export const MAY_FAIL = 4;

/** An expression with its names resolved and its types checked. Equal terms are one object. */
export type Term = TermShape & {
  id: number;
  operands: readonly Term[];
  /** Of the members, for a set. */
  type: Type;
  isSet: boolean;
  flags: number;
};

/** It reads no input and no next value. */
export function isStateTerm(term: Term): boolean {
  return !(term.flags & (READS_INPUT | READS_NEXT));
}

/** Computes a result for each term from those of its operands, without recursion. `known` is filled on the way. */
export function fold<T>(
  root: Term,
  known: Map<Term, T>,
  compute: (term: Term, operands: T[]) => T,
  operandsOf: (term: Term) => readonly Term[] = (term) => term.operands,
): T {
  for (const pending = [root]; pending.length > 0;) {
    const term = pending[pending.length - 1];
    if (known.has(term)) {
      pending.pop();
      continue;
    }
    const operands = operandsOf(term);
    const waiting = pending.length;
    for (const operand of operands) if (!known.has(operand)) pending.push(operand);
    if (pending.length > waiting) continue;
    const results = operands.map((operand) => known.get(operand)!);
    known.set(term, compute(term, results));
  }
  return known.get(root)!;
}

/** Every term under the roots, once each, entering only those that `enters` accepts. */
export function subterms(roots: readonly Term[], enters: (term: Term) => boolean = () => true): Set<Term> {
  const found = new Set(roots);
  for (const term of found) if (enters(term)) for (const operand of term.operands) found.add(operand);
  return found;
}

/** The operands of nested applications of one connective. */
export function flatten(op: 'and' | 'or', roots: readonly Term[]): Term[] {
  return [...subterms(roots, (term) => term.op === op)].filter((term) => term.op !== op);
}

export function variablesOf(roots: readonly Term[]): Set<Variable> {
  const variables = new Set<Variable>();
  for (const term of subterms(roots)) if ('variable' in term) variables.add(term.variable);
  return variables;
}

export function describeType(type: Type): string {
  if (type.kind === 'word') return `${type.signed ? 'signed' : 'unsigned'} word[${type.width}]`;
  return { boolean: 'boolean', integer: 'integer', symbol: 'symbolic constant', mixed: 'integer or symbol' }[
    type.kind
  ];
}

/** The type that holds the values of both, if there is one. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a === b) return a;
  if (a.kind === 'word' || b.kind === 'word') return describeType(a) === describeType(b) ? a : undefined;
  if (a.kind === 'integer' && b.kind === 'integer') {
    return { kind: 'integer', low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
  }
  if (a.kind === b.kind) return a;
  return a.kind === 'boolean' || b.kind === 'boolean' ? undefined : { kind: 'mixed' };
}
