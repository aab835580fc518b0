import { beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../testing/random';
import { cofactor, contains, count, pick } from './assignments';
import { Arithmetic, wrap } from './bit-vectors';
import { Diagrams, Exhausted, FALSE, not, TRUE } from './diagrams';
import { loadKernel } from './kernel';

const BITS = 3;
const LEVELS = [...Array(2 * BITS).keys()];
const STATE_LEVELS = LEVELS.filter((level) => level % 2 === 0);
/** Bit k of a row is the value at level k. */
const ROWS = [...Array(2 ** LEVELS.length).keys()];
const maskOf = (levels) => levels.reduce((mask, level) => mask | (1 << level), 0);
const STATES = ROWS.filter((row) => !(row & ~maskOf(STATE_LEVELS)));

let kernel;
beforeAll(async () => void (kernel = await loadKernel()));

const stressed = (limits = {}) =>
  new Diagrams(kernel, { deadline: Infinity, memoryBytes: 2 ** 26, stress: true, ...limits });

function build(diagrams, holds, level = 0, row = 0) {
  if (level === LEVELS.length) return holds(row) ? TRUE : FALSE;
  return diagrams.scope(() =>
    diagrams.node(
      level,
      build(diagrams, holds, level + 1, row),
      build(diagrams, holds, level + 1, row | (1 << level)),
    ),
  );
}

function valueAt(diagrams, f, row) {
  while (f > TRUE) f = diagrams.branch(f, (row >> diagrams.level(f)) & 1);
  return f === TRUE;
}

/** A truth table that depends on these levels only. */
function randomTable(random, levels, density = random.pick([0.1, 0.5, 0.9])) {
  const table = ROWS.map(() => random.chance(density));
  return (row) => table[row & maskOf(levels)];
}

function forSeeds(body) {
  const diagrams = stressed();
  const same = (f, holds) => {
    expect(ROWS.map((row) => valueAt(diagrams, f, row))).toEqual(ROWS.map((row) => Boolean(holds(row))));
    expect(f).toBe(build(diagrams, holds));
  };
  for (let seed = 0; seed < 40; seed++) diagrams.discarding(() => body(diagrams, new Random(seed), same));
}

describe('the kernel against truth tables, collecting garbage at every chance', () => {
  it('computes the connectives', () => {
    forSeeds((diagrams, random, same) => {
      const [p, q, r] = random.times(3, 3, () => randomTable(random, random.some(LEVELS, 0.7)));
      const [f, g, h] = [p, q, r].map((table) => build(diagrams, table));
      same(diagrams.and(f, not(g)), (row) => p(row) && !q(row));
      same(diagrams.any([f, g, h]), (row) => p(row) || q(row) || r(row));
      same(diagrams.xor(f, g), (row) => p(row) !== q(row));
      same(diagrams.choose(f, g, h), (row) => (p(row) ? q(row) : r(row)));
      same(diagrams.and(diagrams.simplify(f, g), g), (row) => p(row) && q(row));
      expect(diagrams.intersects(f, g)).toBe(ROWS.some((row) => p(row) && q(row)));
    });
  });

  it('quantifies, renames and takes cofactors', () => {
    forSeeds((diagrams, random, same) => {
      const [p, q] = random.times(2, 2, () => randomTable(random, LEVELS));
      const [f, g] = [p, q].map((table) => build(diagrams, table));
      const gone = random.some(LEVELS, 0.4);
      same(diagrams.andExists(f, g, diagrams.cube(gone)), (row) =>
        ROWS.some((other) => !((row ^ other) & ~maskOf(gone)) && p(other) && q(other)),
      );
      same(
        cofactor(diagrams, f, (level) => (gone.includes(level) ? 1 : undefined)),
        (row) => p(row | maskOf(gone)),
      );
      const written = random.some(STATE_LEVELS, 0.5);
      const [moved, kept] = [maskOf(written), maskOf(STATE_LEVELS) & ~maskOf(written)];
      same(diagrams.holdUnwritten(f, diagrams.cube(written)), (row) =>
        p((row & ~(kept << 1)) | ((row & kept) << 1)),
      );
      const states = randomTable(random, STATE_LEVELS);
      const primed = diagrams.prime(build(diagrams, states), diagrams.cube(written));
      same(primed, (row) => states((row & kept) | ((row >> 1) & moved)));
      same(diagrams.unprime(primed), states);
    });
  });

  it('composes relations', () => {
    forSeeds((diagrams, random, same) => {
      const written = random.some(STATE_LEVELS, 0.7);
      const next = written.map((level) => level + 1);
      const [p, q] = random.times(2, 2, () =>
        randomTable(random, random.some([...STATE_LEVELS, ...next], 0.8), 0.3),
      );
      const [now, then] = [maskOf(written), maskOf(next)];
      same(diagrams.compose(build(diagrams, p), build(diagrams, q), diagrams.cube(written)), (row) =>
        STATES.some(
          (between) => p((row & ~then) | ((between & now) << 1)) && q((row & ~now) | (between & now)),
        ),
      );
    });
  });

  it('counts and picks members', () => {
    forSeeds((diagrams, random) => {
      const table = randomTable(random, random.some(STATE_LEVELS, 0.8), 0.5);
      const set = build(diagrams, table);
      expect(count(diagrams, set, STATE_LEVELS)).toBe(BigInt(STATES.filter(table).length));
      if (set === FALSE) return;
      const member = pick(diagrams, set, new Uint8Array(BITS));
      expect(table(maskOf(STATE_LEVELS.filter((level) => member[level / 2])))).toBe(true);
      expect(contains(diagrams, not(set), member)).toBe(false);
    });
  });

  it.each([false, true])('steps and saturates (backward: %s)', (backward) => {
    forSeeds((diagrams, random, same) => {
      const events = random.times(1, 4, () => {
        const written = random.some(STATE_LEVELS, 0.5);
        const levels = [...random.some(STATE_LEVELS, 0.6), ...written.map((level) => level + 1)];
        return { written, holds: randomTable(random, levels, 0.3) };
      });
      const table = diagrams.eventTable(
        events.map(({ written, holds }) => ({
          relation: build(diagrams, holds),
          written: diagrams.cube(written),
        })),
      );
      const leads = (from, to) =>
        events.some(({ written, holds }) => !((from ^ to) & ~maskOf(written)) && holds(from | (to << 1)));
      const step = (set) =>
        STATES.filter((to) => set.some((from) => (backward ? leads(to, from) : leads(from, to))));
      const has = (set) => (row) => set.includes(row & maskOf(STATE_LEVELS));
      const [start, within] = [random.some(STATES, 0.25), random.some(STATES, 0.8)];
      let closed = start.filter(has(within));
      for (let round = 0; round < STATES.length; round++)
        closed = within.filter(has([...closed, ...step(closed)]));
      same(diagrams.step(build(diagrams, has(start)), table, backward), has(step(start)));
      same(
        diagrams.saturate(build(diagrams, has(start)), build(diagrams, has(within)), table, backward),
        has(closed),
      );
    });
  });
});

it('calculates on all pairs of signed three-bit numbers', () => {
  const diagrams = stressed();
  const arithmetic = new Arithmetic(diagrams);
  const [a, b] = [0, 1].map((offset) => STATE_LEVELS.map((level) => diagrams.variable(level + offset)));
  const read = (vector, row) =>
    vector.reduce(
      (sum, bit, place) =>
        sum + (valueAt(diagrams, bit, row) ? (place + 1 < vector.length ? 1 : -1) * 2 ** place : 0),
      0,
    );
  const { quotient, remainder } = arithmetic.divide(a, b);
  const circuits = [
    [arithmetic.add(a, b, Infinity), (x, y) => x + y],
    [arithmetic.subtract(a, b, Infinity), (x, y) => x - y],
    [arithmetic.multiply(a, b, Infinity), (x, y) => x * y],
    [wrap(arithmetic.multiply(a, b, 3), 3, false), (x, y) => (x * y) & 7],
    [quotient, (x, y) => (y === 0 ? undefined : Math.trunc(x / y))],
    [remainder, (x, y) => (y === 0 ? undefined : x % y)],
    [arithmetic.shift(a, b, -1, 3), (x, y) => (y < 0 ? undefined : x >> y)],
    [[arithmetic.less(a, b), FALSE], (x, y) => x < y],
    [[arithmetic.equal(a, b), FALSE], (x, y) => x === y],
  ];
  for (const [vector, rule] of circuits) {
    for (const row of ROWS) {
      const expected = rule(read(a, row), read(b, row));
      if (expected !== undefined) expect(read(vector, row), String(rule)).toBe(expected | 0);
    }
  }
});

describe('limits', () => {
  /** Equality of two numbers whose bits stand apart needs a node for each value. */
  const blowUp = (diagrams) =>
    diagrams.scope(() =>
      diagrams.any(
        [...Array(40).keys()].map((bit) => diagrams.xor(diagrams.variable(bit), diagrams.variable(40 + bit))),
      ),
    );

  it.each([
    ['memory', { memoryBytes: 2 ** 23 }],
    ['time', { deadline: 0 }],
  ])('ends an operation that is out of %s, and stays usable', (resource, limits) => {
    const diagrams = stressed({ stress: false, ...limits });
    const kept = build(diagrams, (row) => row % 3 === 0);
    expect(() => blowUp(diagrams)).toThrow(new Exhausted(resource));
    expect(count(diagrams, diagrams.and(kept, diagrams.variable(0)), LEVELS)).toBe(11n);
  });
});
