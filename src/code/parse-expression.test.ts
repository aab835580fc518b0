import { describe, expect, it } from 'vitest';
import { parseDuration } from './duration';
import { parseExpression } from './parse-expression';
import { show } from './testing/show';

describe('parseExpression', () => {
  it.each([
    ['a || b && c == 1 + 2 * -x', '(a || (b && (c == (1 + (2 * (- x))))))'],
    ['a - b - c', '((a - b) - c)'],
    ['(not a) and not b or c ge 3', '(((! a) && (! b)) || (c >= 3))'],
    ['a ~= 1 and b <> 2 and c !== 3', '(((a != 1) && (b != 2)) && (c != 3))'],
    ['count = 0', '(count == 0)'],
    ["${outcome eq 'ok' or x}", '((outcome == "ok") || x)'],
    ['#{profile$edit.setup}', 'profile$edit.setup'],
    ['return !(proxy.isAvailable());', '(! proxy.isAvailable())'],
    ['_event->data.light > Limits::HIGH // why', '(_event.data.light > Limits.HIGH)'],
    ['(int) x + (unsigned char)(y)', '(x + y)'],
    ['(bool) n', '(! (! n))'],
    ['(a) - b', '(a - b)'],
    ['(A) and b', '(A && b)'],
    ['(x > 0 -> a : b)', '((x > 0) ? a : b)'],
    ['a ? b : c ? d : e', '(a ? b : (c ? d : e))'],
    ['счёт ≥ 0x10 && 残高 < 5L', '((счёт >= 16) && (残高 < 5))'],
    ['AT(GET(this, gates), 1) == nil', '(this.gates[1] == null)'],
    ["{ 'take.1': 0, b: [1, /* two */ 2.5,] }", '{take.1: 0, b: [1, 2.5]}'],
    ["typeof x === 'a\\'b'", '((typeof x) == "a\'b")'],
  ])('reads %s', (text, tree) => {
    expect(show(parseExpression(text).expression)).toBe(tree);
  });

  it.each([
    '',
    'a & 1',
    'a | b',
    'a ^ b',
    '~a',
    'a << 1',
    'a ** 2',
    'x++ > 0',
    'x += 1',
    '0 < x < 5',
    'not x > 3',
    '010',
    '5s',
    '(float) a / b',
    'code quality not ok',
    'x => x',
    'a ?? b',
    '99999999999999999999',
  ])('refuses "%s"', (text) => {
    expect(parseExpression(text).ok).toBe(false);
  });

  it('says where the fault is, and where each part stands', () => {
    expect(parseExpression('a + * b')).toMatchObject({ offset: 4, message: expect.stringContaining('"*"') });
    expect(parseExpression(' (a) + bc').expression).toMatchObject({ from: 1, to: 9, right: { from: 7 } });
  });

  it.each(['(', '!', '[', 'a+', 'a.', 'f(', 'a?b:'])('refuses %s repeated without end', (part) => {
    expect(parseExpression(`${part.repeat(20_000)}a`).message).toMatch(/more than/);
  });
});

describe('parseDuration', () => {
  it.each([
    ['3s', 3000],
    ['500ms', 500],
    ['2 min', 120_000],
    ['.5s', 500],
    ['1.1s', 1100],
    ["'1s'", 1000],
    ['1h 30min', 5_400_000],
    ['250', 250],
    ['', undefined],
    ['soon', undefined],
    ['3 apples', undefined],
    ['1 000', undefined],
    ['-1s', undefined],
    ['2 * t', undefined],
  ])('reads "%s" as %s', (text, milliseconds) => {
    expect(parseDuration(text)).toBe(milliseconds);
  });
});
