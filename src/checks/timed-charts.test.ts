import { expect, test } from 'vitest';
import { checked, sourceOf, textFile } from './testing/pipeline';
import { countTicks, placesToAsk, randomNetwork } from './testing/random-networks';
import { networkChart } from './testing/timed-networks';

const PATIENCE = 16;

test('random timed charts get the verdicts, and the least bounds, that counting ticks gives', async () => {
  const seen = { unreachable: 0, bounded: 0 };
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 8); seed++) {
    const broadcasts = seed % 3 === 2;
    const network = randomNetwork(seed, broadcasts);
    const waits = network.processes
      .flat()
      .map(({ name }) => ({ answer: name, ...countTicks(network, 'p0s0', name, PATIENCE) }));
    const bounded = waits.filter(({ longestWait }) => longestWait < PATIENCE);
    const reference = bounded.reduce((longest, wait) =>
      wait.longestWait > longest.longestWait ? wait : longest,
    );
    const [request, { answer }] = ['p0s0', reference];
    const asked = placesToAsk(network, broadcasts);
    const invariants = asked.map((places) => `!(${places.map((name) => `in(${name})`).join(' && ')})`);
    const response = `G (in(${request}) -> F[0,2ms] in(${answer}))`;
    const source = sourceOf(textFile('network.scxml', networkChart(network)));
    const isBounded = !broadcasts;
    const { results } = await checked(source, [...invariants, ...(isBounded ? [response] : [])], {
      propertiesOnly: true,
    });

    const expected = asked.map((places) => ({
      verdict: reference.reaches(places) ? 'fails' : 'holds',
      assumptions: [],
    }));
    expect(results.slice(0, asked.length), `seed ${seed}`).toMatchObject(expected);
    seen.unreachable += expected.filter(({ verdict }) => verdict === 'holds').length;
    if (!isBounded) continue;
    const { verdict, tightestBound } = results.at(-1);
    expect([verdict, tightestBound?.milliseconds], `seed ${seed}`).toEqual(
      reference.longestWait <= 2 ? ['holds', undefined] : ['fails', reference.longestWait],
    );
    seen.bounded += Number(verdict === 'fails');
  }
  expect(seen.unreachable).toBeGreaterThan(5);
  expect(seen.bounded).toBeGreaterThan(1);
});
