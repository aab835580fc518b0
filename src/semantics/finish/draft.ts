import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import type { SystemBuilder } from '../emit/builder';

export function allBodies(builder: SystemBuilder): Statement[][] {
  return [
    builder.start,
    ...builder.procedures.map(({ body }) => body),
    ...builder.commands.map(({ body }) => body),
  ];
}

function mapStart(builder: SystemBuilder, map: (body: Statement[]) => Statement[]): void {
  const start = map([...builder.start]);
  builder.start.length = 0;
  for (const statement of start) builder.start.push(statement);
}

/** Replaces the start and the body of each command. */
export function mapSteps(builder: SystemBuilder, map: (body: Statement[]) => Statement[]): void {
  mapStart(builder, map);
  for (const command of builder.commands) command.body = map(command.body);
}

/** Replaces every body. */
export function mapBodies(builder: SystemBuilder, map: (body: Statement[]) => Statement[]): void {
  mapStart(builder, map);
  for (const holder of [...builder.procedures, ...builder.commands]) holder.body = map(holder.body);
}

/** Replaces each statement other than an `if`, unless `map` gives nothing for it. */
export function mapStatements(
  builder: SystemBuilder,
  map: (statement: Statement) => Statement[] | undefined,
): void {
  const mapIf = (statement: Extract<Statement, { kind: 'if' }>): Statement[] | undefined => {
    const then = mapBody(statement.then);
    const otherwise = mapBody(statement.otherwise);
    const isSame = then === statement.then && otherwise === statement.otherwise;
    return isSame ? undefined : when(statement.test, then, otherwise);
  };
  // Most bodies do not change, and are not copied.
  const mapBody = (body: Statement[]): Statement[] => {
    let mapped: Statement[] | undefined;
    for (let index = 0; index < body.length; index++) {
      const statement = body[index];
      const replacement = statement.kind === 'if' ? mapIf(statement) : map(statement);
      if (replacement) (mapped ??= body.slice(0, index)).push(...replacement);
      else mapped?.push(statement);
    }
    return mapped ?? body;
  };
  mapBodies(builder, mapBody);
}
