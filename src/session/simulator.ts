import { refuse, type Outcome } from '../source/diagnostic';
import type { ElementId } from '../model/element';
import type { Subject } from '../checks/subject';
import { valueText } from '../properties/atom';
import { readWatch } from '../properties/resolve';
import { type Lowered, type LoweringOptions } from '../semantics/lowered';
import { evaluate, initialSteps, nextSteps, type Step } from '../system/interpreter';
import { IDLE, type Run } from '../system/system';
import { describeStep, narrate } from '../trace/narrate';
import { lastStep, replayRun, runUpTo } from '../trace/replay';
import type { Trace, TraceStep } from '../trace/trace';
import { OPEN, truthsAlong, YES } from '../trace/truth';
import { roomyLowering } from '../checks/roomy-lowering';
import { problemDiagnostic } from '../checks/properties';

/** Something that can happen next. Simulating its `run` takes that step. */
export interface NextStep extends Pick<TraceStep, 'summary' | 'cause' | 'object' | 'assumptions'> {
  /** The transitions that it would fire. */
  elements: ElementId[];
  run: Run;
}

export interface Simulation {
  trace: Trace;
  next: NextStep[];
  /** The ways to start, where there are several. */
  starts: NextStep[];
}

const MAX_OPTIONS = 200;
const MAX_OPTIONS_PER_COMMAND = 32;
const MAX_OUTCOMES_SEEN = 20_000;

/** Outcomes that look the same and end the same are offered once. `before` is absent for the start. */
function optionsAmong(lowered: Lowered, steps: Iterable<Step>, before?: Run): NextStep[] {
  const options = new Map<string, NextStep>();
  const counts = new Map<number, number>();
  let seen = 0;
  for (const step of steps) {
    const { move } = step;
    if (++seen > MAX_OUTCOMES_SEEN || options.size === MAX_OPTIONS) break;
    const count = counts.get(move.command) ?? 0;
    if ((before && move.command === IDLE) || count === MAX_OPTIONS_PER_COMMAND) continue;
    const { summary, cause, object, assumptions, markMeanings } = describeStep(lowered, step, !before);
    const elements = markMeanings.flatMap((markMeaning) =>
      markMeaning.kind === 'fired' ? [markMeaning.element] : [],
    );
    const key = JSON.stringify([summary, elements, step.state]);
    if (options.has(key)) continue;
    const run = before
      ? { ...before, moves: [...before.moves, move] }
      : { startChoices: move.choices, moves: [] };
    options.set(key, { summary, cause, object, assumptions, elements, run });
    counts.set(move.command, count + 1);
  }
  return [...options.values()];
}

function misfit(fault: string): Outcome<never> {
  return refuse('run-does-not-fit', `The run does not fit the model as it is now: ${fault}. Start again.`);
}

/** With no run, this is the start. A run that comes from a trace needs that trace's `loweringOptions`. */
export function simulate(subject: Subject, run?: Run, given?: LoweringOptions): Outcome<Simulation> {
  const { lowered, loweringOptions } = given
    ? { lowered: subject.lower(given), loweringOptions: given }
    : roomyLowering(subject);
  const starts = optionsAmong(lowered, initialSteps(lowered.system));
  const finite = run ? runUpTo(run, run.moves.length) : starts[0].run;
  const replayed = replayRun(lowered.system, finite);
  if (!replayed.ok) return misfit(replayed.fault);
  const next = optionsAmong(lowered, nextSteps(lowered.system, lastStep(replayed.replay).state), finite);
  const trace = narrate(lowered, loweringOptions, replayed.replay);
  return { ok: true, value: { trace, next, starts: starts.length > 1 ? starts : [] }, diagnostics: [] };
}

/** The value of an expression or a property at each step of a trace; `?` where the trace leaves it open. */
export function watch(subject: Subject, trace: Trace, expression: string): Outcome<string[]> {
  if (!trace.run) return refuse('no-run', 'Only the trace of a diagram can be watched.');
  const lowered = subject.lower(trace.loweringOptions ?? {});
  const read = readWatch(lowered, expression);
  const diagnostics = read.problems.map((problem) => problemDiagnostic(expression, problem));
  if (!read.ok) return { ok: false, diagnostics };
  const replayed = replayRun(lowered.system, trace.run);
  if (!replayed.ok) return misfit(replayed.fault);
  const { system, cut } = lowered;
  const watched = read.value;
  const value =
    watched.kind === 'value'
      ? replayed.replay.steps.map(({ state }) =>
          evaluate(system, cut, state) ? '?' : valueText(evaluate(system, watched.term, state), watched.type),
        )
      : (truthsAlong(lowered, watched.property, replayed.replay).get(watched.property) ?? []).map((truth) =>
          truth === OPEN ? '?' : String(truth === YES),
        );
  return { ok: true, value, diagnostics };
}
