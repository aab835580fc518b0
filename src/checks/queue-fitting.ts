// Finds the capacities that a model's queues need, by searching it with ever longer ones.
import { shareOf, type Portfolio } from '../engines/portfolio';
import { briefly } from './budget';
import { Exploration, growingCapacity } from './exploration';
import { fittedCapacity } from './queue-growth';

/** Counting copies of a delayed event only sharpens verdicts, so it gets little more time than the search without. */
const COPIES_MILLISECONDS = 400;
// No engine copes with long queues in many objects, so such a model gets only a share of the time limit to grow them.
const CROWD = 5;
const CROWDED_SHARE = 0.08;

/**
 * Lowers the model again, with longer queues for the objects' own events, until they no longer overflow.
 */
async function withFittingOwnQueues<T extends { exploration: Exploration }>(
  first: Exploration,
  deadline: number,
  search: (exploration: Exploration, deadline: number) => Promise<T>,
): Promise<T> {
  let searched = await search(first, deadline);
  const isCrowded = first.lowered.bounds.filter(growingCapacity).length >= CROWD;
  const until = isCrowded ? shareOf(deadline, CROWDED_SHARE) : deadline;
  for (;;) {
    const capacities = searched.exploration.grownCapacities();
    if (!capacities || Date.now() >= until) return searched;
    const loweringOptions = { ...first.loweringOptions, capacities };
    const began = Date.now();
    const grown = new Exploration(first.subject, loweringOptions);
    searched = await search(grown, Math.min(deadline, until + Date.now() - began));
  }
}

/**
 * Also gives room to the queues between objects, and to the copies of delayed events. A verdict about less room is true
 * as it is stated, so it stands if the search with more decides less.
 */
export async function withFittingQueues<T extends { exploration: Exploration }>(
  first: Exploration,
  deadline: number,
  search: (exploration: Exploration, deadline: number) => Promise<T>,
): Promise<T> {
  const began = Date.now();
  const hastily: typeof search = (exploration, until) =>
    exploration.hastily(() => search(exploration, until));
  let best = await withFittingOwnQueues(first, deadline, hastily);
  const shortest = best.exploration;
  let latest = shortest;
  const tryWith = async (more: Record<string, number>, until: number): Promise<boolean> => {
    if (Object.keys(more).length === 0 || Date.now() >= until) return false;
    const { subject, loweringOptions } = latest;
    const capacities = { ...loweringOptions.capacities, ...more };
    const roomier = await withFittingOwnQueues(
      new Exploration(subject, { ...loweringOptions, capacities }),
      until,
      hastily,
    );
    if (roomier.exploration.unknownCount <= best.exploration.unknownCount) best = roomier;
    if (best === roomier || roomier.exploration.isCutShort) latest = roomier.exploration;
    return latest === roomier.exploration;
  };
  const now = Date.now();
  await tryWith(
    latest.moreCopies(),
    Math.min(shareOf(deadline, 0.3), now + COPIES_MILLISECONDS + 2 * (now - began)),
  );
  const until = first.subject.otherReadings ? briefly(deadline) : shareOf(deadline, 0.7);
  while (await tryWith(latest.longerQueues(), until));
  if (!shortest.isCutShort || best.exploration.unknownCount === 0) return best;
  // The longer queues have not settled everything, so the search that was ended for them is made after all.
  const again = await search(new Exploration(shortest.subject, shortest.loweringOptions), deadline);
  return again.exploration.unknownCount < best.exploration.unknownCount ? again : best;
}

/** The lowering whose queues fit, with no other question asked. */
export async function fitted(
  first: Exploration,
  portfolio: Portfolio,
  deadline: number,
): Promise<Exploration> {
  const { bounds, assumptions } = first.lowered;
  if (
    !bounds.some((bound) => growingCapacity(bound) ?? fittedCapacity(bound)) &&
    !assumptions.some(({ room }) => room)
  )
    return first;
  const { exploration } = await withFittingQueues(first, deadline, async (candidate, until) => {
    await candidate.askWithApproximations(portfolio.quickest, { questions: [], deadline: until });
    return { exploration: candidate };
  });
  return exploration;
}
