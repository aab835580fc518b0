/**
 * Runs a command knowing only its process's variables and the head of its inbox. Each test for room in an inbox goes
 * both ways. A command that looks at any more of an inbox is refused, so the outcomes are exact.
 */
import { BodyRun, type StatementOf } from '../../../system/body-run';
import { evaluate, type Valuation } from '../../../system/interpreter';
import { expandSend, expandTake } from '../../../system/statement';
import type { System } from '../../../system/system';
import { isFalse, subterms, type Term } from '../../../system/term';
import { NotReducible, type Partition } from './partition';

/** An entry in the inbox of a process, which must have room for `ahead` more entries before it. */
export interface Place {
  to: number;
  ahead: number;
}

export interface Outcome {
  choices: number[];
  /** The values of the process's variables. Undefined when the step halts the System. */
  after?: number[];
  takes: boolean;
  sends: (Place & { entry: number[] })[];
  /** The place for which it finds no room, and the marks that it passes from there on. */
  overflow?: Place & { marks: number[] };
  marks: number[];
}

interface Decision {
  value: number;
  max: number;
}

export class LocalExecution extends BodyRun {
  /** Whether the last command has looked at the inbox, on any of its paths. */
  hasReadHead = false;
  /** For each variable of an inbox, the process that owns it. */
  private readonly inboxOf = new Map<number, number>();
  private readonly readsHeadCache = new Map<Term, boolean>();
  private readonly values: Valuation;
  private readonly changed: number[] = [];
  private outcome!: Outcome;
  private decisions: Decision[] = [];
  private decided = 0;
  private room?: Place;
  private isEmpty = true;

  /** `base` has the values of the constants. */
  constructor(
    system: System,
    private readonly partition: Partition,
    private readonly process: number,
    private readonly base: Valuation,
  ) {
    super(system);
    this.values = [...base];
    partition.parts.forEach(({ inbox }, owner) => {
      for (const variable of inbox ? [inbox.length, ...inbox.slots.flat()] : [])
        this.inboxOf.set(variable, owner);
    });
  }

  /** `head` is undefined for an empty inbox. */
  outcomes(command: number, before: number[], head: number[] | undefined, most: number): Outcome[] {
    const { guard, body } = this.system.commands[command];
    const { halt, parts } = this.partition;
    const outcomes: Outcome[] = [];
    this.decisions = [];
    this.hasReadHead = false;
    do {
      this.begin(before, head);
      if (!this.value(guard)) break;
      this.run(body);
      const halts = halt !== undefined && this.values[halt] !== 0;
      if (this.room || (this.outcome.overflow && !halts)) throw new NotReducible();
      if (!halts) this.outcome.after = parts[this.process].variables.map((variable) => this.values[variable]);
      if (outcomes.push(this.outcome) > most) throw new NotReducible();
    } while (this.nextCombination());
    return outcomes;
  }

  private begin(before: number[], head?: number[]): void {
    const { values, base, changed } = this;
    const { variables, inbox } = this.partition.parts[this.process];
    for (const variable of changed.splice(0)) values[variable] = base[variable];
    variables.forEach((variable, index) => (values[variable] = before[index]));
    if (inbox) values[inbox.length] = head ? 1 : 0;
    inbox?.slots[0].forEach((variable, field) => (values[variable] = head?.[field] ?? 0));
    this.isEmpty = !head;
    this.decided = 0;
    this.outcome = { choices: [], takes: false, sends: [], marks: [] };
  }

  private nextCombination(): boolean {
    const last = this.decisions.findLastIndex(({ value, max }) => value < max);
    if (last < 0) return false;
    this.decisions.length = last + 1;
    this.decisions[last].value++;
    return true;
  }

  private decide(min: number, max: number): number {
    return (this.decisions[this.decided++] ??= { value: min, max }).value;
  }

  private readsHead(term: Term): boolean {
    const { inbox } = this.partition.parts[this.process];
    if (term.kind === 'variable' && this.inboxOf.has(term.variable)) {
      if (!inbox?.slots[0].includes(term.variable)) throw new NotReducible();
      return true;
    }
    const isOnLength =
      term.kind === 'compare' && term.left.kind === 'variable' && term.left.variable === inbox?.length;
    if (isOnLength && isFalse(term.right)) return true;
    return subterms(term).filter((subterm) => this.readsHead(subterm)).length > 0;
  }

  protected value(term: Term): number {
    const { outcome, readsHeadCache } = this;
    if (!readsHeadCache.has(term)) readsHeadCache.set(term, this.readsHead(term));
    if (readsHeadCache.get(term)) {
      if (outcome.takes || outcome.sends.some(({ to }) => to === this.process)) throw new NotReducible();
      this.hasReadHead = true;
    }
    return evaluate(this.system, term, this.values);
  }

  /** A process alone has states that the System never reaches, and there a value may leave its range. */
  private checked(variable: number, value: number): number {
    const { min, max } = this.system.variables[variable];
    if (!(value >= min && value <= max)) throw new NotReducible();
    return value;
  }

  protected write(variable: number, value: number): void {
    if (this.inboxOf.has(variable)) throw new NotReducible();
    this.values[variable] = this.checked(variable, value);
    this.changed.push(variable);
  }

  /** The owner of the inbox, where a term is `length < capacity`. */
  private inboxTestedBy(term: Term): number | undefined {
    if (term.kind !== 'compare' || term.operator !== '<') return undefined;
    const { left, right } = term;
    if (left.kind !== 'variable' || right.kind !== 'constant') return undefined;
    const owner = this.inboxOf.get(left.variable);
    const inbox = owner === undefined ? undefined : this.partition.parts[owner].inbox;
    return inbox?.length === left.variable && inbox.slots.length === right.value ? owner : undefined;
  }

  protected override test(term: Term): boolean {
    const to = this.inboxTestedBy(term);
    if (to === undefined) return this.value(term) !== 0;
    const { outcome } = this;
    if (this.room || outcome.overflow) throw new NotReducible();
    const taken = to === this.process && outcome.takes ? 1 : 0;
    const place = { to, ahead: outcome.sends.filter((send) => send.to === to).length - taken };
    if (this.decide(0, 1) === 0) this.room = place;
    else outcome.overflow = { ...place, marks: [] };
    return !outcome.overflow;
  }

  protected send({ queue: index, values }: StatementOf<'send'>): void {
    const queue = this.system.queues[index];
    const to = this.inboxOf.get(queue.length);
    if (to === undefined) return this.run(expandSend(queue, values));
    if (this.room?.to !== to) throw new NotReducible();
    const entry = values.map((term, field) => this.checked(queue.slots[0][field], this.value(term)));
    this.outcome.sends.push({ ...this.room, entry });
    this.room = undefined;
  }

  protected take({ queue: index, position }: StatementOf<'take'>): void {
    const queue = this.system.queues[index];
    if (!this.inboxOf.has(queue.length)) return this.run(expandTake(queue, position));
    if (!isFalse(position) || this.isEmpty || this.outcome.takes || this.room) throw new NotReducible();
    this.outcome.takes = true;
  }

  protected choose({ variable, min, max }: StatementOf<'choose'>): void {
    this.outcome.choices.push(this.decide(min, max));
    this.write(variable, this.outcome.choices.at(-1)!);
  }

  protected mark({ mark }: StatementOf<'mark'>): void {
    this.outcome.marks.push(mark);
    this.outcome.overflow?.marks.push(mark);
  }
}
