import type { Statement, System } from '../../../system/system';
import { variablesIn, type Term } from '../../../system/term';

export interface BodyFacts {
  /** Scratch variables that it may read before it writes them. Only these need to be zeroed first. */
  readFirst: Set<number>;
  /** Scratch variables that it writes on every path. */
  written: Set<number>;
  /** The most choices that one pass can make. */
  choices: number;
}

/** Returns a function that works out each body's facts once. */
export function bodyFacts(system: System): (body: Statement[]) => BodyFacts {
  const known = new Map<Statement[], BodyFacts>();
  const isScratch = (variable: number): boolean => system.variables[variable].lifetime === 'scratch';

  function analyse(body: Statement[]): BodyFacts {
    const facts: BodyFacts = { readFirst: new Set(), written: new Set(), choices: 0 };
    const readAll = (variables: Iterable<number>): void => {
      for (const variable of variables)
        if (isScratch(variable) && !facts.written.has(variable)) facts.readFirst.add(variable);
    };
    const readTerm = (term: Term): void => readAll(variablesIn(term));
    const write = (variable: number): void => {
      if (isScratch(variable)) facts.written.add(variable);
    };
    const runOneOf = (first: BodyFacts, second: BodyFacts): void => {
      readAll(first.readFirst);
      readAll(second.readFirst);
      for (const variable of first.written) if (second.written.has(variable)) write(variable);
      facts.choices += Math.max(first.choices, second.choices);
    };
    for (const statement of body) {
      switch (statement.kind) {
        case 'assign':
          readTerm(statement.value);
          write(statement.variable);
          break;
        case 'if':
          readTerm(statement.test);
          runOneOf(analyse(statement.then), analyse(statement.otherwise));
          break;
        case 'choose':
          write(statement.variable);
          facts.choices++;
          break;
        case 'send':
          statement.values.forEach(readTerm);
          break;
        case 'take':
          readTerm(statement.position);
          break;
        case 'call': {
          const called = factsOf(system.procedures[statement.procedure].body);
          runOneOf(called, called);
          break;
        }
        case 'mark':
          break;
      }
    }
    return facts;
  }

  function factsOf(body: Statement[]): BodyFacts {
    if (!known.has(body)) known.set(body, analyse(body));
    return known.get(body)!;
  }

  return factsOf;
}
