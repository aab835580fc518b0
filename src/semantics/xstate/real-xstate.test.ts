import { expect, test, vi } from 'vitest';
import { sourceOf, textFile } from '../../checks/testing/pipeline';
import { Random } from '../../engines/testing/random';
import { defaultSettings } from '../../model/settings';
import { lower } from '../lower';
import { compareWithRealRun, seeds } from '../testing/real-runs';
import { EVENTS, randomMachine } from './testing/random-machines';
import { ENDINGS, realRun } from './testing/real-xstate';

test.each([4, 5])('random sources run as they do in XState %i', (version) => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const settings = defaultSettings();
  settings.environment.offer = EVENTS;
  const counts = { exact: 0, included: 0, excused: 0 };
  for (const seed of seeds(25)) {
    const source = randomMachine(seed, version);
    const lowered = lower(sourceOf(textFile('random.ts', source)).model, settings);
    const random = new Random(seed);
    for (let round = 0; round < 3; round++) {
      const run = realRun(
        source,
        version,
        Array.from({ length: 14 }, () => random.pick([...EVENTS, ...ENDINGS, null])),
      );
      if (run.length === 0) continue;
      const { outcome, detail } = compareWithRealRun(lowered, run);
      expect(Object.keys(counts), `Seed ${seed}. ${detail}\n${source}`).toContain(outcome);
      counts[outcome]++;
    }
  }
  // Assumptions excuse a difference, so most runs must meet none.
  expect(counts.exact).toBeGreaterThan(2 * (counts.included + counts.excused));
});
