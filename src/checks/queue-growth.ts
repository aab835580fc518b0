// A queue between objects starts short, and gets the room that the model turns out to need.
import type { Bound, Lowered } from '../semantics/lowered';
import type { Step } from '../system/interpreter';
import type { Run } from '../system/system';
import { variablesIn } from '../system/term';
import { replayRun } from '../trace/replay';

export const LONGEST_FITTED_QUEUE = 64;
/** Only the last steps of a long run are searched for a loop. */
const LONGEST_LOOP = 200;
const MOST_TRIALS = 8;

/** After `run`, its steps from `loopStart` on can be repeated, and each time they leave more in a queue. */
export interface Growth {
  run: Run;
  loopStart: number;
  perRound: number;
}

export function fittedCapacity({ limit }: Bound): number | undefined {
  return limit.kind === 'queue' && limit.fitted ? limit.capacity : undefined;
}

/** Twice the capacity, or as many doublings at once as it takes to have what is known to be `enough`. */
export function nextCapacity(capacity: number, enough = Infinity): number {
  const doublings = enough > LONGEST_FITTED_QUEUE ? 1 : Math.max(1, Math.ceil(Math.log2(enough / capacity)));
  return Math.min(LONGEST_FITTED_QUEUE, capacity * 2 ** doublings);
}

/** The stretches of a run after which all is as before, but that the object has more events waiting. Shortest first. */
function growingStretches(
  { system, objects, timers }: Lowered,
  object: string,
  steps: Step[],
): { from: number; to: number; by: number }[] {
  const queued = new Set(system.queues.flatMap(({ length, slots }) => [length, ...slots.flat()]));
  // A message in transit has a timer of its own.
  system.timers?.forEach(({ running }, timer) => timers[timer].inChannel && variablesIn(running, queued));
  const rest = steps.map(({ state }) =>
    state
      .filter((_, variable) => system.variables[variable].lifetime === 'state' && !queued.has(variable))
      .join(),
  );
  const own = objects.find(({ name }) => name === object)?.queues ?? [];
  const waiting = steps.map(({ state }) =>
    own.reduce((sum, queue) => sum + state[system.queues[queue].length], 0),
  );
  // What uses up the entries of another queue cannot go on for ever.
  const others = system.queues.filter((_, queue) => !own.includes(queue));
  const drains = (from: number, to: number): boolean =>
    others.some(({ length }) => steps[to].state[length] < steps[from].state[length]);
  const stretches = [];
  for (let to = Math.max(1, steps.length - LONGEST_LOOP); to < steps.length; to++) {
    const from = rest.lastIndexOf(rest[to], to - 1);
    const earlier = [from, rest.indexOf(rest[to])].find(
      (step) => step >= 0 && step < to && waiting[step] < waiting[to] && !drains(step, to),
    );
    if (earlier !== undefined) stretches.push({ from: earlier, to, by: waiting[to] - waiting[earlier] });
  }
  return stretches;
}

/**
 * The loop by which a queue grows without end, if the run that overflows it has one. It is tried out: in `roomy`, a
 * lowering with the longest queues, repeating it must fill the queue again.
 */
export function endlessGrowth(
  lowered: Lowered,
  bound: Bound,
  overflow: Run,
  roomy: () => Lowered,
): Growth | undefined {
  const replayed = replayRun(lowered.system, overflow);
  if (!replayed.ok) return undefined;
  const { startChoices } = overflow;
  const moves = overflow.moves.map(({ command, choices }) => ({ command, choices }));
  for (const { from, to, by } of growingStretches(
    lowered,
    bound.object,
    replayed.replay.steps.slice(0, -1),
  ).slice(0, MOST_TRIALS)) {
    const rounds = Array.from({ length: Math.floor(LONGEST_FITTED_QUEUE / 2 / by) }, () =>
      moves.slice(from, to),
    );
    const { system, objects } = roomy();
    const pumped = replayRun(system, { startChoices, moves: [...moves.slice(0, from), ...rounds.flat()] });
    if (!pumped.ok || rounds.length < 2) continue;
    const { state } = pumped.replay.steps.at(-1)!;
    const queues = objects.find(({ name }) => name === bound.object)!.queues;
    if (queues.reduce((sum, queue) => sum + state[system.queues[queue].length], 0) >= by * rounds.length)
      return { run: { startChoices, moves: moves.slice(0, to) }, loopStart: from, perRound: by };
  }
  return undefined;
}
