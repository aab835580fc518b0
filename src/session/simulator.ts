import { refuse, type Outcome } from '../source/diagnostic';
import type { ElementId } from '../model/element';
import type { Subject } from '../checks/subject';
import { valueText } from '../properties/atom';
import { readWatch } from '../properties/resolve';
import { type Lowered, type LoweringOptions } from '../semantics/lowered';
import { evaluate, initialSteps, nextSteps, type Step, type Valuation } from '../system/interpreter';
import { IDLE, type Run } from '../system/system';
import { clocksAlong, earliestTime, latestTime, type Clocks } from '../system/time/clocks';
import { addDurations, isTimed } from '../system/time/timers';
import { describeStep, narrate } from '../trace/narrate';
import { lastStep, replayRun, runUpTo, type Replay } from '../trace/replay';
import type { Trace, TraceStep } from '../trace/trace';
import { OPEN, truthsAlong, YES } from '../trace/truth';
import { fittedCapacity } from '../checks/queue-growth';
import { roomyLowering } from '../checks/roomy-lowering';
import { problemDiagnostic } from '../checks/properties';
import { recoveredRun } from './numbered-run';

/** Something that can happen next. Simulating its `run` takes that step. */
export interface NextStep extends Pick<TraceStep, 'summary' | 'cause' | 'object' | 'assumptions'> {
  /** The transitions that it would fire. */
  elements: ElementId[];
  /** For a timer that is not due yet: the milliseconds that pass first. */
  wait?: number;
  run: Run;
}

export interface Simulation {
  trace: Trace;
  next: NextStep[];
  /** The ways to start, where there are several. */
  starts: NextStep[];
  /** Where timers run and time may pass: the present time, and that at which something must happen, if there is one. */
  time?: { now: number; latest?: number };
}

const SIMULATED_QUEUE = 16;
const SIMULATED_COPIES = 3;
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

/** The steps that can come first from a moment, each as soon as it can. */
function* stepsInTime({ system }: Lowered, state: Valuation, clocks: Clocks): Generator<Step> {
  const latest = latestTime(system, state, clocks);
  for (const step of nextSteps(system, state)) {
    const at = earliestTime(system, step.move.command, clocks);
    if (at <= latest) yield { ...step, move: { ...step.move, at } };
  }
}

function whatFollows(lowered: Lowered, replay: Replay): Pick<Simulation, 'next' | 'time'> {
  const { system } = lowered;
  const [{ state }, before] = [lastStep(replay), runUpTo(replay.run, replay.run.moves.length)];
  if (!isTimed(system)) return { next: optionsAmong(lowered, nextSteps(system, state), before) };
  const { starts, now: lastTime } = clocksAlong(system, replay.steps).at(-1)!;
  const now = replay.run.until ?? lastTime;
  const latest = latestTime(system, state, { starts, now });
  const next = optionsAmong(lowered, stepsInTime(lowered, state, { starts, now }), before).map((option) => {
    const wait = addDurations(option.run.moves.at(-1)!.at!, -now);
    return wait > 0 ? { ...option, wait } : option;
  });
  return starts.size > 0 && latest > now
    ? { next, time: { now, ...(latest < Infinity && { latest }) } }
    : { next };
}

/** One run can afford long queues, and several copies of a delayed event. */
function forSimulation(subject: Subject): ReturnType<typeof roomyLowering> {
  const roomy = roomyLowering(subject);
  const { bounds, assumptions } = roomy.lowered;
  const more = [
    ...bounds.filter(fittedCapacity).map(({ key }) => [key, SIMULATED_QUEUE]),
    ...assumptions.flatMap(({ room }) => (room ? [[room.key, SIMULATED_COPIES]] : [])),
  ];
  if (more.length === 0) return roomy;
  const loweringOptions = {
    ...roomy.loweringOptions,
    capacities: { ...roomy.loweringOptions.capacities, ...Object.fromEntries(more) },
  };
  return { lowered: subject.lower(loweringOptions), loweringOptions };
}

/** With no run, this is the start. A run that comes from a trace needs that trace's `loweringOptions`. */
export function simulate(subject: Subject, run?: Run, given?: LoweringOptions): Outcome<Simulation> {
  const { lowered, loweringOptions } = given
    ? { lowered: subject.lower(given), loweringOptions: given }
    : forSimulation(subject);
  const starts = optionsAmong(lowered, initialSteps(lowered.system));
  const finite = run ? runUpTo(run, Infinity) : starts[0].run;
  const replayed = replayRun(lowered.system, finite);
  if (!replayed.ok) return misfit(replayed.fault);
  const trace = narrate(lowered, loweringOptions, replayed.replay);
  return {
    ok: true,
    value: { trace, ...whatFollows(lowered, replayed.replay), starts: starts.length > 1 ? starts : [] },
    diagnostics: [],
  };
}

/** For a run from version 0.1, whose numbers may have moved. */
export function simulateNumbered(
  subject: Subject,
  numbered: Run,
  given: LoweringOptions = {},
): Outcome<Simulation> {
  const { run, notice } = recoveredRun(subject.lower(given), numbered);
  const played = simulate(subject, run, given);
  return { ...played, diagnostics: [notice, ...played.diagnostics] };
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
  // A wait at the end of the trace changes no value.
  return { ok: true, value: trace.steps.map((_, step) => value[step] ?? value.at(-1)), diagnostics };
}
