import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { propertyResult } from '../../checks/testing/pipeline';
import { readModelNow } from '../../formats/testing/read-now';
import { corpusFolder, hasCorpus } from '../../formats/testing/corpus';
import { ChartRun } from '../testing/chart-run';
import exclusions from './conformance-exclusions.json';

const suite = dirname(createRequire(import.meta.url).resolve('@scion-scxml/test-framework/package.json'));
/** Their top-level script departs from the Recommendation, and their `legacySemantics` script follows it. */
const USE_LEGACY_SCRIPT = ['test/more-parallel/test10.scxml', 'test/more-parallel/test10b.scxml'];

/** The chart, with the files beside it that it names. */
function modelOf(path) {
  const text = readFileSync(path, 'utf8');
  const named = readdirSync(dirname(path)).filter((name) => text.includes(name) && name !== basename(path));
  const files = [basename(path), ...named].map((name) => ({
    name,
    bytes: new Uint8Array(readFileSync(join(dirname(path), name))),
  }));
  const outcome = readModelNow(files);
  expect(outcome.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return outcome.value;
}

function scriptOf(path) {
  return JSON.parse(readFileSync(path.replace(/\.scxml$/, '.json'), 'utf8'));
}

describe('the SCXML conformance suite', () => {
  const all = readdirSync(join(suite, 'test'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.scxml') && !file.includes('sub1'))
    .map((file) => {
      const name = file.replace(/^w3c-ecma\/test|(\.txml)?\.scxml$/g, '');
      return {
        name,
        file,
        path: join(suite, 'test', file),
        exclusion: exclusions.find(({ tests }) => tests.includes(name)),
      };
    });
  const excluded = all.filter(({ exclusion }) => exclusion);

  test('has 330 tests, and each exclusion names one', () => {
    expect(all).toHaveLength(330);
    expect(excluded).toHaveLength(exclusions.flatMap(({ tests }) => tests).length);
  });

  test.for(all.filter(({ exclusion }) => !exclusion))('$name', ({ file, path }) => {
    if (file.startsWith('w3c')) {
      const run = new ChartRun(modelOf(path));
      run.wait();
      expect(run.configuration()).toEqual(['pass']);
      return;
    }
    const script = USE_LEGACY_SCRIPT.includes(`test/${file}`)
      ? scriptOf(path).legacySemantics
      : scriptOf(path);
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

  test.for(excluded.filter(({ exclusion }) => !exclusion.hasNoVerdict))(
    '$name is excluded, and is not plainly said to fail',
    async ({ path }) => {
      const { verdict, assumptions } = await propertyResult(
        { kind: 'model', model: modelOf(path) },
        'EF in(pass)',
      );
      expect(verdict === 'holds' || assumptions.length > 0).toBe(true);
    },
  );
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
