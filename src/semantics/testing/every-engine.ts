import { describe, expect, test } from 'vitest';
import { builtManifest } from '../../../wasm/spin/folder';
import { checked } from '../../checks/testing/pipeline';

// The tests' NuSMV project names its engine, and runs these files again for it alone.
const PRESENT = process.env.TESTED_ENGINE
  ? { [process.env.TESTED_ENGINE]: true }
  : { explicit: true, symbolic: true, spin: builtManifest().available };

/** One test for each engine: the properties in `holds` hold of the model, and those in `fails` fail. */
export function onEveryEngine(title, model, { holds = [], fails = [], settings }) {
  describe(title, () => {
    for (const [engine, present] of Object.entries(PRESENT)) {
      test.skipIf(!present)(engine, async () => {
        const { results } = await checked({ kind: 'model', model }, [...holds, ...fails], {
          engine,
          settings,
          propertiesOnly: true,
        });
        const verdicts = results.map(
          ({ subject, verdict, reason, engine: by }) => `${subject}: ${reason ?? verdict} on ${by}`,
        );
        const expected = [...holds.map((text) => `${text}: holds`), ...fails.map((text) => `${text}: fails`)];
        expect(verdicts).toEqual(expected.map((line) => `${line} on ${engine}`));
      });
    }
  });
}
