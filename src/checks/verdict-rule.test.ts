import { describe, expect, test } from 'vitest';
import { defaultSettings } from '../model/settings';
import { confirming } from './assumptions';
import { foldAssumptions } from './fold-assumptions';
import {
  chart,
  chartText,
  checked,
  findingsOf,
  propertyResult,
  resultOf,
  sessionOf,
  sourceOf,
  textFile,
} from './testing/pipeline';
import { qualifiedVerdict } from './wording';

const shown = (report, kind, subject) => qualifiedVerdict(resultOf(report, kind, subject));
const restsOn = ({ assumptions }, { restsOn = [] }) =>
  restsOn.flat().map((id) => assumptions.find((one) => one.id === id));

describe('two readings', () => {
  // The chart raises `stop` only on its way out of `busy`, so in `idle` it can come only from outside.
  const machine = chart(`
    <state id="idle"><transition event="go" target="busy"/><transition event="stop" target="halted"/></state>
    <state id="busy"><transition event="end" target="closing"><raise event="stop"/></transition></state>
    <state id="closing"><transition event="stop" target="idle"/></state>
    <state id="halted"><transition event="jam" target="jammed"/></state>
    <state id="jammed"/><state id="island"/>`);

  test('what only an outside event reaches is possible, and what lies behind it is checked', async () => {
    const report = await checked(machine);
    expect(['busy', 'halted', 'jammed', 'island'].map((state) => shown(report, 'reachable', state))).toEqual([
      'holds',
      'possible',
      'possible',
      'fails',
    ]);
    expect(findingsOf(report)).toEqual(['reachable island']);
    expect([shown(report, 'deadlock-free'), shown(report, 'livelock-free')]).toEqual(['holds if', 'holds']);
    const { trace } = report.warnings.find(({ code }) => code === 'other-reading');
    const { value } = sessionOf(machine).play(trace.run, trace.loweringOptions);
    expect(value.trace.steps.at(-1).objects[0].active).toMatchObject([{ name: 'jammed' }]);
  });

  test.each([
    ['G !in(halted)', 'holds if'],
    ['EF in(halted)', 'possible'],
    ['EF in(closing)', 'holds'],
    ['G (in(closing) -> !in(jammed))', 'holds'],
    ['G !in(closing)', 'fails'],
  ])('%s %s', async (property, verdict) => {
    expect(qualifiedVerdict(await propertyResult(machine, property))).toBe(verdict);
  });

  test('confirming either reading makes the verdicts plain', async () => {
    const report = await checked(machine);
    const after = (result) =>
      checked(machine, [], { settings: confirming(defaultSettings(), restsOn(report, result)) });
    const never = await after(resultOf(report, 'deadlock-free'));
    expect([shown(never, 'deadlock-free'), shown(never, 'reachable', 'halted')]).toEqual(['holds', 'fails']);
    const also = await after(resultOf(report, 'reachable', 'halted'));
    expect([shown(also, 'deadlock-free'), shown(also, 'reachable', 'halted')]).toEqual(['fails', 'holds']);
  });

  test.each([3, 12])('of %i open questions, only the one that matters is listed', async (count) => {
    const events = Array.from({ length: count }, (_, n) => `e${n}`);
    const source = chart(`<state id="idle">
      ${events.map((event) => `<transition event="${event}" target="${event === 'e1' ? 'bad' : 'fine'}"/>`).join('')}</state>
      <state id="unused"><onentry>${events.map((event) => `<send event="${event}"/>`).join('')}</onentry></state>
      <final id="fine"/><final id="bad"/>`);
    const report = await checked(source, ['G !in(bad)'], { propertiesOnly: true });
    expect(restsOn(report, report.results[0]).map(({ about }) => about)).toEqual(['e1']);
  });
});

describe('only what can influence a verdict is listed', () => {
  test('a failure is certain if a longer run does without the free guard', async () => {
    const source =
      chart(`<state id="a"><transition event="x" cond="lucky()" target="bad"/><transition event="y" target="b"/></state>
      <state id="b"><transition event="z" target="bad"/></state><state id="bad"/>`);
    const report = await checked(source, ['G !in(bad)', 'G F !in(bad)']);
    const failures = report.results.filter(({ kind }) => ['deadlock-free', 'property'].includes(kind));
    expect(failures.map(qualifiedVerdict)).toEqual(['fails', 'fails', 'fails']);
    expect(failures[0].trace.steps).toHaveLength(3);
  });

  test('a free guard in another chart qualifies nothing here', async () => {
    const lamp = (name, cond) =>
      textFile(
        `${name}.scxml`,
        chartText(
          `<state id="${name}Off"><transition event="${name}Up" ${cond} target="${name}On"/></state>
        <state id="${name}On"><transition event="${name}Down" target="${name}Off"/></state>`,
          {},
          name,
        ),
      );
    const source = sourceOf(lamp('a', ''), lamp('b', 'cond="lucky()"'));
    const { results } = await checked(source, ['AG EF in(aOn)', 'AG EF in(bOn)'], { propertiesOnly: true });
    expect(results.map(({ assumptions }) => assumptions.length)).toEqual([0, 1]);
  });

  test('a value from outside may be the one that a property forbids', async () => {
    const source = chart(
      `<state id="a"><transition event="set"><assign location="x" expr="_event.data"/></transition></state>`,
      { x: 0 },
    );
    expect(qualifiedVerdict(await propertyResult(source, 'G x != 1'))).not.toBe('holds');
  });
});

describe('few words', () => {
  test('like assumptions fold into one line, and a long guard is not printed whole', async () => {
    const guards = ['a()', 'b()', 'c()', `${'long'.repeat(300)}()`];
    const source = chart(
      `<state id="s">${guards.map((cond, n) => `<transition event="e${n}" cond="${cond}" target="s"/>`).join('')}</state>`,
    );
    const report = await checked(source);
    const result = resultOf(report, 'deadlock-free');
    expect(result.assumptions).toEqual([expect.stringMatching(/^4 guards /)]);
    expect(restsOn(report, result).map(({ replaceable }) => replaceable.text)).toEqual(guards);
    const lines = report.results.flatMap(({ subject, assumptions }) => [subject, ...assumptions]);
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(300);
  });

  test('any number of kinds takes three lines, and loses no assumption', () => {
    const many = ['a', 'b', 'c', 'd', 'b', 'e'].map((kind, id) => ({ id, kind, text: `Number ${id}.` }));
    expect(foldAssumptions(many).map(({ members }) => members.map(({ id }) => id))).toEqual([
      [0],
      [1, 4],
      [2, 3, 5],
    ]);
  });
});

describe('a remedy is offered only if it removes the finding', () => {
  const counter = (cond) =>
    chart(
      `<state id="a"><transition event="up" cond="${cond}"><assign location="n" expr="n + 1"/></transition>
      <transition cond="n == 3" event="stop" target="b"/></state><final id="b"/>`,
      { n: 0 },
    );
  const settings = { variables: [{ name: 'n', type: 'integer', min: 0, max: 3 }] };

  test('a range is widened as far as it takes, and an endless counter gets no remedy', async () => {
    const { remedy } = resultOf(await checked(counter('n != 12'), [], { settings }), 'within-bounds');
    expect(remedy.label).toBe('Widen n to 0..15');
    const endless = resultOf(await checked(counter('true'), [], { settings }), 'within-bounds');
    expect([endless.verdict, endless.remedy]).toEqual(['fails', undefined]);
  });

  test('every dead end that it takes is marked', async () => {
    const source =
      chart(`<state id="s"><transition event="a" target="x"/><transition event="b" target="y"/></state>
      <state id="x"/><state id="y"/>`);
    const { remedy } = resultOf(await checked(source), 'deadlock-free');
    expect(remedy.label).toBe('Mark x and y as a valid end');
    expect(findingsOf(await checked(source, [], { settings: remedy.settings }))).toEqual([]);
  });

  test("the chart's own timer is not offered to the environment", async () => {
    const source =
      chart(`<state id="a"><transition event="late" target="lost"/><transition event="go" target="b"/></state>
      <state id="b"><onentry><send event="late" delay="1s"/></onentry><transition event="late" target="a"/></state><final id="lost"/>`);
    expect((await checked(source)).results.flatMap(({ remedy }) => remedy ?? [])).toEqual([]);
  });
});

describe('one cause, one finding', () => {
  const roots = (report) => findingsOf(report, ({ causedBy }) => !causedBy);

  test('what lies just beyond a bound folds beneath it, and what is dead anyway does not', async () => {
    const source = chart(
      `<state id="a"><transition event="up"><assign location="n" expr="n + 1"/></transition>
        <transition event="stop" cond="n == 9" target="far"/><transition event="odd" cond="n == -1" target="never"/></state>
      <final id="far"/><final id="never"/>`,
      { n: 0 },
    );
    const settings = { variables: [{ name: 'n', type: 'integer', min: 0, max: 3 }] };
    expect(roots(await checked(source, [], { settings }))).toEqual([
      expect.stringMatching(/^fires a → never/),
      expect.stringMatching(/^within-bounds n/),
    ]);
  });

  test('a withheld event that stops the chart is one finding, with the remedy', async () => {
    const source = chart('<state id="a"><transition event="go" target="b"/></state><final id="b"/>');
    const settings = { environment: { ...defaultSettings().environment, withhold: ['go'] } };
    const report = await checked(source, [], { settings });
    expect(roots(report)).toEqual(['deadlock-free chart']);
    expect(report.results.flatMap(({ remedy }) => remedy?.label ?? [])).toEqual([
      'Let the environment send go',
    ]);
  });
});

test.each([
  ['userhold', 'userHold', true],
  ['stoped', 'stopped', true],
  ['recieve', 'receive', true],
  ['cancel', 'cansel', true],
  ['tick', 'tock', false],
  ['button1', 'button2', false],
  ['pressA', 'pressB', false],
  ['xAxisMoved', 'yAxisMoved', false],
  ['key.a', 'key.b', false],
  ['close', 'closed', false],
  ['lock', 'unlock', false],
])('%s and %s look alike: %s', (first, second, isAlike) => {
  const source = chart(`<state id="s"><transition event="${first}"/><transition event="${second}"/></state>`);
  expect(
    sessionOf(source)
      .describe()
      .diagnostics.some(({ code }) => code === 'similar-events'),
  ).toBe(isAlike);
});
