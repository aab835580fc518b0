import { microseconds } from '../../../system/time/timers';
import { atMost, Zone } from '../../../system/time/zone';
import { LimitReached, type Budget } from '../../budget';
import { START, type Pace, type TimedStates } from './timed-states';

/** Ages of a state's timers, in microseconds. Where `step` is given, it leads from all of them towards `next`. */
export interface Piece {
  zone: Zone;
  step?: number;
  next?: Piece;
}

/** For each state, the ages with which it belongs to the set at the moment when it is entered. */
export type ZoneSet = Piece[][];

const BYTES_PER_PIECE = 160;

/**
 * Sets of timed states, and the steps back from them. A zone that a forward search finds may have some points with a
 * way to a goal and some with none. Working backward tells them apart, in dense time.
 */
export class ZoneSets {
  private readonly incoming: number[][];
  private readonly ages: Zone[] = [];
  private readonly punctual: Zone[] = [];

  constructor(
    private readonly states: TimedStates,
    private readonly hasOverdueTimer: boolean,
    private readonly budget: Budget,
    private readonly spareBytes: number,
  ) {
    const { steps, groups } = states;
    this.incoming = Array.from({ length: states.size }, (): number[] => []);
    for (let step = groups.end.items[START]; step < steps.target.length; step++)
      this.incoming[steps.target.items[step]].push(step);
  }

  where(isMember: (state: number) => boolean): ZoneSet {
    return this.incoming.map((_, state) => (isMember(state) ? [{ zone: this.agesOf(state) }] : []));
  }

  not(set: ZoneSet): ZoneSet {
    return set.map((pieces, state) => this.without([this.agesOf(state)], pieces).map((zone) => ({ zone })));
  }

  and(first: ZoneSet, second: ZoneSet): ZoneSet {
    return first.map((pieces, state) => {
      const common: Piece[] = [];
      for (const piece of pieces) {
        for (const other of second[state]) {
          const zone = piece.zone.meet(other.zone);
          if (zone) this.add(common, { ...(piece.next ? piece : other), zone });
        }
      }
      return common;
    });
  }

  or(first: ZoneSet, second: ZoneSet): ZoneSet {
    return first.map((pieces, state) => {
      const all = [...pieces];
      for (const piece of second[state]) this.add(all, piece);
      return all;
    });
  }

  includes(outer: ZoneSet, inner: ZoneSet): boolean {
    return inner.every(
      (pieces, state) =>
        this.without(
          pieces.map(({ zone }) => zone),
          outer[state],
        ).length === 0,
    );
  }

  /** Where waiting and then one of the allowed steps leads into the set. */
  before(set: ZoneSet, allows: (step: number) => boolean = () => true): ZoneSet {
    const found = this.where(() => false);
    set.forEach((pieces, target) => {
      for (const step of this.incoming[target].filter(allows))
        for (const next of pieces)
          for (const zone of this.zonesBefore(step, next.zone))
            this.add(found[this.sourceOf(step)], { zone, step, next });
    });
    return found;
  }

  /** Where some path within `way` leads to `goal`. */
  until(way: ZoneSet, goal: ZoneSet): ZoneSet {
    const found = goal.map((pieces) => [...pieces]);
    const waiting = found.flatMap((pieces, state) => pieces.map((piece): [number, Piece] => [state, piece]));
    let bytes = 0;
    for (const [target, next] of waiting) {
      if (!found[target].includes(next)) continue;
      for (const step of this.incoming[target]) {
        const source = this.sourceOf(step);
        if (way[source].length === 0 || found[source][0]?.zone === this.agesOf(source)) continue;
        for (const earlier of this.zonesBefore(step, next.zone)) {
          for (const allowed of way[source]) {
            const zone = earlier.meet(allowed.zone);
            const piece = zone && { zone, step, next };
            if (!piece || !this.add(found[source], piece)) continue;
            waiting.push([source, piece]);
            bytes += BYTES_PER_PIECE + 8 * piece.zone.size ** 2;
          }
        }
      }
      if (bytes > this.spareBytes) throw new LimitReached('memory');
    }
    return found;
  }

  /** The same points, without the paths that led to them. */
  forgetPaths(set: ZoneSet): ZoneSet {
    return set.map((pieces) => pieces.map(({ zone }) => ({ zone })));
  }

  /** For each outcome of `start` that is in the set: that step, and the path that its piece knows. */
  startsIn(set: ZoneSet): number[][] {
    const { steps, groups } = this.states;
    return [...steps.target.items.subarray(0, groups.end.items[START])].flatMap((state, start) => {
      let piece = set[state].find(({ zone }) => zone.hasOrigin);
      if (!piece) return [];
      const path = [start];
      for (; piece.next; piece = piece.next) path.push(piece.step!);
      return [path];
    });
  }

  private sourceOf(step: number): number {
    return this.states.groups.state.items[this.states.steps.group.items[step]];
  }

  private zonesBefore(step: number, after: Zone): Zone[] {
    const { steps, timers, timerSets } = this.states;
    const source = this.sourceOf(step);
    const pace = this.states.paceOf(source);
    const started = timerSets[steps.started.items[step]];
    const origins = this.states
      .paceOf(steps.target.items[step])
      .clocks.map(({ timer }) =>
        started.includes(timer) ? 0 : 1 + pace.clocks.findIndex((clock) => clock.timer === timer),
      );
    const fired = steps.group.items[step] - this.states.firstGroup(source);
    const earliest = fired === 0 ? 0 : microseconds(timers[pace.clocks[fired - 1].timer].earliest);
    const atOnce = this.agesOf(source)
      .where(0, fired, atMost(-earliest))
      ?.meet(after, [0, ...origins]);
    this.budget.spend(16);
    if (!atOnce) return [];
    const afterWaiting = pace.urgent ? undefined : atOnce.meet(this.punctualAges(pace))?.past();
    return [afterWaiting ?? [], afterWaiting?.includes(atOnce) ? [] : atOnce].flat();
  }

  private agesOf(state: number): Zone {
    const pace = this.states.paceOf(state);
    if (!this.hasOverdueTimer && !pace.urgent) return this.punctualAges(pace);
    return (this.ages[pace.index] ??= Zone.unconstrained(pace.clocks.length + 1).past());
  }

  /** The ages at which no deadline has passed. */
  private punctualAges({ index, clocks }: Pace): Zone {
    return (this.punctual[index] ??= clocks.reduce(
      (zone, { timer, binding }, clock) =>
        binding ? zone.where(clock + 1, 0, atMost(microseconds(this.states.timers[timer].latest)))! : zone,
      Zone.unconstrained(clocks.length + 1).past(),
    ));
  }

  private without(zones: Zone[], pieces: Piece[]): Zone[] {
    return pieces.reduce((rest, piece) => {
      this.budget.spend(16 * rest.length);
      return rest.flatMap((zone) => zone.minus(piece.zone));
    }, zones);
  }

  /** Says whether the piece is new. */
  private add(pieces: Piece[], piece: Piece): boolean {
    this.budget.spend(1 + pieces.length);
    if (pieces.some(({ zone }) => zone.includes(piece.zone))) return false;
    let kept = 0;
    for (const other of pieces) if (!piece.zone.includes(other.zone)) pieces[kept++] = other;
    pieces.length = kept;
    pieces.push(piece);
    return true;
  }
}
