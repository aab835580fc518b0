/** Finds times for the steps of a run, or that there are none. Step 0 is the start, and comes at time 0. */
import type { Step } from '../interpreter';
import type { System } from '../system';
import {
  BEFORE_START,
  clocksAfter,
  clocksAlong,
  earliestTime,
  latestTime,
  paceOf,
  timerOf,
  timersAfter,
} from './clocks';
import { microseconds } from './timers';
import { atMost, Zone } from './zone';

const ROUNDS_OF_LOOP = 4;

export type Schedule = { ok: true; times: number[] } | { ok: false; step: number };

/** Each step at its given time, or else as soon as it can come after those before it. */
function stepByStep(system: System, steps: Step[], given: (number | undefined)[]): Schedule {
  let clocks = clocksAfter(system, BEFORE_START, steps[0], 0);
  const times = [0];
  for (let step = 1; step < steps.length; step++) {
    const earliest = earliestTime(system, steps[step].move.command, clocks);
    const time = given[step] ?? earliest;
    if (time < earliest || (time > clocks.now && time > latestTime(system, steps[step - 1].state, clocks)))
      return { ok: false, step };
    clocks = clocksAfter(system, clocks, steps[step], time);
    times.push(time);
  }
  return { ok: true, times };
}

// The coordinates of the zones here are moments, in microseconds: the start of the run, the last step, and then the
// start of each running timer.
const [ORIGIN, LAST_STEP, FIRST_TIMER] = [0, 1, 2];

/** One way to time the steps so far. */
interface Timing {
  before?: Timing;
  /** The coordinates of the timing before, and then the moment of this step. */
  joint: Zone;
  /** Which of those are kept for the next step. */
  kept: number[];
  zone: Zone;
}

/** Returns the ways to add the moment of the next step to a zone. There are two where a timer may be overdue. */
function nextMoment(system: System, last: Step, { move }: Step, running: number[]): (zone: Zone) => Zone[] {
  const timers = system.timers ?? [];
  const startOf = (timer: number): number => FIRST_TIMER + running.indexOf(timer);
  const now = FIRST_TIMER + running.length;
  const { urgent, binding } = paceOf(system, last.state);
  const fired = timerOf(system, move.command);
  return (zone) => {
    let later = zone.select([...Array(now + 1).keys()]).where(LAST_STEP, now, atMost(0));
    if (fired !== undefined)
      later = later?.where(startOf(fired), now, atMost(-microseconds(timers[fired].earliest)));
    if (move.at !== undefined) {
      const at = microseconds(move.at);
      later = later?.where(now, ORIGIN, atMost(at))?.where(ORIGIN, now, atMost(-at));
    }
    const inTime = binding.reduce(
      (within, timer) => within?.where(now, startOf(timer), atMost(microseconds(timers[timer].latest))),
      urgent ? undefined : later,
    );
    const atOnce = later?.where(now, LAST_STEP, atMost(0));
    return [inTime ?? [], atOnce && !inTime?.includes(atOnce) ? atOnce : []].flat();
  };
}

/** Gives each coordinate that has no value yet its least. */
function earliestPoint(zone: Zone, known: Map<number, number>): number[] {
  return Array.from({ length: zone.size }, (_, coordinate) =>
    Math.max(...[...known].map(([other, value]) => value - zone.most(other, coordinate))),
  );
}

/** A step may have to wait for the sake of a later one. This finds all timings, and then the earliest. */
function byZones(system: System, steps: Step[]): Schedule {
  let running = timersAfter(system, steps[0]).map(([timer]) => timer);
  const origin = Zone.unconstrained(1);
  const atStart = new Array<number>(FIRST_TIMER + running.length).fill(ORIGIN);
  let timings: Timing[] = [{ joint: origin, kept: atStart, zone: origin.select(atStart) }];
  for (let step = 1; step < steps.length; step++) {
    const extend = nextMoment(system, steps[step - 1], steps[step], running);
    const now = FIRST_TIMER + running.length;
    const after = timersAfter(system, steps[step]);
    const starts = after.map(([timer, isStarted]) =>
      isStarted || !running.includes(timer) ? now : FIRST_TIMER + running.indexOf(timer),
    );
    const kept = [ORIGIN, now, ...starts];
    const next: Timing[] = [];
    for (const before of timings) {
      for (const joint of extend(before.zone)) {
        const zone = joint.select(kept);
        if (!next.some((other) => other.zone.includes(zone))) next.push({ before, joint, kept, zone });
      }
    }
    if (next.length === 0) return { ok: false, step };
    [timings, running] = [next, after.map(([timer]) => timer)];
  }

  const times: number[] = [];
  let point = earliestPoint(timings[0].zone, new Map([[ORIGIN, 0]]));
  for (let timing: Timing | undefined = timings[0]; timing; timing = timing.before) {
    times.push(point[LAST_STEP] / 1000);
    point = earliestPoint(
      timing.joint,
      new Map(timing.kept.map((coordinate, index) => [coordinate, point[index]])),
    );
  }
  return { ok: true, times: times.reverse() };
}

/** The earliest times that fit, given those that the moves have. A failure names the first step that cannot come. */
export function schedule(system: System, steps: Step[]): Schedule {
  const given = steps.map(({ move }) => move.at);
  const eager = stepByStep(system, steps, given);
  if (eager.ok) return eager;
  const solved = byZones(system, steps);
  return solved.ok ? stepByStep(system, steps, solved.times) : solved;
}

/** The steps of a lasso, with its loop taken several times. The times of the first round do not bind the others. */
export function unrolled(steps: Step[], loopStart: number | undefined): Step[] {
  const loop = steps
    .slice((loopStart ?? steps.length) + 1)
    .map((step) => ({ ...step, move: { ...step.move, at: undefined } }));
  return steps.concat(...Array.from({ length: ROUNDS_OF_LOOP - 1 }, () => loop));
}

/** True only if a fair loop can go on for ever: two of its rounds end with the timers that it starts equally old. */
export function repeatsInTime(system: System, steps: Step[], loopStart: number): boolean {
  const all = unrolled(steps, loopStart);
  const found = schedule(system, all);
  if (!found.ok) return false;
  const clocks = clocksAlong(
    system,
    all.map((step, index) => ({ ...step, move: { ...step.move, at: found.times[index] } })),
  );
  const passed = new Set(steps.slice(loopStart + 1).flatMap(({ marks }) => marks.map(({ mark }) => mark)));
  const ages = Array.from({ length: ROUNDS_OF_LOOP }, (_, round) => {
    const { now, starts } = clocks[loopStart + (round + 1) * (steps.length - 1 - loopStart)];
    return [...starts]
      .map(([timer, start]) => (passed.has(system.timers![timer].started) ? microseconds(now - start) : 0))
      .join();
  });
  return new Set(ages).size < ages.length;
}
