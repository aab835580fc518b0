import { BodyRun, type StatementOf } from './body-run';
import { IDLE, type Move, type Run, type Statement, type System } from './system';
import { applyArithmetic, applyComparison, type Term } from './term';

/** A value for each variable. */
export type Valuation = number[];

export interface PassedMark {
  mark: number;
  values: number[];
}

export interface Step {
  move: Move;
  state: Valuation;
  marks: PassedMark[];
}

export function evaluate(system: System, term: Term, state: Valuation): number {
  switch (term.kind) {
    case 'constant':
      return term.value;
    case 'variable':
      return state[term.variable];
    case 'not':
      return evaluate(system, term.operand, state) ? 0 : 1;
    case 'and':
      return Number(term.operands.every((operand) => evaluate(system, operand, state)));
    case 'or':
      return Number(term.operands.some((operand) => evaluate(system, operand, state)));
    case 'compare':
      return Number(
        applyComparison(
          term.operator,
          evaluate(system, term.left, state),
          evaluate(system, term.right, state),
        ),
      );
    case 'arithmetic':
      return applyArithmetic(
        term.operator,
        evaluate(system, term.left, state),
        evaluate(system, term.right, state),
      );
    case 'conditional':
      return evaluate(system, evaluate(system, term.test, state) ? term.then : term.otherwise, state);
    case 'enabled':
      return Number(term.commands.some((command) => isEnabled(system, command, state)));
  }
}

export function isEnabled(system: System, command: number, state: Valuation): boolean {
  if (command !== IDLE) return evaluate(system, system.commands[command].guard, state) !== 0;
  return system.commands.every(({ optional, guard }) => optional || !evaluate(system, guard, state));
}

/** One pass through a body. Where `given` runs out, each `choose` takes its least value. */
class Execution extends BodyRun {
  readonly state: Valuation;
  readonly marks: PassedMark[] = [];
  readonly choices: number[] = [];
  readonly offered: { min: number; max: number }[] = [];

  constructor(
    system: System,
    body: Statement[],
    before: Valuation,
    private readonly given: number[],
  ) {
    super(system);
    const { variables } = system;
    this.state = before.map((value, index) => (variables[index].lifetime === 'pulse' ? 0 : value));
    this.run(body);
    variables.forEach(({ lifetime }, index) => {
      if (lifetime === 'scratch') this.state[index] = 0;
    });
  }

  step(command: number): Step {
    return { move: { command, choices: this.choices }, state: this.state, marks: this.marks };
  }

  protected value(term: Term): number {
    return evaluate(this.system, term, this.state);
  }

  protected write(variable: number, value: number): void {
    const { name, min, max, lifetime } = this.system.variables[variable];
    if (lifetime !== 'sliced' && !(value >= min && value <= max)) {
      throw new Error(`The System gives ${name} the value ${value}, outside ${min}..${max}.`);
    }
    this.state[variable] = value;
  }

  protected choose(statement: StatementOf<'choose'>): void {
    const choice = this.given[this.choices.length] ?? statement.min;
    this.state[statement.variable] = Math.min(statement.max, Math.max(statement.min, choice));
    this.choices.push(this.state[statement.variable]);
    this.offered.push(statement);
  }

  protected send({ queue, values }: StatementOf<'send'>): void {
    const { length, slots } = this.system.queues[queue];
    this.write(length, this.state[length] + 1);
    const slot = slots[this.state[length] - 1];
    values.forEach((term, field) => this.write(slot[field], this.value(term)));
  }

  protected take({ queue, position }: StatementOf<'take'>): void {
    const { length, slots } = this.system.queues[queue];
    for (let index = this.value(position); index < this.state[length]; index++) {
      const next = slots.at(index + 1);
      slots[index].forEach((variable, field) => (this.state[variable] = next ? this.state[next[field]] : 0));
    }
    this.write(length, this.state[length] - 1);
  }

  protected mark({ mark, values }: StatementOf<'mark'>): void {
    this.marks.push({ mark, values: values?.map((term) => this.value(term)) ?? [] });
  }
}

function* outcomes(system: System, command: number, body: Statement[], before: Valuation): Generator<Step> {
  for (let given: number[] = []; ;) {
    const execution = new Execution(system, body, before, given);
    yield execution.step(command);
    const { choices, offered } = execution;
    const last = choices.findLastIndex((choice, index) => choice < offered[index].max);
    if (last < 0) return;
    given = [...choices.slice(0, last), choices[last] + 1];
  }
}

function exactOutcome(system: System, move: Move, body: Statement[], before: Valuation): Step | undefined {
  const execution = new Execution(system, body, before, move.choices);
  const same =
    execution.choices.length === move.choices.length &&
    execution.choices.every((choice, index) => choice === move.choices[index]);
  return same ? execution.step(move.command) : undefined;
}

function bodyOf(system: System, command: number): Statement[] {
  return command === IDLE ? [] : system.commands[command].body;
}

function beforeStart(system: System): Valuation {
  return system.variables.map(({ initial }) => initial);
}

/** Every outcome of `start`. Their `move.command` is IDLE. */
export function initialSteps(system: System): Generator<Step> {
  return outcomes(system, IDLE, system.start, beforeStart(system));
}

/** Undefined when the choices do not fit. */
export function performStart(system: System, choices: number[]): Step | undefined {
  return exactOutcome(system, { command: IDLE, choices }, system.start, beforeStart(system));
}

/** Every outcome of one command, or none when it is disabled. */
export function* commandSteps(system: System, command: number, state: Valuation): Generator<Step> {
  if (isEnabled(system, command, state)) yield* outcomes(system, command, bodyOf(system, command), state);
}

/** Every step from a state, with the idle step last where it is possible. */
export function* nextSteps(system: System, state: Valuation): Generator<Step> {
  for (let command = 0; command < system.commands.length; command++)
    yield* commandSteps(system, command, state);
  yield* commandSteps(system, IDLE, state);
}

/** Undefined when the command is unknown or disabled, or the choices do not fit. */
export function performMove(system: System, state: Valuation, move: Move): Step | undefined {
  const known = move.command === IDLE || move.command in system.commands;
  if (!known || !isEnabled(system, move.command, state)) return undefined;
  return exactOutcome(system, move, bodyOf(system, move.command), state);
}

/** The start and the steps of a run, without regard to time; or the number of the first that is not possible. */
export function stepsOf(system: System, { startChoices, moves }: Run): Step[] | number {
  const start = performStart(system, startChoices);
  if (!start) return 0;
  const steps = [start];
  for (const move of moves) {
    const step = performMove(system, steps[steps.length - 1].state, move);
    if (!step) return steps.length;
    steps.push(move.at === undefined ? step : { ...step, move });
  }
  return steps;
}

/** Equal for two valuations when they are the same state. */
export function stateKey(system: System, state: Valuation): string {
  return state.filter((_, index) => system.variables[index].lifetime !== 'sliced').join();
}
