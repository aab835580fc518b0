import { describe, expect, it } from 'vitest';
import { reportOf, verdictsOf } from './testing/check';
import { randomSmv } from './testing/random-smv';

const seeds = (count) => [...Array(count).keys()];

describe('seeded random models', () => {
  it('get confirmed traces, and the same results by the methods for large models with collection forced', async () => {
    for (const seed of seeds(10)) {
      const [usual, stressed] = [
        await reportOf(randomSmv(seed)),
        await reportOf(randomSmv(seed), {}, { stress: true }),
      ];
      expect(verdictsOf(usual).filter((verdict) => verdict !== 'holds' && verdict !== 'fails')).toEqual([]);
      expect([verdictsOf(stressed), stressed.reachableStates], `seed ${seed}`).toEqual([
        verdictsOf(usual),
        usual.reachableStates,
      ]);
    }
  });
});
