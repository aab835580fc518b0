import type { ElementId } from '../model/element';
import type { Lowered, TimerMeaning } from '../semantics/lowered';
import { clocksAlong, type Clocks } from '../system/time/clocks';
import { durationText } from '../system/time/duration-text';
import { addDurations } from '../system/time/timers';
import { isLeftOut } from './abridge';
import type { Replay } from './replay';
import type { RunningTimer, Trace, TraceStep } from './trace';

/** A delayed event belongs to the innermost active state that waits for it. */
function stateAwaiting(
  { objects }: Lowered,
  { object, event }: TimerMeaning,
  step: TraceStep,
): ElementId | undefined {
  const index = objects.findIndex(({ name }) => name === object);
  const { edges, places } = objects[index];
  const waiting = edges.flatMap(({ events, sources }) =>
    events.includes(event ?? '') ? sources.map((source) => places[source].element) : [],
  );
  return step.objects[index].active.findLast(({ element }) => waiting.includes(element))?.element;
}

function runningTimers(lowered: Lowered, { starts }: Clocks, step: TraceStep): RunningTimer[] {
  const { system, timers } = lowered;
  return [...starts].map(([timer, start]) => {
    const { earliest, latest } = system.timers![timer];
    return {
      ...timers[timer],
      element: timers[timer].element ?? stateAwaiting(lowered, timers[timer], step),
      earliest: addDurations(start, earliest),
      ...(latest < Infinity && { latest: addDurations(start, latest) }),
    };
  });
}

/** Adds to the told steps of a run their times and running timers, and the wait with which it may end. */
export function withTimes(lowered: Lowered, told: TraceStep[], { run, steps }: Replay): TraceStep[] {
  if (steps[0].move.at === undefined) return told;
  const timed = clocksAlong(lowered.system, steps).map((clocks, step): TraceStep =>
    isLeftOut(steps, step)
      ? told[step]
      : { ...told[step], time: clocks.now, timers: runningTimers(lowered, clocks, told[step]) },
  );
  const { time = 0, timers, objects } = timed[timed.length - 1];
  if (run.until === undefined || run.until === time) return timed;
  const summary = `Nothing happens for ${durationText(addDurations(run.until, -time))}`;
  return [
    ...timed,
    { summary, cause: 'idle', time: run.until, timers, markMeanings: [], objects, assumptions: [] },
  ];
}

/** Undefined for a trace in which no time passes. */
export function timeText({ steps }: Trace, step: number): string | undefined {
  return steps.at(-1)?.time ? durationText(steps[step].time ?? 0) : undefined;
}

/** When a timer fires, seen from a step: `now`, `in 3.8 s`, `in 1 s to 3 s` or `at any time`. */
export function countdownText({ earliest, latest }: RunningTimer, { time = 0 }: TraceStep): string {
  const left = (due: number): string => durationText(Math.max(0, addDurations(due, -time)));
  if (latest === undefined) return earliest > time ? `in ${left(earliest)} or more` : 'at any time';
  if (latest <= time) return 'now';
  if (earliest <= time) return `within ${left(latest)}`;
  return earliest === latest ? `in ${left(latest)}` : `in ${left(earliest)} to ${left(latest)}`;
}
