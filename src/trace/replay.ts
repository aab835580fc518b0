import { evaluate, isEnabled, performMove, performStart, stateKey, type Step } from '../system/interpreter';
import type { Run, System } from '../system/system';

/** A run that the interpreter has carried out. Step 0 is the start. */
export interface Replay {
  run: Run;
  steps: Step[];
}

/** `fault` completes the sentence "The run is wrong: ...". */
export type Replayed = { ok: true; replay: Replay } | { ok: false; fault: string };

export function replayRun(system: System, run: Run): Replayed {
  const start = performStart(system, run.startChoices);
  if (!start) return { ok: false, fault: 'it does not begin in an initial state' };
  const steps = [start];
  for (const move of run.moves) {
    const step = performMove(system, steps[steps.length - 1].state, move);
    if (!step) return { ok: false, fault: `its step ${steps.length} is not possible` };
    steps.push(step);
  }
  const { startChoices, moves, loopStart } = run;
  if (loopStart === undefined) return { ok: true, replay: { run: { startChoices, moves }, steps } };
  const closes =
    loopStart in moves &&
    stateKey(system, steps[loopStart].state) === stateKey(system, steps[moves.length].state);
  return closes
    ? { ok: true, replay: { run: { startChoices, moves, loopStart }, steps } }
    : { ok: false, fault: 'its loop does not close' };
}

export function lastStep({ steps }: Replay): Step {
  return steps[steps.length - 1];
}

/** The steps that repeat for ever; none for a finite run. */
export function loopOf({ run, steps }: Replay): Step[] {
  return run.loopStart === undefined ? [] : steps.slice(run.loopStart + 1);
}

/** The finite run that ends with this step. */
export function runUpTo({ startChoices, moves }: Run, step: number): Run {
  return { startChoices, moves: moves.slice(0, step) };
}

export function replayUpTo({ run, steps }: Replay, step: number): Replay {
  return { run: runUpTo(run, step), steps: steps.slice(0, step + 1) };
}

/** Why repeating these steps for ever would be unfair, if it would. */
export function unfairnessOf(system: System, loop: Step[]): string | undefined {
  const taken = new Set(loop.map(({ move }) => move.command));
  const starved = system.fairness.find(
    ({ commands }) =>
      !commands.some((command) => taken.has(command)) &&
      loop.every(({ state }) => commands.some((command) => isEnabled(system, command, state))),
  );
  if (starved) return `its loop is unfair to "${starved.name}"`;
  const isJust = system.justice.every((term) => loop.some(({ state }) => evaluate(system, term, state)));
  return isJust ? undefined : 'its loop misses a fairness condition';
}
