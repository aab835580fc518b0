// How statements use variables, in enough detail to see that two behaviours commute.
import { forEachStatement } from '../../system/statement';
import type { Statement } from '../../system/system';
import { variablesIn, type Term } from '../../system/term';
import { callsFrom, type Workspace } from './workspace';

/** Two uses of a variable commute if they are the same, and no `write`. */
export type Use = 'read' | 'raise' | 'lower' | `set ${number}` | 'write';
export type Uses = Map<number, Use>;

/** Stands for the order of the marks that an observer follows. */
const OBSERVED_ORDER = -1;

export function commute(first: Use, second: Use): boolean {
  return first === second && first !== 'write';
}

/** The variables on which the order of the two matters. */
export function clashes(first: Uses, second: Uses): number[] {
  return [...first]
    .filter(([variable, use]) => second.has(variable) && !commute(use, second.get(variable)!))
    .map(([variable]) => variable);
}

function stepOf(variable: number, value: Term): Use | undefined {
  if (value.kind !== 'arithmetic' || (value.operator !== '+' && value.operator !== '-')) return undefined;
  const { left, right } = value;
  if (left.kind !== 'variable' || left.variable !== variable || right.kind !== 'constant') return undefined;
  return right.value >= 0 === (value.operator === '+') ? 'raise' : 'lower';
}

/** Scratch variables are left out, since a behaviour writes its own before it reads them. */
export function useAnalysis(
  { variables, queues, procedures }: Workspace,
  isObserved: (mark: number) => boolean = () => false,
): (body: Statement[]) => Uses {
  const ofProcedures = new Map<number, Uses>();

  function usesOf(body: Statement[]): Uses {
    const uses: Uses = new Map();
    const note = (variable: number, use: Use): void => {
      if (variables[variable]?.lifetime !== 'scratch')
        uses.set(variable, (uses.get(variable) ?? use) === use ? use : 'write');
    };
    const noteReads = (term: Term): void => variablesIn(term).forEach((variable) => note(variable, 'read'));
    forEachStatement(body, (statement) => {
      switch (statement.kind) {
        case 'assign': {
          const { variable, value } = statement;
          const step = stepOf(variable, value);
          if (!step) noteReads(value);
          return note(variable, step ?? (value.kind === 'constant' ? `set ${value.value}` : 'write'));
        }
        case 'if':
          return noteReads(statement.test);
        case 'choose':
          return note(statement.variable, 'write');
        case 'send':
          statement.values.forEach(noteReads);
          return note(queues[statement.queue].length, 'write');
        case 'take':
          return note(queues[statement.queue].length, 'write');
        case 'mark':
          return isObserved(statement.mark) ? note(OBSERVED_ORDER, 'write') : undefined;
        case 'call':
          return ofProcedures.get(statement.procedure)!.forEach((use, variable) => note(variable, use));
      }
    });
    return uses;
  }

  return (body) => {
    for (const { procedure } of callsFrom({ procedures }, body, (known) => ofProcedures.has(known)))
      if (!ofProcedures.has(procedure)) ofProcedures.set(procedure, usesOf(procedures[procedure].body));
    return usesOf(body);
  };
}
