import { forEachStatement, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { isLargerThan } from '../data/propagation';
import type { SystemBuilder } from '../emit/builder';
import { entryOf } from '../maps';
import { mapBodies } from './draft';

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
    return isSmall(body) || uses[procedure] === 1
      ? body
      : [{ kind: 'call', procedure: kept.push({ name: originals[procedure].name, body }) - 1 }];
  };
  const inline = (body: Statement[]): Statement[] => {
    const written: Statement[] = [];
    const write = (statement: Statement): void => void written.push(statement);
    for (const statement of body) {
      if (statement.kind === 'if')
        when(statement.test, inline(statement.then), inline(statement.otherwise)).forEach(write);
      else if (statement.kind !== 'call') write(statement);
      else entryOf(replacements, statement.procedure, () => replacement(statement.procedure)).forEach(write);
    }
    return withoutOverwritten(written);
  };
  mapBodies(builder, inline);
  for (const procedure of kept) builder.procedures.push(procedure);
}
