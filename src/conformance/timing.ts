import type { System } from '../system/system';
import { timerOf, type Pace } from '../system/time/clocks';
import { microseconds } from '../system/time/timers';
import { atMost, Zone } from '../system/time/zone';
import type { Arc } from './state-graph';

// A zone's coordinates are moments, in microseconds: the log's time 0, now, and then the start of each running timer.
const [ORIGIN, NOW, FIRST_TIMER] = [0, 1, 2];

/** All the ways in which the steps so far may have been timed. */
export interface Timing {
  running: number[];
  zone: Zone;
}

/** When a line's event may have come, in milliseconds from the log's time 0. */
export interface Window {
  earliest: number;
  latest: number;
}

function started({ timers }: Arc, zone: Zone, before: number[]): Timing {
  const starts = timers.map(([timer, isStarted]) =>
    isStarted || !before.includes(timer) ? NOW : FIRST_TIMER + before.indexOf(timer),
  );
  const origins = [ORIGIN, NOW, ...starts];
  const isSame = origins.length === zone.size && origins.every((origin, index) => origin === index);
  return { running: timers.map(([timer]) => timer), zone: isSame ? zone : zone.select(origins) };
}

/** With `isAtZero`, the run began at the log's time 0; otherwise at any time. */
export function timingAtStart(start: Arc, isAtZero: boolean): Timing {
  return started(
    start,
    isAtZero ? Zone.unconstrained(1).select([ORIGIN, ORIGIN]) : Zone.unconstrained(2),
    [],
  );
}

/** Undefined where the step would fire a timer too early. */
export function timingAfter(system: System, { running, zone }: Timing, arc: Arc): Timing | undefined {
  const timer = timerOf(system, arc.move.command);
  const due =
    timer === undefined
      ? zone
      : zone.where(
          FIRST_TIMER + running.indexOf(timer),
          NOW,
          atMost(-microseconds(system.timers![timer].earliest)),
        );
  return due && started(arc, due, running);
}

export function timingWithin({ running, zone }: Timing, { earliest, latest }: Window): Timing | undefined {
  const within = zone
    .where(NOW, ORIGIN, atMost(microseconds(latest)))
    ?.where(ORIGIN, NOW, atMost(-microseconds(earliest)));
  return within && { running, zone: within };
}

/** Lets any time pass, up to the first deadline and to `latest`. Undefined where none can. */
export function afterWaiting(
  system: System,
  { running, zone }: Timing,
  pace: Pace,
  latest: number,
): Timing | undefined {
  if (pace.urgent) return undefined;
  const later = pace.binding.reduce<Zone | undefined>(
    (inTime, timer) =>
      inTime?.where(
        NOW,
        FIRST_TIMER + running.indexOf(timer),
        atMost(microseconds(system.timers![timer].latest)),
      ),
    zone.unboundedAbove(NOW).where(NOW, ORIGIN, atMost(microseconds(latest))),
  );
  return later && { running, zone: later };
}

/** Unties the timing from the log's clock. */
export function atAnyTime({ running, zone }: Timing): Timing {
  return {
    running,
    zone: zone.select(
      Array.from({ length: zone.size }, (_, index) => (index === ORIGIN ? zone.size : index)),
    ),
  };
}

export function timingKey({ zone }: Timing): string {
  const coordinates = [...Array(zone.size).keys()];
  return coordinates.map((i) => coordinates.map((j) => zone.most(i, j))).join();
}
