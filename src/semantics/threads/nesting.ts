import type { Procedure, Statement } from '../../system/system';

/** How many levels of a nest are handled by recursion. */
export const MAX_NESTING = 24;

/** A procedure whose body is written when it is first asked for. */
class PostponedProcedure implements Procedure {
  private written?: Statement[];

  constructor(
    readonly name: string,
    private readonly write: () => Statement[],
  ) {}

  get body(): Statement[] {
    return (this.written ??= this.write());
  }

  set body(body: Statement[]) {
    this.written = body;
  }
}

/** Writes the statements of a nest of any depth within a small stack, such as a browser gives to a worker. */
export class Nesting {
  private depth = 0;
  private readonly postponed: Procedure[] = [];

  constructor(private readonly procedures: Procedure[]) {}

  /** The statements that `write` gives. Deep in a nest they are a call, of a procedure that is written afterwards. */
  deeper(name: string, write: () => Statement[]): Statement[] {
    if (this.depth >= MAX_NESTING) {
      const procedure = new PostponedProcedure(name, () => this.at(1, write));
      this.postponed.push(procedure);
      return [{ kind: 'call', procedure: this.procedures.push(procedure) - 1 }];
    }
    const statements = this.at(this.depth + 1, write);
    if (this.depth === 0) this.catchUp();
    return statements;
  }

  private at(depth: number, write: () => Statement[]): Statement[] {
    const outer = this.depth;
    this.depth = depth;
    const statements = write();
    this.depth = outer;
    return statements;
  }

  /** Writes the bodies that were put off, and those that they put off in turn. */
  private catchUp(): void {
    for (const procedure of this.postponed) void procedure.body;
    this.postponed.length = 0;
  }
}
