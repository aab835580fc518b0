import { LimitReached, type Budget } from '../../budget';
import { NO_STATE } from '../compile/layout';
import { GraphBuilder, type Graph } from '../graph/graph';
import type { StateStore } from './state-store';

export interface Exploration {
  /** Whether every reachable state was expanded. */
  complete: boolean;
  /** What stopped the search, or left it without its graph. */
  limit?: LimitReached;
  graph?: Graph;
  /** What the states and the graph leave of the memory limit. */
  spareBytes: number;
}

export interface ExplorationGoals {
  needsGraph: boolean;
  /** Asked now and then, when no graph is being kept. */
  mayStop: () => boolean;
  /** With more states than this, the search ends as if its time were up. */
  mostStates?: number;
  /** With more states than this, the graph is dropped. */
  mostNodes?: number;
}

/** Searches breadth first. When memory runs short the graph goes first, since the states alone still answer much. */
export function explore(
  store: StateStore,
  budget: Budget,
  { needsGraph, mayStop, mostStates = Infinity, mostNodes = Infinity }: ExplorationGoals,
): Exploration {
  let builder = needsGraph ? new GraphBuilder() : undefined;
  let limit: LimitReached | undefined;
  const spareBytes = (): number => budget.memoryBytes - store.usedBytes - (builder?.neededBytes ?? 0);

  store.onBatch = (size) => {
    if (store.size > mostNodes) builder = undefined;
    if (builder) store.copySteps(size, builder);
    if (builder && spareBytes() < 0) [builder, limit] = [undefined, new LimitReached('memory')];
    budget.states = store.size;
    budget.spend(size);
    if (store.size > mostStates) throw new LimitReached('time');
    store.makeRoom(budget.memoryBytes);
  };

  try {
    budget.checkClock();
    store.makeRoom(budget.memoryBytes);
    store.emitSteps(NO_STATE);
    const initialCount = store.size;
    while (store.advance()) if (!builder && mayStop()) return { complete: false, limit, spareBytes: 0 };
    return {
      complete: true,
      limit,
      graph: builder?.finish(store.size, initialCount),
      spareBytes: spareBytes(),
    };
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return { complete: false, limit: error, spareBytes: 0 };
  }
}
