// A body has no loops and no recursion, so where it stands is one number for each procedure that is under way.
// One copy of the body serves both to start it and to resume it: while `paused` is set it skips every statement,
// and follows those numbers to the stop at which it goes on. The copy is as large as the original, and a constant more.
import { assign, when } from '../../system/statement';
import type { Statement, Variable } from '../../system/system';
import { and, compare, constant, equals, FALSE, not, or, read, TRUE, type Term } from '../../system/term';
import { Nesting } from './nesting';
import { callsFrom, newProcedure, type Call, type Workspace } from './workspace';

export interface Stops {
  /** Whether a thread pauses before this statement. */
  isStop(statement: Statement): boolean;
  /** The statements in which a procedure may stop, where those are not its body. */
  inside?(procedure: number): Statement[] | undefined;
  /** The resumable form of a procedure that is not rewritten statement by statement. */
  replace?(procedure: number): Statement[] | undefined;
}

export interface ResumableBody {
  /** With `paused` clear it starts, and with `paused` set it resumes. It leaves `paused` set if it pauses. */
  run: Call;
  /** The number of the place where it is paused, or 0. */
  position: number;
}

export class Resumables {
  readonly paused: number;
  /** The position variables of all bodies made so far. */
  readonly positions: number[] = [];
  private readonly nesting: Nesting;
  private readonly copies = new Map<number, Call>();
  private readonly stopping = new Map<number, boolean>();

  /** `lifetime` is `state` where a pause may outlast the step. */
  constructor(
    private readonly workspace: Workspace,
    private readonly owner: string,
    private readonly lifetime: Variable['lifetime'],
    private readonly stops: Stops,
  ) {
    this.nesting = new Nesting(workspace.procedures);
    this.paused = workspace.variable(owner, 'paused', { type: 'boolean', max: 1, lifetime: 'scratch' });
  }

  mayStop(statement: Statement): boolean {
    if (this.stops.isStop(statement)) return true;
    if (statement.kind === 'if')
      return [statement.then, statement.otherwise].some((body) => body.some((inner) => this.mayStop(inner)));
    if (statement.kind !== 'call') return false;
    if (this.stopping.has(statement.procedure)) return this.stopping.get(statement.procedure)!;
    for (const { procedure } of callsFrom(this.workspace, [statement], (known) => this.stopping.has(known))) {
      const body = this.stops.inside?.(procedure) ?? this.workspace.procedures[procedure].body;
      if (!this.stopping.has(procedure))
        this.stopping.set(
          procedure,
          body.some((inner) => this.mayStop(inner)),
        );
    }
    return this.stopping.get(statement.procedure)!;
  }

  of(name: string, body: Statement[]): ResumableBody {
    const { workspace, paused } = this;
    const position = workspace.variable(this.owner, `place in ${name}`, { lifetime: this.lifetime });
    this.positions.push(position);
    const running = not(read(paused));
    let places = 0;

    const rewriteOne = (statement: Statement): Statement[] => {
      if (this.stops.isStop(statement)) {
        const place = ++places;
        return when(
          equals(position, place),
          [assign(position, FALSE), assign(paused, FALSE), statement],
          when(running, [assign(position, constant(place)), assign(paused, TRUE)]),
        );
      }
      if (statement.kind === 'if') {
        const before = places;
        const then = rewrite(statement.then);
        const inThen = places > before ? within(position, before + 1, places) : FALSE;
        const test = or(and(read(paused), inThen), and(running, statement.test));
        return when(test, then, rewrite(statement.otherwise));
      }
      const place = ++places;
      return when(or(running, equals(position, place)), [
        ...this.nesting.deeper(name, () => [this.copyOf((statement as Call).procedure)]),
        ...when(read(paused), [assign(position, constant(place))], [assign(position, FALSE)]),
      ]);
    };
    const rewrite = (statements: Statement[]): Statement[] => {
      const rewritten: Statement[] = [];
      let plain: Statement[] = [];
      for (const statement of statements) {
        if (this.mayStop(statement)) {
          rewritten.push(...when(running, plain), ...rewriteOne(statement));
          plain = [];
        } else plain.push(statement);
      }
      return [...rewritten, ...when(running, plain)];
    };

    const run = newProcedure(workspace, name, rewrite(body));
    workspace.variables[position].max = places;
    return { run, position };
  }

  private copyOf(procedure: number): Call {
    if (!this.copies.has(procedure)) {
      const { name, body } = this.workspace.procedures[procedure];
      const replaced = this.stops.replace?.(procedure);
      this.copies.set(
        procedure,
        replaced ? newProcedure(this.workspace, name, replaced) : this.of(name, body).run,
      );
    }
    return this.copies.get(procedure)!;
  }
}

function within(variable: number, first: number, last: number): Term {
  return first === last
    ? equals(variable, first)
    : and(compare('>=', read(variable), constant(first)), compare('<=', read(variable), constant(last)));
}
