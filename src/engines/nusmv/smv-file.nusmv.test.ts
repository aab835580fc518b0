import { describe, expect, test } from 'vitest';
import { corpusFile, corpusManifest } from '../../formats/testing/corpus';
import { generousLimits } from '../testing/check-answers';
import { processRunner } from './process-runner';
import { checkSmvWithNusmv } from './smv-file';

const MODEL = 'MODULE main\nVAR x : boolean;\nCTLSPEC EF x\n';

describe('with a real NuSMV', () => {
  const check = (text, limits = generousLimits()) => checkSmvWithNusmv(processRunner(), text, limits);

  test('a model that it refuses names the line', async () => {
    expect(
      await check('MODULE main\nVAR x : 0..3;\nASSIGN next(x) := x + 1;\nINVARSPEC x < 4\n'),
    ).toMatchObject({
      ok: false,
      refusal: { line: 3, message: expect.stringContaining('cannot assign value 4') },
    });
    expect(await check('MODULE main\n\nVAR x ::;\n')).toMatchObject({ ok: false, refusal: { line: 3 } });
  });

  test('says when no run is fair', async () => {
    expect(await check(MODEL)).toMatchObject({ noFairInitialState: false });
    expect(await check(`${MODEL}JUSTICE FALSE\n`)).toMatchObject({ noFairInitialState: true });
  });

  test('is stopped at the deadline', async () => {
    const counter =
      'MODULE main VAR x : unsigned word[40]; INIT x = 0ud40_0 ASSIGN next(x) := x + 0ud40_1; INVARSPEC x != !0ud40_0';
    const { properties } = await check(counter, { deadline: Date.now() + 500 });
    expect(properties).toMatchObject([{ verdict: 'unknown', reason: expect.stringContaining('time limit') }]);
  });

  const quick = corpusManifest('smv/manifest.json').filter(
    ({ cpuSeconds, flags }) => cpuSeconds < 0.5 && flags === '-r',
  );
  test.skipIf(quick.length === 0)(
    'each verdict and trace of the corpus reaches its own property',
    async () => {
      for (const { file, properties } of quick) {
        const outcome = await check(new TextDecoder().decode(corpusFile(`smv/${file}`).bytes));
        const found = outcome.properties.map(({ line, instance, verdict, trace }) => {
          const length = trace && trace.steps.length + Number(trace.loopStart !== undefined);
          return `${line} ${instance} ${verdict} ${length}`;
        });
        const recorded = properties.map(
          ({ line, instance, holds, traceLength }) =>
            `${line} ${instance} ${holds ? 'holds' : 'fails'} ${traceLength ?? undefined}`,
        );
        expect(found.sort(), file).toEqual(recorded.sort());
      }
    },
  );
});
