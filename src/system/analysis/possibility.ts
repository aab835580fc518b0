import { expandSend, expandTake } from '../statement';
import type { Statement, System } from '../system';
import {
  and,
  anyOf,
  conditional,
  constant,
  FALSE,
  isFalse,
  isTrue,
  not,
  or,
  read,
  substitute,
  subterms,
  TRUE,
  variablesIn,
  type Term,
} from '../term';
import { accessAnalysis } from './access';

const LARGEST_TERM = 20_000;
const MOST_CHOICES = 256;

class TooLarge extends Error {}

/** Counts a shared part each time that it occurs, as evaluation and printing do. */
function checked(term: Term): Term {
  let size = 0;
  const count = (part: Term): void => {
    if (++size > LARGEST_TERM) throw new TooLarge();
    subterms(part).forEach(count);
  };
  count(term);
  return term;
}

function either(test: Term, then: Term, otherwise: Term): Term {
  if (then === otherwise) return then;
  if (isFalse(otherwise)) return and(test, then);
  if (isFalse(then)) return and(not(test), otherwise);
  if (isTrue(then)) return or(test, otherwise);
  return isTrue(otherwise) ? or(not(test), then) : conditional(test, then, otherwise);
}

/**
 * Returns a function that gives, for a command, the states from which some outcome of it passes one of the marks: its
 * weakest precondition, with choices made to suit. Undefined where that condition would be too large.
 */
export function possibilityOf(system: System, marks: number[]): (command: number) => Term | undefined {
  const accessOf = accessAnalysis(system);
  const marked = new Map<Statement[], boolean>();
  const hasMark = (body: Statement[]): boolean => {
    if (!marked.has(body)) marked.set(body, body.some(passes));
    return marked.get(body)!;
  };
  const passes = (statement: Statement): boolean => {
    if (statement.kind === 'if') return hasMark(statement.then) || hasMark(statement.otherwise);
    if (statement.kind === 'call') return hasMark(system.procedures[statement.procedure].body);
    return statement.kind === 'mark' && marks.includes(statement.mark);
  };
  const given = (later: Term, variable: number, value: Term): Term =>
    substitute(later, (other) => (other === variable ? value : read(other)));

  function beforeStatement(later: Term, statement: Statement): Term {
    switch (statement.kind) {
      case 'mark':
        return TRUE;
      case 'assign':
        return given(later, statement.variable, statement.value);
      case 'choose': {
        const { variable, min, max } = statement;
        if (max - min >= MOST_CHOICES) throw new TooLarge();
        return anyOf(
          Array.from({ length: max - min + 1 }, (_, index) => given(later, variable, constant(min + index))),
        );
      }
      case 'if':
        return either(statement.test, before(statement.then, later), before(statement.otherwise, later));
      case 'call':
        return before(system.procedures[statement.procedure].body, later);
      case 'send':
        return before(expandSend(system.queues[statement.queue], statement.values), later);
      case 'take':
        return before(expandTake(system.queues[statement.queue], statement.position), later);
    }
  }

  /** `after` says whether a mark can still be passed once the body has run. */
  function before(body: Statement[], after: Term): Term {
    return body.reduceRight((later, statement) => {
      const reads = [...variablesIn(later)];
      const { writes } = reads.length > 0 ? accessOf([statement]) : { writes: new Set() };
      const matters = passes(statement) || reads.some((variable) => writes.has(variable));
      return matters ? checked(beforeStatement(later, statement)) : later;
    }, after);
  }

  return (command) => {
    const { guard, body } = system.commands[command];
    try {
      const atStart = (variable: number): Term =>
        system.variables[variable].lifetime === 'state' ? read(variable) : FALSE;
      return hasMark(body) ? and(guard, substitute(before(body, FALSE), atStart)) : FALSE;
    } catch (error) {
      if (error instanceof TooLarge) return undefined;
      throw error;
    }
  };
}
