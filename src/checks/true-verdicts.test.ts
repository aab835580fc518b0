import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checked, sourceOf } from './testing/pipeline';

// Each right verdict comes from a real engine or compiler, or is model-labelled from UML and PSSM: see its `why`.
const folder = new URL('fixtures/wrong-verdicts/', import.meta.url);
const cases = JSON.parse(readFileSync(new URL('expected.json', folder), 'utf8'));

test.for(cases)('$file: $kind', async ({ file, properties, settled }) => {
  const source = sourceOf({ name: file, bytes: new Uint8Array(readFileSync(new URL(file, folder))) });
  const { results } = await checked(source, Object.keys(properties), { propertiesOnly: true });
  expect(results.map(({ subject }) => subject)).toEqual(Object.keys(properties));
  for (const { subject, verdict, assumptions } of results) {
    // Where the file leaves the answer open, the other verdict is fair if it says what it rests on.
    const isFair = !settled && verdict !== 'unknown' && assumptions.length > 0;
    if (!isFair) expect(verdict, subject).toBe(properties[subject]);
  }
});
