import { describe, expect, it } from 'vitest';
import { processRunner } from '../../engines/nusmv/process-runner';
import { checkSmvWithNusmv } from '../../engines/nusmv/smv-file';
import { reportOf, verdictsOf } from './testing/check';
import { randomSmv } from './testing/random-smv';

describe('seeded random models', () => {
  it('get the verdicts and counts of NuSMV', async () => {
    for (let seed = 0; seed < 25; seed++) {
      const text = randomSmv(seed);
      const ours = await reportOf(text);
      const theirs = await checkSmvWithNusmv(
        processRunner(),
        text,
        { deadline: Infinity },
        { traces: 'none' },
      );
      expect([verdictsOf(ours), ours.reachableStates], `seed ${seed}`).toEqual([
        verdictsOf(theirs),
        theirs.reachableStates,
      ]);
    }
  });
});
