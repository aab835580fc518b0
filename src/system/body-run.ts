import type { Statement, System } from './system';
import type { Term } from './term';

export type StatementOf<Kind extends Statement['kind']> = Statement & { kind: Kind };

/** The flow of control through a body. What its statements do is up to the subclass. */
export abstract class BodyRun {
  constructor(protected readonly system: System) {}

  protected abstract value(term: Term): number;
  protected abstract write(variable: number, value: number): void;
  protected abstract choose(statement: StatementOf<'choose'>): void;
  protected abstract send(statement: StatementOf<'send'>): void;
  protected abstract take(statement: StatementOf<'take'>): void;
  protected abstract mark(statement: StatementOf<'mark'>): void;

  protected test(term: Term): boolean {
    return this.value(term) !== 0;
  }

  protected run(body: Statement[]): void {
    for (const statement of body) {
      switch (statement.kind) {
        case 'assign':
          this.write(statement.variable, this.value(statement.value));
          break;
        case 'if':
          this.run(this.test(statement.test) ? statement.then : statement.otherwise);
          break;
        case 'call':
          this.run(this.system.procedures[statement.procedure].body);
          break;
        case 'choose':
          this.choose(statement);
          break;
        case 'send':
          this.send(statement);
          break;
        case 'take':
          this.take(statement);
          break;
        case 'mark':
          this.mark(statement);
          break;
      }
    }
  }
}
