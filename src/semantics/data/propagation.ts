// Replaces temporaries by the terms that they hold, and drops those that nothing reads then. So a guard that calls a
// function is still one term, and a counter that passes through a local is still seen to feed itself.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { conditional, isLargerThan, read, substitute, variablesIn, type Term } from '../../system/term';

/** What each temporary that has been assigned holds. It has no term if that is too large, or no longer true. */
type Held = Map<number, { term: Term; reads: Set<number> } | undefined>;

function termsIn(statement: Statement): Term[] {
  if (statement.kind === 'assign') return [statement.value];
  if (statement.kind === 'take') return [statement.position];
  return 'values' in statement ? (statement.values ?? []) : [];
}

class Propagation {
  held: Held = new Map();
  /** Grows with each variable that is written, so that a branch can tell whether its test still holds. */
  private readonly written: (number | 'any')[] = [];

  constructor(
    private readonly temporaries: ReadonlySet<number>,
    private readonly maxSize: number,
  ) {}

  term(term: Term): Term {
    return this.held.size === 0
      ? term
      : substitute(term, (variable) => this.held.get(variable)?.term ?? read(variable));
  }

  private hold(variable: number, term: Term | undefined): void {
    const reads = term && !isLargerThan(term, this.maxSize) ? variablesIn(term) : undefined;
    this.held.set(variable, reads && !reads.has(variable) ? { term: term!, reads } : undefined);
  }

  private write(variable: number | 'any'): void {
    this.written.push(variable);
    for (const [temporary, held] of this.held)
      if (variable === 'any' ? held?.reads.size : held?.reads.has(variable))
        this.held.set(temporary, undefined);
  }

  statements(body: Statement[], into: Statement[] = []): Statement[] {
    for (const statement of body) {
      if (statement.kind === 'if') this.branch(this.term(statement.test), statement, into);
      else into.push(this.statement(statement));
    }
    return into;
  }

  private statement(statement: Statement): Statement {
    switch (statement.kind) {
      case 'assign':
      case 'choose': {
        const { variable } = statement;
        const value = statement.kind === 'assign' ? this.term(statement.value) : undefined;
        this.write(variable);
        if (this.temporaries.has(variable)) this.hold(variable, value);
        return value ? assign(variable, value) : statement;
      }
      // Code never reads a queue, so no temporary depends on one.
      case 'send':
      case 'mark':
        return statement.values
          ? { ...statement, values: statement.values.map((value) => this.term(value)) }
          : statement;
      default:
        this.write('any');
        return statement;
    }
  }

  private branch(
    test: Term,
    { then, otherwise }: Extract<Statement, { kind: 'if' }>,
    into: Statement[],
  ): void {
    if (test.kind === 'constant') return void this.statements(test.value ? then : otherwise, into);
    const [before, start] = [new Map(this.held), this.written.length];
    const first = this.statements(then);
    const afterFirst = this.held;
    this.held = before;
    const second = this.statements(otherwise);
    const differing = [...afterFirst].filter(
      ([variable, held]) => !this.held.has(variable) || this.held.get(variable) !== held,
    );
    const reads = differing.length > 0 ? variablesIn(test) : undefined;
    const stillHolds = this.written
      .slice(start)
      .every((variable) => variable !== 'any' && !reads?.has(variable));
    for (const [variable, one] of differing) {
      const other = this.held.get(variable);
      // Where a temporary was never assigned, its value does not matter.
      if (!this.held.has(variable)) this.held.set(variable, one);
      else this.hold(variable, one && other && stillHolds ? either(test, one.term, other.term) : undefined);
    }
    into.push(...when(test, first, second));
  }
}

function either(test: Term, one: Term, other: Term): Term {
  const isSame = one.kind === 'constant' && other.kind === 'constant' && one.value === other.value;
  return isSame ? one : conditional(test, one, other);
}

function withoutUnread(
  body: Statement[],
  temporaries: ReadonlySet<number>,
  needed: Set<number>,
): Statement[] {
  const kept: Statement[] = [];
  for (const statement of body.toReversed()) {
    if (statement.kind === 'assign' && temporaries.has(statement.variable) && !needed.has(statement.variable))
      continue;
    for (const term of termsIn(statement)) variablesIn(term, needed);
    if (statement.kind !== 'if') {
      kept.push(statement);
      continue;
    }
    const then = withoutUnread(statement.then, temporaries, needed);
    const otherwise = withoutUnread(statement.otherwise, temporaries, needed);
    if (then.length + otherwise.length > 0) variablesIn(statement.test, needed);
    kept.push(...when(statement.test, then, otherwise).toReversed());
  }
  return kept.reverse();
}

/** `results` are read after the statements. A term larger than `maxSize` stays in its temporary. */
export function propagate(
  body: Statement[],
  results: Term[],
  temporaries: ReadonlySet<number>,
  maxSize: number,
): { statements: Statement[]; results: Term[] } {
  if (temporaries.size === 0) return { statements: body, results };
  const propagation = new Propagation(temporaries, maxSize);
  const statements = propagation.statements(body);
  const terms = results.map((term) => propagation.term(term));
  const needed = terms.reduce((variables, term) => variablesIn(term, variables), new Set<number>());
  return { statements: withoutUnread(statements, temporaries, needed), results: terms };
}
