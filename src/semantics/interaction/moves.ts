import type { Statement } from '../../system/system';
import type { Term } from '../../system/term';
import type { Outcome, Progress } from './progress';
import type { Choice, MessageEnd, Loop, Alternative, Part } from './tree';

export interface UnfoldingHost {
  variable(name: string, max: number, labels?: Record<number, string>): number;
  /** A call of a procedure with this body, which may be filled in until the unfolding ends. */
  procedure(name: string, body: Statement[]): Statement;
  /** Passed when a lifeline would begin a round for which the loop's window has no room. */
  windowFull(loop: Loop, window: number): Statement[];
  /** A choice that lifelines make alone, with the option that each of them follows. */
  split?: { choice: Choice; optionOf(lifeline: string): number };
}

export type InteractionMove = { copy: Copy; guard: Term; effect: Statement[]; tidy: Statement[] } & (
  | { kind: 'event'; event: MessageEnd }
  | { kind: 'option'; choice: Choice; option: number }
  | { kind: 'split'; choice: Choice }
  /** `forced`: the loop's bounds decide, whatever its guard says. `crowded`: only the window holds a round back. */
  | { kind: 'round' | 'exit'; loop: Loop; forced: Term; crowded: Term }
);

/** One copy of a part: when it is under way, and how far. */
export interface Copy {
  part: Part | Alternative;
  live: Term;
  /** All that is before it on the lifeline is over. */
  before: Progress;
  outcome: Outcome;
  threads: Thread[];
  /** For an event: the variable that it shares with the other end of its message. */
  message?: number;
}

/** An operand of a `par`. */
export interface Thread {
  par: object;
  operand: number;
}
