import { expect, test } from 'vitest';
import { checked, sourceOf, textFile } from './testing/pipeline';
import { placesToAsk, randomNetwork } from './testing/random-networks';
import { networkChart, reachableInTchecker } from './testing/timed-networks';

test('random timed charts, with delays that have no common tick, get the verdicts that TChecker gives', async () => {
  const verdicts = [];
  for (let seed = 0; seed < Number(process.env.SEEDS ?? 30); seed++) {
    const broadcasts = seed % 3 === 2;
    const network = randomNetwork(seed, broadcasts, (units) => [0, 97, 211, 293, 401, 499, 601][units]);
    const asked = placesToAsk(network, broadcasts);
    const invariants = asked.map((places) => `!(${places.map((name) => `in(${name})`).join(' && ')})`);
    const source = sourceOf(textFile('network.scxml', networkChart(network)));
    const { results } = await checked(source, invariants, { propertiesOnly: true });
    const expected = asked.map((places) => (reachableInTchecker(network, places) ? 'fails' : 'holds'));
    expect(
      results.map(({ verdict }) => verdict),
      `seed ${seed}`,
    ).toEqual(expected);
    verdicts.push(...expected);
  }
  expect(new Set(verdicts).size).toBe(2);
});
