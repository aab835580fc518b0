import { isEnabled, performMove, type Valuation } from '../../system/interpreter';
import type { Question } from '../../system/question';
import { IDLE, type Move, type Run } from '../../system/system';
import type { SmvTrace, SmvValue } from '../../smv/checker/result';
import { evaluator } from './elimination';
import type { Encoding } from './encoding';
import type { Effect } from './execution';
import type { Declaration, Expression } from './expressions';

/** A state of a trace, with the inputs that leave it. */
interface Instant {
  state: Valuation;
  values: Map<Expression, number>;
}

function numberOf(value: SmvValue | undefined, { sort, min, max }: Declaration): number | undefined {
  const number = typeof sort === 'object' ? sort.min + sort.names.indexOf(String(value)) : Number(value);
  return number >= min && number <= max ? number : undefined;
}

function instantsOf({ declarations, expressions, system }: Encoding, trace: SmvTrace): Instant[] | undefined {
  const [stateColumns, inputColumns] = [trace.stateVariables, trace.inputVariables].map(
    (names) => new Map(names.map((name, column) => [name, column])),
  );
  const variables = declarations.states.map(
    (declaration) => declaration && expressions.variable('state', declaration),
  );
  const instants = trace.steps.map((step): Instant => {
    const values = new Map<Expression, number>();
    for (const input of declarations.inputs) {
      const value = numberOf(step.input?.[inputColumns.get(input.name)!], input);
      if (value !== undefined) values.set(expressions.variable('input', input), value);
    }
    const state = declarations.states.map((declaration, variable) => {
      if (!declaration) return system.variables[variable].initial;
      const value = numberOf(step.state[stateColumns.get(declaration.name)!], declaration) ?? NaN;
      values.set(variables[variable]!, value);
      return value;
    });
    return { state, values };
  });
  return instants.length > 0 && !instants.some(({ state }) => state.includes(NaN)) ? instants : undefined;
}

function choicesOf(
  { expressions }: Encoding,
  { choices }: Effect,
  values: Map<Expression, number>,
): number[] {
  const valueOf = evaluator(expressions, values);
  return choices.filter(({ reached }) => valueOf(reached)).map(({ value }) => valueOf(value));
}

/** Some command that the inputs allow, and that the interpreter confirms. */
function moveBetween(encoding: Encoding, { state, values }: Instant, after: Valuation): Move | undefined {
  const { system, selector, expressions } = encoding;
  const selection = selector && values.get(expressions.variable('input', selector));
  const changed = system.variables.findIndex(
    ({ lifetime }, at) => lifetime === 'state' && state[at] !== after[at],
  );
  for (const command of [IDLE, ...system.commands.keys()]) {
    const { effect } = encoding.commandAt(command);
    if (changed >= 0 && !effect.values.has(changed)) continue;
    if (selection !== undefined && selection !== encoding.selectionOf(command)) continue;
    if (!isEnabled(system, command, state)) continue;
    const move = { command, choices: choicesOf(encoding, effect, values) };
    if (performMove(system, state, move)?.state.every((value, at) => value === after[at])) return move;
  }
  return undefined;
}

function runThrough(encoding: Encoding, instants: Instant[], loopStart?: number): Run | undefined {
  const start = new Map(instants[0].values);
  if (!encoding.initial.solve(start)) return undefined;
  const afters = [...instants.slice(1), ...(loopStart === undefined ? [] : [instants[loopStart]])];
  const moves = afters.map(({ state }, index) => moveBetween(encoding, instants[index], state));
  if (!moves.every((move) => move !== undefined)) return undefined;
  const run = { startChoices: choicesOf(encoding, encoding.start, start), moves };
  return loopStart === undefined ? run : { ...run, loopStart };
}

/** The trace shows a state from which a step can pass the mark. That step is added here. */
function runToMark(encoding: Encoding, instants: Instant[], marks: number[]): Run | undefined {
  const atStart = new Map<Expression, number>();
  if (encoding.passingAtStart(marks).solve(atStart))
    return { startChoices: choicesOf(encoding, encoding.start, atStart), moves: [] };
  const passing = [...encoding.passing(marks)];
  for (const [index, { values }] of instants.entries()) {
    const valueOf = evaluator(encoding.expressions, values);
    const command = passing.find(([, condition]) => valueOf(condition))?.[0];
    if (command === undefined) continue;
    const run = runThrough(encoding, instants.slice(0, index + 1));
    run?.moves.push({ command, choices: choicesOf(encoding, encoding.commands[command].effect, values) });
    return run;
  }
  return undefined;
}

/** Undefined when the trace is no path of this model. */
export function decodeTrace(encoding: Encoding, trace: SmvTrace, question?: Question): Run | undefined {
  const instants = instantsOf(encoding, trace);
  if (!instants) return undefined;
  if (question?.kind === 'neverMarked') return runToMark(encoding, instants, question.marks);
  const isFinite = question?.kind === 'invariant' || question?.kind === 'recoverable';
  return runThrough(encoding, instants, isFinite ? undefined : trace.loopStart);
}
