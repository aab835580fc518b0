import { describe, expect, test } from 'vitest';
import { hasSpin } from '../engines/spin/testing/built-spin';
import { defaultSettings } from '../model/settings';
import { chart, checked, propertyResult } from './testing/pipeline';

const server =
  chart(`<state id="idle"><transition event="request" target="busy"/><transition event="quit" target="off"/></state>
  <state id="busy"><onentry><send event="finish" delay="1s"/></onentry>
    <transition event="finish" target="idle"><send event="reply" target="#_parent"/></transition></state>
  <final id="off"/><state id="broken"/>`);

// n goes 0, 1, 2, 3 by itself, and the step to 4 is cut.
const counter = chart(
  `<state id="counting"><transition cond="n == 9" target="done"/>
    <transition><assign location="n" expr="n + 1"/></transition></state><final id="done"/>`,
  { n: 0 },
);
const upToThree = { variables: [{ name: 'n', type: 'integer', min: 0, max: 3 }] };

async function verdicts(source, texts, options) {
  const { results } = await checked(source, texts, { ...options, propertiesOnly: true });
  return Object.fromEntries(
    results.map(({ subject, verdict, assumptions }) => [
      subject,
      verdict + (assumptions.length > 0 ? ' if' : ''),
    ]),
  );
}

describe.each(['explicit', 'symbolic', 'spin'])('on %s', (engine) => {
  const when = test.skipIf(engine === 'spin' && !hasSpin);

  when(
    'timers are fair, the environment may stay silent, and a run that ends repeats its last state',
    async () => {
      const expected = {
        'G (fired(request) -> F fired(finish))': 'holds',
        'F in(busy)': 'fails',
        'G (in(off) -> G terminated)': 'holds',
        'G (fired(quit) -> in(off) && X !fired(quit))': 'holds',
        'G F fired(finish)': 'fails',
        'AG EF in(idle)': 'fails',
        'AG (in(busy) -> AF in(idle))': 'holds',
        'EF fired(quit)': 'holds',
        'EF in(broken)': 'fails',
        '!deadlock': 'holds',
      };
      expect(await verdicts(server, Object.keys(expected), { engine })).toEqual(expected);
    },
  );

  when('what happens before a cut counts, and what the cut hides is listed', async () => {
    const expected = {
      'n < 3': 'fails',
      'G (n == 1 -> X n == 3)': 'fails',
      'AG (n == 1 -> AX n == 3)': 'fails',
      'F n == 2': 'holds',
      'EF n == 3': 'holds',
      'n < 4': 'holds if',
      'F in(done)': 'holds if',
      'AF in(done)': 'holds if',
      'AG EF in(done)': 'holds if',
      'EF in(done)': 'fails if',
      '!EF in(done)': 'holds if',
      'EG in(counting)': 'fails if',
      'G (in(counting) <-> !in(done))': 'holds if',
      '!deadlock': 'holds if',
    };
    expect(await verdicts(counter, Object.keys(expected), { engine, settings: upToThree })).toEqual(expected);
  });
});

describe('fairness in the settings', () => {
  const assuming = (...extra) => ({ settings: { fairness: { off: [], extra } } });

  test('an environment that may not stay silent gets things going', async () => {
    const settings = { environment: { ...defaultSettings().environment, mayStaySilent: false } };
    expect((await propertyResult(server, 'F !in(idle)')).verdict).toBe('fails');
    expect((await propertyResult(server, 'F !in(idle)', { settings })).verdict).toBe('holds');
  });

  test('an extra condition is assumed, and listed', async () => {
    expect(await propertyResult(server, 'G F sent(reply)', assuming('received(request)'))).toMatchObject({
      verdict: 'holds',
      assumptions: ['received(request) holds again and again.'],
    });
  });

  test.each(['F false', 'AG false', 'EF true', 'G in(idle)'])(
    'with no fair run, %s is unknown',
    async (text) => {
      expect(await propertyResult(server, text, assuming('in(broken)'))).toMatchObject({
        verdict: 'unknown',
        reason: expect.stringContaining('fairness'),
      });
    },
  );

  test('a cut run stays fair, so that what came before it is still seen', async () => {
    const settings = { ...upToThree, ...assuming('in(done)').settings };
    expect((await propertyResult(counter, 'G n < 2', { settings })).verdict).toBe('fails');
  });
});

describe('free guards', () => {
  const door = chart(`<state id="shut"><transition event="push" cond="the key is turned" target="open"/>
    <transition event="leave" target="gone"/></state><final id="open"/><final id="gone"/>`);

  test('they qualify a run through them, and never a claim about all runs', async () => {
    const expected = {
      'G !in(open)': 'fails if',
      'EF in(open)': 'holds if',
      'G !in(gone)': 'fails',
      'EF in(gone)': 'holds',
      'G (in(open) -> G in(open))': 'holds',
      'EF (in(open) && in(gone))': 'fails',
      'AG (in(shut) -> EF in(open) || in(shut))': 'holds if',
    };
    expect(await verdicts(door, Object.keys(expected))).toEqual(expected);
  });
});

describe('vacuity', () => {
  test.each([
    ['G (in(broken) -> F in(idle))', true],
    ['AG (in(broken) -> AF in(idle))', true],
    ['in(broken) -> in(idle)', true],
    ['!in(broken) W sent(reply)', true],
    ['G (in(off) -> G (in(busy) -> F sent(reply)))', true],
    ['G (in(busy) -> F in(idle))', undefined],
    ['!sent(reply) W received(request)', undefined],
    ['G !in(broken)', undefined],
  ])('%s', async (text, vacuous) => {
    const result = await propertyResult(server, text);
    expect([result.verdict, result.vacuous]).toEqual(['holds', vacuous]);
  });
});

describe('explanations', () => {
  test('a broken response names its trigger, and what never follows', async () => {
    const result = await propertyResult(server, 'G (fired(quit) -> F in(idle))');
    expect(result.explanation).toEqual([
      'At step 1 (chart receives quit and enters off), quit fires.',
      'From step 1 on, it never happens that chart is in idle.',
      'After step 1 nothing more has to happen, and nothing does.',
    ]);
    expect(result.decidingStep).toBe(1);
    expect(result.truth.map(({ text, depth, values }) => [text, depth, values.slice(0, 2)])).toEqual([
      ['G (fired(quit) -> F in(idle))', 0, [false, false]],
      ['fired(quit) -> F in(idle)', 1, [true, false]],
      ['fired(quit)', 2, [false, true]],
      ['F in(idle)', 2, [true, false]],
      ['in(idle)', 3, [true, false]],
    ]);
  });

  test('a broken safety property ends at the deciding step, with the values there', async () => {
    const { trace, explanation, decidingStep } = await propertyResult(counter, 'G (n == 1 -> X n == 3)', {
      settings: upToThree,
    });
    expect([trace.steps.length, trace.loopStart, decidingStep]).toEqual([3, undefined, 2]);
    expect(explanation).toEqual([
      expect.stringMatching(/^At step 1 .*n is 1\.$/),
      expect.stringMatching(/^At step 2 .*n is 2\.$/),
    ]);
  });

  test('a CTL failure says what is impossible from the last state', async () => {
    const { explanation } = await propertyResult(server, 'AG EF in(idle)');
    expect(explanation).toEqual(['From step 1, no run leads to a point where chart is in idle.']);
  });

  test('an existential property that holds has a witness', async () => {
    const { trace } = await propertyResult(server, 'EF sent(reply)');
    expect(trace.steps.map(({ cause }) => cause)).toEqual(['start', 'environment', 'timer']);
  });
});

test('a property that cannot be read is located, and the others are still checked', async () => {
  const { results, diagnostics } = await checked(server, ['F in(idl)', 'F in(idle)'], {
    propertiesOnly: true,
  });
  expect(results.map(({ verdict }) => verdict)).toEqual(['unknown', 'holds']);
  expect(diagnostics).toMatchObject([
    {
      code: 'unknown-name',
      message: expect.stringContaining('Did you mean "idle"?'),
      position: { line: 1, column: 6 },
    },
  ]);
});

test("naming an unbounded variable in one property does not qualify another's verdict", async () => {
  const tally = chart(
    '<state id="a"><transition event="up"><assign location="n" expr="n + 1"/></transition></state>',
    { n: 0 },
  );
  expect(await verdicts(tally, ['n >= 0', 'in(a)'])).toEqual({ 'n >= 0': 'holds if', 'in(a)': 'holds' });
});

test('naming an event that fires nothing does not hide a deadlock', async () => {
  const deadEnd = chart('<state id="a"><transition event="go" target="b"/></state><state id="b"/>');
  expect((await propertyResult(deadEnd, 'G (received(go) -> !deadlock)')).verdict).toBe('fails');
});
