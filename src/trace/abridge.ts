// A fast timer may fire a million times before a slow one does. Such a run is checked whole, and shown without its middle.
import type { Step } from '../system/interpreter';
import type { Trace, TraceStep, TruthRow } from './trace';

const LONGEST_SHOWN = 10_000;
const [FIRST_SHOWN, LAST_SHOWN] = [50, 200];

export function isLeftOut(steps: Step[], index: number): boolean {
  const isLong = steps.length > LONGEST_SHOWN && steps[0].move.at !== undefined;
  return isLong && index >= FIRST_SHOWN && index < steps.length - LAST_SHOWN;
}

/** Stands for each step that is left out, so that the others keep their numbers while a check explains the run. */
export const LEFT_OUT: TraceStep = {
  summary: 'not shown',
  cause: 'idle',
  markMeanings: [],
  objects: [],
  assumptions: [],
};

/** Makes one step of those that are left out. The trace then has no run, since their numbers no longer agree. */
export function abridged<Shown extends { trace?: Trace; decidingStep?: number; truth?: TruthRow[] }>(
  shown: Shown,
): Shown {
  const { trace, decidingStep, truth } = shown;
  if (trace?.steps[FIRST_SHOWN] !== LEFT_OUT) return shown;
  const end = trace.steps.lastIndexOf(LEFT_OUT);
  const placeOf = (step?: number): number | undefined =>
    step === undefined || step < FIRST_SHOWN ? step : FIRST_SHOWN + Math.max(0, step - end);
  const { objects, time } = trace.steps[FIRST_SHOWN - 1];
  const summary = `Steps ${FIRST_SHOWN} to ${end} of the run are left out`;
  const steps = trace.steps.toSpliced(FIRST_SHOWN, end + 1 - FIRST_SHOWN, {
    ...LEFT_OUT,
    summary,
    objects,
    time,
  });
  return {
    ...shown,
    trace: { steps, loopStart: placeOf(trace.loopStart) },
    ...(decidingStep !== undefined && { decidingStep: placeOf(decidingStep) }),
    ...(truth && {
      truth: truth.map((row) => ({ ...row, values: row.values.toSpliced(FIRST_SHOWN, end - FIRST_SHOWN) })),
    }),
  };
}
