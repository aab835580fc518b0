import { stateKey, stepsOf, type Step } from '../system/interpreter';
import type { Run, System } from '../system/system';
import { clocksAlong, latestTime } from '../system/time/clocks';
import { schedule, unrolled } from '../system/time/schedule';
import { isTimed } from '../system/time/timers';

/** A run that the interpreter has carried out. Step 0 is the start. Where time matters, each move has its time. */
export interface Replay {
  run: Run;
  steps: Step[];
}

/** `fault` completes the sentence "The run is wrong: ...". */
export type Replayed = { ok: true; replay: Replay } | { ok: false; fault: string };

/** Gives each move its time, or says why the run is impossible in time. */
function withTimes(system: System, run: Run, steps: Step[]): Replayed {
  const isEager =
    !isTimed(system) && run.until === undefined && run.moves.every(({ at }) => at === undefined);
  if (isEager) return { ok: true, replay: { run, steps } };
  const found = schedule(system, unrolled(steps, run.loopStart));
  if (!found.ok) {
    const what = found.step < steps.length ? `its step ${found.step} cannot come` : 'its loop cannot go on';
    return { ok: false, fault: `${what} in the time that the timers allow` };
  }
  const timed = steps.map((step, index) => ({ ...step, move: { ...step.move, at: found.times[index] } }));
  const replay = { run: { ...run, moves: timed.slice(1).map(({ move }) => move) }, steps: timed };
  if (run.until === undefined) return { ok: true, replay };
  const clocks = clocksAlong(system, timed).at(-1)!;
  return run.until >= clocks.now && run.until <= latestTime(system, lastStep(replay).state, clocks)
    ? { ok: true, replay }
    : { ok: false, fault: 'something must happen before the time at which it ends' };
}

export function replayRun(system: System, { startChoices, moves, loopStart, until }: Run): Replayed {
  const run = {
    startChoices,
    moves,
    ...(loopStart !== undefined && { loopStart }),
    ...(until !== undefined && { until }),
  };
  const steps = stepsOf(system, run);
  if (steps === 0) return { ok: false, fault: 'it does not begin in an initial state' };
  if (typeof steps === 'number') return { ok: false, fault: `its step ${steps} is not possible` };
  const closes =
    loopStart === undefined ||
    (loopStart in moves &&
      stateKey(system, steps[loopStart].state) === stateKey(system, steps[moves.length].state));
  return closes ? withTimes(system, run, steps) : { ok: false, fault: 'its loop does not close' };
}

export function lastStep({ steps }: Replay): Step {
  return steps[steps.length - 1];
}

/** The steps that repeat for ever; none for a finite run. */
export function loopOf({ run, steps }: Replay): Step[] {
  return run.loopStart === undefined ? [] : steps.slice(run.loopStart + 1);
}

/** The finite run that ends with this step. The wait at the end of a run counts as one more. */
export function runUpTo({ startChoices, moves, until }: Run, step: number): Run {
  return {
    startChoices,
    moves: moves.slice(0, step),
    ...(step > moves.length && until !== undefined && { until }),
  };
}

export function replayUpTo({ run, steps }: Replay, step: number): Replay {
  return { run: runUpTo(run, step), steps: steps.slice(0, step + 1) };
}
