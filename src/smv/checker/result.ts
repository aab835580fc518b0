import type { PropertyKind } from '../language/syntax';

/** Lines and columns count from 1. */
export interface SmvMessage {
  message: string;
  line: number;
  column: number;
}

/** A boolean, an integer, the name of a symbolic constant, or a word as SMV writes it (`0ud8_200`). */
export type SmvValue = boolean | number | string;

export interface SmvStep {
  /** One value for each of the trace's `stateVariables`. */
  state: SmvValue[];
  /** One value for each of `inputVariables`, on the step that leaves this state. Absent where the path ends. */
  input?: SmvValue[];
}

export interface SmvTrace {
  /** Full names, such as `phil1.fork[0]`, in the order of declaration. */
  stateVariables: string[];
  /** In a model with processes, `_process_selector_` names the one that moves. */
  inputVariables: string[];
  /** An INVARSPEC that reads an input or `next` ends with the offending step and the state that it leads to. */
  steps: SmvStep[];
  /** The last step's input leads back to the step with this index. No state is listed twice for the loop. */
  loopStart?: number;
  /**
   * Where no single path explains a CTL verdict: a sub-formula that cannot be satisfied from the last state,
   * such as `EF done`.
   */
  impossible?: string;
}

/** The answer to a COMPUTE. */
export type SmvDistance = number | 'infinity' | 'undefined';

export type SmvVerdict =
  /** A trace with `holds` is the witness of an existential CTL formula. A COMPUTE holds once it has its `distance`. */
  | { verdict: 'holds' | 'fails'; trace?: SmvTrace; distance?: SmvDistance }
  | { verdict: 'unknown'; reason: string };

export interface SmvProperty {
  kind: PropertyKind;
  /** As written, without comments and with single spaces. */
  text: string;
  line: number;
  /** From `NAME n :=`. */
  name?: string;
  /** The path of the module instance, for a property outside `main`. */
  instance?: string;
}

export type SmvPropertyResult = SmvProperty & SmvVerdict;

export interface SmvReport {
  /** In the order of the file; a property inside a module comes once for each instance. */
  properties: SmvPropertyResult[];
  /** In decimal. Absent when a limit ended the search. */
  reachableStates?: string;
  /** No infinite fair path starts in an initial state, so every CTL and LTL property holds vacuously. */
  noFairInitialState: boolean;
  warnings: SmvMessage[];
}

export type SmvOutcome = ({ ok: true } & SmvReport) | { ok: false; refusal: SmvMessage };

export interface SmvLimits {
  /** A `Date.now()` time. */
  deadline: number;
  memoryBytes?: number;
  onProgress?: (progress: { activity: string; fraction?: number; states?: number }) => void;
}

export interface SmvOptions {
  /** Which properties get a trace, by their index in the report. All of them by default. */
  traces?: 'all' | 'none' | number[];
  /** For tests: collect garbage at every chance, and use the methods for large models on any. */
  stress?: boolean;
}
