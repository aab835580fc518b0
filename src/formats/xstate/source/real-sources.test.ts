// Other projects' machines. They are not kept here: XSTATE_SOURCES names a folder that holds each file listed in the
// corpus's xstate-sources.json, as OWNER/REPOSITORY/PATH. The expected findings are argued from the source.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checked, findingsOf, sourceOf, textFile } from '../../../checks/testing/pipeline';
import { isState, verticesOf } from '../../../model/state-machine';
import { corpusManifest, hasCorpus } from '../../testing/corpus';

const folder = process.env.XSTATE_SOURCES;
const entries = corpusManifest('xstate-sources.json');

function open(...names) {
  const files = names.map((name) => {
    const { source, path } = entries.find((entry) => entry.path.endsWith(name));
    return textFile(basename(path), readFileSync(join(folder, source.replace('github:', ''), path), 'utf8'));
  });
  return sourceOf(...files);
}

describe.skipIf(!folder || !hasCorpus)('real XState sources', () => {
  test('each shows its states and gets decided verdicts', async () => {
    for (const { path, stateNames } of entries) {
      const source = open(path);
      const shown = source.model.behaviours
        .flatMap(verticesOf)
        .filter(isState)
        .map(({ name }) => name);
      expect(shown, path).toEqual(expect.arrayContaining(stateNames));
      const { results } = await checked(source);
      expect(
        results.filter(({ verdict }) => verdict === 'unknown'),
        path,
      ).toEqual([]);
    }
  });

  test.each([
    // No transition leads to maxRetries.
    [['connectionMachine.ts'], ['reachable maxRetries']],
    // Both listings go on to Continue, so nothing leads to ListAppsCheck.
    [
      ['ListAppsDeviceAction.ts'],
      [
        'fires ListAppsCheck → Error [hasError]',
        'fires ListAppsCheck → ListAppsContinue',
        'reachable ListAppsCheck',
      ],
    ],
    // Timeout is not final, and has no way out.
    [
      ['workflow-credit-check/main.ts'],
      ['deadlock-free customercreditcheck', 'never-stuck customercreditcheck'],
    ],
    // Each guard on the context is met by some earlier choice of presence, and DISCONNECT always leads back.
    [['presenceMachine.ts'], []],
    // No count is both 0 and above 0, so the two always transitions do not loop. The child gets its retry from the parent.
    [['devtoolsMachine.tsx', 'reconnectMachine.tsx'], []],
    // Any number of minutes may be added, which is no fault. Each guard is met, and stop always leads back.
    [['timerMachine.ts'], []],
    // The machine raises "update value" once, and the editor sends it after that.
    [['sync-machine.ts'], []],
  ])('%s has just its true findings', async (names, findings) => {
    expect(findingsOf(await checked(open(...names)))).toEqual(findings);
  });
});
