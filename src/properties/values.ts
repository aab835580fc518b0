import type { Lowered, ValueType } from '../semantics/lowered';
import type { System } from '../system/system';
import {
  and,
  anyOf,
  arithmetic,
  compare,
  constant,
  not,
  subterms,
  variablesIn,
  type Arithmetic,
  type Comparison,
  type Term,
} from '../system/term';
import type { NamedValue } from './atom';
import { findAttribute, stateAtom, unknownAttribute } from './names';
import { Refusal, suggestion, type TextRange } from './problem';
import type { Syntax } from './syntax';

export interface Operand {
  term: Term;
  type: ValueType;
  reads: NamedValue[];
}

const INTEGER: ValueType = { kind: 'integer' };
const LARGEST = 2 ** 31 - 1;
const ARITHMETIC: Arithmetic[] = ['+', '-', '*', '/', '%'];

function labelsOf(type: ValueType): [number, string][] {
  const labels = type.kind === 'boolean' ? {} : (type.labels ?? {});
  return Object.entries(labels).map(([value, label]) => [Number(value), label]);
}

/** A boolean, or one that may also be something else, as an array's element may be `undefined`. */
export function hasTruthValues(type: ValueType): boolean {
  return type.kind === 'boolean' || (type.kind === 'integer' && type.labels?.[1] === 'true');
}

/** It has no value but `true` that the model's code would take for true. */
export function isCondition(type: ValueType): boolean {
  return (
    hasTruthValues(type) &&
    labelsOf(type).every(([, label]) => /^(true|false|undefined|null|unknown)$/.test(label))
  );
}

/** A bound on the absolute value. */
function magnitude(system: System, term: Term): number {
  if (term.kind === 'constant') return Math.abs(term.value);
  if (term.kind === 'variable') {
    return Math.max(-system.variables[term.variable].min, system.variables[term.variable].max);
  }
  const parts = subterms(term).map((part) => magnitude(system, part));
  if (term.kind === 'conditional') return Math.max(...parts);
  if (term.kind !== 'arithmetic') return 1;
  if (term.operator === '*') return parts[0] * parts[1];
  return term.operator === '+' || term.operator === '-' ? parts[0] + parts[1] : parts[0];
}

function typeError(message: string, span: TextRange): Refusal {
  return new Refusal('property-type', message, span);
}

/** Reads the parts of a property that stand for values. */
export class ValueReader {
  constructor(
    private readonly lowered: Lowered,
    private readonly text: string,
  ) {}

  textOf({ from, to, parenthesised }: Syntax): string {
    const text = this.text.slice(from, to);
    return (parenthesised ? text.slice(1, -1) : text).trim();
  }

  /** Undefined for a name that is no attribute, which may still be a literal of the other side's type. */
  private attribute(syntax: Syntax): Operand | undefined {
    const name = syntax.kind === 'name' ? syntax.name : syntax.kind === 'string' ? syntax.value : undefined;
    const found = name === undefined ? undefined : findAttribute(this.lowered, name, syntax);
    if (!found) return undefined;
    const { variables } = this.lowered.system;
    if ([...variablesIn(found.value)].some((variable) => variables[variable].lifetime === 'sliced')) {
      const message = `"${name}" has no finite range. Declare it with one in the settings.`;
      throw new Refusal('unbounded-name', message, syntax);
    }
    return { term: found.value, type: found.type, reads: [found] };
  }

  value(syntax: Syntax): Operand {
    if (syntax.kind === 'number') {
      if (!Number.isInteger(syntax.value) || syntax.value > LARGEST) {
        throw typeError(`Numbers in a property are whole, and at most ${LARGEST}.`, syntax);
      }
      return { term: constant(syntax.value), type: INTEGER, reads: [] };
    }
    if (syntax.kind === 'name' || syntax.kind === 'string') {
      const found = this.attribute(syntax);
      if (found) return found;
      throw unknownAttribute(this.lowered, syntax.kind === 'name' ? syntax.name : syntax.value, syntax);
    }
    if (syntax.kind === 'predicate' && syntax.predicate === 'in') {
      const state = stateAtom(this.lowered, syntax.name, '', syntax.argument);
      if (state.kind === 'state') return { term: state.term, type: { kind: 'boolean' }, reads: [] };
    }
    if (syntax.kind === 'prefix' && syntax.operator === '-') {
      const { term, reads } = this.number(syntax.operand);
      return { term: arithmetic('-', constant(0), term), type: INTEGER, reads };
    }
    const operator = syntax.kind === 'infix' && ARITHMETIC.find((known) => known === syntax.operator);
    if (operator && syntax.kind === 'infix') return this.calculation(operator, syntax.left, syntax.right);
    const hint =
      syntax.kind === 'prefix' && syntax.operator === '!' ? ' "!" binds tightest: write !(a < b).' : '';
    throw typeError(`"${this.textOf(syntax)}" is a condition, but a value is needed here.${hint}`, syntax);
  }

  private number(syntax: Syntax): Operand {
    const value = this.value(syntax);
    if (value.type.kind !== 'enumeration') return value;
    throw typeError(`"${this.textOf(syntax)}" is no number. Compare it with == or != instead.`, syntax);
  }

  private calculation(operator: Arithmetic, leftSyntax: Syntax, rightSyntax: Syntax): Operand {
    const [left, right] = [this.number(leftSyntax), this.number(rightSyntax)];
    if (
      (operator === '/' || operator === '%') &&
      !(right.term.kind === 'constant' && right.term.value !== 0)
    ) {
      throw typeError('A property may divide only by a number other than 0.', rightSyntax);
    }
    const term = arithmetic(operator, left.term, right.term);
    if (magnitude(this.lowered.system, term) > LARGEST) {
      throw typeError(`This may exceed ${LARGEST}.`, { from: leftSyntax.from, to: rightSyntax.to });
    }
    return { term, type: INTEGER, reads: [...left.reads, ...right.reads] };
  }

  /** One side of a comparison, which may be a literal of the other side's type. */
  private side(syntax: Syntax, other: Syntax): Operand {
    const isLiteral = syntax.kind === 'string' || (syntax.kind === 'name' && !this.attribute(syntax));
    const type = isLiteral ? this.attribute(other)?.type : undefined;
    if (!type || labelsOf(type).length === 0 || (syntax.kind !== 'string' && syntax.kind !== 'name')) {
      return this.value(syntax);
    }
    const written = syntax.kind === 'string' ? syntax.value : syntax.name;
    const spellings = syntax.kind === 'string' ? [written] : [written, written.replace(/^.*\./, '')];
    const labels = labelsOf(type);
    const unquoted = (label: string): string => label.replace(/^(["'])(.*)\1$/s, '$2');
    const found = spellings.flatMap((name) => labels.filter(([, label]) => unquoted(label) === name)).at(0);
    if (found) return { term: constant(...found), type, reads: [] };
    if (type.kind === 'integer') return this.value(syntax);
    const hint = suggestion(
      written,
      labels.map(([, label]) => unquoted(label)),
    );
    throw new Refusal('unknown-name', `"${this.textOf(other)}" has no value "${written}".${hint}`, syntax);
  }

  comparison(operator: Comparison, leftSyntax: Syntax, rightSyntax: Syntax): Operand {
    const [left, right] = [this.side(leftSyntax, rightSyntax), this.side(rightSyntax, leftSyntax)];
    const result = (term: Term): Operand => ({
      term,
      type: { kind: 'boolean' },
      reads: [...left.reads, ...right.reads],
    });
    const enumerations = [left, right].filter(({ type }) => type.kind === 'enumeration').length;
    if (enumerations === 0) return result(compare(operator, left.term, right.term));
    const span = { from: leftSyntax.from, to: rightSyntax.to };
    if (enumerations === 1) throw typeError('An enumeration can be compared only with its own values.', span);
    if (operator !== '==' && operator !== '!=') {
      throw typeError('Compare the values of an enumeration with == or !=.', span);
    }
    if (left.type === right.type) return result(compare(operator, left.term, right.term));
    // Two types may number the same literal differently.
    const rightValues = new Map(labelsOf(right.type).map(([value, label]) => [label, value]));
    const same = anyOf(
      labelsOf(left.type).flatMap(([value, label]) => {
        const other = rightValues.get(label);
        if (other === undefined) return [];
        return [
          and(
            compare('==', left.term, constant(value, label)),
            compare('==', right.term, constant(other, label)),
          ),
        ];
      }),
    );
    return result(operator === '==' ? same : not(same));
  }
}
