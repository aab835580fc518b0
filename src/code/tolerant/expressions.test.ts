import { describe, expect, it } from 'vitest';
import { parseExpression } from '../parse';
import { show } from '../testing/show';

describe('parseExpression', () => {
  it.each([
    ['a || b && c == 1 + 2 * -x', '(a || (b && (c == (1 + (2 * (- x))))))'],
    ['a - b - c', '((a - b) - c)'],
    ['(not a) and not b or c ge 3', '(((! a) && (! b)) || (c >= 3))'],
    ['a ~= 1 and b <> 2 and c !== 3', '((a != 1) && (b != 2) && (c !== 3))'],
    ['count = 0', '(count == 0)'],
    ["${outcome eq 'ok' or x}", '((outcome == "ok") || x)'],
    ['#{profile$edit.setup}', 'profile$edit.setup'],
    ['return !(proxy.isAvailable());', '(! proxy.isAvailable())'],
    ['_event->data.light > Limits::HIGH // why', '(_event.data.light > Limits.HIGH)'],
    ['(int) x + (unsigned char)(y)', '((<int> x) + (<unsigned char> y))'],
    ['(bool) n', '(<bool> n)'],
    ['(a) - b', '(a - b)'],
    ['(A) and b', '(A && b)'],
    ['(x > 0 -> a : b)', '((x > 0) ? a : b)'],
    ['a ? b : c ? d : e', '(a ? b : (c ? d : e))'],
    ['счёт ≥ 0x10 && 残高 < 5L', '((счёт >= 16) && (残高 < 5:long))'],
    ['AT(GET(this, gates), 1) == nil', '(this.gates[1] == nil)'],
    ["{ 'take.1': 0, b: [1, /* two */ 2.5,] }", '{"take.1": 0, "b": [1, 2.5:double]}'],
    ["typeof x === 'a\\'b'", '((typeof x) === "a\'b")'],
  ])('reads %s', (text, tree) => {
    expect(show(parseExpression(text).expression)).toBe(tree);
  });

  it.each([
    '',
    'a ^ b',
    'a ** 2',
    'x += 1',
    '0 < x < 5',
    'not x > 3',
    '010',
    '5s',
    'code quality not ok',
    'x => x',
    'a ?? b',
    '99999999999999999999',
  ])('refuses "%s"', (text) => {
    expect(parseExpression(text).ok).toBe(false);
  });

  it.each([
    ['c', 'a & 1 == b ^ ~c << 2', '((a & (1 == b)) ^ ((~ c) << 2))'],
    ['c', '0 < x < 5', '((0 < x) < 5)'],
    ['c', 'x = y++', 'x = y++'],
    [
      'c',
      "010 + 'A' + 1u + 0xFFFFFFFF + 1.5f",
      '((((8 + 65:char) + 1:unsigned) + 4294967295:unsigned) + 1.5:float)',
    ],
    ['c', '(long) -x + (Mode)(1)', '((<long> (- x)) + (<Mode> 1))'],
    ['c++', 'static_cast<std::uint8_t>(n)', '(<uint8_t> n)'],
    ['c++', 'if (a) return 1; return 0;', '() => {if a {return 1} {}; return 0}()'],
    ['java', '0xFFFFFFFF >>> 1_0', '(-1 >>> 10)'],
    ['java', 'new int[3]', 'new int[](3)'],
  ])('in %s reads %s', (language, text, tree) => {
    expect(show(parseExpression(text, language).expression)).toBe(tree);
  });

  it('does not take the floor division of Python for a comment', () => {
    expect(parseExpression('7 // 2', 'python').ok).toBe(false);
  });

  it('reads a chain of any length as one node', () => {
    expect(parseExpression(Array(5000).fill('x == 1').join(' || ')).expression.operands).toHaveLength(5000);
  });

  it('says where the fault is, and where each part stands', () => {
    expect(parseExpression('a + * b')).toMatchObject({ offset: 4, message: expect.stringContaining('"*"') });
    expect(parseExpression(' (a) + bc').expression).toMatchObject({ from: 1, to: 9, right: { from: 7 } });
  });

  it.each(['(', '!', '[', 'a+', 'a.', 'f(', 'a?b:'])('refuses %s repeated without end', (part) => {
    expect(parseExpression(`${part.repeat(20_000)}a`).message).toMatch(/more than/);
  });
});
