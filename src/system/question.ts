import type { Term } from './term';

/** How far ahead an `F` or `G` of a property looks. Engines never see one: a monitor stands in for it. */
export interface TimeBound {
  milliseconds: number;
  /** Its last moment does not count. */
  isOpen: boolean;
  /** Such as `[0,5s]`. */
  text: string;
}

/** LTL uses the path operators alone. In CTL each of them stands directly under an `A` or `E`. */
export type Formula<Atom = Term> =
  | { kind: 'atom'; atom: Atom }
  | { kind: 'not' | 'X' | 'F' | 'G' | 'A' | 'E'; operand: Formula<Atom>; bound?: TimeBound }
  | { kind: 'and' | 'or' | 'implies' | 'iff' | 'U' | 'W' | 'R'; left: Formula<Atom>; right: Formula<Atom> };

/** Only `ltl` and `ctl` heed fairness. Each comment says when the answer is `holds`, and what run shows a failure. */
export type Question =
  /** The condition is true in every reachable state. The run ends in a state where it is false. */
  | { kind: 'invariant'; condition: Term }
  /** Neither `start` nor any reachable step passes one of the marks. The run's last step (or `start`) passes one. */
  | { kind: 'neverMarked'; marks: number[] }
  /**
   * From every reachable state some path leads to a state where `goal` is true (perhaps that state itself),
   * or has a step that passes one of the marks. The run ends in a state with no such path.
   */
  | { kind: 'recoverable'; goal: Term; marks: number[] }
  /** No reachable cycle consists of these commands alone, none of which waits for a timer. The run is a lasso whose loop does. */
  | { kind: 'acyclic'; commands: number[] }
  /** Every fair run satisfies the formula. The run is a fair lasso. */
  | { kind: 'ltl'; formula: Formula }
  /** Every initial state with a fair run satisfies the formula. The run explains as much as one path can. */
  | { kind: 'ctl'; formula: Formula };

export function heedsFairness(question: Question): question is Question & { kind: 'ltl' | 'ctl' } {
  return question.kind === 'ltl' || question.kind === 'ctl';
}
