import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { isLargerThan } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { callsFrom } from '../threads/workspace';
import { mapSteps } from './draft';
import { Flattening } from './flattening';

/** A procedure is small if it has no more statements than this, and none of them is an `if` or has a larger term. */
const [SMALL_BODY, SMALL_TERM] = [3, 100];

function isSmall(body: Statement[]): boolean {
  return (
    body.length <= SMALL_BODY &&
    body.every((statement) =>
      statement.kind === 'assign' ? !isLargerThan(statement.value, SMALL_TERM) : statement.kind !== 'if',
    )
  );
}

/** Drops an assignment of a constant that a later one in the same stretch overwrites unread. */
function withoutOverwritten(body: Statement[]): Statement[] {
  if (body.length < 2) return body;
  const overwritten = new Set<number>();
  const kept: Statement[] = [];
  for (let index = body.length - 1; index >= 0; index--) {
    const statement = body[index];
    if (statement.kind === 'assign' && statement.value.kind === 'constant') {
      if (overwritten.has(statement.variable)) continue;
      overwritten.add(statement.variable);
    } else if (overwritten.size > 0 && (statement.kind !== 'mark' || statement.values)) overwritten.clear();
    kept.push(statement);
  }
  return kept.reverse();
}

/** Writes small and single-use procedures in place, and drops those that nothing calls. */
export function inlineProcedures(builder: SystemBuilder): void {
  const uses = new Map<number, number>();
  const steps = [builder.start, ...builder.commands.map(({ body }) => body)];
  for (const { procedure } of callsFrom(builder, steps.flat()))
    uses.set(procedure, (uses.get(procedure) ?? 0) + 1);
  const originals = builder.procedures.splice(0);
  const replacements = new Map<number, Statement[]>();
  const inline = (body: Statement[]): Statement[] => {
    if (body.length === 0) return body;
    const written: Statement[] = [];
    const write = (statement: Statement): void => void written.push(statement);
    for (const statement of body) {
      if (statement.kind === 'if')
        when(statement.test, inline(statement.then), inline(statement.otherwise)).forEach(write);
      else if (statement.kind !== 'call') write(statement);
      else replacements.get(statement.procedure)!.forEach(write);
    }
    return withoutOverwritten(written);
  };
  const flattening = new Flattening(builder);
  uses.forEach((count, procedure) => {
    const { name } = originals[procedure];
    const body = inline(originals[procedure].body);
    const isInlined = count === 1 || isSmall(body);
    replacements.set(procedure, isInlined ? body : [flattening.procedure(name, body)]);
  });
  mapSteps(builder, (body) => flattening.unnested(inline(body)));
}
