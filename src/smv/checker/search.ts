import { contains, pick, type Assignment } from '../bdd/assignments';
import { not } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import type { Machine } from './machine';

/** With fewer events than this, the layers of a breadth-first search are about as cheap as any sets. */
const MANY_EVENTS = 32;

/** The first of a growing list of sets to pass a test, given that the last one does. */
function firstRing(rings: Bdd[], passes: (ring: Bdd) => boolean): number {
  let [low, high] = [0, rings.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(rings[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Finds paths from a set of states. Both lists of rings grow on demand, and each ring holds the one before it and
 * some of its successors. Breadth-first rings give shortest paths, but in a wide interleaved system they must count
 * the steps of every component. Past `patience`, rings that each add one event take over: their paths may be longer.
 */
export class Search {
  private readonly layers: Bdd[];
  private readonly chain: Bdd[];
  private images?: ((states: Bdd) => Bdd)[];
  private turn = 0;
  private patience: number;

  constructor(
    private readonly machine: Machine,
    start: Bdd,
    private readonly within: Bdd,
    patience: number,
    private readonly held: Bdd[],
  ) {
    this.patience = machine.space.bdds.threshold(patience);
    held.push(start, within);
    this.layers = [start];
    this.chain = [start];
  }

  /** The states of a path to the target, which must be within reach, without their inputs. */
  pathTo(target: Bdd): Assignment[] {
    const { machine } = this;
    const { bdds, layout } = machine.space;
    const rings = this.ringsTo(target);
    const earliest = (set: Bdd, near: Assignment): Assignment => {
      const ring = rings[firstRing(rings, (each) => bdds.intersects(each, set))];
      return pick(bdds, bdds.and(ring, set), near);
    };
    const path = [earliest(target, layout.blank())];
    for (let state = path[0]; !contains(bdds, rings[0], state); path.push(state)) {
      state = bdds.discarding(() =>
        earliest(machine.step(machine.singleton(state), 'backward', this.within), state),
      );
    }
    return path.reverse();
  }

  private ringsTo(target: Bdd): Bdd[] {
    const { bdds } = this.machine.space;
    const reaches = (rings: Bdd[]): boolean => bdds.intersects(rings.at(-1)!, target);
    while (
      !reaches(this.layers) &&
      (this.patience > 0 || this.machine.moves.length < bdds.threshold(MANY_EVENTS))
    ) {
      const { work } = bdds;
      this.addLayer();
      this.patience -= bdds.work - work;
    }
    if (reaches(this.layers)) return this.layers;
    while (!reaches(this.chain)) this.addLink();
    return this.chain;
  }

  private extend(rings: Bdd[], successors: (last: Bdd) => Bdd): boolean {
    const { bdds } = this.machine.space;
    const last = rings.at(-1)!;
    const ring = bdds.discarding(() => bdds.or(last, successors(last)));
    if (ring === last) return false;
    rings.push(ring);
    this.held.push(ring);
    return true;
  }

  private addLayer(): void {
    const { machine, layers, within } = this;
    const frontier = (last: Bdd): Bdd =>
      layers.length > 1 ? machine.space.bdds.and(last, not(layers.at(-2)!)) : last;
    if (!this.extend(layers, (last) => machine.step(frontier(last), 'forward', within)))
      throw new Error('A target is out of reach');
  }

  /** Sweeps the events to and fro, so that a chain of causes is followed whichever way it runs. */
  private addLink(): void {
    const { bdds } = this.machine.space;
    const images = (this.images ??= this.machine.eventImages());
    for (let idle = 0; idle < 2 * images.length; idle++) {
      const place = this.turn++ % (2 * images.length);
      const image = images[Math.min(place, 2 * images.length - 1 - place)];
      if (this.extend(this.chain, (last) => bdds.and(image(last), this.within))) return;
    }
    throw new Error('A target is out of reach');
  }
}
