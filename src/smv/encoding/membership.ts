import { Exhausted } from '../bdd/manager';
import { fold, type Term, type Variable } from '../language/term';
import type { Terms } from '../language/terms';

/** A range is listed only where it is a subset in question, or meets symbolic constants. */
const LONGEST_LIST = 100_000;

interface Test {
  value(member: Term): Term;
  range(low: number, high: number): Term;
}

/** Whether some (`or`) or all (`and`) of the members of a set pass a test. `opens` picks the terms to look into. */
function quantify(
  terms: Terms,
  root: Term,
  op: 'and' | 'or',
  test: Test,
  opens: (term: Term) => boolean,
): Term {
  const members = (term: Term): readonly Term[] => {
    if (!opens(term) || term.op === 'range') return [];
    return term.op === 'if' ? term.operands.slice(1) : term.operands;
  };
  const combine = (term: Term, results: Term[]): Term => {
    if (term.op === 'range' && term.type.kind === 'integer') return test.range(term.type.low, term.type.high);
    if (results.length === 0) return test.value(term);
    return term.op === 'if' ? terms.if(term.operands[0], results[0], results[1]) : terms[op](results);
  };
  return fold(root, new Map(), combine, members);
}

function integersFrom(terms: Terms, low: number, high: number): Term[] {
  if (high - low > LONGEST_LIST) throw new Exhausted('memory');
  return Array.from({ length: high - low + 1 }, (_, offset) => terms.constant(low + offset));
}

function inRange(terms: Terms, value: Term, low: number, high: number): Term {
  if (value.type.kind === 'integer') return terms.between(terms.constant(low), value, terms.constant(high));
  return terms.or(integersFrom(terms, low, high).map((member) => terms.equal(value, member)));
}

/** `a in b`, said without sets. */
export function inclusion(terms: Terms, a: Term, b: Term): Term {
  const isSet = (term: Term): boolean => term.isSet;
  const value = (member: Term): Term =>
    quantify(
      terms,
      b,
      'or',
      {
        value: (other) => terms.equal(member, other),
        range: (low, high) => inRange(terms, member, low, high),
      },
      isSet,
    );
  const range = (low: number, high: number): Term => terms.and(integersFrom(terms, low, high).map(value));
  return quantify(terms, a, 'and', { value, range }, isSet);
}

/** Whether all that an assignment may choose is among the variable's declared values. */
export function fitsVariable(terms: Terms, assigned: Term, { type, values }: Variable): Term {
  if (type.kind === 'boolean' || type.kind === 'word') return terms.true;
  const declared = new Set<unknown>(values);
  function value(member: Term): Term {
    if (member.op === 'failure') return terms.true;
    if (!values && type.kind === 'integer') return inRange(terms, member, type.low, type.high);
    if (member.op === 'constant') return terms.constant(declared.has(member.value));
    if ('variable' in member && member.variable.values?.every((each) => declared.has(each)))
      return terms.true;
    return terms.or(values!.map((each) => terms.equal(member, terms.constant(each))));
  }
  function range(low: number, high: number): Term {
    if (!values && type.kind === 'integer') return terms.constant(type.low <= low && high <= type.high);
    return high - low < declared.size ? terms.and(integersFrom(terms, low, high).map(value)) : terms.false;
  }
  return quantify(terms, assigned, 'and', { value, range }, (term) => term.isSet || term.op === 'if');
}
