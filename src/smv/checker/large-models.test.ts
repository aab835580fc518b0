import { describe, expect, it } from 'vitest';
import { reportOf, verdictsOf } from './testing/check';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('large models', () => {
  it('splits a disjunction with frame conditions, and finds a deep trace', async () => {
    const SIZE = 60;
    const others = (moving) =>
      times(SIZE, (n) => (n === moving ? 'TRUE' : `next(x${n}) = x${n}`)).join(' & ');
    const report = await reportOf(`VAR ${times(SIZE, (n) => `x${n} : 0..2;`).join(' ')}
      DEFINE done := ${times(SIZE, (n) => `x${n} = 2`).join(' & ')};
      INIT ${times(SIZE, (n) => `x${n} = 0`).join(' & ')}
      TRANS ${times(SIZE, (n) => `next(x${n}) = x${n} + 1 & ${others(n)}`).join(' | ')} | done & ${others(-1)}
      INVARSPEC !done SPEC AF done LTLSPEC F G x0 = 2 LTLSPEC x0 = 0 U x1 = 1`);
    expect(report.reachableStates).toBe(String(3n ** BigInt(SIZE)));
    expect(verdictsOf(report)).toEqual(['fails', 'holds', 'holds', 'fails']);
    expect(report.properties[0].trace.steps).toHaveLength(2 * SIZE + 1);
  });

  it('takes many steps of a counter at once', async () => {
    const report = await reportOf(`VAR sent : 0..999999999; got : 0..999999999; INIT sent = 0 & got = 0
      TRANS next(sent) = sent + 1 & next(got) = got | got < sent & next(got) = got + 1 & next(sent) = sent
      INVARSPEC got <= sent`);
    expect(report.reachableStates).toBe(String((10n ** 9n * (10n ** 9n + 1n)) / 2n));
    expect(verdictsOf(report)).toEqual(['holds']);
  });

  it('gives up an order that interleaves independent variables', async () => {
    const values = [3, 9, 14, 20, 27, 33, 38, 45, 52, 58, 63];
    const report = await reportOf(`VAR ${times(16, (n) => `x${n} : 0..63;`).join(' ')}
      ASSIGN ${times(16, (n) => `init(x${n}) := 3; next(x${n}) := ${n > 0 ? `x${n - 1}` : `{${values}}`};`).join(' ')}
      INVARSPEC x15 != 4`);
    expect(report.reachableStates).toBe(String(BigInt(values.length) ** 16n));
    expect(verdictsOf(report)).toEqual(['holds']);
  });

  it('holds thousands of variables', async () => {
    const report = await reportOf(`VAR bits : array 1..3000 of boolean;
      ASSIGN ${times(3000, (n) => `next(bits[${n + 1}]) := !bits[${n + 1}];`).join(' ')} SPEC AG AF bits[3000]`);
    expect([report.reachableStates, verdictsOf(report)]).toEqual([String(2n ** 3000n), ['holds']]);
  });
});
