import type { Question } from '../system/question';
import type { Run, System } from '../system/system';

export type EngineName = 'explicit' | 'symbolic' | 'spin' | 'nusmv';

export type Answer =
  /** A run with `holds` is the witness of an existential CTL formula. One that `wanders` is worth shortening. */
  | { verdict: 'holds' | 'fails'; run?: Run; wanders?: boolean }
  /** The reason is a sentence for the user. A limit of time, memory or depth always ends here. */
  | { verdict: 'unknown'; reason: string; limit?: 'time' | 'memory' };

export interface Progress {
  /** Such as "Loading the compiler" or "Searching". */
  activity: string;
  fraction?: number;
  states?: number;
}

/**
 * A search of `explicit` that leaves many questions unknown: `brief` gives up on all but small Systems, `reduced` is for
 * objects that only send to each other, `compositional` decides claims about those from their parts, and `directed` only finds failures.
 */
export type PartialSearch = 'brief' | 'reduced' | 'compositional' | 'directed';

export interface EngineLimits {
  /** A `Date.now()` time. Cancelling is done from outside, by ending the worker. */
  deadline: number;
  memoryBytes?: number;
  onProgress?: (progress: Progress) => void;
  /**
   * Indices of the questions whose verdict is enough. An engine may leave their runs out, and does so where
   * they are dear. To get one later, ask that question again.
   */
  runsNotNeeded?: number[];
  /** The caller has no use for `reachableStates`, so a search may end as soon as every question is answered. */
  countNotNeeded?: boolean;
  /** For a System without timers. */
  search?: PartialSearch;
  /** Whether the caller, once it has these bounds and answers, will ask again of a System with longer queues. */
  isProvisional?: (queueBounds: Map<number, number>, verdicts: Map<Question, { holds: boolean }>) => boolean;
}

export interface EngineReport {
  /** One for each question, in order. */
  answers: Answer[];
  /** In decimal, where the engine has seen them all. */
  reachableStates?: string;
  /** For some of the queues, a capacity that should be enough. No verdict rests on it. */
  queueBounds?: Map<number, number>;
}

export interface Engine {
  name: EngineName;
  /** Which of its runs need no shortening: those that end, or its lassos too. */
  shortRuns?: 'paths' | 'all';
  supports(question: Question): boolean;
  /** The System has no sliced variables. */
  answer(system: System, questions: Question[], limits: EngineLimits): Promise<EngineReport>;
}

/** Generated Promela or SMV. */
export interface Translation {
  text: string;
  /** The lines (from 1) that belong to each command, and those where each mark is passed. */
  commandLines: number[][];
  markLines: number[][];
}
