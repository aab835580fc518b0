import { describe, expect, it } from 'vitest';
import { findNusmv, processRunner } from '../../engines/nusmv/process-runner';
import { checkSmvWithNusmv } from '../../engines/nusmv/smv-file';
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

  it.skipIf(!findNusmv())('get the verdicts and counts of NuSMV', async () => {
    for (const seed of seeds(25)) {
      const text = randomSmv(seed);
      const ours = await reportOf(text);
      const theirs = await checkSmvWithNusmv(
        processRunner(),
        text,
        { deadline: Date.now() + 60_000 },
        { traces: 'none' },
      );
      expect([verdictsOf(ours), ours.reachableStates], `seed ${seed}`).toEqual([
        verdictsOf(theirs),
        theirs.reachableStates,
      ]);
    }
  });
});
