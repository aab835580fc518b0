/** The interpreter's rules for time, on runs whose times are known. All times are milliseconds since the start. */
import { evaluate, isEnabled, type Step, type Valuation } from '../interpreter';
import { IDLE, type System } from '../system';
import { addDurations } from './timers';

export interface Clocks {
  now: number;
  /** When each running timer was started. */
  starts: ReadonlyMap<number, number>;
}

export const BEFORE_START: Clocks = { now: 0, starts: new Map() };

/** What holds time back in a state. */
export interface Pace {
  urgent: boolean;
  /** The timers that an enabled command would fire. */
  binding: number[];
}

export function paceOf(system: System, state: Valuation): Pace {
  const binding = new Set<number>();
  let urgent = false;
  system.commands.forEach((command, index) => {
    if (command.urgent) urgent ||= isEnabled(system, index, state);
    if (command.timer !== undefined && isEnabled(system, index, state)) binding.add(command.timer);
  });
  return { urgent, binding: [...binding] };
}

/** The timers that run after a step, in order, each with whether the step has started it. */
export function timersAfter(system: System, { state, marks }: Step): [timer: number, isStarted: boolean][] {
  return (system.timers ?? []).flatMap(({ running, started }, timer): [number, boolean][] =>
    evaluate(system, running, state) ? [[timer, marks.some(({ mark }) => mark === started)]] : [],
  );
}

export function timerOf(system: System, command: number): number | undefined {
  return command === IDLE ? undefined : system.commands[command].timer;
}

/** The last moment at which the next step may come; Infinity where it need never. */
export function latestTime(system: System, state: Valuation, { now, starts }: Clocks): number {
  const { urgent, binding } = paceOf(system, state);
  const deadlines = binding.map((timer) => addDurations(starts.get(timer)!, system.timers![timer].latest));
  return urgent ? now : Math.max(now, Math.min(...deadlines));
}

/** The first moment at which an enabled command may run. Beyond `latestTime`, something else comes first. */
export function earliestTime(system: System, command: number, { now, starts }: Clocks): number {
  const timer = timerOf(system, command);
  return timer === undefined
    ? now
    : Math.max(now, addDurations(starts.get(timer)!, system.timers![timer].earliest));
}

/** The clocks after a step, or the start, that comes at this time. */
export function clocksAfter(system: System, { starts }: Clocks, step: Step, now: number): Clocks {
  const running = timersAfter(system, step);
  return {
    now,
    starts: new Map(
      running.map(([timer, isStarted]) => [timer, isStarted ? now : (starts.get(timer) ?? now)]),
    ),
  };
}

/** The clocks after each step of a run, of which step 0 is the start. */
export function clocksAlong(system: System, steps: Step[]): Clocks[] {
  let clocks = BEFORE_START;
  return steps.map((step) => (clocks = clocksAfter(system, clocks, step, step.move.at ?? clocks.now)));
}
