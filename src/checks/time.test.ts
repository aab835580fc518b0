import { describe, expect, test } from 'vitest';
import { buildProperty } from '../properties/pattern-formulas';
import { checkSmv } from '../smv/checker/check-smv';
import {
  chart,
  checked,
  findingsOf,
  propertyResult,
  resultOf,
  sessionOf,
  unreachableIn,
} from './testing/pipeline';
import { machines, timedModel } from './testing/timed-models';

const MUTEX = '!(in(cs1) && in(cs2))';
const timesOf = ({ trace }) => trace.steps.map(({ time }) => time);

describe('one clock', () => {
  test.each([
    ['1s', '2s', 'holds'],
    ['997ms', '1009ms', 'holds'],
    ['7ms', '1h', 'holds'],
    ['2s', '2s', 'fails'],
    ['1h', '7ms', 'fails'],
  ])("Fischer's protocol that writes in %s and waits %s %s", async (write, wait, verdict) => {
    const source = timedModel(['fischer-correct.scxml'], (text) =>
      text.replace(/"(1s|2s)"/g, (delay) => `"${delay === '"1s"' ? write : wait}"`),
    );
    expect(await propertyResult(source, MUTEX)).toMatchObject({ verdict, assumptions: [] });
  });

  test.each(['symbolic', 'explicit'])(
    'the %s engine proves it, and refutes the broken one',
    async (engine) => {
      expect(await propertyResult(timedModel(['fischer-correct.scxml']), MUTEX, { engine })).toMatchObject({
        verdict: 'holds',
        engine,
      });
      const broken = timedModel(['fischer-correct.scxml'], (text) => text.replaceAll('2s', '1s'));
      expect(await propertyResult(broken, MUTEX, { engine })).toMatchObject({ verdict: 'fails', engine });
    },
  );

  test.each([
    [['worker.scxml', 'dog.scxml'], 'tripped'],
    [['watchdog-one-chart.scxml'], 'tripped'],
    [['timer-order-a.scxml'], 'bad'],
    [['timer-order-b.uml'], 'bad'],
  ])('in %s, %s cannot be reached', async (files, state) => {
    expect(unreachableIn(await checked(timedModel(files)))).toEqual([state]);
  });

  test('objects that never meet share the clock too', async () => {
    const result = await propertyResult(timedModel(['timer-objects-a.uml']), '!(in(f1) && in(s2))');
    expect(result).toMatchObject({ verdict: 'holds', assumptions: [] });
  });

  test('a retry timer does not overtake the messages, so no queue overflows', async () => {
    const report = await checked(timedModel(['sender.scxml', 'channel.scxml', 'receiver-fixed.scxml']));
    expect(findingsOf(report)).toEqual([]);
  });

  test('a trace has the earliest times that fit, even where an early step must wait for a later one', async () => {
    const source = machines({
      M: '[*] --> top\nstate top {\n[*] --> a\na --> b: go\nb --> c: after 1s\n}\ntop --> late: after 5s',
    });
    const result = await propertyResult(source, 'G (in(b) -> X !in(late))');
    expect(timesOf(result)).toEqual([0, 4000, 5000]);
    expect(
      result.trace.steps[1].timers.map(({ label, earliest, latest }) => [label, earliest, latest]).sort(),
    ).toEqual([
      ['after 1s', 5000, 5000],
      ['after 5s', 5000, 5000],
    ]);
  });

  test.each([
    ['1s..2s', []],
    ['1..1.999s', ['slow']],
    ['2001ms..3s', ['fast']],
  ])('a timer after %s, against one after 2 s, leaves %s unreachable', async (delay, unreachable) => {
    const source = machines({ M: `[*] --> a\na --> fast: after ${delay}\na --> slow: after 2s` });
    expect(unreachableIn(await checked(source))).toEqual(unreachable);
  });

  test('a delay that is not known is any delay, and says so where it races another', async () => {
    const racing = machines({ M: '[*] --> a\na --> b: after(TIMEOUT)\na --> c: after 2s' });
    expect((await propertyResult(racing, '!in(b)')).assumptions).toEqual([
      expect.stringContaining('is not known'),
    ]);
    const alone = machines({ M: '[*] --> a\na --> b: after(TIMEOUT)' });
    expect(await propertyResult(alone, '!in(b)')).toMatchObject({ verdict: 'fails', assumptions: [] });
  });

  test('a bare number is said to be milliseconds, once that matters', async () => {
    const source = machines({ M: '[*] --> a\na --> b: after(30)\na --> c: after(40)' });
    expect((await propertyResult(source, '!in(c)')).assumptions).toEqual([]);
    expect((await propertyResult(source, 'F[0,1s] in(b)')).assumptions).toEqual([
      expect.stringContaining('milliseconds'),
    ]);
  });

  test('a loop of timers with no delay is said to stop time', async () => {
    const source = machines({
      M: '[*] --> top\nstate top {\n[*] --> a\na --> a: after 0ms\n}\ntop --> done: after 1s',
    });
    expect((await propertyResult(source, '!in(done)')).assumptions).toEqual([
      expect.stringContaining('stands still'),
    ]);
  });

  test('an object is stuck if only some timings leave it so', async () => {
    const source = machines({
      M: `[*] --> top\nstate top {\n[*] --> idle\nidle --> on: go\non --> done: after 2s\n--\n[*] --> open\nopen --> shut: after 5s\n}`,
    });
    expect(
      (await propertyResult(source, 'AG (in(on) && in(open) -> EF (in(done) && in(open)))')).verdict,
    ).toBe('fails');
    expect((await propertyResult(source, 'AG (in(on) -> EF in(done))')).verdict).toBe('holds');
  });
});

describe('liveness', () => {
  const dog = (kick) =>
    chart(`<state id="run"><onentry><send id="t" event="late" delay="200ms"/></onentry><onexit><cancel sendid="t"/></onexit>
      ${kick}<transition event="late" target="good"/></state><final id="good"/>`);

  test.each(['explicit', 'symbolic'])(
    'on the %s engine, a timer fires unless it is restarted for ever',
    async (engine) => {
      const verdict = async (kick) => (await propertyResult(dog(kick), 'F in(good)', { engine })).verdict;
      expect(await verdict('<transition event="kick" target="run"/>')).toBe('fails');
      // Each kick is followed by a step during which the timer cannot fire. Time goes on all the same.
      expect(
        await verdict(
          '<transition event="kick"><raise event="noted"/></transition><transition event="noted"/>',
        ),
      ).toBe('holds');
    },
  );

  test('a loop that the timers rule out refutes nothing', async () => {
    const source = machines({
      M: '[*] --> top\nstate top {\n[*] --> a\na --> a: after 997ms\n}\ntop --> done: after 20s',
    });
    expect((await propertyResult(source, 'F in(done)')).verdict).toBe('holds');
    expect((await propertyResult(timedModel(['watchdog-one-chart.scxml']), 'G F in(watching)')).verdict).toBe(
      'holds',
    );
  });
});

describe('delayed sends', () => {
  test('one to the chart itself counts as sent', async () => {
    const source = chart(
      '<state id="a"><onentry><send event="reply" delay="1s"/></onentry><transition event="reply" target="b"/></state><final id="b"/>',
    );
    expect((await propertyResult(source, 'G !sent(reply)')).verdict).toBe('fails');
  });

  test('cancelling by a stored id leaves the earlier copy', async () => {
    const source = chart(
      `<state id="arm"><onentry><send event="ring" delay="20ms" idlocation="handle"/><assign location="n" expr="n + 1"/></onentry>
        <transition cond="n &lt; 2" target="arm"/><transition target="quiet"><cancel sendidexpr="handle"/></transition></state>
       <state id="quiet"><transition event="ring" target="once"/></state><state id="once"><transition event="ring" target="twice"/></state><final id="twice"/>`,
      { handle: "''", n: 0 },
    );
    expect(await propertyResult(source, 'G !in(once)')).toMatchObject({ verdict: 'fails', assumptions: [] });
    expect(await propertyResult(source, 'G !in(twice)')).toMatchObject({ verdict: 'holds', assumptions: [] });
  });
});

describe('time bounds', () => {
  const gate = machines({
    Gate: `[*] --> open\nopen --> warning: train\nwarning --> lowering: after 1200ms\nlowering --> closed: after 3s..5s\nclosed --> open: after 10s`,
  });
  const verdictOf = async (text, source = gate) => (await propertyResult(source, text)).verdict;

  test.each([
    ['G (in(warning) -> F[0,6.2s] in(closed))', 'holds'],
    ['G (in(warning) -> F[0,6.2s) in(closed))', 'fails'],
    ['G (in(warning) -> F[0,6199ms] in(closed))', 'fails'],
    ['AG (received(train) -> AF[0,1h] in(closed))', 'holds'],
    ['G (fired(train) -> G[0,4199ms] !in(closed))', 'holds'],
    ['G (fired(train) -> G[0,4.2s) !in(closed))', 'holds'],
    ['G (fired(train) -> G[0,4.2s] !in(closed))', 'fails'],
    // A state's last moment counts as well as its first.
    ['G (in(warning) -> G[0,3s) !in(closed))', 'holds'],
    ['G (in(warning) -> G[0,3s] !in(closed))', 'fails'],
    ['G (!in(closed) -> X (in(closed) -> G[0,10s) in(closed)))', 'holds'],
    ['G[0,4s] !in(closed)', 'holds'],
    ['!F[0,4.2s] in(closed)', 'fails'],
    ['F[0,1h] in(closed)', 'fails'],
    ['EF[0,4.2s] in(closed)', 'holds'],
    ['EF[0,4s] in(closed)', 'fails'],
    ['G (in(warning) -> F[0,2s] in(lowering) && F[0,7s] in(closed))', 'holds'],
    ['G (in(warning) -> F[0,2s] in(lowering) && F[0,6s] in(closed))', 'fails'],
  ])('%s %s', async (text, verdict) => {
    expect(await verdictOf(text)).toBe(verdict);
  });

  test('a missed deadline names the least bound that holds, and shows the run that needs it', async () => {
    const result = await propertyResult(gate, 'G (in(warning) -> F[0,5s] in(closed))');
    expect(result.tightestBound).toEqual({
      milliseconds: 6200,
      formula: 'G (in(warning) -> F[0,6.2s] in(closed))',
    });
    expect(result.explanation.at(-1)).toBe('It can take 6.2 s, and no longer.');
    expect(timesOf(result)).toEqual([0, 0, 1200, 6200]);
  });

  test('a hold that is too short names the longest that holds', async () => {
    const result = await propertyResult(gate, 'G (fired(train) -> G[0,1min] !in(closed))');
    expect(result.tightestBound).toEqual({
      milliseconds: 4200,
      formula: 'G (fired(train) -> (G[0,4.2s) !in(closed)))',
    });
  });

  test.each([
    ['within', 'in(warning)', 'in(closed)', 6200, 6199],
    ['then-for', 'fired(train)', '!in(closed)', 4200, 4201],
    ['lasts', 'in(closed)', '', 10_000, 10_001],
  ])('the pattern %s of %s holds up to the very duration', async (pattern, P, S, holding, failing) => {
    const blanks = { P: { text: P, phrase: P }, S: { text: S, phrase: S } };
    const resultWith = (duration) =>
      propertyResult(gate, buildProperty({ pattern, scope: 'global', blanks, duration }).formula);
    expect((await resultWith(holding)).verdict).toBe('holds');
    expect(await resultWith(failing)).toMatchObject({
      verdict: 'fails',
      tightestBound: { milliseconds: holding },
    });
  });

  test('a wait for the environment has no bound', async () => {
    const result = await propertyResult(gate, 'G (in(open) -> F[0,5s] in(closed))');
    expect(result.explanation.at(-1)).toBe('No bound holds: it can take any time.');
  });

  test('a premise that never comes about is pointed out', async () => {
    expect(await propertyResult(gate, 'G (in(open) && in(closed) -> F[0,1s] in(warning))')).toMatchObject({
      verdict: 'holds',
      vacuous: true,
    });
  });

  test.each([
    ['F[1s,5s] in(open)', 'starts at 0'],
    ['F[0,5] in(open)', 'with its unit'],
    ['F G[0,5s] in(open)', 'cannot be checked here'],
    ['F[0,5s] F in(open)', 'cannot be checked here'],
  ])('%s is refused', async (text, reason) => {
    expect(resultOf(await checked(gate, [text]), 'property')).toMatchObject({
      verdict: 'unknown',
      reason: expect.stringContaining(reason),
    });
  });
});

test('a run of many firings is checked whole, and shown without its middle', async () => {
  const source = machines({
    M: '[*] --> top\nstate top {\n[*] --> a\na --> a: after 7ms\n}\ntop --> done: after 80s',
  });
  const { verdict, trace, decidingStep } = await propertyResult(source, '!in(done)');
  // 80,000 / 7 is 11,428 and a bit.
  expect([verdict, trace.steps[50].summary]).toEqual(['fails', 'Steps 50 to 11229 of the run are left out']);
  expect([trace.steps.length, decidingStep, trace.steps.at(-1).time]).toEqual([251, 250, 80_000]);
});

describe('an export', () => {
  const exported = async (source, properties) => {
    const { value, diagnostics } = await sessionOf(source).translate('smv', properties);
    const { properties: checkedThere } = await checkSmv(value.text, { deadline: Infinity });
    return [checkedThere.map(({ verdict }) => verdict), diagnostics.map(({ code }) => code)];
  };

  test('counts ticks, and so keeps the verdicts', async () => {
    const fischer = timedModel(['fischer-correct.scxml']);
    expect(await exported(fischer, [MUTEX, 'G (in(req1) -> F in(wait1))'])).toEqual([['holds', 'holds'], []]);
    expect(await exported(fischer, ['G (in(req1) -> F[0,1s] in(wait1))'])).toEqual([['holds'], []]);
    expect(await exported(fischer, ['G (in(req1) -> F[0,1s) in(wait1))'])).toEqual([['fails'], []]);
  });

  test('says so where the ticks are too many', async () => {
    const source = timedModel(['fischer-correct.scxml'], (text) => text.replaceAll('"1s"', '"997ms"'));
    expect(await exported(source, [MUTEX])).toEqual([['fails'], ['left-out-of-export']]);
  });
});
