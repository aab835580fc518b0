import type { Term } from './term';

/**
 * Finite variables, bounded queues and guarded commands. It knows nothing of states or regions.
 *
 * A run begins with `start`, applied to the variables' initial values; its outcomes are the initial states.
 * Each step then zeroes the scratch and pulse variables and runs the body of one command whose guard was true.
 * When every enabled command is optional, or none is enabled, an idle step is possible too: it only zeroes
 * the pulses. So every state has a successor.
 *
 * In a reachable state no body leaves a variable's range, divides by zero, sends to a full queue or takes a
 * missing entry, and no term leaves 32 bits: whoever builds the System writes those checks into the bodies.
 */
export interface System {
  name: string;
  /** Related variables stand together, which makes this a good order for decision diagrams. */
  variables: Variable[];
  queues: Queue[];
  procedures: Procedure[];
  start: Statement[];
  commands: Command[];
  /** A description of each mark. */
  marks: string[];
  /** A fair run takes one of each group's commands again and again, or again and again has none of them enabled. */
  fairness: FairnessGroup[];
  /** A fair run also makes each of these true again and again. */
  justice: Term[];
  strongFairness?: StrongFairness[];
  timers?: Timer[];
}

/**
 * Steps take no time. Between two steps any time may pass, except that none passes while an urgent command is enabled,
 * nor beyond the `latest` of a timer that an enabled command would fire. A timer that is held up beyond that fires
 * before any more time passes. Guards say nothing of time, so a System read without its timers has more runs.
 */
export interface Timer {
  name: string;
  running: Term;
  /** A step that passes this mark starts the timer afresh. */
  started: number;
  /** The milliseconds from its start until it may fire, and until it must, which may be Infinity. */
  earliest: number;
  latest: number;
  /** In a fair run that could fire it again and again, it is started again and again: it is not put off for ever. */
  fair: boolean;
}

/** A fair run in which `possible` is true, or one of `requested` passed, again and again, passes one of `taken` so too. */
export interface StrongFairness {
  name: string;
  possible: Term;
  requested: number[];
  taken: number[];
}

export interface Variable {
  /** Any text, and not always unique: printers make identifiers of it. */
  name: string;
  /** A boolean has the range 0..1. */
  type: 'boolean' | 'integer';
  min: number;
  max: number;
  /** Scratch and pulse variables start at 0, which is in their range. */
  initial: number;
  /**
   * `scratch` is no part of the state: it is 0 between steps, and guards do not read it. A `pulse` is part
   * of the state, and lasts until the next step begins. A `sliced` is only shown: it has no range, and
   * `withoutSliced` removes it before a System reaches an engine.
   */
  lifetime: 'state' | 'scratch' | 'pulse' | 'sliced';
  /** Names of values, for display. */
  labels?: Record<number, string>;
}

/** A queue is kept in ordinary variables, so terms can read it. Unused slots are 0. */
export interface Queue {
  name: string;
  length: number;
  /** `slots[position][field]` is a variable. Position 0 is the oldest entry. */
  slots: number[][];
}

/** Calls form no cycle. Arguments travel in scratch variables. */
export interface Procedure {
  name: string;
  body: Statement[];
}

export interface Command {
  name: string;
  /** The object whose step it is. */
  owner?: string;
  guard: Term;
  body: Statement[];
  /** It may never be taken, as with the environment's events. */
  optional: boolean;
  /** No time passes while it is enabled. */
  urgent?: boolean;
  /** The timer that it fires, which must have run for its `earliest`. Such a command is in no fairness group. */
  timer?: number;
}

export interface FairnessGroup {
  name: string;
  commands: number[];
}

export type Statement =
  | { kind: 'assign'; variable: number; value: Term }
  | { kind: 'if'; test: Term; then: Statement[]; otherwise: Statement[] }
  /** Gives the variable any value from `min` to `max`. */
  | { kind: 'choose'; variable: number; min: number; max: number }
  /** Appends an entry, with a value for each field. */
  | { kind: 'send'; queue: number; values: Term[] }
  /** Removes an entry, and moves the later ones up. */
  | { kind: 'take'; queue: number; position: Term }
  | { kind: 'call'; procedure: number }
  /** Changes nothing: it records that the step came by here. `values` are for display only. */
  | { kind: 'mark'; mark: number; values?: Term[] };

/** The `command` of the idle step. */
export const IDLE = -1;

export interface Move {
  command: number;
  /** The value taken by each `choose` that ran, in the order in which they ran. */
  choices: number[];
  /** Milliseconds since the start. Engines leave it out, and replay finds the earliest time that fits. */
  at?: number;
}

/** All that an engine says of a path. State 0 follows `start`, and state `i + 1` follows `moves[i]`. */
export interface Run {
  startChoices: number[];
  moves: Move[];
  /** For a lasso: the last state equals this earlier one. */
  loopStart?: number;
  /** Where time passes after the last step: the milliseconds since the start at which the run ends. */
  until?: number;
}
