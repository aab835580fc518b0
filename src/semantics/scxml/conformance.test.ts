import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readModelNow } from '../../formats/testing/read-now';
import { corpusFolder, corpusManifest, hasCorpus } from '../../formats/testing/corpus';
import { ChartRun } from '../testing/chart-run';

const suite = dirname(createRequire(import.meta.url).resolve('@scion-scxml/test-framework/package.json'));
/** Their top-level script departs from the Recommendation, and their `legacySemantics` script follows it. */
const USE_LEGACY_SCRIPT = ['test/more-parallel/test10.scxml', 'test/more-parallel/test10b.scxml'];

function modelOf(path) {
  const outcome = readModelNow([{ name: basename(path), bytes: new Uint8Array(readFileSync(path)) }]);
  expect(outcome.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return outcome.value;
}

function scriptOf(path) {
  return JSON.parse(readFileSync(path.replace(/\.scxml$/, '.json'), 'utf8'));
}

describe.skipIf(!hasCorpus)('the SCXML conformance suite', () => {
  const entries = corpusManifest('scxml/conformance.json').filter((entry) => entry.class !== 'D');

  test('has 170 tests in classes A and B, and 19 in class C', () => {
    expect(entries.filter((entry) => entry.class !== 'C')).toHaveLength(170);
    expect(entries).toHaveLength(189);
  });

  test.for(entries)('$test', ({ test: name }) => {
    const path = join(suite, name);
    if (name.includes('w3c')) {
      const run = new ChartRun(modelOf(path));
      run.wait();
      expect(run.configuration()).toEqual(['pass']);
      return;
    }
    const script = USE_LEGACY_SCRIPT.includes(name) ? scriptOf(path).legacySemantics : scriptOf(path);
    const run = new ChartRun(
      modelOf(path),
      script.events.map(({ event }) => event.name),
    );
    expect(run.configuration()).toEqual(script.initialConfiguration.toSorted());
    for (const { event, after, nextConfiguration } of script.events) {
      if (after) run.wait(after);
      run.send(event.name);
      expect(run.configuration()).toEqual(nextConfiguration.toSorted());
    }
  });
});

describe.skipIf(!hasCorpus)('the traps', () => {
  const folder = join(corpusFolder, 'scxml/traps');
  const charts = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.scxml')) : [];

  test.for(charts)('%s', (name) => {
    const { events, configurations } = scriptOf(join(folder, name));
    const run = new ChartRun(modelOf(join(folder, name)), events);
    const seen = [run.configuration(), ...events.map((event) => (run.send(event), run.configuration()))];
    expect(seen).toEqual(configurations.map((names) => names.toSorted()));
  });
});
