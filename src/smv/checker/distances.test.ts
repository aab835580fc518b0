import { expect, test } from 'vitest';
import { reportOf, verdictsOf } from './testing/check';

// From 0 the counter goes to 1 or to 3, then up by one, and stays at 5. So it is at 5 after 3 steps or after 5.
const COUNTER = `VAR n : 0..6; ASSIGN init(n) := 0; next(n) := case n = 0 : {1, 3}; n < 5 : n + 1; TRUE : n; esac;`;

test.for([
  ['MIN [n = 0, n = 5]', 3],
  ['MAX [n = 0, n = 5]', 5],
  ['MIN [n = 2, n = 2]', 0],
  ['MIN [n = 4, n = 1]', 'infinity'],
  ['MAX [n = 0, n = 2]', 'infinity'],
  ['MAX [n = 6, n = 5]', 'undefined'],
  ['MAX [n = 0, AX n = 5]', 4],
])('COMPUTE %s is %s', async ([question, distance]) => {
  const { properties } = await reportOf(`${COUNTER} COMPUTE ${question}`);
  expect(properties).toMatchObject([{ kind: 'COMPUTE', text: question, verdict: 'holds', distance }]);
});

test.for([
  ['EBF 0..2 n = 5', 'fails'],
  ['EBF 0..3 n = 5', 'holds'],
  ['ABF 0..4 n = 5', 'fails'],
  ['ABF 0..5 n = 5', 'holds'],
  ['EBF 4..1000000000 n = 3', 'fails'],
  ['EBG 1..4 n < 5', 'holds'],
  ['EBG 1..5 n < 5', 'fails'],
  ['ABG 5..1000000000 n = 5', 'holds'],
  ['ABG 4..6 n = 5', 'fails'],
  ['E [n != 1 BU 2..2 n = 4]', 'holds'],
  ['E [n != 3 BU 0..9 n = 4]', 'fails'],
  ['A [n < 4 BU 2..4 n = 4]', 'holds'],
  ['A [n < 4 BU 3..4 n = 4]', 'fails'],
  ['EBF 3..2 TRUE', 'fails'],
  ['EBG 3..2 FALSE', 'holds'],
])('%s %s', async ([formula, verdict]) => {
  for (const stress of [false, true])
    expect(verdictsOf(await reportOf(`${COUNTER} SPEC ${formula}`, {}, { stress }))).toEqual([verdict]);
});

test('a bound that fails is shown by the slow path', async () => {
  const { properties } = await reportOf(`${COUNTER} SPEC ABF 0..4 n = 5`);
  expect(properties[0].trace.steps.map(({ state }) => state[0])).toEqual([0, 1, 2, 3, 4]);
});
