import type { Requirement } from './requirements';
import { TooLarge, type Letter, type Matcher } from './matcher';
import type { MessageUse } from './tree';

export interface Arc {
  to: number;
  matched: MessageUse[];
  /** The requirement's trace is complete. */
  completes: boolean;
  /** The event is none of the continuations that an `assert` allows. */
  breaks: boolean;
}

/** Deterministic, and in state 0 at first. `arcs[state][letter]`. */
export interface Automaton {
  arcs: Arc[][];
  /** The states in which an `assert` waits for its events. */
  owing: number[];
}

const MAX_STATES = 4000;

/**
 * A state is the set of attempts under way, and an attempt is the set of positions that fit its events.
 * With `anywhere` a new attempt begins at every event.
 */
export function automatonOf(
  requirement: Requirement,
  matcher: Matcher,
  letters: Letter[],
  anywhere: boolean,
): Automaton {
  const owes = (attempt: number[]): boolean =>
    requirement.kind === 'assert' && attempt.some((position) => matcher.owes(position));
  const goingOn = (positions: number[]): number[] => {
    const met = requirement.kind === 'assert' && positions.some((position) => matcher.isDone(position));
    return positions.filter((position) => !matcher.isOver(position) && !(met && matcher.owes(position)));
  };
  const start = goingOn(matcher.start);
  // An assertion that nothing leads up to is about how a run begins.
  const fresh = anywhere && !owes(start) ? [start] : [];
  const states: number[][][] = [];
  const indices = new Map<string, number>();
  const indexOf = (attempts: number[][]): number => {
    // Only an assertion can fail in one attempt while another goes on.
    const sets = (requirement.kind === 'assert' ? attempts : [attempts.flat()]).map((attempt) =>
      [...new Set(attempt)].sort((a, b) => a - b),
    );
    const distinct = new Map(
      sets.filter(({ length }) => length > 0).map((attempt) => [attempt.join(), attempt]),
    );
    const key = [...distinct.keys()].sort().join(' ');
    if (!indices.has(key)) indices.set(key, states.push([...distinct.values()]) - 1);
    if (states.length > MAX_STATES) throw new TooLarge();
    return indices.get(key)!;
  };

  indexOf([start]);
  const arcs: Arc[][] = [];
  for (const attempts of states) {
    arcs.push(
      letters.map((letter) => {
        const steps = attempts.map((attempt) => matcher.step(attempt, letter));
        const dies = (attempt: number[], index: number): boolean =>
          steps[index].positions.length === 0 && !attempt.some((position) => matcher.isCrowded(position));
        return {
          to: indexOf([...steps.map(({ positions }) => goingOn(positions)), ...fresh]),
          matched: steps.flatMap(({ matched }) => matched),
          completes: steps.some(({ positions }) => positions.some((position) => matcher.isDone(position))),
          breaks: attempts.some((attempt, index) => owes(attempt) && dies(attempt, index)),
        };
      }),
    );
  }
  return { arcs, owing: states.flatMap((attempts, state) => (attempts.some(owes) ? [state] : [])) };
}
