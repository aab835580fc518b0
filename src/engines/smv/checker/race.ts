import { Diagrams, Exhausted, type DiagramLimits } from '../diagrams/diagrams';
import { splitIntoEvents } from '../encoding/events';
import type { Order } from '../encoding/layout';
import { candidateOrders } from '../encoding/orders';
import { Supports } from '../encoding/supports';
import type { FlatModel } from '../language/flat-model';
import { StateSpace } from './state-space';

/** When the favourite has done this much work, its rivals get their first turn. */
const FIRST_HEAT = 3_000_000;

/** Unwinds the attempt that lost: a rival that ran out of work, or the favourite once there is a winner. */
class Beaten extends Error {
  constructor(readonly winner?: StateSpace) {
    super('Another variable order did better');
  }
}

/**
 * Builds the state space under the most promising variable order. A bad order costs exponentially more than a good
 * one, so whenever the favourite's work has grown fourfold, it pauses while the other orders try on a share of it.
 */
export function explore(kernel: WebAssembly.Module, model: FlatModel, limits: DiagramLimits): StateSpace {
  const supports = new Supports();
  const events = splitIntoEvents(model, supports);
  const [first, ...others] = candidateOrders(model, events, supports);
  const favourite = first();
  let rivals: Order[] | undefined;

  function attempt(order: Order, onWork: (work: number) => void): StateSpace {
    const diagrams = new Diagrams(kernel, limits);
    diagrams.onWork = onWork;
    const space = new StateSpace(diagrams, model, events, order);
    diagrams.onWork = undefined;
    return space;
  }

  function heat(budget: number): StateSpace | undefined {
    rivals ??= distinct([favourite, ...others.map((make) => make())]).slice(1);
    for (const order of rivals) {
      try {
        return attempt(order, (work) => {
          if (work > budget) throw new Beaten();
        });
      } catch (error) {
        if (!(error instanceof Beaten) && !isOutOfMemory(error)) throw error;
      }
    }
    return undefined;
  }

  let nextHeat = FIRST_HEAT;
  try {
    return attempt(favourite, (work) => {
      if (work < nextHeat) return;
      nextHeat *= 4;
      const winner = heat(work / 5);
      if (winner) throw new Beaten(winner);
    });
  } catch (error) {
    const winner = error instanceof Beaten ? error.winner : isOutOfMemory(error) && heat(Infinity);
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
