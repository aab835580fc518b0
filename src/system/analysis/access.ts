import type { Statement, System } from '../system';
import { variablesIn } from '../term';

/** What some code may touch on any of its paths. A queue's variables are included, so variables alone decide conflicts. */
export interface Access {
  reads: Set<number>;
  writes: Set<number>;
  /** The queues that it sends to or takes from. */
  queues: Set<number>;
}

/** The parts of a System that bodies refer to. A System that is still being built has them too. */
export interface Declarations {
  queues: readonly { length: number; slots: number[][] }[];
  procedures: readonly { body: Statement[] }[];
}

function noAccess(): Access {
  return { reads: new Set(), writes: new Set(), queues: new Set() };
}

/**
 * Returns a function that gives the read and write sets of statements, through calls and queues. Each procedure is
 * analysed once, so its body must be complete by then. Values that are only shown count as no read.
 */
export function accessAnalysis({ queues, procedures }: Declarations): (body: Statement[]) => Access {
  const ofProcedures = new Map<number, Access>();

  function addQueue(queue: number, access: Access): void {
    if (access.queues.has(queue)) return;
    access.queues.add(queue);
    for (const variable of [queues[queue].length, ...queues[queue].slots.flat()]) {
      access.reads.add(variable);
      access.writes.add(variable);
    }
  }

  function addCall(procedure: number, access: Access): void {
    if (!ofProcedures.has(procedure))
      ofProcedures.set(procedure, add(procedures[procedure].body, noAccess()));
    const called = ofProcedures.get(procedure)!;
    for (const set of ['reads', 'writes', 'queues'] as const)
      for (const member of called[set]) access[set].add(member);
  }

  function add(body: Statement[], access: Access): Access {
    for (const statement of body) {
      switch (statement.kind) {
        case 'assign':
          variablesIn(statement.value, access.reads);
          access.writes.add(statement.variable);
          break;
        case 'if':
          variablesIn(statement.test, access.reads);
          add(statement.otherwise, add(statement.then, access));
          break;
        case 'choose':
          access.writes.add(statement.variable);
          break;
        case 'send':
          for (const value of statement.values) variablesIn(value, access.reads);
          addQueue(statement.queue, access);
          break;
        case 'take':
          variablesIn(statement.position, access.reads);
          addQueue(statement.queue, access);
          break;
        case 'call':
          addCall(statement.procedure, access);
          break;
      }
    }
    return access;
  }

  return (body) => add(body, noAccess());
}

/** For each command, what its guard and its body touch. */
export function commandAccesses(system: System): Access[] {
  const accessOf = accessAnalysis(system);
  return system.commands.map(({ guard, body }) => {
    const access = accessOf(body);
    variablesIn(guard, access.reads);
    return access;
  });
}

/** The variables that one writes and the other reads or writes. With none, the two commute. */
export function conflictsOf(first: Access, second: Access): number[] {
  const written = [...first.writes].filter(
    (variable) => second.reads.has(variable) || second.writes.has(variable),
  );
  const read = [...first.reads].filter(
    (variable) => second.writes.has(variable) && !first.writes.has(variable),
  );
  return [...written, ...read];
}
