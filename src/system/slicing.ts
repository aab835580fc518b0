import { rewriteStatements, when } from './statement';
import type { Statement, System } from './system';
import { FALSE, variablesIn } from './term';

/**
 * The System that engines search. Indices stay as they are: each sliced variable becomes a constant 0 that nothing reads
 * or writes. An `if` that reads a sliced variable holds only what is shown, so it goes too.
 */
export function withoutSliced(system: System): System {
  const isSliced = (variable: number): boolean => system.variables[variable].lifetime === 'sliced';
  const dropShownBranches = (body: Statement[]): Statement[] =>
    body.flatMap((statement) => {
      if (statement.kind !== 'if') return [statement];
      if ([...variablesIn(statement.test)].some(isSliced)) return [];
      return when(statement.test, dropShownBranches(statement.then), dropShownBranches(statement.otherwise));
    });
  const plain = rewriteStatements(system, (statement) => {
    if (statement.kind === 'mark') return [{ kind: 'mark', mark: statement.mark }];
    if (statement.kind === 'send') {
      const [fields] = system.queues[statement.queue].slots;
      return [
        {
          ...statement,
          values: statement.values.map((value, field) => (isSliced(fields[field]) ? FALSE : value)),
        },
      ];
    }
    return statement.kind === 'assign' && isSliced(statement.variable) ? [] : [statement];
  });
  return {
    ...plain,
    variables: system.variables.map((variable, index) =>
      isSliced(index)
        ? { name: variable.name, type: 'integer', min: 0, max: 0, initial: 0, lifetime: 'scratch' }
        : variable,
    ),
    start: dropShownBranches(plain.start),
    procedures: plain.procedures.map((procedure) => ({
      ...procedure,
      body: dropShownBranches(procedure.body),
    })),
    commands: plain.commands.map((command) => ({ ...command, body: dropShownBranches(command.body) })),
  };
}
