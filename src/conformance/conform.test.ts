import { describe, expect, test } from 'vitest';
import { chart, sessionOf, sourceOf, textFile } from '../checks/testing/pipeline';
import { exampleFiles } from '../formats/testing/examples';
import { emptyModel } from '../model/model';
import { machine } from '../semantics/testing/machines';

/** In pieces of a few bytes, so that every line ending and character is split somewhere. */
function logOf(content) {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const size = bytes.length > 2000 ? 4096 : 3;
  const open = () =>
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(size * at, size * (at + 1)),
    );
  return { name: 'run.log', open };
}

async function conform(source, lines, { settings, ...options } = {}) {
  const text = Array.isArray(lines)
    ? lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n')
    : lines;
  const outcome = await sessionOf(source, settings).conform(logOf(text), options);
  return outcome.ok ? outcome.value : outcome.diagnostics[0];
}

const lineOf = async (...given) => (await conform(...given)).line;

const door = chart(`
  <state id="shut"><transition event="öffne" target="wide"/><transition event="lock" target="locked"/></state>
  <state id="wide"><transition event="close" target="shut"/></state>
  <state id="locked"><transition event="key" target="shut"/></state>`);

test('a run conforms, and its coverage is counted', async () => {
  expect(await conform(door, ['öffne', 'close', 'öffne'])).toMatchObject({
    conforms: true,
    line: null,
    entries: 3,
    coverage: { covered: 2, total: 4, missed: ['shut → locked on lock', 'locked → shut on key'] },
  });
  expect(await sessionOf(door).conform(logOf('\n'))).toMatchObject({
    value: { conforms: true, entries: 0 },
    diagnostics: [{ code: 'empty-log' }],
  });
});

test('the first impossible line is named, with the state there and what could have come', async () => {
  expect(await conform(door, ['öffne', '', '# a remark', 'close', 'key', 'nonsense'])).toMatchObject({
    conforms: false,
    line: 5,
    configurations: [['shut']],
    expected: ['lock', 'öffne'],
  });
  expect((await conform(door, ['lokc'])).reason).toContain('Did you mean "lock"?');
});

test('an event that fires nothing is passed over only where drops are allowed', async () => {
  const log = ['close', 'nonsense', 'öffne', { state: 'wide' }];
  expect(await lineOf(door, log)).toBe(1);
  expect(await lineOf(door, log, { allowDrops: true })).toBe(null);
  expect(await lineOf(door, ['öffne', { state: 'shut' }], { allowDrops: true })).toBe(2);
});

test.each([
  ['CRLF', 'öffne\r\n\r\nclose\r\nclose\r\n'],
  ['CR', 'öffne\r\rclose\rclose\r'],
  ['a byte-order mark and stray spaces', '\ufefföffne \n \t\n close\nclose'],
  ['UTF-16', Buffer.from('\ufefföffne\r\n\r\nclose\r\nclose', 'utf16le')],
  ['JSON Lines', '{"event":"öffne","level":3}\n\n"close"\n{"event":{"type":"close"}}\n'],
])('%s makes no difference', async (_, text) => {
  expect(await lineOf(door, text)).toBe(4);
});

test.each([
  ['{"event": "close"', 'no whole JSON value'],
  ['["close"]', 'JSON list'],
  ['{"name": "close"}', 'neither'],
  ['{"event": 3}', 'must be a name'],
  ['{"event": "close", "time": "soon"}', 'is no time'],
  ['{"event": "close", "time": 4}', 'earlier'],
  [Buffer.from('öffne', 'latin1'), 'not UTF-8'],
])('the bad line %s is refused with its place', async (bad, cause) => {
  const refusal = await conform(door, Buffer.concat([Buffer.from('5ms lock\n\n'), Buffer.from(bad)]));
  expect(refusal).toMatchObject({ code: 'invalid-log', position: { file: 'run.log', line: 3 } });
  expect(refusal.message).toContain(cause);
});

describe('a free guard', () => {
  const fork = chart(`
    <state id="idle"><transition event="go" cond="host.ready()" target="left"/><transition event="go" target="right"/></state>
    <state id="left"><transition event="on" target="left2"/></state><state id="left2"><transition event="l" target="idle"/></state>
    <state id="right"><transition event="on" target="right2"/></state><state id="right2"><transition event="r" target="idle"/></state>`);

  test('is followed both ways, until a later line decides', async () => {
    expect(await lineOf(fork, ['go', 'on', 'r', 'go', 'on', 'l'])).toBe(null);
    expect(await conform(fork, ['go', 'on', 'on'])).toMatchObject({ line: 3, expected: ['l', 'r'] });
  });

  test('counts as covered only what every fitting run has fired', async () => {
    expect((await conform(fork, ['go', 'on'])).coverage.covered).toBe(0);
    expect((await conform(fork, ['go', 'on', 'r'])).coverage.covered).toBe(3);
  });

  test('is decided by an observed state', async () => {
    expect(await lineOf(fork, [{ event: 'go', state: 'left' }, 'on', 'r'])).toBe(3);
    expect((await conform(fork, [{ event: 'go', state: ['idle'] }])).reason).toMatch(
      /is in (left|right) or in/,
    );
  });
});

test('a chart takes events by prefix', async () => {
  const source = chart(
    '<state id="a"><transition event="key" target="b"/></state><state id="b"><transition event="*" target="a"/></state>',
  );
  expect(await lineOf(source, ['key.down', 'anything', 'key', 'key.up', 'keys'])).toBe(5);
});

test('a counter goes as far as the log takes it, but not past a range that the user set', async () => {
  const source = chart(
    `<state id="a"><transition event="up"><assign location="n" expr="n + 1"/></transition>
      <transition event="down" cond="n &gt; 0"><assign location="n" expr="n - 1"/></transition></state>`,
    { n: 0 },
  );
  const log = [...Array(11_000).fill('up'), ...Array(11_001).fill('down')];
  expect(await conform(source, log)).toMatchObject({ line: 22_001, assumptions: [] });
  const variables = [{ name: 'n', type: 'integer', min: 0, max: 3 }];
  expect(await conform(source, log, { settings: { variables } })).toMatchObject({
    line: 4,
    assumptions: [expect.stringContaining('0..3')],
  });
});

test('a message between objects may be logged or left out, but must have been sent', async () => {
  const source = sourceOf(...exampleFiles('cash-machine'));
  expect(await lineOf(source, ['insertCard', 'enterPin', 'enterPin'])).toBe(null);
  const told = ['ATM.insertCard', { object: 'Card', event: 'introCard', state: 'inserted' }];
  expect(await lineOf(source, [...told, 'enterPin', 'Card.introPin', 'errorPin'])).toBe(null);
  expect(await lineOf(source, [...told, 'errorPin'])).toBe(3);
  expect(await lineOf(source, ['Card.insertCard'])).toBe(1);
});

test('a run that fits comes with its lines', async () => {
  const { trace } = await conform(door, ['öffne', '', 'close', 'close'], { traceUpTo: 10 });
  expect(trace.steps.map(({ summary }) => summary.slice(0, 6))).toEqual(['Start', 'Line 1', 'Line 3']);
});

describe('time', () => {
  const lamp = chart(`
    <state id="dark"><transition event="press" target="lit"/></state>
    <state id="lit"><onentry><send id="t" event="fade" delay="1s"/></onentry><onexit><cancel sendid="t"/></onexit>
      <transition event="fade" target="dark"/><transition event="dim" target="dark"/></state>`);

  test.each([
    [['0ms press', '999ms dim'], null],
    [['0ms press', '1001ms dim'], 2],
    [['0ms press', '999ms press'], 2],
    [['0ms press', '1001ms press'], null],
    [['0ms press', '1s dim', '2s press', '3s press'], null],
    [['0ms press', '1s fade'], null],
    [['0ms press', '900ms fade'], 2],
    [['0ms press', { state: 'lit', time: '2s' }], 2],
    [['0ms press', 'press', '1500ms press'], 3],
    [['0ms press', 'press', '2500ms press'], null],
    [['2030-01-01T00:00:00Z press', '2030-01-01T01:00:01.001+01:00 dim'], 2],
  ])('%j fails at line %s', async (log, line) => {
    expect(await lineOf(lamp, log)).toBe(line);
  });

  test('a time inside the data is not taken for that of the line', async () => {
    const press = (inner, time) => ({ event: 'press', data: { time: inner }, time });
    expect(await lineOf(lamp, [press(1, 5000), press(7000, 5000)])).toBe(2);
  });

  test('a tolerance lets each timestamp be off by so much', async () => {
    const lines = await Promise.all(
      [1, 2].map((tolerance) => lineOf(lamp, ['10ms press', '1014ms dim'], { tolerance })),
    );
    expect(lines).toEqual([2, null]);
  });

  test('durations count without timestamps too', async () => {
    const source =
      chart(`<state id="a"><onentry><send event="soon" delay="1s"/><send event="late" delay="2s"/></onentry>
      <transition event="soon" target="b"/><transition event="late" target="c"/></state><state id="b"/><state id="c"/>`);
    expect([await lineOf(source, [{ state: 'b' }]), await lineOf(source, [{ state: 'c' }])]).toEqual([
      null,
      1,
    ]);
  });

  test('each pending copy of a delayed event has its own deadline', async () => {
    const source = chart(
      `<state id="a"><transition event="ask"><send event="answer" delay="1s"/></transition><transition event="answer"/></state>`,
    );
    const log = ['0ms ask', '100ms ask', '200ms ask', '1000ms answer', '1100ms answer', '1200ms answer'];
    expect([await lineOf(source, log), await lineOf(source, [...log, '1300ms answer'])]).toEqual([null, 7]);
  });

  test('seconds since 1970 are not taken for milliseconds', async () => {
    expect((await conform(lamp, [{ event: 'press', time: 1_900_000_000 }])).message).toContain(
      'seconds since 1970',
    );
  });
});

test('a deferred event is no drop, and every copy of it is kept', async () => {
  const steps = ['A -> B: go', 'B -> C: e', 'C -> D: e', 'D -> E: e', 'E -> A: done'];
  const source = {
    kind: 'model',
    model: {
      ...emptyModel('test'),
      behaviours: [machine('M', 'A B C D E', steps, { states: { A: { defers: ['e'] } } })],
    },
  };
  expect(await lineOf(source, ['e', 'e', 'e', 'go', 'done'])).toBe(null);
  expect(await lineOf(source, ['e', 'e', 'go', 'done'])).toBe(4);
});

describe("an event's data", () => {
  const till = chart(`
    <state id="open"><transition event="pay" cond="_event.data.amount &gt;= 10" target="paid"/></state>
    <state id="paid"><transition event="leave" target="open"/></state>`);
  const pay = (amount, id) => ({ event: 'pay', data: { amount, id } });

  test('decides the guards that read it', async () => {
    const fits = await conform(till, [
      pay(10),
      'leave',
      { type: 'pay', amount: 25 },
      'leave',
      { event: { type: 'pay', amount: 11 } },
    ]);
    expect(fits).toMatchObject({ conforms: true, assumptions: [] });
    expect(await conform(till, [pay(10), 'leave', 'pay', 'leave', pay(9)])).toMatchObject({
      line: 5,
      reason: expect.stringContaining('{"amount":9}'),
    });
    expect(
      await lineOf(till, [...Array.from({ length: 300 }, (_, id) => [pay(10, id), 'leave']).flat(), pay(9)]),
    ).toBe(601);
  });

  test('of XState does too', async () => {
    const text = `import { createMachine } from 'xstate';
      export const machine = createMachine({ id: 'till', initial: 'open', states: {
        open: { on: { pay: { guard: ({ event }) => event.amount >= 10, target: 'paid' } } }, paid: { on: { leave: 'open' } } } });`;
    const lines = [{ type: 'pay', amount: 10 }, 'leave', { type: 'pay', amount: 9 }];
    expect(await lineOf(sourceOf(textFile('till.ts', text)), lines)).toBe(3);
  });

  test.each([
    [['coin(2, 70)', 'done'], null],
    [['coin(3, 70)', 'done', { event: 'coin', arguments: [0, 50] }], null],
    [['coin(2, 70)', 'done', 'coin(2, 49)'], 3],
    [['coin(4, 70)'], 1],
    [['coin', 'done'], null],
  ])('as the arguments of a signal: %j fails at line %s', async (log, line) => {
    const parameters = [
      { name: 'slot', type: '0..3' },
      { name: 'value', type: 'Integer' },
    ];
    const behaviours = [machine('M', 'A B', ['A -> B: coin(slot, value) [value >= 50]', 'B -> A: done'])];
    const model = { ...emptyModel('test'), behaviours, signals: [{ id: 'coin', name: 'coin', parameters }] };
    expect(await lineOf({ kind: 'model', model }, log)).toBe(line);
  });
});
