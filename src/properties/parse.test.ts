import { describe, expect, test } from 'vitest';
import { parseProperty } from './parse';
import { mentionsOf } from './resolve';

function bracketed(syntax) {
  switch (syntax.kind) {
    case 'prefix':
      return `(${syntax.operator} ${bracketed(syntax.operand)})`;
    case 'infix':
      return `(${bracketed(syntax.left)} ${syntax.operator} ${bracketed(syntax.right)})`;
    case 'predicate':
      return `${syntax.predicate}<${syntax.name}>`;
    default:
      return String(syntax.name ?? syntax.value);
  }
}

describe("NuSMV's precedence", () => {
  test.each([
    ['AG a -> b', '((A (G a)) -> b)'],
    ['a & b U c', '(a && (b U c))'],
    ['a U b U c', '((a U b) U c)'],
    ['G a U b', '((G a) U b)'],
    ['!G a U b', '((! (G a)) U b)'],
    ['G x = 1', '(G (x == 1))'],
    ['!x = 1', '((! x) == 1)'],
    ['a -> b -> c', '(a -> (b -> c))'],
    ['a <-> b -> c', '((a <-> b) -> c)'],
    ['a | b <-> c', '((a || b) <-> c)'],
    ['a | b & c', '(a || (b && c))'],
    ['a xor b | c', '((a xor b) || c)'],
    ['x - 1 - y * 2 < -3', '(((x - 1) - (y * 2)) < (- 3))'],
    ['A[a & b U c | d]', '(A ((a && b) U (c || d)))'],
    ['E [ a U AG b ]', '(E (a U (A (G b))))'],
  ])('%s', (text, expected) => expect(bracketed(parseProperty(text).value)).toBe(expected));
});

describe('spellings', () => {
  test.each([
    ['[]<>a', '(G (F a))'],
    ['GF a', '(G (F a))'],
    ['G(a->F!b)', '(G (a -> (F (! b))))'],
    ['not a and b or c', '(((! a) && b) || c)'],
    ['LTLSPEC □(a → ◇b);', '(G (a -> (F b)))'],
    ['in(listening2-a)', 'in<listening2-a>'],
    ['in( W.1xx )', 'in<W.1xx>'],
    ['in("my object"."a (b) \\"c\\"")', 'in<my object.a (b) "c">'],
    ["In('a b')", 'in<a b>'],
    ['in(“Zustand Ä”) && 速度 < 3', '(in<Zustand Ä> && (速度 < 3))'],
    ['in(G) U in(F)', '(in<G> U in<F>)'],
    ['F == 1 && A.x != G', '((F == 1) && (A.x != G))'],
    ['A[0] < slots[ 2 ]', '(A[0] < slots[2])'],
    ['notes || Form', '(notes || Form)'],
    ['c == Colour::red', '(c == Colour.red)'],
  ])('%s', (text, expected) => expect(bracketed(parseProperty(text).value)).toBe(expected));
});

test.each([
  ['', 0, 'the property ends here'],
  ['G (a -> ', 8, 'Expected a condition'],
  ['G (a', 4, 'Expected ")"'],
  ['a b', 2, 'found "b"'],
  ['A[a]', 3, 'as in A[p U q]'],
  ['in("a)', 3, 'never closed'],
  ['F inn(a)', 2, 'There is no "inn(...)"'],
])('%j is refused at offset %i', (text, from, words) => {
  const { ok, problems } = parseProperty(text);
  expect(ok).toBe(false);
  expect(problems).toMatchObject([{ severity: 'error', from, message: expect.stringContaining(words) }]);
});

test('only an unparenthesised G before -> gets the warning', () => {
  const codes = (text) => parseProperty(text).problems.map(({ code }) => code);
  expect(codes('G p -> q')).toEqual(['property-scope']);
  expect(codes('AG p -> AF q')).toEqual(['property-scope']);
  expect(codes('G p && q -> F r')).toEqual(['property-scope']);
  for (const meant of ['G F a -> G F b', 'AG EF a -> b', 'G (a -> F b) -> G c', 'G a && G b -> G c'])
    expect(codes(meant)).toEqual([]);
  expect(['G (p -> q)', '(G p) -> q', 'F p -> q'].flatMap(codes)).toEqual([]);
});

test('a property past the limits is refused, not overflowed', () => {
  for (const text of ['('.repeat(5000), '!'.repeat(5000), `${'G'.repeat(5000)} a`, 'a & '.repeat(5000)]) {
    expect(parseProperty(text).problems[0].code).toBe('property-too-large');
  }
});

test('variables and events are mentioned, states are not', () => {
  expect(mentionsOf(['G (in(idle) -> ATM.count < 3)', 'F sent(ok) || deadlock'])).toEqual([
    '3',
    'ATM',
    'ATM.count',
    'count',
    'ok',
  ]);
});
