import { operate } from './operate';
import { run, type Recursion } from './recursion';
import type { Term, Value } from './term';

export type Failure = Term & { op: 'failure' };
/** A set is a list of values and of ranges with both ends. */
type Members = (Value | [number, number])[];
type Outcome = Value | Members | Failure;

function isFailure(outcome: Outcome): outcome is Failure {
  return typeof outcome === 'object' && !Array.isArray(outcome);
}

function isLeaf({ op }: Term): boolean {
  return op === 'constant' || op === 'variable' || op === 'next';
}

function membersOf(outcome: Outcome): Members {
  return Array.isArray(outcome) ? outcome : [outcome as Value];
}

function includes(set: Members, member: Members[number]): boolean {
  if (!Array.isArray(member)) {
    return set.some((each) =>
      Array.isArray(each)
        ? typeof member === 'number' && each[0] <= member && member <= each[1]
        : each === member,
    );
  }
  for (let value = member[0]; value <= member[1]; value++) if (!includes(set, value)) return false;
  return true;
}

/**
 * Evaluates terms on plain values, and knows nothing of decision diagrams: it is the second opinion on every trace.
 * `current` (inputs included) and `next` are indexed like the model's variables.
 */
export class Evaluator {
  private readonly known = new Map<Term, Outcome>();

  constructor(
    private readonly current: Value[],
    private readonly next: Value[],
  ) {}

  holds(term: Term): boolean {
    return this.outcome(term) === true;
  }

  /** The error that keeps the term from having a value, if there is one. */
  failure(term: Term): Failure | undefined {
    const outcome = this.outcome(term);
    return isFailure(outcome) ? outcome : undefined;
  }

  /** The term's value or, for a set, its members and the ends of its ranges. */
  values(term: Term): Value[] {
    return membersOf(this.outcome(term)).flat();
  }

  private outcome(term: Term): Outcome {
    return this.ready(term) ?? run(this.evaluate(term));
  }

  private ready(term: Term): Outcome | undefined {
    if (term.op === 'constant') return term.value;
    if (term.op === 'variable') return this.current[term.variable.index];
    if (term.op === 'next') return this.next[term.variable.index];
    if (term.op === 'equal' && term.operands.every(isLeaf))
      return this.ready(term.operands[0]) === this.ready(term.operands[1]);
    return term.op === 'failure' ? term : this.known.get(term);
  }

  private *evaluate(term: Term): Recursion<Outcome> {
    let result: Outcome | undefined;
    if (term.op === 'if') {
      const [condition, then, otherwise] = term.operands;
      const chosen = this.ready(condition) ?? (yield this.evaluate(condition));
      const branch = chosen ? then : otherwise;
      result = isFailure(chosen) ? chosen : (this.ready(branch) ?? (yield this.evaluate(branch)));
    } else {
      // An operand that decides a conjunction or a disjunction excuses a failure of another.
      const decisive = term.op === 'and' ? false : term.op === 'or' ? true : undefined;
      const outcomes: Outcome[] = [];
      for (const operand of term.operands) {
        const outcome = this.ready(operand) ?? (yield this.evaluate(operand));
        if (outcome === decisive) result = decisive;
        if (outcome === decisive) break;
        outcomes.push(outcome);
      }
      result ??= outcomes.find(isFailure) ?? combine(term, outcomes);
    }
    this.known.set(term, result);
    return result;
  }
}

function combine(term: Term, operands: Outcome[]): Outcome {
  switch (term.op) {
    case 'and':
    case 'or':
      return term.op === 'and';
    case 'union':
      return operands.flatMap(membersOf);
    case 'range':
      return [operands as [number, number]];
    case 'in':
      return membersOf(operands[0]).every((member) => includes(membersOf(operands[1]), member));
    case 'constant':
    case 'variable':
    case 'next':
    case 'failure':
    case 'if':
      throw new Error(`The variable or operator of a term "${term.op}" has no value`);
    default:
      return operate(term.op, term.type, operands as Value[]);
  }
}
