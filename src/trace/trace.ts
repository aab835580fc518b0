import type { ElementId } from '../model/element';
import type { CommandMeaning, MarkMeaning, LoweringOptions, TimerMeaning } from '../semantics/lowered';
import type { Run } from '../system/system';

/** A replayed run in the author's terms: plain data for every view. */
export interface Trace {
  /** Step 0 is the start. Where time passes after the run's last step, that is one more. */
  steps: TraceStep[];
  /** For a lasso: the last step's state is this step's again. */
  loopStart?: number;
  /** Absent for an `.smv` file. */
  run?: Run;
  /** How the model was lowered for this run, whose indices mean nothing in another lowering. */
  loweringOptions?: LoweringOptions;
}

export interface TraceStep {
  /** One short sentence, such as `ATM receives errorPin`. */
  summary: string;
  cause: CommandMeaning['cause'] | 'start' | 'idle';
  /** Milliseconds since the start, in a run where time matters. */
  time?: number;
  /** The timers that run after the step. */
  timers?: RunningTimer[];
  /** The object that moved. */
  object?: string;
  /** The name of the command that ran. */
  command?: string;
  /** In order. `values` are arguments, as text. */
  markMeanings: (MarkMeaning & { mark: number; values: string[] })[];
  /** The state after the step. An `.smv` file has one object, with all its variables as attributes. */
  objects: ObjectSnapshot[];
  /** The texts of the assumptions that this step rests on. */
  assumptions: string[];
}

/** It fires between these times since the start. With no `latest`, nothing says by when. */
export interface RunningTimer extends TimerMeaning {
  earliest: number;
  latest?: number;
}

export interface ObjectSnapshot {
  name: string;
  active: { element: ElementId; name: string; atomic: boolean }[];
  attributes: { name: string; value: string; changed: boolean }[];
  queue: string[];
}

/** A part of a property along a trace. `null` stands where this one run does not decide it. */
export interface TruthRow {
  text: string;
  /** 0 for the whole property, 1 for its operands, and so on. */
  depth: number;
  values: (boolean | null)[];
}
