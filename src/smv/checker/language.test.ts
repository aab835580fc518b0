import { describe, expect, it } from 'vitest';
import { outcomeOf, reportOf, verdictsOf } from './testing/check';

// What is expected here is what NuSMV 2.7 does.
describe('expressions', () => {
  it.each([
    '-7 / 2 = -3 & -7 mod 2 = -1 & 7 mod -2 = 1',
    '2147483647 + 1 < 0',
    'x / 2 * 2 + x mod 2 = x',
    '6 / x > -7 | x = 0',
    'x != 0 -> 6 / x != 7',
    '(x = 0 ? 1 : 6 / x) != 7',
    'x in -3..3 & {1, 2} in {1, 2, 3} & !(1..3 in {1, 2})',
    'colour != other & (mixed = 1 | mixed = red) & mixed != green',
    'count(x > 0, x < 0, x = 0) = 1 & toint(TRUE) = 1 & bool(3)',
    'abs(x) >= 0 & min(x, 0) <= 0 & max(x, 0) >= 0',
    'TRUE | FALSE & FALSE',
    'FALSE -> FALSE -> FALSE',
    '!(TRUE | TRUE xor TRUE)',
    '0ud4_15 + 0ud4_1 = 0ud4_0 & 0ud4_1 << 1 + 1 = 0ud4_4',
    '0h_ff = 0ud8_255 & -0sd4_8 = 0sb4_1000 & sizeof(w) = 4',
    'w[3:2] :: w[1:0] = w & (w xor w) = 0ud4_0 & toint(signed(w)) < 8',
    'resize(0sb4_1010, 2) = 0sb2_10 & extend(signed(w), 2)[5:5] = w[3:3]',
    'table[x + 3] = x * x & "x" = 5 & x-1 = 9',
  ])('%s', async (existential) => {
    const report = await reportOf(`
      VAR x : -3..3; colour : {red, green}; mixed : {red, 1}; w : word[4]; /-- a comment
      over two lines --/ CONSTANTS other; -- and one more
      DEFINE table := [9, 4, 1, 0, 1, 4, 9]; "x" := 5; x-1 := 9;
      INVARSPEC ${existential} INVARSPEC !(${existential})`);
    expect(verdictsOf(report)).toEqual(['holds', 'fails']);
  });
});

describe('modules', () => {
  it('gives a result for each instance, in the order of the file', async () => {
    const { properties } = await reportOf(`MODULE cell(start, size)
      VAR value : 0..size; ASSIGN init(value) := start;
      SPEC NAME zero := value   = 0 -- at first
      MODULE main VAR a : cell(0, 2); b : cell(1, 2 + 1);
      INVARSPEC a.value < 3`);
    expect(properties).toMatchObject([
      { kind: 'CTLSPEC', text: 'value = 0', name: 'zero', line: 3, instance: 'a', verdict: 'holds' },
      { kind: 'CTLSPEC', line: 3, instance: 'b', verdict: 'fails' },
      { kind: 'INVARSPEC', line: 5, verdict: 'holds' },
    ]);
  });

  it('reads ISA, self, definitions in other instances and whole arrays', async () => {
    const report = await reportOf(`MODULE base VAR bits : array 0..1 of boolean;
      MODULE part(owner) ISA base DEFINE owner.first := bits[0];
      MODULE main VAR p : part(self); copy : array 0..1 of boolean; ASSIGN next(copy) := p.bits;
      SPEC AG (first -> AX copy[0]) SPEC AG (first -> AX copy[1])`);
    expect(verdictsOf(report)).toEqual(['holds', 'fails']);
  });
});

describe('refusals', () => {
  it.each([
    ['COMPUTE b', /MIN or MAX/],
    ['PSLSPEC always b', /PSLSPEC is not supported/],
    ['LTLSPEC F [1, 3] b', /bounded LTL operators/],
    ['VAR n : integer;', /integer is not supported/],
    ['VAR n : array word[2] of word[2];', /array word/],
    ['INVARSPEC x < 1.5', /Real numbers/],
    ['#define N 3', /Preprocessor/],
    ['VAR X : boolean;', /reserved/],
    ['VAR n : 0..3 DEFINE d := 1;', /Expected ";"/],
    ['INVARSPEC bb', /bb is not declared. Did you mean b\?/],
    ['INVARSPEC b->b', /spaces round operators/],
    ['VAR b : boolean;', /declared twice/],
    ['VAR red : boolean;', /symbolic constant/],
    ['VAR m : array 0..1 of other;', /array of modules/],
    ['VAR m : main;', /contains itself/],
    ['DEFINE d := !d;', /in terms of itself/],
    ['ASSIGN init(b) := 0;', /Type error/],
    ['INVARSPEC !x = 1', /Type error/],
    ['INVARSPEC x = {0, 1}', /Type error/],
    ['INVARSPEC x = red', /Type error/],
    ['INVARSPEC 0ud3_1 = 0ud4_1', /Type error/],
    ['ASSIGN next(x) := case x < 3 : 0; esac; INVAR x < 3', /not exhaustive/],
    ['ASSIGN next(x) := 3 / x;', /divide by zero/],
    ['TRANS x != 0 & next(x) = 3 / x', /divide by zero/],
    ['ASSIGN next(b) := flags[x];', /outside flags/],
    ['ASSIGN next(x) := x + 1; TRANS x < 3', /the value 4 to x/],
    ['ASSIGN init(x) := 0; init(x) := 1;', /already/],
    ['ASSIGN init(x) := 0; x := 1;', /already/],
    ['ASSIGN next(b) := next(x) = 0; next(x) := toint(next(b));', /in terms of itself/],
    ['ASSIGN next(flags[x mod 2]) := b;', /constant index/],
    ['DEFINE d := i; SPEC AG d', /i is an input/],
    ['INVAR i', /i is an input/],
    ['TRANS next(i)', /no next value/],
    ['JUSTICE next(b)', /next\(\) cannot/],
    ['SPEC G b', /operator of LTL/],
  ])('%s', async (line, message) => {
    const declarations =
      'VAR b : boolean; x : 0..3; colour : {red}; flags : array 0..2 of boolean; IVAR i : boolean;';
    const { refusal } = await outcomeOf(`${declarations}\n\n${line}\n`);
    expect(refusal).toMatchObject({ message: expect.stringMatching(message), line: 3 });
  });

  it('names the column, and keeps the other verdicts when a property has no value', async () => {
    expect((await outcomeOf('MODULE main\r\nINVARSPEC 1 + @')).refusal).toMatchObject({
      line: 2,
      column: 15,
    });
    const report = await reportOf(
      'VAR x : 0..3; DEFINE unused := 1 / x; INVARSPEC x < 4 INVARSPEC 6 / x > 0',
    );
    expect(verdictsOf(report)).toEqual(['holds', 'Line 1: This may divide by zero.']);
  });
});

describe('chains of thousands', () => {
  const LENGTH = 8000;
  const steps = Array.from({ length: LENGTH }, (_, index) => index);

  it.each([
    [
      'definitions',
      `${steps.map((n) => `d${n} := d${n + 1} xor x = ${n % 4};`).join(' ')} d${LENGTH} := TRUE;`,
    ],
    ['parentheses', `d0 := ${'('.repeat(LENGTH)}x = 0${steps.map((n) => ` | x = ${n})`).join('')};`],
    ['conditionals', `d0 := ${steps.map((n) => `x = ${LENGTH - n - 1} ? x < 4 :`).join(' ')} FALSE;`],
    [
      'nested cases',
      `d0 := ${'case x > 5 - x * 0 : FALSE; TRUE : '.repeat(LENGTH)} TRUE ${'; esac'.repeat(LENGTH)};`,
    ],
    ['sums', `d0 := ${steps.map(() => 'x - x').join(' + ')} = 0;`],
  ])('of %s', async (_, definitions) => {
    const report = await reportOf(
      `VAR x : 0..3; DEFINE ${definitions} TRANS next(d0) INVARSPEC d0 INVARSPEC !d0`,
    );
    expect(verdictsOf(report)).toEqual(['holds', 'fails']);
  });
});
