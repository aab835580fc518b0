import { describe, expect, test } from 'vitest';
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
