import { expect, test } from 'vitest';
import { parseExpression, parseProgram } from '../parse';
import { show } from '../testing/show';

const read = (text) =>
  parseProgram(text, 'ecmascript')
    .instructions.map((node) => show(node, text))
    .join(' | ');

test.each([
  ['x = `a${b}`', 'x = (("a" + b) + "")'],
  ['a.b ||= c?.d', '(a.b || a.b = c?.d)'],
  ['const f = (n) => ({ ...o, n })', 'constant f = (n) => {return {...o, "n": n}}'],
  ['var { a } = o', 'constant parts at 4 = o | var a = parts at 4["a"]'],
  ['try { throw 1 } catch { x = 1 }', 'try {throw 1} {x = 1}'],
  ['x = nil\n(y)', 'x = nil(y)'],
  ['class A {} x = f(...a); y = 1', '<class A {}> | x = <f(...a)> | y = 1'],
])('reads %s', (text, tree) => {
  expect(read(text)).toBe(tree);
});

test('what has no form may write every name in it', () => {
  expect(parseProgram('with (a) { b = c }', 'ecmascript').instructions[0].mayAssign.sort()).toEqual([
    'a',
    'b',
    'c',
  ]);
});

test('text that is no ECMAScript has a syntax error, and a tolerant reading where there is one', () => {
  expect(parseExpression('a > 1; // why', 'ecmascript').syntaxError).toBeUndefined();
  expect(parseExpression('a and b', 'ecmascript')).toMatchObject({
    ok: true,
    syntaxError: expect.any(String),
  });
  expect(parseExpression('return', 'ecmascript')).toMatchObject({
    ok: false,
    syntaxError: expect.any(String),
  });
});

test('a long chain is one node', () => {
  const { expression } = parseExpression(Array(2000).fill('x == 1').join(' || '), 'ecmascript');
  expect(expression.operands).toHaveLength(2000);
});
