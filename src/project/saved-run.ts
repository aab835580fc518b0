import * as v from 'valibot';
import { MAX_OWN_QUEUE } from '../index';

const integer = v.pipe(v.number(), v.safeInteger());
const time = v.pipe(v.number(), v.finite(), v.minValue(0));
const capacity = v.pipe(integer, v.minValue(0), v.maxValue(MAX_OWN_QUEUE));

/** A run in the simulator, which no check would find again. */
export const savedRunSchema = v.object({
  run: v.object({
    startChoices: v.array(integer),
    moves: v.array(v.object({ command: integer, choices: v.array(integer), at: v.optional(time) })),
    until: v.optional(time),
  }),
  /** The options of the lowering whose commands the moves count. */
  basis: v.optional(
    v.object({
      mentions: v.optional(v.array(v.string())),
      only: v.optional(v.array(v.string())),
      otherReadings: v.optional(v.array(v.string())),
      capacities: v.optional(v.record(v.string(), capacity)),
    }),
  ),
  /** Each step in words. They find the run again when an edit has renumbered the commands. */
  steps: v.optional(v.array(v.string())),
});

export type SavedRun = v.InferOutput<typeof savedRunSchema>;
