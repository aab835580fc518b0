import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { corpusFile, corpusManifest, hasCorpus } from '../formats/testing/corpus';
import {
  checked,
  findingsOf,
  propertyResult,
  resultOf,
  sessionOf,
  sourceOf,
  unreachableIn,
} from './testing/pipeline';

const open = (name) => sourceOf(corpusFile(`scxml/real/${name}.scxml`));
// Six charts with queues and timers: millions of states.
const TOO_LARGE = 'scxmleditor-dining-philosophers';
const reports = new Map();

function reportOn(name) {
  if (!reports.has(name)) reports.set(name, checked(open(name)));
  return reports.get(name);
}

describe.skipIf(!hasCorpus)('real charts', () => {
  test.each(corpusManifest('scxml/real/manifest.json').filter(({ file }) => file !== `${TOO_LARGE}.scxml`))(
    '$file has its states and decided verdicts',
    async ({ file, stateIds }) => {
      const name = file.replace('.scxml', '');
      expect(sessionOf(open(name)).describe().diagrams[0].states.sort()).toEqual([...stateIds].sort());
      const { results, diagnostics } = await reportOn(name);
      expect(results.filter(({ verdict }) => verdict === 'unknown')).toEqual([]);
      expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
      expect(results.filter(({ kind }) => kind === 'reachable').map(({ subject }) => subject)).toEqual(
        expect.arrayContaining(stateIds),
      );
    },
  );

  test(`${TOO_LARGE} has no false finding, and says what makes it large`, async () => {
    // Lowering this model takes seconds, which the counted clock does not see. What follows holds wherever the limit falls.
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => performance.now());
    onTestFinished(() => clock.mockRestore());
    const { results } = await checked(open(TOO_LARGE), [], { timeoutSeconds: 5 });
    expect(results.filter(({ kind, verdict }) => kind === 'reachable' && verdict === 'fails')).toEqual([]);
    const reasons = new Set(results.flatMap(({ reason }) => reason ?? []));
    for (const reason of reasons) expect(reason).toContain('6 objects that run side by side');
  });

  test("lxsc-dashboard's flags never change, and one transition is there twice", async () => {
    const report = await reportOn('lxsc-dashboard');
    expect(resultOf(report, 'reachable', 'NoServers').verdict).toBe('fails');
    const causes = findingsOf(report, ({ causedBy }) => !causedBy);
    expect(causes.filter((cause) => !cause.includes('Flag'))).toEqual(['fires Buy → Details on dpad.right']);
  });

  // In each of these, every transition leaves a state that the others lead to, on an event that can come there.
  test.each([
    'commons-stopwatch',
    'commons-microwave-0.6',
    'commons-microwave-parallel',
    'commons-travel-dialog',
    'itemis-history-with-exit-point',
    'itemis-sync-join',
    'qt-calculator',
    'qt-ftpclient',
    'qt-invoke',
    'qt-pinball',
    'scan-museum-battery-level',
    'scxmleditor-stopwatch',
    'smcat-sprint-states',
    'visual-editor-robot',
  ])('%s is sound', async (name) => {
    expect(findingsOf(await reportOn(name))).toEqual([]);
  });

  test('commons-stopwatch has four states, and can always be reset', async () => {
    expect((await reportOn('commons-stopwatch')).reachableStates).toBe('4');
    expect(await propertyResult(open('commons-stopwatch'), 'AG EF in(reset)')).toMatchObject({
      verdict: 'holds',
      assumptions: [],
    });
  });

  test("qt-pinball's score decides nothing, so it qualifies no verdict", async () => {
    const { assumptions } = await reportOn('qt-pinball');
    expect(assumptions.filter(({ kind }) => kind !== 'outside-sends')).toEqual([]);
  });

  test('the microwave cooks for one microstep after its door opens, and then stops', async () => {
    const source = open('commons-microwave-parallel');
    expect((await propertyResult(source, '!(in(open) && in(cooking))')).verdict).toBe('fails');
    expect((await propertyResult(source, 'G (in(open) && in(cooking) -> X !in(cooking))')).verdict).toBe(
      'holds',
    );
  });

  test('in ros-packml all behind st2Clearing is possible, if the outside sends what only a later state does', async () => {
    const report = await reportOn('ros-packml-qtcreator');
    expect(findingsOf(report)).toEqual([]);
    const possible = report.results.filter(
      ({ kind, assumptions }) => kind === 'reachable' && assumptions.length > 0,
    );
    expect(possible.map(({ assumptions }) => assumptions)).toEqual(
      Array(20 - ['st1Faulted', 'st2Aborting', 'st2Aborted', 'st1Operation', 'st2Clearing'].length).fill([
        'The environment sends trStopped too.',
      ]),
    );
    expect(resultOf(report, 'deadlock-free').assumptions).toEqual([expect.stringContaining('trStopped')]);
    expect(report.diagnostics).toContainEqual(expect.objectContaining({ code: 'similar-events' }));
  });

  test("visual-editor-robot's misspelt variable is named, and what lies behind it is only possible", async () => {
    const report = await reportOn('visual-editor-robot');
    expect(report.diagnostics.map(({ message }) => message)).toContainEqual(
      expect.stringMatching(/aprilTagsDetected.*Did you mean/),
    );
    expect(resultOf(report, 'reachable', 'AutoDriveToGrid').assumptions).toContainEqual(
      expect.stringContaining('aprilTagsDetected'),
    );
    expect(resultOf(report, 'reachable', 'ReadyToPickup').assumptions).toEqual([]);
  });

  test('commons-travel-dialog asks for the return date only on a round trip', async () => {
    const report = await reportOn('commons-travel-dialog');
    expect(resultOf(report, 'reachable', 'arrivalDate').assumptions).toContainEqual(
      expect.stringContaining('round'),
    );
  });

  test('as2fm-battery-drainer never leaves its first macrostep', async () => {
    expect(resultOf(await reportOn('as2fm-battery-drainer'), 'livelock-free').verdict).toBe('fails');
  });

  test('qt-trafficlight reaches every light and never halts', async () => {
    expect(findingsOf(await reportOn('qt-trafficlight'), ({ kind }) => kind !== 'within-bounds')).toEqual([]);
  });
});

describe.skipIf(!hasCorpus)('traps', () => {
  test.each([
    'cross-region-reset',
    'event-token-matching',
    'eventless-livelock',
    'history-default-in-parallel',
    'initial-several-targets',
    'internal-vs-external',
    'nested-parallel-done',
    'parallel-conflict',
  ])('%s', async (name) => {
    const { events, configurations, unreachable } = corpusManifest(`scxml/traps/${name}.json`);
    const source = sourceOf(corpusFile(`scxml/traps/${name}.scxml`));
    expect(sessionOf(source).simulate(events).value.configurations).toEqual(
      configurations.map((states) => states.toSorted()),
    );
    const report = await checked(source);
    expect(unreachableIn(report)).toEqual(unreachable.toSorted());
    expect(resultOf(report, 'livelock-free').verdict).toBe(name === 'eventless-livelock' ? 'fails' : 'holds');
  });
});
