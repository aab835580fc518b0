/** A bound on a difference: twice the number, and 1 more where the number itself is allowed. Tighter is less. */
export type Bound = number;

export const atMost = (value: number): Bound => 2 * value + 1;

const ZERO = atMost(0);

function sum(first: Bound, second: Bound): Bound {
  return first + second - ((first | second) & 1);
}

/**
 * A convex set of real points, given by a bound on the difference of each two coordinates: a difference-bound matrix,
 * always as tight as it can be, and never empty. The search has its own in WebAssembly; this one serves single runs
 * and backward questions, which need strict bounds.
 */
export class Zone {
  private constructor(
    readonly size: number,
    private readonly bounds: number[],
  ) {}

  static unconstrained(size: number): Zone {
    return new Zone(
      size,
      Array.from({ length: size * size }, (_, cell) => (cell % (size + 1) === 0 ? ZERO : Infinity)),
    );
  }

  /** The most by which coordinate `i` exceeds coordinate `j`. */
  most(i: number, j: number): number {
    return Math.floor(this.bounds[i * this.size + j] / 2);
  }

  /** Whether it has the points whose coordinates are all equal. */
  get hasOrigin(): boolean {
    return this.bounds.every((bound) => bound >= ZERO);
  }

  includes(other: Zone): boolean {
    return other.bounds.every((bound, cell) => bound <= this.bounds[cell]);
  }

  /** The points at which coordinate `i` less coordinate `j` keeps the bound. */
  where(i: number, j: number, bound: Bound): Zone | undefined {
    const { size, bounds } = this;
    if (bounds[i * size + j] <= bound) return this;
    if (sum(bounds[j * size + i], bound) < ZERO) return undefined;
    const tighter = bounds.slice();
    for (let from = 0; from < size; from++) {
      const toJ = sum(bounds[from * size + i], bound);
      if (toJ >= bounds[from * size + j]) continue;
      for (let to = 0; to < size; to++)
        tighter[from * size + to] = Math.min(tighter[from * size + to], sum(toJ, bounds[j * size + to]));
    }
    return new Zone(size, tighter);
  }

  /** The points that `other` has too. With `origins`, its coordinate `i` is coordinate `origins[i]` here. */
  meet(other: Zone, origins?: number[]): Zone | undefined {
    return other.bounds.reduce<Zone | undefined>((zone, bound, cell) => {
      const [i, j] = [Math.floor(cell / other.size), cell % other.size];
      return zone?.where(origins?.[i] ?? i, origins?.[j] ?? j, bound);
    }, this);
  }

  /** The points that `other` lacks, as zones that do not overlap. */
  minus(other: Zone): Zone[] {
    if (other.includes(this)) return [];
    if (!this.meet(other)) return [this];
    const pieces: Zone[] = [];
    other.bounds.reduce<Zone>((rest, bound, cell) => {
      const [i, j] = [Math.floor(cell / this.size), cell % this.size];
      if (rest.bounds[cell] <= bound) return rest;
      pieces.push(rest.where(j, i, 1 - bound)!);
      return rest.where(i, j, bound)!;
    }, this);
    return pieces;
  }

  /** Coordinate `i` of the result is coordinate `origins[i]`, or is free where there is no such coordinate. */
  select(origins: number[]): Zone {
    const { size, bounds } = this;
    const selected: number[] = [];
    for (let i = 0; i < origins.length; i++) {
      for (let j = 0; j < origins.length; j++) {
        const [from, to] = [origins[i], origins[j]];
        selected.push(i === j ? ZERO : from < size && to < size ? bounds[from * size + to] : Infinity);
      }
    }
    return new Zone(origins.length, selected);
  }

  /** The points that are reached by letting this coordinate grow. */
  unboundedAbove(i: number): Zone {
    const { size } = this;
    const bounds = this.bounds.slice().fill(Infinity, i * size, (i + 1) * size);
    bounds[i * size + i] = ZERO;
    return new Zone(size, bounds);
  }

  /** With the coordinates as clocks, of which clock 0 stands still at 0: the points from which waiting leads here. */
  past(): Zone {
    const { size } = this;
    const bounds = this.bounds.slice();
    for (let j = 1; j < size; j++) {
      bounds[j] = ZERO;
      for (let i = 1; i < size; i++) bounds[j] = Math.min(bounds[j], bounds[i * size + j]);
    }
    return new Zone(size, bounds);
  }
}
