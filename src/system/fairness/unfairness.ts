import { evaluate, isEnabled, type Step } from '../interpreter';
import type { System } from '../system';
import { strongFairnessOf } from '../time/timers';

/** Why repeating these steps for ever would be unfair, if it would. */
export function unfairnessOf(system: System, loop: Step[]): string | undefined {
  const taken = new Set(loop.map(({ move }) => move.command));
  const starved = system.fairness.find(
    ({ commands }) =>
      !commands.some((command) => taken.has(command)) &&
      loop.every(({ state }) => commands.some((command) => isEnabled(system, command, state))),
  );
  const passed = new Set(loop.flatMap(({ marks }) => marks.map(({ mark }) => mark)));
  const passes = (marks: number[]): boolean => marks.some((mark) => passed.has(mark));
  const neglected =
    starved ??
    strongFairnessOf(system).find(
      ({ possible, requested, taken }) =>
        !passes(taken) && (passes(requested) || loop.some(({ state }) => evaluate(system, possible, state))),
    );
  if (neglected) return `its loop is unfair to "${neglected.name}"`;
  const isJust = system.justice.every((term) => loop.some(({ state }) => evaluate(system, term, state)));
  return isJust ? undefined : 'its loop misses a fairness condition';
}
