import type { Diagnostic } from '../../source/diagnostic';
import { assign } from '../../system/statement';
import type { Command, Procedure, Queue, Statement, Variable } from '../../system/system';
import { isFalse, TRUE, type Term } from '../../system/term';
import type { Assumption, Bound, CommandMeaning, MarkMeaning } from '../lowered';

export interface DraftVariable extends Variable {
  owner: string;
  /**
   * `control` keeps its range by construction. The others become sliced variables when nothing depends on them, and
   * assignments to them are checked: against the `declared` range, or against one that is `inferred`.
   */
  role: 'control' | 'declared' | 'inferred';
}

export interface DraftCommand extends Command {
  meaning: CommandMeaning;
  /** The name of its weak-fairness group. */
  fairness?: string;
}

/** A condition whose change from false to true, in any object's step, runs `onRise` in that step. */
export interface Watch {
  owner: string;
  condition: Term;
  onRise: Statement[];
}

/** Collects the parts of a System, with their meanings. `finish/` turns it into a Lowered. */
export class SystemBuilder {
  readonly variables: DraftVariable[] = [];
  readonly queues: Queue[] = [];
  readonly procedures: Procedure[] = [];
  readonly start: Statement[] = [];
  readonly commands: DraftCommand[] = [];
  readonly markMeanings: MarkMeaning[] = [];
  readonly bounds: Bound[] = [];
  readonly watches: Watch[] = [];
  readonly assumptions = new Map<string, Assumption>();
  readonly diagnostics = new Map<string, Diagnostic>();
  /** Marks that matter only while one of these variables does. With none, the mark is only for show. */
  readonly incidentalMarks = new Map<number, number[]>();
  readonly cut: number;
  private readonly cache = new Map<string, unknown>();
  private readonly postponed: (() => void)[] = [];
  private readonly unwrittenBodies: (() => void)[] = [];

  constructor() {
    this.cut = this.flag('', 'cut');
  }

  /** The same result for the same key, made on first use. */
  once<T>(key: string, make: () => T): T {
    const known = this.cache.get(key);
    if (known !== undefined || this.cache.has(key)) return known as T;
    const made = make();
    this.cache.set(key, made);
    return made;
  }

  /** A new variable: by default a control integer that is part of the state and starts at 0. */
  variable(owner: string, name: string, traits: Partial<DraftVariable>): number {
    const defaults = {
      type: 'integer',
      min: 0,
      max: 0,
      initial: 0,
      lifetime: 'state',
      role: 'control',
    } as const;
    return this.variables.push({ ...defaults, owner, name, ...traits }) - 1;
  }

  flag(owner: string, name: string, lifetime: Variable['lifetime'] = 'state'): number {
    return this.variable(owner, name, { type: 'boolean', max: 1, lifetime });
  }

  /** `fields` describes the variables of one entry. */
  queue(
    owner: string,
    name: string,
    capacity: number,
    fields: (Partial<DraftVariable> & { name: string })[],
  ): number {
    const length = this.variable(owner, `${name} length`, { max: capacity });
    const slots = Array.from({ length: capacity }, (_, position) =>
      fields.map((field) =>
        this.variable(owner, '', { ...field, name: `${name} ${position} ${field.name}`.trim() }),
      ),
    );
    return this.queues.push({ name: `${owner} ${name}`, length, slots }) - 1;
  }

  /** A call of the procedure with this key. Small and single-use procedures are written in place later. */
  call(key: string, name: string, make: () => Statement[]): Statement {
    return this.once(`()${key}`, (): Statement => {
      const body = make();
      return { kind: 'call', procedure: this.procedures.push({ name, body }) - 1 };
    });
  }

  /** As `call`, for a body that can be written only when the rest of the model has been lowered. */
  callLater(key: string, name: string, make: () => Statement[]): Statement {
    return this.call(key, name, () => {
      const body: Statement[] = [];
      this.unwrittenBodies.push(() => body.push(...make()));
      return body;
    });
  }

  /** Runs after every object's `build`, and before the bodies of `callLater` are written. */
  later(task: () => void): void {
    this.postponed.push(task);
  }

  runPostponed(): void {
    for (const task of this.postponed) task();
    for (const write of this.unwrittenBodies) write();
  }

  /** Environment commands are optional; any other is weakly fair in its `fairness` group. */
  command(name: string, guard: Term, body: Statement[], meaning: CommandMeaning, fairness?: string): void {
    if (isFalse(guard)) return;
    this.commands.push({ name, guard, body, optional: meaning.cause === 'environment', meaning, fairness });
  }

  /** One mark for each distinct meaning. */
  markOf(markMeaning: MarkMeaning): number {
    return this.once(JSON.stringify(markMeaning), () => this.markMeanings.push(markMeaning) - 1);
  }

  mark(markMeaning: MarkMeaning, values?: Term[]): Statement {
    const mark = this.markOf(markMeaning);
    return values?.length ? { kind: 'mark', mark, values } : { kind: 'mark', mark };
  }

  /** A mark that does not by itself keep the conditions around it in the search. */
  incidentalMark(markMeaning: MarkMeaning, dependsOn: number[], values?: Term[]): Statement {
    const mark = this.markOf(markMeaning);
    this.incidentalMarks.set(mark, [...(this.incidentalMarks.get(mark) ?? []), ...dependsOn]);
    return this.mark(markMeaning, values);
  }

  /** Lists an assumption, and gives the mark that says a step rests on it. */
  assume(object: string, assumption: Assumption): MarkMeaning {
    if (!this.assumptions.has(assumption.id)) this.assumptions.set(assumption.id, assumption);
    return { kind: 'assumed', object, assumption: assumption.id };
  }

  /** For an assumption that no statement can mark: every run rests on it from its start. */
  assumeThroughout(object: string, assumption: Assumption): void {
    this.start.push(this.mark(this.assume(object, assumption)));
  }

  /** Ends the run as cut. Whatever follows in the step is skipped. */
  passBound(bound: Omit<Bound, 'mark'>): Statement[] {
    const mark = this.markOf({ kind: 'cut', object: bound.object, bound: bound.key });
    this.once(`bound ${bound.key}`, () => this.bounds.push({ ...bound, mark }));
    return [{ kind: 'mark', mark }, assign(this.cut, TRUE)];
  }

  report(diagnostic: Diagnostic): void {
    this.diagnostics.set(`${diagnostic.element} ${diagnostic.message}`, diagnostic);
  }

  /** A located warning about an ill-formed element. Its message states how the element is read. */
  readAs(code: string, element: { id: string; position?: Diagnostic['position'] }, message: string): void {
    const { id, position } = element;
    this.report({ severity: 'warning', code, message, element: id, position });
    this.assume('', { id: `${code} ${id}`, effect: 'reading', text: message, element: id, position });
  }
}
