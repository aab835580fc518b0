import { describe, expect, it } from 'vitest';
import { findNusmv, processRunner } from '../../nusmv/process-runner';
import { checkSmvWithNusmv } from '../../nusmv/smv-file';
import { reportOf, verdictsOf } from './testing/check';
import { randomSmv } from './testing/random-smv';

const seeds = (count) => [...Array(count).keys()];

describe('seeded random models', () => {
  it('get confirmed traces, and the same results when garbage is collected at every chance', async () => {
    for (const seed of seeds(8)) {
      const report = await reportOf(randomSmv(seed));
      expect(verdictsOf(report).filter((verdict) => verdict !== 'holds' && verdict !== 'fails')).toEqual([]);
      expect(await reportOf(randomSmv(seed), {}, { stress: true }), `seed ${seed}`).toEqual(report);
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
