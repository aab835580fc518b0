// SCION is the oracle. Each of its runs must be a run of the System, and with no assumption the only one.
import { expect, test } from 'vitest';
import { sourceOf, textFile } from '../../checks/testing/pipeline';
import { Random } from '../../engines/testing/random';
import { defaultSettings } from '../../model/settings';
import { lower } from '../lower';
import { EVENTS, randomChart, randomProgram } from '../testing/random-data-charts';
import { compareWithRealRun, seeds } from '../testing/real-runs';
import { runInScion } from '../testing/scion';

async function compare(text, inputs) {
  const settings = defaultSettings();
  settings.environment.offer = EVENTS;
  const run = await runInScion(text, inputs);
  // A generated id is the processor's to choose.
  for (const { data } of run) delete data.handle;
  const lowered = lower(sourceOf(textFile('chart.scxml', text)).model, settings);
  return compareWithRealRun(lowered, run);
}

async function agree(count, make) {
  const tally = { exact: 0, included: 0, excused: 0 };
  const faults = [];
  const all = seeds(count);
  for (const seed of all) {
    const { text, inputs } = make(new Random(seed));
    const { outcome, detail } = await compare(text, inputs).catch((error) => ({
      outcome: 'crash',
      detail: error.stack,
    }));
    if (outcome in tally) tally[outcome]++;
    else faults.push(`Seed ${seed}, ${outcome}: ${detail}\n${text}`);
  }
  expect(faults).toEqual([]);
  // Assumptions excuse anything, so most runs must need none.
  expect(tally.exact).toBeGreaterThan(all.length / 2);
  if (process.env.SEEDS) console.log(tally);
}

test('random scripts and guards go as in SCION', { timeout: 0 }, () =>
  agree(30, (random) => ({
    text: randomProgram(random),
    inputs: ['x', 'x', 'y'].map((event) => ({ event })),
  })),
);

test('random charts go as in SCION', { timeout: 0 }, () =>
  agree(25, (random) => ({
    text: randomChart(random),
    inputs: random.times(6, 6, () => (random.chance(0.3) ? { timer: true } : { event: random.pick(EVENTS) })),
  })),
);
