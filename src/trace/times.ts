import type { Lowered } from '../semantics/lowered';
import { clocksAlong, type Clocks } from '../system/time/clocks';
import { durationText } from '../system/time/duration-text';
import { addDurations } from '../system/time/timers';
import type { Replay } from './replay';
import type { RunningTimer, TraceStep } from './trace';

function runningTimers({ system, timers }: Lowered, { starts }: Clocks): RunningTimer[] {
  return [...starts].map(([timer, start]) => {
    const { earliest, latest } = system.timers![timer];
    return {
      ...timers[timer],
      earliest: addDurations(start, earliest),
      ...(latest < Infinity && { latest: addDurations(start, latest) }),
    };
  });
}

/** Adds to the told steps of a run their times and running timers, and the wait with which it may end. */
export function withTimes(lowered: Lowered, told: TraceStep[], { run, steps }: Replay): TraceStep[] {
  if (steps[0].move.at === undefined) return told;
  const timed = clocksAlong(lowered.system, steps).map((clocks, step): TraceStep => ({
    ...told[step],
    time: clocks.now,
    timers: runningTimers(lowered, clocks),
  }));
  const { time = 0, timers, objects } = timed[timed.length - 1];
  if (run.until === undefined || run.until === time) return timed;
  const summary = `Nothing happens for ${durationText(addDurations(run.until, -time))}`;
  return [
    ...timed,
    { summary, cause: 'idle', time: run.until, timers, markMeanings: [], objects, assumptions: [] },
  ];
}
