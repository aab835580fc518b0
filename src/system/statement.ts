import type { Queue, Statement, System } from './system';
import { arithmetic, compare, constant, equals, isFalse, isTrue, not, read, type Term } from './term';

export function assign(variable: number, value: Term): Statement {
  return { kind: 'assign', variable, value };
}

/** An `if`, or no statement where it would do nothing. */
export function when(test: Term, then: Statement[], otherwise: Statement[] = []): Statement[] {
  if (isTrue(test)) return then;
  if (isFalse(test)) return otherwise;
  if (then.length > 0) return [{ kind: 'if', test, then, otherwise }];
  return otherwise.length > 0 ? [{ kind: 'if', test: not(test), then: otherwise, otherwise: [] }] : [];
}

/** Visits nested statements too, but not the bodies of called procedures. */
export function forEachStatement(body: Statement[], visit: (statement: Statement) => void): void {
  for (const statement of body) {
    visit(statement);
    if (statement.kind === 'if') {
      forEachStatement(statement.then, visit);
      forEachStatement(statement.otherwise, visit);
    }
  }
}

export function bodiesOf(system: System): Statement[][] {
  return [
    system.start,
    ...system.procedures.map(({ body }) => body),
    ...system.commands.map(({ body }) => body),
  ];
}

/** Replaces each statement other than an `if`, in every body. */
export function rewriteStatements(system: System, rewrite: (statement: Statement) => Statement[]): System {
  const rewriteBody = (body: Statement[]): Statement[] =>
    body.flatMap((statement) =>
      statement.kind === 'if'
        ? when(statement.test, rewriteBody(statement.then), rewriteBody(statement.otherwise))
        : rewrite(statement),
    );
  return {
    ...system,
    start: rewriteBody(system.start),
    procedures: system.procedures.map((procedure) => ({ ...procedure, body: rewriteBody(procedure.body) })),
    commands: system.commands.map((command) => ({ ...command, body: rewriteBody(command.body) })),
  };
}

/** A `send` as plain assignments. */
export function expandSend(queue: Queue, values: Term[]): Statement[] {
  const fill = queue.slots.flatMap((slot, position) =>
    when(
      equals(queue.length, position),
      slot.map((variable, field) => assign(variable, values[field])),
    ),
  );
  return [...fill, assign(queue.length, arithmetic('+', read(queue.length), constant(1)))];
}

/** A `take` as plain assignments. Neither `position` nor a send's values may read the queue itself. */
export function expandTake(queue: Queue, position: Term): Statement[] {
  const shift = queue.slots.flatMap((slot, index) => {
    const next = queue.slots.at(index + 1);
    const moves = slot.map((variable, field) => assign(variable, next ? read(next[field]) : constant(0)));
    return when(compare('<=', position, constant(index)), moves);
  });
  return [...shift, assign(queue.length, arithmetic('-', read(queue.length), constant(1)))];
}
