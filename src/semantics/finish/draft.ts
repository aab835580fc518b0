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

/** Replaces every body. */
export function mapBodies(builder: SystemBuilder, map: (body: Statement[]) => Statement[]): void {
  const start = map([...builder.start]);
  builder.start.length = 0;
  for (const statement of start) builder.start.push(statement);
  for (const holder of [...builder.procedures, ...builder.commands]) holder.body = map(holder.body);
}

/** Replaces each statement other than an `if`. */
export function mapStatements(builder: SystemBuilder, map: (statement: Statement) => Statement[]): void {
  const mapBody = (body: Statement[]): Statement[] =>
    body.flatMap((statement) =>
      statement.kind === 'if'
        ? when(statement.test, mapBody(statement.then), mapBody(statement.otherwise))
        : map(statement),
    );
  mapBodies(builder, mapBody);
}
