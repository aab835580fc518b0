/**
 * Takes the counters out of the processes that have too many local states to tabulate. A test of one may go either way,
 * so the result has every run of the System and more. New marks record what each step does to a counter.
 */
import { boundOf } from '../../../system/analysis/term-bounds';
import { commandSteps, initialSteps, type Step } from '../../../system/interpreter';
import { bodiesOf, forEachStatement, when } from '../../../system/statement';
import type { Move, Run, Statement, System, Variable } from '../../../system/system';
import { and, not, or, read, variablesIn, type Term } from '../../../system/term';
import { NotReducible, type Partition } from '../network/partition';

/** A variable with no more values than this is kept, and takes any of them where a counter would decide. */
const FEW_VALUES = 8;
const MOST_COMBINATIONS = 1000;

export interface CounterNote {
  variable: number;
  /** `set` without a value gives any. The last two say what a test has shown of it. */
  kind: 'add' | 'set' | 'atLeast' | 'atMost';
  value?: number;
}

export interface WithoutCounters {
  system: System;
  counters: Set<number>;
  /** By mark. */
  notes: Map<number, CounterNote>;
  /** The commands whose guards have become weaker. */
  loosened: Set<number>;
}

type Path = { move: Move; marks: number[] }[];

function sizeOf({ min, max }: Variable): number {
  return max - min + 1;
}

function readsAny(term: Term, variables: Set<number>): boolean {
  return [...variablesIn(term)].some((variable) => variables.has(variable));
}

function countersOf(system: System, { parts }: Partition): Set<number> {
  const { variables, queues } = system;
  const queued = new Set(queues.flatMap(({ length, slots }) => [length, ...slots.flat()]));
  const isWide = (variable: number): boolean =>
    sizeOf(variables[variable]) > FEW_VALUES && !queued.has(variable);
  const counters = new Set(
    parts.flatMap((part) => {
      const own = part.variables.filter((variable) => isWide(variable) && !variables[variable].labels);
      const combinations = own.reduce((product, variable) => product * sizeOf(variables[variable]), 1);
      return combinations > MOST_COMBINATIONS ? own : [];
    }),
  );
  for (let known = 0; known < counters.size;) {
    known = counters.size;
    for (const body of bodiesOf(system)) {
      forEachStatement(body, (statement) => {
        if (statement.kind === 'assign' && isWide(statement.variable) && readsAny(statement.value, counters))
          counters.add(statement.variable);
      });
    }
  }
  return counters;
}

/** A term as `variable + offset`. */
function offsetForm(term: Term): { variable: number; offset: number } | undefined {
  if (term.kind === 'variable') return { variable: term.variable, offset: 0 };
  if (term.kind !== 'arithmetic' || term.left.kind !== 'variable' || term.right.kind !== 'constant')
    return undefined;
  if (term.operator !== '+' && term.operator !== '-') return undefined;
  return {
    variable: term.left.variable,
    offset: term.operator === '+' ? term.right.value : -term.right.value,
  };
}

function effectOf(variable: number, value: Term): CounterNote {
  const form = offsetForm(value);
  if (form?.variable === variable) return { variable, kind: 'add', value: form.offset };
  return { variable, kind: 'set', value: value.kind === 'constant' ? value.value : undefined };
}

/** What is known where a test is true. If it is a disjunction, nothing. */
function lessonOf(test: Term): CounterNote | undefined {
  const form = test.kind === 'compare' && offsetForm(test.left);
  if (!form || test.right.kind !== 'constant' || test.operator === '==' || test.operator === '!=')
    return undefined;
  const margin = { '>': 1, '>=': 0, '<=': 0, '<': -1 }[test.operator];
  const kind = test.operator.startsWith('>') ? 'atLeast' : 'atMost';
  return { variable: form.variable, kind, value: test.right.value - form.offset + margin };
}

export function withoutCounters(given: System, partition: Partition): WithoutCounters {
  const counters = countersOf(given, partition);
  const [notes, loosened] = [new Map<number, CounterNote>(), new Set<number>()];
  if (counters.size === 0) return { system: given, counters, notes, loosened };
  const [variables, marks] = [[...given.variables], [...given.marks]];
  const isUnknown = (term: Term): boolean => readsAny(term, counters);
  const scratch = (min: number, max: number): number =>
    variables.push({
      name: 'any',
      type: 'integer',
      min: Math.min(0, min),
      max: Math.max(0, max),
      initial: 0,
      lifetime: 'scratch',
    }) - 1;
  const coin = scratch(0, 1);
  const noted = (note?: CounterNote): Statement[] => {
    if (!note || !counters.has(note.variable)) return [];
    notes.set(marks.length, note);
    return [{ kind: 'mark', mark: marks.push('counter') - 1 }];
  };
  const anyValue = (like: number, variable = like): Statement => {
    if (sizeOf(variables[like]) > FEW_VALUES) throw new NotReducible();
    return { kind: 'choose', variable, min: variables[like].min, max: variables[like].max };
  };

  const rewriteTest = ({ test, then, otherwise }: Statement & { kind: 'if' }): Statement[] => {
    if (!isUnknown(test)) return when(test, rewrite(then), rewrite(otherwise));
    const [may, must] = [boundOf(test, isUnknown, true), boundOf(test, isUnknown, false)];
    return [
      ...when(and(may, not(must)), [anyValue(coin)]),
      ...when(
        or(must, and(may, read(coin))),
        [...noted(lessonOf(test)), ...rewrite(then)],
        [...noted(lessonOf(not(test))), ...rewrite(otherwise)],
      ),
    ];
  };
  const rewriteSend = (send: Statement & { kind: 'send' }): Statement[] => {
    const choices: Statement[] = [];
    const values = send.values.map((value, field) => {
      if (!isUnknown(value)) return value;
      const slot = given.queues[send.queue].slots[0][field];
      const variable = scratch(variables[slot].min, variables[slot].max);
      choices.push(anyValue(slot, variable));
      return read(variable);
    });
    return [...choices, { ...send, values }];
  };
  const rewrite = (body: Statement[]): Statement[] =>
    body.flatMap((statement): Statement[] => {
      switch (statement.kind) {
        case 'assign':
          if (counters.has(statement.variable)) return noted(effectOf(statement.variable, statement.value));
          return [isUnknown(statement.value) ? anyValue(statement.variable) : statement];
        case 'choose':
          return counters.has(statement.variable)
            ? noted({ variable: statement.variable, kind: 'set' })
            : [statement];
        case 'if':
          return rewriteTest(statement);
        case 'send':
          return rewriteSend(statement);
        case 'take':
          if (isUnknown(statement.position)) throw new NotReducible();
          return [statement];
        case 'mark':
          return [{ kind: 'mark', mark: statement.mark }];
        case 'call':
          return [statement];
      }
    });

  const system: System = {
    ...given,
    variables,
    marks,
    start: rewrite(given.start),
    procedures: given.procedures.map((procedure) => ({ ...procedure, body: rewrite(procedure.body) })),
    commands: given.commands.map((command, index) => {
      if (isUnknown(command.guard)) loosened.add(index);
      return { ...command, guard: boundOf(command.guard, isUnknown, true), body: rewrite(command.body) };
    }),
  };
  return { system, counters, notes, loosened };
}

function isSubsequence(part: number[], whole: number[]): boolean {
  return whole.reduce((matched, item) => matched + Number(item === part[matched]), 0) >= part.length;
}

/** The System's own run with the same commands and marks, if its counters allow one. It lacks the choices made for them. */
export function runWithCounters(system: System, start: Path[number], path: Path): Run | undefined {
  const alike = (outcomes: Iterable<Step>, { move, marks }: Path[number]): Step | undefined => {
    const own = marks.filter((mark) => mark < system.marks.length).join();
    for (const step of outcomes)
      if (isSubsequence(step.move.choices, move.choices) && step.marks.map(({ mark }) => mark).join() === own)
        return step;
    return undefined;
  };
  const first = alike(initialSteps(system), start);
  const moves: Move[] = [];
  let step = first;
  for (const wanted of path) {
    step &&= alike(commandSteps(system, wanted.move.command, step.state), wanted);
    if (step) moves.push(step.move);
  }
  return step && { startChoices: first!.move.choices, moves };
}
