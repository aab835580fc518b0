import { describe, expect, it } from 'vitest';
import { corpusFile, corpusManifest, hasCorpus } from '../../formats/testing/corpus';
import { checkSmv } from './check-smv';

const models = corpusManifest('smv/manifest.json');
const key = ({ line, instance }) => `${line} ${instance ?? 'main'}`;

describe.skipIf(!hasCorpus)('the verdicts and counts that NuSMV gives on real models', () => {
  it('covers all of them', () => {
    expect(models).toHaveLength(40);
    expect(models.flatMap((model) => model.properties)).toHaveLength(357);
  });

  it.each(models)('$file', async ({ file, reachableStates, properties }) => {
    const text = new TextDecoder().decode(corpusFile(`smv/${file}`).bytes);
    const outcome = await checkSmv(text, { deadline: Date.now() + 60_000 });
    expect(outcome).toMatchObject({ ok: true, reachableStates: String(reachableStates) });
    const found = new Map(outcome.properties.map((property) => [key(property), property]));
    expect(outcome.properties).toHaveLength(properties.length);
    for (const expected of properties) {
      const { verdict, kind, trace, reason } = found.get(key(expected));
      expect([kind, reason ?? verdict], expected.text).toEqual([
        expected.kind,
        expected.holds ? 'holds' : 'fails',
      ]);
      if (!expected.holds) expect(trace.steps.length).toBeGreaterThan(0);
      // Both are shortest paths.
      if (kind === 'INVARSPEC' && expected.traceLength)
        expect(trace.steps, expected.text).toHaveLength(expected.traceLength);
    }
  });
});
