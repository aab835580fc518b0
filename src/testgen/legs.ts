/** A leg is what one step of a test sets off: the steps of the model from a stimulus until it has come to rest. */
import type { Lowered } from '../semantics/lowered';
import {
  commandSteps,
  initialSteps,
  isEnabled,
  stateKey,
  type Step,
  type Valuation,
} from '../system/interpreter';
import { IDLE } from '../system/system';
import { BEFORE_START, clocksAfter, earliestTime, latestTime, type Clocks } from '../system/time/clocks';
import { addDurations, needsClock } from '../system/time/timers';
import { isDrop } from '../trace/drops';

export interface Position {
  state: Valuation;
  clocks: Clocks;
}

export interface Leg {
  /** None for a wait in which nothing happens. */
  steps: Step[];
  to: Position;
}

/** The same stimulus may have several legs: for each value of a free guard, say. */
export type Stimulus =
  | { kind: 'start' }
  | { kind: 'event'; object: string; event: string }
  | { kind: 'wait'; duration: number }
  /** A timer of unknown duration. */
  | { kind: 'timer'; timer: number }
  /** A transition with no trigger in a sketch, or a token's move. */
  | { kind: 'free' };

const MAX_LEG_STEPS = 1000;
const MAX_STEPS_TRIED = 5000;

export class Legs {
  readonly #settling: number[];
  readonly #timers: number[];
  readonly #cutMarks: Set<number>;
  /** The commands that only a test sets off, by their stimulus. */
  readonly #groups = new Map<string, { stimulus: Stimulus; commands: number[] }>();

  constructor(readonly lowered: Lowered) {
    const having = (isWanted: (command: number) => boolean): number[] =>
      [...lowered.commands.keys()].filter(isWanted);
    const withCause = (cause: string): number[] =>
      having((command) => lowered.commands[command].cause === cause);
    this.#settling = [...withCause('internal'), ...withCause('message')];
    this.#timers = having((command) => this.#isClocked(command));
    this.#cutMarks = new Set(lowered.bounds.map(({ mark }) => mark));
    for (const command of lowered.commands.keys()) {
      const stimulus = this.stimulusOf(command);
      if (!stimulus || lowered.commands[command].inert) continue;
      const group = this.#groups.get(JSON.stringify(stimulus)) ?? { stimulus, commands: [] };
      group.commands.push(command);
      this.#groups.set(JSON.stringify(stimulus), group);
    }
  }

  /** Undefined for a command that comes by itself, at once or after a known time. */
  stimulusOf(command: number): Stimulus | undefined {
    const { cause, object, event = '' } = this.lowered.commands[command];
    const { timer } = this.lowered.system.commands[command];
    if (cause === 'environment') return { kind: 'event', object, event };
    if (timer !== undefined && !this.#isClocked(command)) return { kind: 'timer', timer };
    return cause === 'free' ? { kind: 'free' } : undefined;
  }

  /** Equal for positions from which the same can happen. */
  keyOf({ state, clocks: { now, starts } }: Position): string {
    const { system } = this.lowered;
    const ages = [...starts].flatMap(([timer, start]) =>
      needsClock(system.timers![timer]) ? addDurations(now, -start) : [],
    );
    return `${stateKey(system, state)} ${ages}`;
  }

  /** A wait goes to the next deadline. Nothing else is tried while a timer is due. */
  stimuliAt({ state, clocks }: Position): Stimulus[] {
    const { system } = this.lowered;
    const isReady = (command: number): boolean => isEnabled(system, command, state);
    const next = Math.min(
      ...this.#timers.filter(isReady).map((command) => earliestTime(system, command, clocks)),
    );
    const canWait = next < Infinity && next <= latestTime(system, state, clocks);
    const waits: Stimulus[] = canWait ? [{ kind: 'wait', duration: addDurations(next, -clocks.now) }] : [];
    if (next === clocks.now) return waits;
    const offered = [...this.#groups.values()].filter(({ commands }) => commands.some(isReady));
    return [...offered.map(({ stimulus }) => stimulus), ...waits];
  }

  /** `from` is absent for the start. */
  legsOf(stimulus: Stimulus, from?: Position): Leg[] {
    const { system } = this.lowered;
    if (!from)
      return this.settled(
        [...initialSteps(system)].map((step) => this.extended(undefined, step)),
        false,
      );
    if (stimulus.kind === 'wait') return this.settled([this.waited(from, stimulus.duration)], true);
    const first = this.#stepsBy(this.#groups.get(JSON.stringify(stimulus))?.commands ?? [], from.state);
    return this.settled(
      first.map((step) => this.extended({ steps: [], to: from }, step)),
      false,
    );
  }

  waited({ state, clocks }: Position, duration: number): Leg {
    return { steps: [], to: { state, clocks: { ...clocks, now: addDurations(clocks.now, duration) } } };
  }

  extended(leg: Leg | undefined, step: Step): Leg {
    const before = leg?.to.clocks ?? BEFORE_START;
    const clocks = clocksAfter(this.lowered.system, before, step, before.now);
    return { steps: [...(leg?.steps ?? []), step], to: { state: step.state, clocks } };
  }

  isCut({ marks }: Step): boolean {
    return marks.some(({ mark }) => this.#cutMarks.has(mark));
  }

  /** The ways in which these legs come to rest. One that passes a bound or goes round in a circle does not. */
  settled(begun: Leg[], firesTimers: boolean): Leg[] {
    const ended: Leg[] = [];
    const open = begun.map((leg) => ({ leg, seen: [] as string[] }));
    for (let tried = 0; tried < open.length && tried < MAX_STEPS_TRIED; tried++) {
      const { leg, seen } = open[tried];
      const key = this.keyOf(leg.to);
      if (
        leg.steps.slice(-1).some((step) => this.isCut(step)) ||
        seen.includes(key) ||
        seen.length > MAX_LEG_STEPS
      )
        continue;
      const next = this.#nextSteps(leg.to, firesTimers);
      if (next.length === 0) ended.push(leg);
      for (const step of next) open.push({ leg: this.extended(leg, step), seen: [...seen, key] });
    }
    return ended;
  }

  /** Objects take their turns in the order in which `simulate` lets them. Timers that are due fire in any order. */
  #nextSteps({ state, clocks }: Position, firesTimers: boolean): Step[] {
    const { system, commands, markMeanings } = this.lowered;
    const steps = this.#stepsBy(this.#settling, state);
    const first =
      steps.find(({ marks }) => marks.some(({ mark }) => markMeanings[mark].kind === 'fired')) ?? steps.at(0);
    if (first) {
      const { object, cause, event } = commands[first.move.command];
      return steps.filter(({ move }) => {
        const other = commands[move.command];
        return other.object === object && other.cause === cause && other.event === event;
      });
    }
    const isDue = (command: number): boolean =>
      isEnabled(system, command, state) && earliestTime(system, command, clocks) <= clocks.now;
    return firesTimers ? this.#stepsBy(this.#timers.filter(isDue), state) : [];
  }

  /** An event that fires nothing is no step of a test. */
  isIdle({ steps: [first] }: Leg): boolean {
    const isEvent =
      first &&
      first.move.command !== IDLE &&
      this.lowered.commands[first.move.command].cause === 'environment';
    return isEvent && isDrop(this.lowered, first);
  }

  #stepsBy(commands: number[], state: Valuation): Step[] {
    const steps: Step[] = [];
    for (const command of commands)
      for (const step of commandSteps(this.lowered.system, command, state))
        if (steps.push(step) === MAX_STEPS_TRIED) return steps;
    return steps;
  }

  #isClocked(command: number): boolean {
    const { commands, timers } = this.lowered.system;
    const { timer } = commands[command];
    return timer !== undefined && needsClock(timers![timer]);
  }
}
