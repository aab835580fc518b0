/** In which order, and for how long, `auto` tries the engines. */
import type { System } from '../system/system';
import { isTimed } from '../system/time/timers';
import type { EngineName, PartialSearch } from './engine';

export type Method = EngineName | PartialSearch;

/** An engine's slice: a share of the time that is left, and at most so many milliseconds. */
export interface TimeSlice {
  engine: EngineName;
  search?: PartialSearch;
  share: number;
  limit?: number;
}

// Where objects send to each other, most orders of their steps need no visit. Where they go round for ever, few can be left out.
const BRIEF: TimeSlice = { engine: 'explicit', search: 'brief', share: 0.25, limit: 4000 };
const REDUCED: TimeSlice = { engine: 'explicit', search: 'reduced', share: 0.25, limit: 4000 };
const NETWORK_PROBES: TimeSlice[] = [
  BRIEF,
  { ...REDUCED, limit: 400 },
  { engine: 'symbolic', share: 0.25, limit: 600 },
];

// Nothing tells beforehand which engine suits a model, so they take slices that grow longer.
const AUTO_SLICES: TimeSlice[] = [
  { engine: 'explicit', share: 0.25, limit: 500 },
  { engine: 'explicit', search: 'directed', share: 0.25, limit: 4000 },
  { engine: 'explicit', search: 'compositional', share: 0.5, limit: 6000 },
  REDUCED,
  { engine: 'symbolic', share: 0.4, limit: 4000 },
  { engine: 'explicit', share: 0.4, limit: 4000 },
  { engine: 'explicit', search: 'directed', share: 0.4, limit: 10_000 },
  { engine: 'explicit', search: 'reduced', share: 0.4 },
  { engine: 'explicit', search: 'compositional', share: 0.3 },
  { engine: 'symbolic', share: 0.6 },
  { engine: 'explicit', share: 1 },
];

// Only zones answer every question about time.
const TIMED_SLICES: TimeSlice[] = [
  { engine: 'explicit', share: 0.4, limit: 6000 },
  { engine: 'symbolic', share: 0.3, limit: 4000 },
  { engine: 'explicit', search: 'reduced', share: 0.2, limit: 2000 },
  { engine: 'explicit', search: 'compositional', share: 0.2, limit: 2000 },
  { engine: 'explicit', share: 0.7 },
  { engine: 'symbolic', share: 1 },
];

const SYMBOLIC_FIRST: TimeSlice[] = [
  { engine: 'symbolic', share: 0.6 },
  { engine: 'explicit', search: 'directed', share: 0.4, limit: 10_000 },
  { engine: 'explicit', share: 1 },
];
/** So many parts that move by themselves have too many interleavings to list. */
const MANY_PARTS = 60;

export function methodOf({ engine, search }: TimeSlice): Method {
  return search ?? engine;
}

export function isForNetworks(method: Method): boolean {
  return method === 'reduced' || method === 'compositional';
}

function roomIn({ queues }: System): number {
  return queues.reduce((sum, { slots }) => sum + slots.length, 0);
}

/** Learns from the Systems of one check, which are much alike. */
export class SlicePlanner {
  /** The fewest commands of a System that only the symbolic engine got through in its slice. */
  private symbolicSize = Infinity;
  /** The last System that was too large for the full search, and the search that got through it. */
  private network?: { system: System; method: Method };

  noteSuccess(system: System, method: Method): void {
    if (method === 'symbolic') this.symbolicSize = Math.min(this.symbolicSize, system.commands.length);
    if (isForNetworks(method)) this.network = { system, method };
  }

  slicesFor(system: System): TimeSlice[] {
    const size = system.commands.length;
    const hasManyParts = system.fairness.length >= MANY_PARTS;
    const suitsSymbolic = hasManyParts || size >= this.symbolicSize;
    const slices = isTimed(system) ? TIMED_SLICES : suitsSymbolic ? SYMBOLIC_FIRST : AUTO_SLICES;
    if (system.queues.length < 2) return slices.filter((slice) => !isForNetworks(methodOf(slice)));
    if (isTimed(system)) return slices;
    const { network } = this;
    // With longer queues it has no fewer states, so what failed before is not tried first.
    if (network?.system.commands.length === size && roomIn(network.system) < roomIn(system))
      return network.method === 'reduced' ? [REDUCED, ...slices] : AUTO_SLICES.slice(1);
    return [...(hasManyParts ? [BRIEF, REDUCED] : NETWORK_PROBES), ...slices];
  }
}
