// Bodies that pause in one step and go on in a later one: a caller that waits, or a state's `do`.
import type { Access } from '../../system/analysis/access';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { equals, FALSE, not, read, TRUE, type Term } from '../../system/term';
import { Resumables } from './resumable';
import { callsFrom, deepAccessAnalysis, type Workspace } from './workspace';

export interface Coroutine {
  /** Runs it from the beginning to its first pause. */
  start: Statement[];
  /** Runs it from one pause to the next. */
  resume: Statement[];
  /** Does whichever of the two is due. */
  advance: Statement[];
  isPaused: Term;
}

/** The coroutines of one thread, of which at most one is paused at a time. */
export class Coroutines {
  private readonly resumables: Resumables;
  private readonly accessOf: (body: Statement[]) => Access;
  /** For each scratch variable that is read after a pause, the variable that keeps it meanwhile. */
  private readonly keepers = new Map<number, number>();
  private readonly readLater = new Map<number, number[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly owner: string,
    private readonly isPause: (statement: Statement) => boolean,
  ) {
    this.resumables = new Resumables(workspace, owner, 'state', { isStop: isPause });
    this.accessOf = deepAccessAnalysis(workspace);
  }

  mayPause(body: Statement[]): boolean {
    return body.some((statement) => this.resumables.mayStop(statement));
  }

  /** `onPause` runs last in a step that pauses it. */
  of(name: string, body: Statement[], onPause: Statement[] = []): Coroutine {
    const { paused } = this.resumables;
    const { writes } = this.accessOf(body);
    for (const call of callsFrom(this.workspace, body, (known) => this.readLater.has(known)))
      this.readAfterPause([call]);
    const kept = [...new Set(this.readAfterPause(body))]
      .filter((variable) => this.workspace.variables[variable].lifetime === 'scratch' && writes.has(variable))
      .map((variable) => ({ variable, keeper: this.keeperOf(variable) }));
    const { run, position } = this.resumables.of(name, body);
    const save = kept.map(({ variable, keeper }) => assign(keeper, read(variable)));
    const restore = kept.flatMap(({ variable, keeper }) => [
      assign(variable, read(keeper)),
      assign(keeper, FALSE),
    ]);
    const proceed = [run, ...when(read(paused), [...save, ...onPause])];
    const isPaused = not(equals(position, 0));
    return {
      start: [assign(paused, FALSE), ...proceed],
      resume: [...restore, assign(paused, TRUE), ...proceed],
      advance: [...restore, assign(paused, isPaused), ...proceed],
      isPaused,
    };
  }

  /** Abandons whichever is paused. */
  abort(): Statement[] {
    return [...this.resumables.positions, ...this.keepers.values()].map((variable) =>
      assign(variable, FALSE),
    );
  }

  private keeperOf(variable: number): number {
    if (!this.keepers.has(variable)) {
      const original = this.workspace.variables[variable];
      this.keepers.set(
        variable,
        this.workspace.variable(this.owner, original.name, { ...original, lifetime: 'state' }),
      );
    }
    return this.keepers.get(variable)!;
  }

  private readAfterPause(body: Statement[]): number[] {
    const first = body.findIndex((statement) => this.resumables.mayStop(statement));
    if (first < 0) return [];
    const statement = body[first];
    const later = [...this.accessOf(body.slice(first + 1)).reads];
    if (statement.kind === 'if')
      return [...later, ...this.readAfterPause(statement.then), ...this.readAfterPause(statement.otherwise)];
    if (statement.kind !== 'call' || this.isPause(statement)) return later;
    const { procedure } = statement;
    if (!this.readLater.has(procedure))
      this.readLater.set(procedure, [
        ...new Set(this.readAfterPause(this.workspace.procedures[procedure].body)),
      ]);
    return [...later, ...this.readLater.get(procedure)!];
  }
}
