import { describe, expect, test } from 'vitest';
import { corpusFile, corpusManifest } from '../../formats/testing/corpus';
import { generousLimits } from '../testing/check-answers';
import { findNusmv, processRunner } from './process-runner';
import type { NusmvOutput } from './runner';
import { checkSmvWithNusmv } from './smv-file';

const MODEL = `MODULE main
VAR x : boolean;
INVARSPEC x
CTLSPEC EF x
CTLSPEC AG (x)
`;

describe('with recorded output', () => {
  const LISTING = `000 :EF x \n  [CTL  Unchecked  N/A  N/A]\n001 :AG x \n  [CTL  Unchecked  N/A  N/A]\n002 :x \n  [Invar  Unchecked  N/A  N/A]\n`;
  const FALSE = '-- specification AG x  is false\n  -> State: 1.1 <-\n    x = FALSE\n';
  const TRUE = '-- specification EF x  is true\n';

  async function results(stdout: string, ending: NusmvOutput['ending'], stderr = '') {
    const runner = async (options) =>
      options.includes('-lp') ? { stdout: LISTING, stderr: '', ending: 'done' } : { stdout, stderr, ending };
    const { properties } = await checkSmvWithNusmv(runner, MODEL, generousLimits());
    return properties.map(({ verdict, reason }) => reason ?? verdict);
  }

  test('verdicts return to the order of the file, and a missing one is unknown', async () => {
    expect(await results(FALSE + TRUE, 'done')).toEqual([
      expect.stringContaining('no verdict'),
      'holds',
      'fails',
    ]);
  });

  test('a run that is cut short keeps the verdicts that were whole', async () => {
    const late = expect.stringContaining('time limit');
    expect(await results(TRUE + FALSE, 'time')).toEqual([late, 'holds', late]);
    expect(await results('', 'failed', 'out of memory\n')).toEqual(
      Array(3).fill('NuSMV stopped: out of memory'),
    );
  });
});

test('without a NuSMV each property is unknown, with what to do', async () => {
  expect(findNusmv({ PATH: import.meta.dirname })).toBeUndefined();
  const { properties } = await checkSmvWithNusmv(processRunner(''), MODEL, generousLimits());
  expect(properties.map(({ reason }) => reason)).toEqual(Array(3).fill(expect.stringContaining('set NUSMV')));
});

describe.skipIf(!findNusmv())('with a real NuSMV', () => {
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
