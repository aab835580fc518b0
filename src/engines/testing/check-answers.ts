import {
  evaluate,
  isEnabled,
  performMove,
  performStart,
  stateKey,
  type Step,
} from '../../system/interpreter';
import type { Formula, Question } from '../../system/question';
import type { Run, System } from '../../system/system';
import { strongFairnessOf } from '../../system/time/timers';
import type { Answer, EngineLimits, EngineReport } from '../engine';
import { connect, Reference, unfold } from './reference';

export function generousLimits(rest: Partial<EngineLimits> = {}): EngineLimits {
  return { deadline: Date.now() + 100_000, ...rest };
}

/** The run's steps, `start` first, or what is wrong with it. */
function replay(system: System, run: Run): Step[] | string {
  const first = performStart(system, run.startChoices);
  if (!first) return 'its start choices do not fit';
  const steps = [first];
  for (const move of run.moves) {
    const step = performMove(system, steps.at(-1)!.state, move);
    if (!step) return `move ${steps.length - 1} (${JSON.stringify(move)}) is impossible`;
    steps.push(step);
  }
  if (run.loopStart === undefined) return steps;
  const closes =
    run.loopStart < run.moves.length &&
    stateKey(system, steps[run.loopStart].state) === stateKey(system, steps.at(-1)!.state);
  return closes ? steps : 'its loop does not close';
}

function isFair(system: System, loop: Step[]) {
  const served = (commands: number[]) =>
    loop.some(
      ({ move, state }) =>
        commands.includes(move.command) || !commands.some((command) => isEnabled(system, command, state)),
    );
  const passes = (wanted: number[]) =>
    loop.some(({ marks }) => marks.some(({ mark }) => wanted.includes(mark)));
  return (
    strongFairnessOf(system).every(
      ({ possible, requested, taken }) =>
        passes(taken) || !(passes(requested) || loop.some(({ state }) => evaluate(system, possible, state))),
    ) &&
    system.fairness.every(({ commands }) => served(commands)) &&
    system.justice.every((term) => loop.some(({ state }) => evaluate(system, term, state)))
  );
}

/** An LTL formula's truth at each position of a lasso, whose last position is followed by `loopStart`. */
function truthOnLasso(system: System, formula: Formula, steps: Step[], loopStart: number): boolean[] {
  if (formula.kind === 'atom') return steps.map(({ state }) => evaluate(system, formula.atom, state) !== 0);
  const left = truthOnLasso(system, 'left' in formula ? formula.left : formula.operand, steps, loopStart);
  const right = 'right' in formula ? truthOnLasso(system, formula.right, steps, loopStart) : left;
  const after = (position: number) => (position + 1 < steps.length ? position + 1 : loopStart);
  if (formula.kind === 'not') return left.map((value) => !value);
  if (formula.kind === 'X') return left.map((_, position) => left[after(position)]);
  if (formula.kind.length > 1)
    return left.map((value, position) => connect(formula.kind, value, right[position]));
  const values = steps.map(() => !'FU'.includes(formula.kind));
  for (let round = 0; round < 2; round++)
    for (let position = steps.length - 1; position >= 0; position--)
      values[position] = unfold(formula.kind, left[position], right[position], values[after(position)]);
  return values;
}

/** What is wrong with a run as evidence, as far as the run alone can tell. It needs no search. */
export function runProblem(system: System, question: Question, run: Run): string | undefined {
  const steps = replay(system, run);
  if (typeof steps === 'string') return steps;
  const last = steps.at(-1)!;
  const loop = run.loopStart === undefined ? undefined : steps.slice(run.loopStart + 1);
  switch (question.kind) {
    case 'invariant':
      return evaluate(system, question.condition, last.state)
        ? 'it ends where the invariant holds'
        : undefined;
    case 'neverMarked':
      return last.marks.some(({ mark }) => question.marks.includes(mark))
        ? undefined
        : 'it ends without the mark';
    case 'recoverable':
      return evaluate(system, question.goal, last.state) ? 'it ends in the goal' : undefined;
    case 'acyclic':
      if (!loop) return 'it has no loop';
      return loop.every(({ move }) => question.commands.includes(move.command))
        ? undefined
        : 'its loop strays';
    case 'ltl':
      if (!loop) return 'it has no loop';
      if (!isFair(system, loop)) return 'its loop is unfair';
      return truthOnLasso(system, question.formula, steps.slice(0, -1), run.loopStart!)[0]
        ? 'it satisfies the formula'
        : undefined;
    case 'ctl':
      return loop && !isFair(system, loop) ? 'its loop is unfair' : undefined;
  }
}

export interface Strictness {
  /** Runs for `invariant`, `neverMarked` and `recoverable` are as short as can be. */
  shortest?: boolean;
  /** The run of a false `A` or a true `E` shows the outermost operator at work. Default: true. */
  explainsCtl?: boolean;
  /** Questions whose failure needs no run. */
  runsNotNeeded?: number[];
}

/** Whether the run bears out (for `E`) or breaks (for `A`) the path formula, given the truth of its operands. */
function showsPath(reference: Reference, path: Formula, states: number[], run: Run, truth: boolean) {
  if (path.kind === 'atom') return false;
  const left = reference.ctl('left' in path ? path.left : path.operand);
  const right = 'right' in path ? reference.ctl(path.right) : left;
  if (path.kind === 'X') return states.length > 1 && left[states[1]] === truth;
  // A lasso that leaves the operator open repeats for ever; a finite run must decide it.
  const beyond = run.loopStart === undefined ? !truth : !'FU'.includes(path.kind);
  return (
    states.reduceRight((later, state) => unfold(path.kind, left[state], right[state], later), beyond) ===
    truth
  );
}

function deeperRunProblem(
  reference: Reference,
  question: Question,
  answer: Answer & { run: Run },
  strict: Strictness,
) {
  const { graph, system } = reference;
  const states = (replay(system, answer.run) as Step[]).map(({ state }) => graph.indexOf(state)!);
  const tooLong = (fewest: number) =>
    strict.shortest && answer.run.moves.length > fewest ? `${fewest} moves would do` : undefined;
  switch (question.kind) {
    case 'invariant':
      return tooLong(graph.depths[reference.where(question.condition).indexOf(false)]);
    case 'neverMarked': {
      const passes = ({ marks }: { marks: number[] }) => marks.some((mark) => question.marks.includes(mark));
      return tooLong(
        graph.starts.some(passes) ? 0 : 1 + graph.depths[graph.edges.findIndex((out) => out.some(passes))],
      );
    }
    case 'recoverable': {
      const recovering = reference.recovering(question.goal, question.marks);
      return recovering[states.at(-1)!]
        ? 'its end can recover'
        : tooLong(graph.depths[recovering.indexOf(false)]);
    }
    case 'ctl': {
      const { formula } = question;
      const truth = answer.verdict === 'holds';
      if (reference.ctl(formula)[states[0]] !== truth) return 'it starts in the wrong state';
      if (strict.explainsCtl === false) return undefined;
      if (!reference.fair[states.at(-1)!]) return 'it ends with no fair future';
      const shown = formula.kind === (truth ? 'E' : 'A') && 'operand' in formula;
      return shown && !showsPath(reference, formula.operand, states, answer.run, truth)
        ? 'it does not explain the verdict'
        : undefined;
    }
    default:
      return undefined;
  }
}

/** Everything that is wrong with a report, judged through the interpreter. For Systems of some thousand states. */
export function reportProblems(
  system: System,
  questions: Question[],
  report: EngineReport,
  strict: Strictness = {},
) {
  const reference = new Reference(system);
  const problemWith = (question: Question, index: number) => {
    const answer = report.answers[index];
    const expected = reference.holds(question) ? 'holds' : 'fails';
    if (answer?.verdict !== expected) return `should be "${expected}", but is ${JSON.stringify(answer)}`;
    const { verdict, run } = answer;
    if (!run) return verdict === 'fails' && !strict.runsNotNeeded?.includes(index) ? 'has no run' : undefined;
    const problem =
      runProblem(system, question, run) ?? deeperRunProblem(reference, question, { verdict, run }, strict);
    return problem && `has a wrong run: ${problem}: ${JSON.stringify(run)}`;
  };
  const problems = questions.flatMap((question, index) => {
    const problem = problemWith(question, index);
    return problem ? [`question ${index} (${question.kind}) ${problem}`] : [];
  });
  const count = String(reference.graph.states.length);
  if ((report.reachableStates ?? count) !== count)
    problems.push(`${count} states, not ${report.reachableStates}`);
  return problems;
}
