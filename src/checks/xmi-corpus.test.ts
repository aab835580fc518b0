// Real exports through the whole pipeline. Each expected finding is worked out from the file, as its comment says.
import { describe, expect, it } from 'vitest';
import { hasCorpus } from '../formats/testing/corpus';
import { withCompanions, xmiModels } from '../formats/testing/xmi-corpus';
import { checked, findingsOf, sourceOf, unreachableIn } from './testing/pipeline';

const reports = new Map();
const check = (file, properties = []) =>
  checked(sourceOf(...withCompanions(file)), properties, { timeoutSeconds: 100 });
const reportOf = (file) => reports.get(file) ?? reports.set(file, check(file)).get(file);

/** The kinds of finding that are no consequence of another. */
const causesIn = (report) =>
  findingsOf(report, ({ causedBy }) => !causedBy).map((finding) => finding.split(' ')[0]);

const expected = [
  // S3 has no way out; E2 is deferred in S1, and still leads there.
  ['papyrus/simple-eventdefer.uml', ['deadlock-free'], []],
  // Both regions reach the join, which leads to a final state.
  ['papyrus/simple-forkjoin.uml', [], []],
  // Before S2 has a history, E4 enters it by default, and S20 has no way out.
  ['papyrus/simple-history-deep.uml', ['deadlock-free'], []],
  // The junction's three branches all end in states with no way out.
  ['papyrus/simple-junction.uml', ['deadlock-free'], []],
  // S3 and S4 are dead ends. S22 is reached only through the entry point, and S4 through the exit point.
  ['papyrus/simple-connectionpointref.uml', ['deadlock-free'], []],
  // Every task leads through a chain of joins to S3, which has no way out.
  ['papyrus/linked-regions.uml', ['deadlock-free'], []],
  // Every state has an event that leaves it, and the guards are free.
  ['papyrus/ShowcaseMachine.uml', [], []],
  // Nothing enters the history, and Super always takes evInc.
  ['magicdraw/oven.xml', [], []],
  ['visual-paradigm/oven.xmi', [], []],
  // The same oven with a self-test, after which Error has no way out.
  ['enterprise-architect/oven-hierarchical.xml', ['deadlock-free'], []],
  // C has no final state, so its completion transition never fires: B, and SUB inside it, are never entered.
  ['argouml/ufsm-argouml.xmi', ['deadlock-free', 'fires'], ['B', 'SUB']],
  // Every state is on the cycle of a DHCP lease.
  ['staruml/dhcp-client.xmi', [], []],
  // An auction ends in its final state on each branch.
  ['rational/online-auction.emx', [], []],
  // Three states have only outgoing arrows; the rest is a straight line to the end.
  [
    'umbrello/bench-meter-xmi21.xmi',
    ['reachable', 'reachable', 'reachable'],
    ['Measure()', 'Temperatura()', 'Unit'],
  ],
  // A straight line from start to end.
  ['umbrello/course-state-chart-4.xmi', [], []],
  // Hanging up leaves Active from any state inside it.
  ['umbrello/kde-test-dst.xmi', [], []],
  // Every path ends at one of two final states.
  ['umbrello/pressure-drop-states.xmi', [], []],
  ['umbrello/kde-test-dcl2.xmi', [], []],
];

describe.skipIf(!hasCorpus)('real XMI exports', () => {
  it.each(xmiModels)('$file gets decided verdicts', async ({ file, stateNames }) => {
    const { results, diagnostics } = await reportOf(file);
    const asked = results.filter(({ kind }) => kind === 'reachable').map(({ subject }) => subject);
    expect(results.filter(({ verdict }) => verdict === 'unknown')).toEqual([]);
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(stateNames.filter((name) => !asked.some((subject) => subject.includes(name)))).toEqual([]);
    expect(results.length).toBeGreaterThan(0);
  });

  it.each(expected)('%s has the findings %j', async (file, causes, unreachable) => {
    const report = await reportOf(file);
    expect(causesIn(report)).toEqual(causes);
    expect(unreachableIn(report).filter((name) => !name.startsWith('final'))).toEqual(unreachable);
  });

  it('gives the same verdicts for a file whose encoding is declared wrongly', async () => {
    const verdicts = async (file) =>
      (await reportOf(file)).results
        .filter(({ kind }) => kind === 'fires')
        .map(({ subject, verdict }) => [subject, verdict]);
    expect(await verdicts('umbrello/scale-analysis-latin1.xmi')).toEqual(
      await verdicts('umbrello/scale-analysis.xmi'),
    );
  });

  it('runs the level crossing with its controller, gate and train, and forges no signal', async () => {
    const properties = [
      'in(train.Passing) -> in(gate.Closed)',
      'G (received(gateClosed) -> in(gate.Closed))',
    ];
    const report = await check('papyrus/level-crossing/LevelCrossingSystem.uml', properties);
    const [safe, unforged] = report.results.filter(({ kind }) => kind === 'property');
    expect(unreachableIn(report)).toEqual([]);
    expect([safe, unforged]).toMatchObject([{ verdict: 'holds' }, { verdict: 'holds' }]);
    // The train's second detection can overtake roadSignOn. The controller drops it, and never closes the gate.
    expect(causesIn(report).filter((kind) => kind !== 'property')).toEqual(['deadlock-free']);
  });
});
