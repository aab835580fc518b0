import type { ElementId } from '../../model/element';
import type { Diagnostic } from '../../source/diagnostic';
import { assign } from '../../system/statement';
import type { Command, Procedure, Queue, Statement, Timer, Variable } from '../../system/system';
import { isFalse, TRUE, type Term } from '../../system/term';
import type { Assumption, Bound, CommandMeaning, MarkMeaning, OpenQuestion, TimerMeaning } from '../lowered';
import { addTo, entryOf } from '../maps';
import { Concurrency } from '../threads/concurrency';
import { Nesting } from '../threads/nesting';
import { newProcedure } from '../threads/workspace';
import { Variant } from '../variant';

export interface DraftVariable extends Variable {
  owner: string;
  /**
   * `control` keeps its range by construction. The others become sliced variables when nothing depends on them, and
   * assignments to them are checked: against the `declared` range, or against one that is `inferred`.
   */
  role: 'control' | 'declared' | 'inferred';
}

export interface DraftCommand extends Omit<Command, 'owner'> {
  meaning: CommandMeaning;
  /** The name of its weak-fairness group. */
  fairness?: string;
}

export interface DraftTimer extends Pick<Timer, 'name' | 'started' | 'earliest' | 'latest'> {
  index: number;
  /** The variable. */
  running: number;
  /** Whether the model gives its delay. */
  isKnown: boolean;
  /** Its delay is a bare number, in a notation that gives that no unit. */
  lacksUnit: boolean;
  meaning: TimerMeaning;
}

/** A condition whose change from false to true, in any object's step, runs `onRise` in that step. */
export interface Watch {
  owner: string;
  condition: Term;
  onRise: Statement[];
  /** It counts as false before the start, whatever the variables' first values. */
  risesAtStart?: boolean;
}

export type AssumptionNote = Omit<Assumption, 'effect'>;

export interface AssumptionUse {
  /** It can influence a verdict only through these variables. */
  onlyIf?: number[];
  /** For display. */
  values?: Term[];
  /** For a free guard: the condition whose truth the first value is. */
  claim?: string;
}

function markStatement(mark: number, values: Term[] | undefined): Statement {
  return values?.length ? { kind: 'mark', mark, values } : { kind: 'mark', mark };
}

/** Collects the parts of a System, with their meanings. `finish/` turns it into a Lowered. */
export class SystemBuilder {
  readonly variables: DraftVariable[] = [];
  readonly queues: Queue[] = [];
  /** By owner. */
  readonly queuesOf = new Map<string, number[]>();
  readonly procedures: Procedure[] = [];
  readonly start: Statement[] = [];
  readonly commands: DraftCommand[] = [];
  readonly timers: DraftTimer[] = [];
  readonly timersOfUnknownDelay: DraftTimer[] = [];
  readonly markMeanings: MarkMeaning[] = [];
  readonly bounds: Bound[] = [];
  readonly watches: Watch[] = [];
  readonly assumptions = new Map<string, Assumption>();
  /** Assumptions whose marks are placed when all bodies are written. */
  readonly assumedElements = new Map<string, { element?: ElementId; mark: Statement }>();
  readonly openQuestions = new Map<string, OpenQuestion>();
  readonly diagnostics = new Map<string, Diagnostic>();
  /** Marks that matter only while one of these variables does. With none, the mark is only for show. */
  readonly incidentalMarks = new Map<number, number[]>();
  readonly cut: number;
  readonly nesting = new Nesting(this.procedures);
  readonly concurrency: Concurrency = new Concurrency(this);
  /** The point at which a caller waits. `suspendAtCalls` ends the step there. */
  readonly awaitReply = newProcedure(this, 'await the reply', []);
  /** The point of the start at which variables have their first values, and no behaviour has run. */
  readonly initialised = newProcedure(this, 'initialised', []);
  private readonly calls = new Map<string, Statement>();
  private readonly marks = new Map<string, number>();
  private readonly boundKeys = new Set<string>();
  private readonly postponed: (() => void)[] = [];
  private readonly unwrittenBodies: (() => void)[] = [];

  constructor(private readonly variant = new Variant({})) {
    this.cut = this.flag('', 'cut');
  }

  /** A new variable: by default a control integer that is part of the state and starts at 0. */
  variable(owner: string, name: string, traits: Partial<DraftVariable>): number {
    const {
      type = 'integer',
      min = 0,
      max = 0,
      initial = 0,
      lifetime = 'state',
      role = 'control',
      labels,
    } = traits;
    return (
      this.variables.push({
        owner: traits.owner ?? owner,
        name: traits.name ?? name,
        type,
        min,
        max,
        initial,
        lifetime,
        role,
        labels,
      }) - 1
    );
  }

  flag(owner: string, name: string, lifetime: Variable['lifetime'] = 'state'): number {
    return this.variable(owner, name, { type: 'boolean', max: 1, lifetime });
  }

  /** A temporary that says which way a step has gone. It is sliced away with what it guards. */
  branchFlag(owner: string, name: string): number {
    return this.variable(owner, name, { type: 'boolean', lifetime: 'scratch', role: 'inferred' });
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
    addTo(this.queuesOf, owner, this.queues.length);
    return this.queues.push({ name: `${owner} ${name}`, length, slots }) - 1;
  }

  /** A call of the procedure with this key. Small and single-use procedures are written in place later. */
  call(key: string, name: string, make: () => Statement[]): Statement {
    return entryOf(this.calls, key, (): Statement => {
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

  /** Environment commands are optional; any other is weakly fair in its `fairness` group, or gives that name to its timer's fairness. */
  command(name: string, guard: Term, body: Statement[], meaning: CommandMeaning, fairness?: string): void {
    if (isFalse(guard)) return;
    this.commands.push({ name, guard, body, optional: meaning.cause === 'environment', meaning, fairness });
  }

  /** One mark for each distinct meaning. */
  markOf(markMeaning: MarkMeaning): number {
    return entryOf(this.marks, JSON.stringify(markMeaning), () => this.markMeanings.push(markMeaning) - 1);
  }

  mark(markMeaning: MarkMeaning, values?: Term[]): Statement {
    return markStatement(this.markOf(markMeaning), values);
  }

  /** A mark that does not by itself keep the conditions around it in the search. */
  incidentalMark(markMeaning: MarkMeaning, dependsOn: number[], values?: Term[]): Statement {
    const mark = this.markOf(markMeaning);
    const variables = entryOf(this.incidentalMarks, mark, () => []);
    for (const variable of dependsOn) variables.push(variable);
    return markStatement(mark, values);
  }

  /** The mark for a step that may do more than the real one, and never less. */
  overApproximate(object: string, note: AssumptionNote, use: AssumptionUse = {}): Statement {
    return this.approximation(object, { ...note, effect: 'adds-runs' }, use);
  }

  /** The mark for a step that may differ from the real one in any way. */
  assume(object: string, note: AssumptionNote, use: AssumptionUse = {}): Statement {
    return this.approximation(object, { ...note, effect: 'hides-runs' }, use);
  }

  /** For where no statement is at hand: it is marked where its element is entered or fired, or else at the start. */
  assumeAt(object: string, note: AssumptionNote, effect: Assumption['effect'] = 'hides-runs'): void {
    const mark = this.approximation(object, { ...note, effect }, {});
    this.assumedElements.set(note.id, { element: note.element, mark });
  }

  private approximation(
    object: string,
    assumption: Assumption,
    { onlyIf, values, claim }: AssumptionUse,
  ): Statement {
    entryOf(this.assumptions, assumption.id, () => assumption);
    const meaning = { kind: 'assumed', object, assumption: assumption.id, ...(claim && { claim }) } as const;
    return onlyIf ? this.incidentalMark(meaning, onlyIf, values) : this.mark(meaning, values);
  }

  /** Lists a question that the file leaves open, and says whether this lowering gives it the other reading. */
  otherReading(question: OpenQuestion): boolean {
    entryOf(this.openQuestions, question.id, () => question);
    return this.variant.hasOtherReading(question.id);
  }

  /** Ends the run as cut. Whatever follows in the step is skipped. */
  passBound(bound: Omit<Bound, 'mark'>): Statement[] {
    const mark = this.markOf({ kind: 'cut', object: bound.object, bound: bound.key });
    if (!this.boundKeys.has(bound.key)) this.bounds.push({ ...bound, mark });
    this.boundKeys.add(bound.key);
    return [{ kind: 'mark', mark }, assign(this.cut, TRUE)];
  }

  report(diagnostic: Diagnostic): void {
    this.diagnostics.set(`${diagnostic.element} ${diagnostic.message}`, diagnostic);
  }

  /** A located warning about an ill-formed element. Its message states how the element is read, which is an assumption. */
  readAs(code: string, element: { id: string; position?: Diagnostic['position'] }, message: string): void {
    const { id, position } = element;
    this.report({ severity: 'warning', code, message, element: id, position });
    this.assumeAt('', { id: `${code} ${id}`, kind: 'ill-formed', text: message, element: id, position });
  }
}
