import type { StrongFairness, System, Timer } from '../system';
import { enabled } from '../term';

/** Ten years. Sums of such durations, in microseconds, are still exact. */
export const LONGEST_DURATION = 3653 * 86_400_000;

/** Durations are milliseconds, exact to the microsecond. */
export function microseconds(milliseconds: number): number {
  return Math.round(milliseconds * 1000);
}

export function addDurations(first: number, second: number): number {
  return (microseconds(first) + microseconds(second)) / 1000;
}

/** Whether it matters how long the timer has run. One whose delay is unknown may fire at any time. */
export function needsClock({ earliest, latest }: Pick<Timer, 'earliest' | 'latest'>): boolean {
  return earliest > 0 || latest < Infinity;
}

export function isTimed({ timers = [] }: System): boolean {
  return timers.some(needsClock);
}

function greatestCommonDivisor(first: number, second: number): number {
  return second === 0 ? first : greatestCommonDivisor(second, first % second);
}

/** The longest duration of which the bounds of all the timers, and the further durations, are multiples. */
export function tickOf({ timers = [] }: System, further: number[] = []): number {
  const durations = [...timers.flatMap(({ earliest, latest }) => [earliest, latest]), ...further];
  return (
    (durations.filter(Number.isFinite).map(microseconds).reduce(greatestCommonDivisor, 0) || 1000) / 1000
  );
}

export function inTicks(duration: number, tick: number): number {
  return microseconds(duration) / microseconds(tick);
}

/** For each timer, the commands that fire it. */
export function firingCommands({ timers = [], commands }: System): number[][] {
  const firing = timers.map((): number[] => []);
  commands.forEach(({ timer }, command) => timer !== undefined && firing[timer].push(command));
  return firing;
}

/** The commands before which no time can pass once they are enabled. */
export function instantCommands({ timers = [], commands }: System): number[] {
  return commands.flatMap(({ urgent, timer }, command) =>
    urgent || (timer !== undefined && timers[timer].latest === 0) ? command : [],
  );
}

/** All of a System's strong fairness. That of its timers rules out the runs in which time stops short of a deadline. */
export function strongFairnessOf(system: System): StrongFairness[] {
  const firing = firingCommands(system);
  const ofTimers = (system.timers ?? []).flatMap(({ name, started, fair }, timer) =>
    fair && firing[timer].length > 0
      ? [{ name, possible: enabled(firing[timer]), requested: [], taken: [started] }]
      : [],
  );
  return [...(system.strongFairness ?? []), ...ofTimers];
}

/** The same commands with only some of the timers. The others may fire at any time. Fairness to them all is kept. */
export function keepTimers(system: System, isKept: (timer: Timer) => boolean): System {
  const { timers = [] } = system;
  if (timers.length === 0) return system;
  const kept = new Map(
    [...timers.keys()].filter((timer) => isKept(timers[timer])).map((timer, index) => [timer, index]),
  );
  return {
    ...system,
    commands: system.commands.map((command) =>
      command.timer === undefined ? command : { ...command, timer: kept.get(command.timer) },
    ),
    timers: [...kept.keys()].map((timer) => ({ ...timers[timer], fair: false })),
    strongFairness: strongFairnessOf(system),
  };
}

export function withoutTimers(system: System): System {
  return keepTimers(system, () => false);
}
