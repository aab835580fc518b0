import { beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../engines/testing/random';
import { cofactor, contains, count, pick } from './assignments';
import { Arithmetic, wrap } from './bit-vectors';
import { BddManager, Exhausted, FALSE, not, TRUE } from './manager';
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
  new BddManager(kernel, { deadline: Infinity, memoryBytes: 2 ** 26, stress: true, ...limits });

function build(bdds, holds, level = 0, row = 0) {
  if (level === LEVELS.length) return holds(row) ? TRUE : FALSE;
  return bdds.scope(() =>
    bdds.node(level, build(bdds, holds, level + 1, row), build(bdds, holds, level + 1, row | (1 << level))),
  );
}

function valueAt(bdds, f, row) {
  while (f > TRUE) f = bdds.branch(f, (row >> bdds.level(f)) & 1);
  return f === TRUE;
}

/** A truth table that depends on these levels only. */
function randomTable(random, levels, density = random.pick([0.1, 0.5, 0.9])) {
  const table = ROWS.map(() => random.chance(density));
  return (row) => table[row & maskOf(levels)];
}

function forSeeds(body) {
  const bdds = stressed();
  const same = (f, holds) => {
    expect(ROWS.map((row) => valueAt(bdds, f, row))).toEqual(ROWS.map((row) => Boolean(holds(row))));
    expect(f).toBe(build(bdds, holds));
  };
  for (let seed = 0; seed < 40; seed++) bdds.discarding(() => body(bdds, new Random(seed), same));
}

describe('the kernel against truth tables, collecting garbage at every chance', () => {
  it('computes the connectives', () => {
    forSeeds((bdds, random, same) => {
      const [p, q, r] = random.times(3, 3, () => randomTable(random, random.some(LEVELS, 0.7)));
      const [f, g, h] = [p, q, r].map((table) => build(bdds, table));
      same(bdds.and(f, not(g)), (row) => p(row) && !q(row));
      same(bdds.any([f, g, h]), (row) => p(row) || q(row) || r(row));
      same(bdds.xor(f, g), (row) => p(row) !== q(row));
      same(bdds.choose(f, g, h), (row) => (p(row) ? q(row) : r(row)));
      same(bdds.and(bdds.simplify(f, g), g), (row) => p(row) && q(row));
      expect(bdds.intersects(f, g)).toBe(ROWS.some((row) => p(row) && q(row)));
    });
  });

  it('quantifies, renames and takes cofactors', () => {
    forSeeds((bdds, random, same) => {
      const [p, q] = random.times(2, 2, () => randomTable(random, LEVELS));
      const [f, g] = [p, q].map((table) => build(bdds, table));
      const gone = random.some(LEVELS, 0.4);
      same(bdds.andExists(f, g, bdds.cube(gone)), (row) =>
        ROWS.some((other) => !((row ^ other) & ~maskOf(gone)) && p(other) && q(other)),
      );
      same(
        cofactor(bdds, f, (level) => (gone.includes(level) ? 1 : undefined)),
        (row) => p(row | maskOf(gone)),
      );
      const written = random.some(STATE_LEVELS, 0.5);
      const [moved, kept] = [maskOf(written), maskOf(STATE_LEVELS) & ~maskOf(written)];
      same(bdds.holdUnwritten(f, bdds.cube(written)), (row) => p((row & ~(kept << 1)) | ((row & kept) << 1)));
      const states = randomTable(random, STATE_LEVELS);
      const primed = bdds.prime(build(bdds, states), bdds.cube(written));
      same(primed, (row) => states((row & kept) | ((row >> 1) & moved)));
      same(bdds.unprime(primed), states);
    });
  });

  it('composes relations', () => {
    forSeeds((bdds, random, same) => {
      const written = random.some(STATE_LEVELS, 0.7);
      const next = written.map((level) => level + 1);
      const [p, q] = random.times(2, 2, () =>
        randomTable(random, random.some([...STATE_LEVELS, ...next], 0.8), 0.3),
      );
      const [now, then] = [maskOf(written), maskOf(next)];
      same(bdds.compose(build(bdds, p), build(bdds, q), bdds.cube(written)), (row) =>
        STATES.some(
          (between) => p((row & ~then) | ((between & now) << 1)) && q((row & ~now) | (between & now)),
        ),
      );
    });
  });

  it('counts and picks members', () => {
    forSeeds((bdds, random) => {
      const table = randomTable(random, random.some(STATE_LEVELS, 0.8), 0.5);
      const set = build(bdds, table);
      expect(count(bdds, set, STATE_LEVELS)).toBe(BigInt(STATES.filter(table).length));
      if (set === FALSE) return;
      const member = pick(bdds, set, new Uint8Array(BITS));
      expect(table(maskOf(STATE_LEVELS.filter((level) => member[level / 2])))).toBe(true);
      expect(contains(bdds, not(set), member)).toBe(false);
    });
  });

  it.each([false, true])('steps and saturates (backward: %s)', (backward) => {
    forSeeds((bdds, random, same) => {
      const events = random.times(1, 4, () => {
        const written = random.some(STATE_LEVELS, 0.5);
        const levels = [...random.some(STATE_LEVELS, 0.6), ...written.map((level) => level + 1)];
        return { written, holds: randomTable(random, levels, 0.3) };
      });
      const table = bdds.eventTable(
        events.map(({ written, holds }) => ({
          relation: build(bdds, holds),
          written: bdds.cube(written),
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
      same(bdds.step(build(bdds, has(start)), table, backward), has(step(start)));
      same(bdds.saturate(build(bdds, has(start)), build(bdds, has(within)), table, backward), has(closed));
    });
  });
});

it('calculates on all pairs of signed three-bit numbers', () => {
  const bdds = stressed();
  const arithmetic = new Arithmetic(bdds);
  const [a, b] = [0, 1].map((offset) => STATE_LEVELS.map((level) => bdds.variable(level + offset)));
  const read = (vector, row) =>
    vector.reduce(
      (sum, bit, place) =>
        sum + (valueAt(bdds, bit, row) ? (place + 1 < vector.length ? 1 : -1) * 2 ** place : 0),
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
  const blowUp = (bdds) =>
    bdds.scope(() =>
      bdds.any([...Array(40).keys()].map((bit) => bdds.xor(bdds.variable(bit), bdds.variable(40 + bit)))),
    );

  it.each([
    ['memory', { memoryBytes: 2 ** 23 }],
    ['time', { deadline: 0 }],
  ])('ends an operation that is out of %s, and stays usable', (resource, limits) => {
    const bdds = stressed({ stress: false, ...limits });
    const kept = build(bdds, (row) => row % 3 === 0);
    expect(() => blowUp(bdds)).toThrow(new Exhausted(resource));
    expect(count(bdds, bdds.and(kept, bdds.variable(0)), LEVELS)).toBe(11n);
  });
});
