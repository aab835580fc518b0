import { expect, test } from 'vitest';
import { Random } from '../engines/testing/random';
import { chart, checked } from './testing/pipeline';

// A chart's counter stays within 0..4. Checked with a range of 0..2 its runs are cut, and checked with 0..4
// they are not. So a verdict that lists no assumption in the first check must be the verdict of the second.

const STATES = ['a', 'b', 'c'];

function randomChart(random) {
  const transition = (event) => {
    const guard = random.chance(0.4) ? `cond="n ${random.pick(['==', '!='])} ${random.between(0, 4)}"` : '';
    const effect = random.chance(0.5)
      ? `<assign location="n" expr="(n + ${random.between(1, 2)}) % 5"/>`
      : '';
    return `<transition ${event} ${guard} target="${random.pick(STATES)}">${effect}</transition>`;
  };
  const state = (id) =>
    `<state id="${id}">${transition(random.chance(0.4) ? '' : 'event="x"')}${transition('event="y"')}</state>`;
  return chart(STATES.map(state).join(''), { n: 0 });
}

function randomFormula(random, isBranching, depth) {
  if (depth === 0) {
    return random.pick([
      `in(${random.pick(STATES)})`,
      `n == ${random.between(0, 4)}`,
      'n < 3',
      'fired(y)',
      'deadlock',
    ]);
  }
  const part = () => `(${randomFormula(random, isBranching, random.between(0, depth - 1))})`;
  const quantifier = isBranching ? random.pick(['A', 'E']) : '';
  return random.pick([
    () => `!${part()}`,
    () => `${part()} ${random.pick(['&&', '||', '->', '<->'])} ${part()}`,
    () => `${quantifier}${random.pick(['G', 'F', 'X'])} ${part()}`,
    () => `${quantifier}${random.pick(['G', 'F'])} ${part()}`,
    () =>
      isBranching
        ? `${quantifier}[${part()} U ${part()}]`
        : `${part()} ${random.pick(['U', 'W', 'R'])} ${part()}`,
  ])();
}

test('a verdict that does not list a bound is the verdict without that bound', async () => {
  const seen = new Set();
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 25); seed++) {
    const random = new Random(seed);
    const source = randomChart(random);
    const texts = Array.from({ length: 16 }, (_, index) => randomFormula(random, index % 2 === 0, 3));
    const upTo = (max) =>
      checked(source, texts, {
        engine: 'explicit',
        settings: { variables: [{ name: 'n', type: 'integer', min: 0, max }] },
      });
    const [cut, whole] = [await upTo(2), await upTo(4)];
    expect([...cut.diagnostics, ...whole.diagnostics].filter(({ severity }) => severity === 'error')).toEqual(
      [],
    );
    const verdicts = new Map(whole.results.map(({ id, verdict }) => [id, verdict]));
    for (const { id, kind, verdict, assumptions } of cut.results.filter(
      ({ kind }) => kind !== 'within-bounds',
    )) {
      if (assumptions.length === 0) expect(verdicts.get(id), `seed ${seed}, ${id}`).toBe(verdict);
      else if (kind === 'property' && verdicts.get(id) !== verdict) seen.add(verdict);
    }
  }
  // Both kinds of qualified verdict do get overturned, so the qualification is not idle.
  expect(seen).toEqual(new Set(['holds', 'fails']));
});
