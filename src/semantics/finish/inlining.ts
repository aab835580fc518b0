import { forEachStatement, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import type { SystemBuilder } from '../emit/builder';
import { mapBodies } from './draft';

const SMALL = 3;

/** Drops an assignment of a constant that a later one in the same stretch overwrites unread. */
function withoutOverwritten(body: Statement[]): Statement[] {
  const overwritten = new Set<number>();
  const kept: Statement[] = [];
  for (const statement of body.toReversed()) {
    if (statement.kind === 'assign' && statement.value.kind === 'constant') {
      if (overwritten.has(statement.variable)) continue;
      overwritten.add(statement.variable);
    } else if (statement.kind !== 'mark' || statement.values) overwritten.clear();
    kept.push(statement);
  }
  return kept.reverse();
}

/** Writes small and single-use procedures in place, and drops those that nothing calls. */
export function inlineProcedures(builder: SystemBuilder): void {
  const originals = builder.procedures.splice(0);
  const uses = originals.map(() => 0);
  const count = (body: Statement[]): void =>
    forEachStatement(body, (statement) => {
      if (statement.kind === 'call' && uses[statement.procedure]++ === 0)
        count(originals[statement.procedure].body);
    });
  for (const body of [builder.start, ...builder.commands.map((command) => command.body)]) count(body);

  const replacements = new Map<number, Statement[]>();
  const kept: typeof originals = [];
  const replacement = (procedure: number): Statement[] => {
    const body = inline(originals[procedure].body);
    const small = body.length <= SMALL && body.every(({ kind }) => kind !== 'if');
    return small || uses[procedure] === 1
      ? body
      : [{ kind: 'call', procedure: kept.push({ name: originals[procedure].name, body }) - 1 }];
  };
  const inline = (body: Statement[]): Statement[] =>
    withoutOverwritten(
      body.flatMap((statement) => {
        if (statement.kind === 'if')
          return when(statement.test, inline(statement.then), inline(statement.otherwise));
        if (statement.kind !== 'call') return [statement];
        if (!replacements.has(statement.procedure))
          replacements.set(statement.procedure, replacement(statement.procedure));
        return replacements.get(statement.procedure)!;
      }),
    );
  mapBodies(builder, inline);
  for (const procedure of kept) builder.procedures.push(procedure);
}
