import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sourceOf, textFile } from '../../checks/testing/pipeline';
import { EVENTS, randomChart } from '../testing/random-charts';
import { ReferenceChart } from '../testing/reference-scxml';
import { ChartRun } from '../testing/chart-run';

test('random charts enter and leave the same states, in the same order, as the Recommendation’s algorithm', () => {
  let compared = 0;
  const scripts = fc.array(fc.constantFrom(...EVENTS), { minLength: 12, maxLength: 12 });
  const agrees = fc.property(randomChart, scripts, ({ root, text }, events) => {
    const reference = new ReferenceChart(root);
    if (!reference.settle()) return;
    const run = new ChartRun(sourceOf(textFile('random.scxml', text)).model, EVENTS);
    for (const event of events) {
      expect(run.log, text).toEqual(reference.log);
      compared++;
      reference.send(event);
      if (!reference.settle()) return;
      run.send(event);
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: Number(process.env.RUNS ?? 200), endOnFailure: true });
  expect(compared).toBeGreaterThan(1000);
});
