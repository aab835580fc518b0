import type { Statement } from '../../system/system';
import { newProcedure, type Workspace } from './workspace';

export interface Thread {
  body: Statement[];
  /** The variable of the region that it runs in. A thread that changes another's has left their common state. */
  region?: number;
}

/** Threads whose order UML leaves open. */
export interface Fork {
  owner: string;
  threads: Thread[];
  /** Variables that are no reason to try another order. */
  ignores?(variable: number): boolean;
  /** Says that only one order is followed. The others differ in these variables. */
  inOneOrder(variables: number[]): Statement[];
}

/** Records which parts of a step are concurrent. They are written one after another until `interleave` has run. */
export class Concurrency {
  /** By procedure. */
  readonly forks = new Map<number, Fork>();
  readonly atoms = new Set<number>();
  readonly alternatives = new Set<number>();

  constructor(readonly workspace: Workspace) {}

  fork(name: string, fork: Fork): Statement[] {
    const threads = fork.threads.filter(({ body }) => body.length > 0);
    const sequence = threads.flatMap(({ body }) => body);
    if (threads.length < 2) return sequence;
    const call = newProcedure(this.workspace, name, sequence);
    this.forks.set(call.procedure, { ...fork, threads });
    return [call];
  }

  /** A behaviour: no other thread runs between its statements. */
  atom(name: string, body: Statement[]): Statement[] {
    return this.wrapped(name, body, this.atoms);
  }

  /** Statements of which at most one does anything. */
  oneOf(name: string, body: Statement[]): Statement[] {
    return body.length < 2 ? body : this.wrapped(name, body, this.alternatives);
  }

  private wrapped(name: string, body: Statement[], kind: Set<number>): Statement[] {
    if (body.length === 0) return [];
    const call = newProcedure(this.workspace, name, body);
    kind.add(call.procedure);
    return [call];
  }
}
