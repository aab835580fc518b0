import { forEachStatement, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { variablesIn } from '../../system/term';
import type { SystemBuilder } from '../core/builder';

export interface Footprint {
  reads: Set<number>;
  writes: Set<number>;
}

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

/** Tells which variables a body reads and writes, with the procedures that it calls. A queue counts as its length. */
export function footprints(builder: SystemBuilder): (body: Statement[]) => Footprint {
  const ofProcedure = new Map<number, Footprint>();
  const footprint = (body: Statement[]): Footprint => {
    const [reads, writes] = [new Set<number>(), new Set<number>()];
    const called = new Set<number>();
    forEachStatement(body, (statement) => {
      if (statement.kind === 'if') variablesIn(statement.test, reads);
      if (statement.kind === 'assign') variablesIn(statement.value, reads);
      if (statement.kind === 'assign' || statement.kind === 'choose') writes.add(statement.variable);
      if (statement.kind === 'send') for (const value of statement.values) variablesIn(value, reads);
      if (statement.kind === 'send' || statement.kind === 'take')
        writes.add(builder.queues[statement.queue].length);
      if (statement.kind === 'call') called.add(statement.procedure);
    });
    for (const procedure of called) {
      const inner = ofProcedure.get(procedure) ?? footprint(builder.procedures[procedure].body);
      ofProcedure.set(procedure, inner);
      for (const variable of inner.reads) reads.add(variable);
      for (const variable of inner.writes) writes.add(variable);
    }
    return { reads, writes };
  };
  return footprint;
}
