import { describe, expect, test } from 'vitest';
import { builtManifest } from '../../../wasm/spin/folder';
import { checked } from '../../checks/testing/pipeline';

const PRESENT = {
  explicit: true,
  symbolic: true,
  spin: builtManifest().available,
  nusmv: Boolean(process.env.NUSMV),
};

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
