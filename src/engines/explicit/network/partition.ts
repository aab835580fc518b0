/** Splits a System into processes that share nothing but the queues through which they send to each other. */
import { accessAnalysis } from '../../../system/analysis/access';
import type { Valuation } from '../../../system/interpreter';
import { assign, rewriteStatements } from '../../../system/statement';
import type { Queue, System } from '../../../system/system';
import { FALSE, variablesIn } from '../../../system/term';
import { conjunctsOf } from '../compile/term-code';

/** Thrown where a System or a question is not of the form for which the reductions are argued. */
export class NotReducible extends Error {}

/** Undefined for what is not of the form that the reductions need. */
export function ifReducible<Result>(make: () => Result): Result | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof NotReducible) return undefined;
    throw error;
  }
}

export interface Part {
  commands: number[];
  /** Those of a queue that no other process uses are among them. */
  variables: number[];
  /** The queue that it takes from and others send to. */
  inbox?: Queue;
}

export interface Partition {
  parts: Part[];
  /** A flag that every guard wants clear, so that a step which sets it is the last. */
  halt?: number;
  /** The variables that have one value throughout. */
  constants: Set<number>;
}

class DisjointSets {
  private readonly parents: number[];

  constructor(size: number) {
    this.parents = [...Array(size).keys()];
  }

  find(item: number): number {
    const { parents } = this;
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  }

  join(items: number[]): void {
    for (const item of items) this.parents[this.find(item)] = this.find(items[0]);
  }
}

function haltingFlag({ commands, variables }: System): number | undefined {
  const wantedClear = commands.map(({ guard }) =>
    conjunctsOf(guard).flatMap((term) =>
      term.kind === 'not' && term.operand.kind === 'variable' ? term.operand.variable : [],
    ),
  );
  return wantedClear[0]?.findLast(
    (flag) => variables[flag].type === 'boolean' && wantedClear.every((flags) => flags.includes(flag)),
  );
}

/** For each variable, the commands that touch it. A send touches only its queue's length, and a take the head too. */
function usersOf(system: System): { users: number[][]; written: Set<number> } {
  const { commands, procedures } = rewriteStatements(system, (statement) =>
    statement.kind === 'take'
      ? [statement, assign(system.queues[statement.queue].slots[0][0], FALSE)]
      : [statement],
  );
  const queues = system.queues.map(({ length }) => ({ length, slots: [] }));
  const accessOf = accessAnalysis({ queues, procedures });
  const users = system.variables.map((): number[] => []);
  const written = new Set<number>();
  commands.forEach(({ guard, body }, command) => {
    const { reads, writes } = accessOf(body);
    for (const variable of variablesIn(guard, new Set([...reads, ...writes]))) users[variable].push(command);
    for (const variable of writes) written.add(variable);
  });
  return { users, written };
}

export function partition(system: System, starts: Valuation[]): Partition {
  const { variables, queues, commands } = system;
  if (variables.some(({ lifetime }) => lifetime === 'pulse') || queues.some(({ slots }) => !slots[0]?.length))
    throw new NotReducible();
  const halt = haltingFlag(system);
  const { users, written } = usersOf(system);
  const queued = new Set(queues.flatMap(({ length, slots }) => [length, ...slots.flat()]));
  const isState = (variable: number): boolean => variables[variable].lifetime === 'state';
  const plain = [...variables.keys()].filter((each) => isState(each) && !queued.has(each) && each !== halt);
  const constants = new Set(
    plain.filter((each) => !written.has(each) && starts.every((start) => start[each] === starts[0][each])),
  );
  const changing = plain.filter((variable) => !constants.has(variable) && users[variable].length > 0);

  const sets = new DisjointSets(commands.length);
  for (const variable of changing) sets.join(users[variable]);
  const owners = queues.map(({ length, slots }) => {
    const readers = slots.flat().flatMap((variable) => users[variable]);
    return readers.length > 0 ? readers : users[length];
  });
  for (const owning of owners) sets.join(owning);

  const parts = new Map<number, Part>();
  const partOf = (command: number): Part => {
    const root = sets.find(command);
    if (!parts.has(root)) parts.set(root, { commands: [], variables: [] });
    return parts.get(root)!;
  };
  for (const command of commands.keys()) partOf(command).commands.push(command);
  for (const variable of changing) partOf(users[variable][0]).variables.push(variable);
  queues.forEach((queue, index) => {
    if (owners[index].length === 0) return;
    const part = partOf(owners[index][0]);
    if (users[queue.length].every((command) => partOf(command) === part))
      part.variables.push(queue.length, ...queue.slots.flat().filter(isState));
    else if (part.inbox) throw new NotReducible();
    else part.inbox = queue;
  });
  if (parts.size < 2) throw new NotReducible();
  return { parts: [...parts.values()], halt, constants };
}
