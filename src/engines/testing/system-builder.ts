import type { Formula } from '../../system/question';
import type { Command, Statement, System, Variable } from '../../system/system';
import type { Term } from '../../system/term';

/** Builds a System piece by piece. Each method returns the index of what it adds. */
export class SystemBuilder {
  readonly system: System;

  constructor(name = 'test') {
    this.system = {
      name,
      variables: [],
      queues: [],
      procedures: [],
      start: [],
      commands: [],
      marks: [],
      fairness: [],
      justice: [],
    };
  }

  integer(name: string, min: number, max: number, rest: Partial<Variable> = {}) {
    const initial = Math.min(max, Math.max(min, 0));
    return (
      this.system.variables.push({ name, type: 'integer', min, max, initial, lifetime: 'state', ...rest }) - 1
    );
  }

  boolean(name: string, rest: Partial<Variable> = {}) {
    return this.integer(name, 0, 1, { type: 'boolean', ...rest });
  }

  /** Its values are the labels' positions. */
  enumeration(name: string, labels: string[], rest: Partial<Variable> = {}) {
    return this.integer(name, 0, labels.length - 1, { labels: { ...labels }, ...rest });
  }

  /** Each field of an entry runs from 0 to its maximum. */
  queue(name: string, capacity: number, fieldMaxima: number[]) {
    const length = this.integer(`${name}.length`, 0, capacity);
    const slots = Array.from({ length: capacity }, (_, position) =>
      fieldMaxima.map((max, field) => this.integer(`${name}[${position}].${field}`, 0, max)),
    );
    return this.system.queues.push({ name, length, slots }) - 1;
  }

  procedure(name: string, body: Statement[]) {
    return this.system.procedures.push({ name, body }) - 1;
  }

  command(name: string, guard: Term, body: Statement[], traits: Partial<Command> = {}) {
    return this.system.commands.push({ name, guard, body, optional: false, ...traits }) - 1;
  }

  mark(description: string) {
    return this.system.marks.push(description) - 1;
  }

  timer(name: string, running: Term, earliest: number, latest = earliest) {
    const started = this.mark(`start ${name}`);
    const timer =
      (this.system.timers ??= []).push({ name, running, started, earliest, latest, fair: true }) - 1;
    return { timer, start: pass(started) };
  }

  fair(name: string, commands: number[]) {
    return this.system.fairness.push({ name, commands }) - 1;
  }
}

export const choose = (variable: number, min: number, max: number): Statement => ({
  kind: 'choose',
  variable,
  min,
  max,
});
export const send = (queue: number, ...values: Term[]): Statement => ({ kind: 'send', queue, values });
export const take = (queue: number, position: Term): Statement => ({ kind: 'take', queue, position });
export const call = (procedure: number): Statement => ({ kind: 'call', procedure });
export const pass = (mark: number): Statement => ({ kind: 'mark', mark });

export const atom = (term: Term): Formula => ({ kind: 'atom', atom: term });

/** `under('AG', p)` is `A G p`; `!` stands for `not`. */
export function under(operators: string, operand: Formula): Formula {
  return [...operators].reduceRight<Formula>(
    (inner, letter) => ({
      kind: letter === '!' ? 'not' : (letter as 'X' | 'F' | 'G' | 'A' | 'E'),
      operand: inner,
    }),
    operand,
  );
}

export function joined(
  left: Formula,
  kind: Extract<Formula, { left: Formula }>['kind'],
  right: Formula,
): Formula {
  return { kind, left, right };
}
