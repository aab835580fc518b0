import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { explicitEngine } from '../engines/explicit/explicit-engine';
import {
  chart,
  chartText,
  checked,
  findingsOf,
  resultOf,
  sourceOf,
  textFile,
  unreachableIn,
} from './testing/pipeline';

const roots = ({ causedBy }) => !causedBy;
const range = (name, max) => ({ variables: [{ name, type: 'integer', min: 0, max }] });

describe('deadlock', () => {
  const deadEnd = chart('<state id="a"><transition event="go" target="b"/></state><state id="b"/>');

  test('a last state with no way out is one finding, with the shortest run to it', async () => {
    const report = await checked(deadEnd);
    expect(findingsOf(report, roots)).toEqual(['deadlock-free chart']);
    const deadlock = resultOf(report, 'deadlock-free');
    expect(deadlock.trace.steps.map(({ summary }) => summary)).toEqual([
      'Start',
      'chart receives go and enters b',
    ]);
    expect(deadlock.explanation).toContain('chart is in b, with no way out.');
    expect(resultOf(report, 'never-stuck')).toMatchObject({ verdict: 'fails', causedBy: deadlock.id });
  });

  test('its remedy marks the state as a valid end', async () => {
    const { settings } = resultOf(await checked(deadEnd), 'deadlock-free').remedy;
    expect(findingsOf(await checked(deadEnd, [], { settings }))).toEqual([]);
  });

  test('neither a final state nor waiting for the environment is one', async () => {
    const report = await checked(
      chart('<state id="a"><transition event="go" target="b"/></state><final id="b"/>'),
    );
    expect(findingsOf(report)).toEqual([]);
    expect(report.reachableStates).toBe('2');
  });
});

describe('livelock', () => {
  test('eventless transitions in a ring give a lasso', async () => {
    const ring = chart(`<state id="a"><transition event="go" target="b"/></state>
      <state id="b"><transition target="c"/></state><state id="c"><transition target="b"/></state>`);
    const report = await checked(ring);
    expect(findingsOf(report)).toEqual(['livelock-free chart']);
    const { trace } = resultOf(report, 'livelock-free');
    expect(trace.steps.slice(trace.loopStart + 1).map(({ cause }) => cause)).toEqual([
      'internal',
      'internal',
    ]);
  });

  test('an event that raises two more overflows the queue, and the overflow folds under the livelock', async () => {
    const report = await checked(
      chart(`<state id="a"><onentry><raise event="e"/></onentry>
        <transition event="e"><raise event="e"/><raise event="e"/></transition></state>`),
    );
    expect(findingsOf(report, roots)).toEqual(['livelock-free chart']);
    const overflow = report.results.find(
      ({ kind, verdict }) => kind === 'within-bounds' && verdict === 'fails',
    );
    expect(overflow.subject).toContain('256');
  });

  test("a burst of an object's own events gets the room that it needs", async () => {
    const burst =
      chart(`<state id="a"><onentry>${'<raise event="e"/>'.repeat(40)}<raise event="last"/></onentry>
      <transition event="e"/><transition event="last" target="b"/></state><final id="b"/>`);
    const report = await checked(burst, ['F in(b)']);
    expect(findingsOf(report)).toEqual([]);
    expect(report.results.flatMap(({ assumptions }) => assumptions)).toEqual([]);
  });
});

test('a queue that had no time to grow gives unknown, and no false finding', async () => {
  const burst = chart(`<state id="a"><onentry>${'<raise event="e"/>'.repeat(40)}</onentry>
    <transition event="e" target="b"/></state><final id="b"/>`);
  const slowly = async (...asked) => {
    const report = await explicitEngine.answer(...asked);
    vi.setSystemTime(Date.now() + 1e9);
    return report;
  };
  onTestFinished(() => vi.useRealTimers());
  const report = await checked(burst, [], {
    timeoutSeconds: 600,
    host: { loadEngine: async () => ({ ...explicitEngine, answer: slowly }) },
  });
  expect(report.results.filter(({ verdict }) => verdict === 'fails')).toEqual([]);
  expect(resultOf(report, 'reachable', 'b')).toMatchObject({
    verdict: 'unknown',
    reason: expect.stringContaining('sends to itself'),
  });
  expect(report.reachableStates).toBeNull();
});

describe('bounds', () => {
  const counter = chart(
    `<state id="a"><transition event="up"><assign location="n" expr="n + 1"/></transition>
      <transition cond="n == 5" target="b"/></state><final id="b"/>`,
    { n: 0 },
  );

  test('a cut fails within-bounds, is no deadlock, and qualifies what was not seen', async () => {
    const report = await checked(counter, [], { settings: range('n', 3) });
    const bound = report.results.find(({ kind, verdict }) => kind === 'within-bounds' && verdict === 'fails');
    // Nothing wraps: the cut step shows the last value in range.
    expect(bound.trace.steps.map(({ objects }) => objects[0].attributes[0].value)).toEqual([
      '0',
      '1',
      '2',
      '3',
      '3',
    ]);
    const rests = [`${bound.subject}.`];
    expect(resultOf(report, 'deadlock-free')).toMatchObject({ verdict: 'holds', assumptions: rests });
    expect(resultOf(report, 'never-stuck')).toMatchObject({ verdict: 'holds', assumptions: rests });
    expect(resultOf(report, 'reachable', 'b')).toMatchObject({ verdict: 'fails', assumptions: rests });
    expect(resultOf(report, 'reachable', 'a')).toMatchObject({ verdict: 'holds', assumptions: [] });
  });

  test('a bound that no run passes qualifies nothing', async () => {
    const report = await checked(counter, [], { settings: range('n', 5) });
    expect(findingsOf(report)).toEqual([]);
    expect(report.results.flatMap(({ assumptions }) => assumptions)).toEqual([]);
  });

  test.each([
    ['+', 'max'],
    ['-', 'min'],
  ])('the remedy for a range of ours widens it the way that n %s 1 goes', async (sign, end) => {
    const counting = chart(
      `<state id="a"><transition event="step" cond="n != ${sign}6"><assign location="n" expr="n ${sign} 1"/></transition></state>`,
      { n: 0 },
    );
    const settings = { variables: [{ name: 'n', type: 'integer', min: -2, max: 2 }] };
    const { remedy } = resultOf(await checked(counting, [], { settings }), 'within-bounds');
    expect(remedy.settings.variables).toEqual([{ ...settings.variables[0], [end]: Number(`${sign}7`) }]);
  });
});

describe('assumptions', () => {
  const sketch = chart(`<state id="a"><transition event="go" cond="the door is shut" target="b"/>
      <transition event="go" cond="it is late" target="c"/><transition event="walk" target="d"/></state>
    <state id="d"><transition event="walk" target="c"/></state>
    <final id="b"/><final id="c"/><state id="lost"><transition event="go" target="a"/></state>`);

  test('what lies behind a free guard is only possible, unless a longer way does without', async () => {
    const report = await checked(sketch);
    expect(resultOf(report, 'reachable', 'b').assumptions).toEqual([
      expect.stringContaining('the door is shut'),
    ]);
    expect(resultOf(report, 'reachable', 'c')).toMatchObject({ verdict: 'holds', assumptions: [] });
  });

  test('an assumption that no run meets is not listed', async () => {
    const report = await checked(
      chart(`<state id="a"><transition event="go" cond="it is late" target="a"/></state>
        <state id="lost"><transition event="go" cond="it rains" target="a"/></state>`),
    );
    expect(report.assumptions.map(({ text }) => text)).toEqual([expect.stringContaining('it is late')]);
  });

  test('a free guard qualifies "no deadlock", but not "unreachable"', async () => {
    const report = await checked(sketch);
    expect(resultOf(report, 'deadlock-free').restsOn.flat()).toHaveLength(2);
    expect(resultOf(report, 'reachable', 'lost')).toMatchObject({ verdict: 'fails', assumptions: [] });
  });
});

describe('one cause, one finding', () => {
  test('all that lies behind a dead transition folds beneath it', async () => {
    const report = await checked(
      chart(`<state id="a"><transition event="go" target="a"/><transition event="go" target="deep"/></state>
        <state id="b"><state id="first"><transition event="on" target="deep"/></state>
          <state id="deep"><transition event="on" target="c"/></state></state>
        <state id="c"><transition event="back" target="b"/></state>`),
    );
    expect(unreachableIn(report)).toEqual(['b', 'c', 'deep', 'first']);
    const causes = report.results.filter((result) => result.verdict === 'fails' && roots(result));
    expect(causes).toMatchObject([{ kind: 'fires', subject: expect.stringMatching(/a.*deep/) }]);
    expect(new Set(report.results.map(({ causedBy }) => causedBy))).toEqual(
      new Set([undefined, causes[0].id]),
    );
  });

  test('a state that nothing leads to is the cause of what follows it, wherever it stands in the file', async () => {
    const report = await checked(
      chart(`<state id="a"><transition event="go" target="a"/></state>
        <final id="after"/><state id="orphan"><transition event="go" target="after"/></state>`),
    );
    expect(findingsOf(report, roots)).toEqual(['reachable orphan']);
  });
});

test('charts that cannot affect each other are checked apart, and their counts multiply', async () => {
  const ring = (name, size) => {
    const states = Array.from(
      { length: size },
      (_, index) =>
        `<state id="s${index}"><transition event="${name}" target="s${(index + 1) % size}"/></state>`,
    );
    return textFile(`${name}.scxml`, chartText(states.join(''), {}, name));
  };
  const rings = Array.from({ length: 20 }, (_, index) => ring(`ring${index}`, 10));
  const report = await checked(
    sourceOf(...rings, textFile('halt.scxml', chartText('<state id="s0"/>', {}, 'halt'))),
    [],
    { engine: 'explicit' },
  );
  expect(report.reachableStates).toBe(String(10n ** 20n));
  expect(findingsOf(report, roots)).toEqual(['deadlock-free halt']);
  expect(new Set(report.results.map(({ id }) => id)).size).toBe(report.results.length);
});
