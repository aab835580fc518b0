import { describe, expect, it } from 'vitest';
import { readModel } from '../language/read-model';
import { faultOf } from './confirm-trace';
import { reportOf, verdictsOf } from './testing/check';

/** Each property is marked + if it holds and - if it fails. */
async function expectVerdicts(model, ...properties) {
  const report = await reportOf(
    `${model} ${properties.map((text) => text.slice(1)).join('\n')}`,
    {},
    { stress: true },
  );
  expect(verdictsOf(report)).toEqual(properties.map((text) => (text[0] === '+' ? 'holds' : 'fails')));
  return report;
}

const wheel = 'VAR x : 0..3; ASSIGN init(x) := 0; next(x) := x = 3 ? 1 : x + 1;';

// What is expected here is what NuSMV 2.7 does.
describe('verdicts', () => {
  it('needs CTL to hold in every initial state', () =>
    expectVerdicts('VAR b : boolean;', '-SPEC b', '-SPEC !b'));

  it('hides dead ends from temporal properties, but not from invariants', () =>
    expectVerdicts(
      'VAR x : 0..3; INIT x = 0 TRANS x = 0 & next(x) in {0, 3}',
      ...[
        '+SPEC AG x != 3',
        '-SPEC EF x = 3',
        '+LTLSPEC G x != 3',
        '-INVARSPEC x != 3',
        '+INVARSPEC x = next(x) | x = 0',
      ],
    ));

  it('proves anything without a fair initial state, and says so', async () => {
    const report = await expectVerdicts(
      `${wheel} JUSTICE x = 0`,
      '+SPEC FALSE',
      '+LTLSPEC x = 1 U x = 2',
      '-INVARSPEC FALSE',
    );
    expect(report).toMatchObject({
      noFairInitialState: true,
      warnings: [{ message: expect.stringMatching(/fair path/) }],
    });
    expect((await expectVerdicts(wheel, '-SPEC FALSE')).noFairInitialState).toBe(false);
  });

  it('heeds JUSTICE over inputs, and asks invariants only about steps that exist', () =>
    expectVerdicts(
      'VAR b : boolean; IVAR i : 0..2; TRANS i < 2 & next(b) = (i = 1) JUSTICE i = 1',
      ...[
        '+SPEC AG AF b',
        '+LTLSPEC G F i = 1',
        '-LTLSPEC G F i = 0',
        '+LTLSPEC G (i = 1 -> X b)',
        '+INVARSPEC i < 2',
        '-INVARSPEC i < 1',
      ],
    ));

  it('heeds COMPASSION in LTL only', () =>
    expectVerdicts(
      'VAR x : 0..2; JUSTICE x = 1 COMPASSION (x = 1, x = 2)',
      ...[
        '+LTLSPEC G F x = 2',
        '-SPEC AG AF x = 2',
        '-LTLSPEC G F x = 0',
        '-LTLSPEC G F x = 1 -> F G x != 0',
      ],
    ));

  // NuSMV calls all of these true; they are worked out from the definition.
  it('heeds COMPASSION over inputs', () =>
    expectVerdicts(
      'VAR b : boolean; IVAR i : 0..2; COMPASSION (i = 1, i = 2)',
      ...['+LTLSPEC G F i = 1 -> G F i = 2', '-LTLSPEC G F i = 2', '-LTLSPEC FALSE'],
    ));

  it('looks into the past', () =>
    expectVerdicts(
      wheel,
      '-LTLSPEC Y TRUE',
      '+LTLSPEC Z FALSE',
      '+LTLSPEC G (x = 3 -> x > 1 S x = 1)',
      '-LTLSPEC G (x = 1 -> H x < 3)',
    ));

  it('moves one process at a time, and counts frozen variables but no inputs', async () => {
    const report = await expectVerdicts(
      `MODULE flip VAR on : boolean; ASSIGN init(on) := FALSE; next(on) := !on; FAIRNESS running
       MODULE main VAR a : process flip; b : process flip; FROZENVAR k : 1..3; IVAR i : boolean;`,
      ...['-SPEC EX (a.on & b.on)', '+SPEC EX (!a.on & !b.on)', '+SPEC AF a.on', '+LTLSPEC k = 2 -> G k = 2'],
    );
    expect(report.reachableStates).toBe('12');
  });

  it('copes with integers in the tens of thousands', async () => {
    const report = await reportOf(`VAR paid : 0..60000; price : 0..60000; due : 0..60000;
      ASSIGN init(paid) := 0; init(price) := 50000..59999; next(price) := price;
      next(paid) := paid + 1000 <= price ? paid + 1000 : paid; due := max(price - paid, 0);
      INVARSPEC due + paid = price SPEC AF due < 1000 INVARSPEC paid < 59000`);
    expect(verdictsOf(report)).toEqual(['holds', 'holds', 'fails']);
    // A thousand prices allow each of 51 to 60 sums.
    expect(report.reachableStates).toBe(String(1000 * 555));
  });
});

describe('traces', () => {
  const tracesOf = async (text, options = {}) =>
    (await reportOf(text, {}, options)).properties.map(({ trace }) => trace);
  const valuesOf = (trace) => trace.steps.map(({ state }) => state[0]);

  it('are shortest for invariants, with the inputs that leave each state', async () => {
    const [trace] = await tracesOf(`VAR x : 0..9; w : signed word[3]; IVAR by : {1, 4};
      INIT x = 0 INVAR w = -0sd3_2 TRANS next(x) = x + by INVARSPEC x != 8`);
    expect(trace).toEqual({
      stateVariables: ['x', 'w'],
      inputVariables: ['by'],
      steps: [
        { state: [0, '-0sd3_2'], input: [4] },
        { state: [4, '-0sd3_2'], input: [4] },
        { state: [8, '-0sd3_2'] },
      ],
    });
  });

  it('loop for LTL, bear witness for EF, and say what is impossible', async () => {
    const [lasso, witness, stuck, none] = await tracesOf(
      `${wheel} LTLSPEC G F x = 0 SPEC EF x = 2 SPEC AG EF x = 0 SPEC AF x = 3`,
    );
    expect([valuesOf(lasso), lasso.loopStart]).toEqual([[0, 1, 2, 3], 1]);
    expect(valuesOf(witness)).toEqual([0, 1, 2]);
    expect([valuesOf(stuck), stuck.impossible]).toEqual([[0, 1], 'EF x = 0']);
    expect(none).toBeUndefined();
  });

  it('are made only where wanted', async () => {
    const traces = await tracesOf(`${wheel} INVARSPEC x != 1 INVARSPEC x != 2`, { traces: [1] });
    expect(traces.map((trace) => trace && valuesOf(trace))).toEqual([undefined, [0, 1, 2]]);
  });

  it.each([
    ['INVARSPEC x < 2', [0, 1, 2], undefined, undefined],
    ['INVARSPEC x < 2', [1, 2], undefined, /not initial/],
    ['INVARSPEC x < 2', [0, 2], undefined, /no transition/],
    ['INVARSPEC x < 2', [0, 1], undefined, /does not break/],
    ['LTLSPEC G F x = 0', [0, 1, 2, 3], 1, undefined],
    ['LTLSPEC G F x = 0', [0, 1, 2, 3], 0, /no transition/],
    ['LTLSPEC G F x = 0 JUSTICE x = 0', [0, 1, 2, 3], 1, /not fair/],
    ['LTLSPEC G F (x = 1 & Y x = 3)', [0, 1, 2, 3], 1, /satisfies/],
  ])(
    'are confirmed or rejected by the concrete evaluator: %s on %j',
    (property, values, loopStart, fault) => {
      const model = readModel(`MODULE main ${wheel} ${property}`);
      const found = faultOf(model, model.properties[0], { steps: values.map((value) => [value]), loopStart });
      expect(found).toEqual(fault && expect.stringMatching(fault));
    },
  );
});

describe('limits', () => {
  // No variable order gives multiplication a small diagram.
  const hard = 'VAR a : word[40]; b : word[40]; INVARSPEC a * b != a + b INVARSPEC a = a + 0ud40_1';

  it('gives unknown when memory runs out, and goes on to the next property', async () => {
    const report = await reportOf(hard, { memoryBytes: 2 ** 24 });
    expect(verdictsOf(report)).toEqual([expect.stringMatching(/out of memory/), 'fails']);
  });

  it('gives unknown when time runs out, and the next check works', async () => {
    const report = await reportOf(`${hard} TRANS next(a) = a * b`, { deadline: Date.now() + 50 });
    expect(verdictsOf(report)).toEqual(Array(2).fill('The time limit was reached.'));
    expect(report.reachableStates).toBeUndefined();
    await expectVerdicts(wheel, '+SPEC AF x = 3');
  });
});
