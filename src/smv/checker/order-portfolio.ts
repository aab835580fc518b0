import { BddManager, Exhausted, type BddLimits } from '../bdd/manager';
import { splitIntoEvents } from '../encoding/events';
import type { Order } from '../encoding/layout';
import { candidateOrders } from '../encoding/orders';
import { Supports } from '../encoding/supports';
import type { FlatModel } from '../language/flat-model';
import { StateSpace } from './state-space';

/** When the favourite has done this much work, its rivals get their first turn. */
const FIRST_ROUND = 3_000_000;

/** Unwinds the attempt that lost: a rival that ran out of work, or the favourite once there is a winner. */
class Abandoned extends Error {
  constructor(readonly winner?: StateSpace) {
    super('Another variable order did better');
  }
}

/**
 * Builds the state space under the most promising variable order. A bad order costs exponentially more than a good
 * one, so whenever the favourite's work has grown fourfold, it pauses while the other orders try on a share of it.
 */
export function explore(kernel: WebAssembly.Module, model: FlatModel, limits: BddLimits): StateSpace {
  const supports = new Supports();
  const events = splitIntoEvents(model, supports);
  const [first, ...others] = candidateOrders(model, events, supports);
  const favourite = first();
  let rivals: Order[] | undefined;

  function attempt(order: Order, onWork: (work: number) => void): StateSpace {
    const bdds = new BddManager(kernel, limits);
    bdds.onWork = onWork;
    const space = new StateSpace(bdds, model, events, order);
    bdds.onWork = undefined;
    return space;
  }

  function round(budget: number): StateSpace | undefined {
    rivals ??= distinct([favourite, ...others.map((make) => make())]).slice(1);
    for (const order of rivals) {
      try {
        return attempt(order, (work) => {
          if (work > budget) throw new Abandoned();
        });
      } catch (error) {
        if (!(error instanceof Abandoned) && !isOutOfMemory(error)) throw error;
      }
    }
    return undefined;
  }

  let nextRound = FIRST_ROUND;
  try {
    return attempt(favourite, (work) => {
      if (work < nextRound) return;
      nextRound *= 4;
      const winner = round(work / 5);
      if (winner) throw new Abandoned(winner);
    });
  } catch (error) {
    const winner = error instanceof Abandoned ? error.winner : isOutOfMemory(error) && round(Infinity);
    if (winner) return winner;
    throw error;
  }
}

function isOutOfMemory(error: unknown): boolean {
  return error instanceof Exhausted && error.resource === 'memory';
}

function distinct(orders: Order[]): Order[] {
  const keyOf = (order: Order): string => order.map((block) => block.map(({ index }) => index)).join(' ');
  return [...new Map(orders.map((order) => [keyOf(order), order])).values()];
}
