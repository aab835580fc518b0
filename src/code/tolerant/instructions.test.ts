import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mayAssign } from './may-assign';
import { parseProgram } from '../parse';
import { show } from '../testing/show';

const parseInstructions = (text, language) => parseProgram(text, language).instructions;
const read = (text, language) =>
  parseInstructions(text, language)
    .map((node) => show(node, text))
    .join(' | ');

describe('parseProgram', () => {
  it.each([
    ['x := 1; y++; --z; a[i].b *= 2 + 1', 'x = 1 | y++ | --z | a[i].b *= (2 + 1)'],
    ['a = f()\nb++\nc = 1 +\n 2\n++d', 'a = f() | b++ | c = (1 + 2) | ++d'],
    [
      'int x = 1, y; byte a[3]; var v; Colour c = red',
      'int x = 1 | int y | byte a[3] | var v | Colour c = red',
    ],
    ['if (a) x = 1; else if (b) { y = 2 } else z()', 'if a {x = 1} {if b {y = 2} {z()}}'],
    ['if a = 1 then x = 1 elseif b then y = 1 else z = 1 end', 'if (a == 1) {x = 1} {if b {y = 1} {z = 1}}'],
    [
      'if :: a->x = 1; y = 2 :: x = 2 :: else -> skip fi; z = 1',
      'select a{x = 1; y = 2} {x = 2} else{} | z = 1',
    ],
    ['atomic { assert(x > 0); skip }', 'assert (x > 0)'],
    ['send go(1) to peer; send new Stop() to this', 'send go(1) to peer | send Stop() to this'],
    ['^gate.open\n^done', 'send open() to gate | send done()'],
    ['port.hello(2).send(); itsDoor->GEN(evOpen)', 'send hello(2) to port | send evOpen() to itsDoor'],
    ['if (p.hi().send()) { a() } else { b() }', 'send hi() to p | a()'],
    ['SEND(AT(GET(this, tc), 0), on, params->id);', 'send on(params.id) to this.tc[0]'],
    ['SET(this, n, 0); DEC(this, n, 2)', 'this.n = 0 | this.n -= 2'],
    ['c!order, 1; c?ack(x)', 'send on c: order, 1 | receive on c: ack, x'],
    ['beep, peer.ring(1)', 'beep | peer.ring(1)'],
    ['/* nothing */', ''],
  ])('reads %s', (text, expected) => {
    expect(read(text)).toBe(expected);
  });

  it.each([
    ['x = a ** 1; y = 2', '<x = a ** 1;> | y = 2'],
    ['x = a\n  @ b\ny = 2', '<x = a\n  @ b> | y = 2'],
    ['open door\ny = 2', '<open door> | y = 2'],
    ['for (i in 0..3) { x++; } y = 2', '<for (i in 0..3) { x++; }> | y = 2'],
    ['if (a) { x **= 1; y = 2 }', 'if a {<x **= 1;>; y = 2} {}'],
    ['if (a @ 1) { x = 1 } else { x = 2 } y = 2', '<if (a @ 1) { x = 1 } else { x = 2 }> | y = 2'],
    ['function f() { return 1 }\ny = 2', '<function f() { return 1 }> | y = 2'],
  ])('reads around what it cannot read in %s', (text, expected) => {
    expect(read(text)).toBe(expected);
  });

  it.each([
    'for i = 1, 3 do\n x = 1; y = 2\nend',
    'while x:\n  y = 1',
    'if (a) goto out; x = 1',
    'do :: x++; y++ :: break od',
    'if (x = 1) y = 2',
    'x > 0 -> y = 1; z = 1',
    '#ifdef A\nx = 1;\n#endif',
    'x = y = 0',
    'c!!x',
  ])('reads no part of %s', (text) => {
    expect(read(text)).toBe(`<${text}>`);
  });

  it.each([
    ['c', 'for (int i = 0; i < 3; i++) x += i;', '{int i = 0; while ((i < 3); (i++)) {x += i}}'],
    ['c', 'do { if (a) break; } while (b);', 'do while (b; ) {if a {break} {}}'],
    ['c', 'switch (k) { case 1: a(); default: return; }', 'switch k 1{a()} {return}'],
    ['c', 'x = y = a[i++]; ok ? f() : g();', 'x = y = a[i++] | (ok ? f() : g())'],
    [
      'c',
      'static unsigned long n = 0; const char *s; Order o;',
      'static unsigned long n = 0 | char* s | Order o',
    ],
    ['c', 'int a[] = {1, 2}; *p = 1; x = 2;', 'int[] a = [1, 2] | <*p = 1;> | x = 2'],
    ['c++', 'int &r = x; const auto n = r;', 'reference int r = x | block n = r'],
    ['java', 'for (int n : all) sum += n;', 'each of all {int n = item at 0; sum += n}'],
  ])('in %s reads %s', (language, text, expected) => {
    expect(read(text, language)).toBe(expected);
  });

  it('survives deep nesting and any mixture of tokens', () => {
    for (const part of ['{', 'if (a) ', 'if :: ', 'if a then ']) {
      expect(parseInstructions(part.repeat(3000)).map(({ kind }) => kind)).toEqual(['unreadable']);
    }
    const token = fc.constantFrom(
      ...'if fi then end else :: -> { } ( ) ; , x = 1 ++ ! ? int send " \n'.split(' '),
    );
    fc.assert(
      fc.property(fc.array(token, { maxLength: 14 }), (tokens) => {
        const text = tokens.join(' ');
        expect(parseInstructions(text).every(({ from, to }) => from < to && to <= text.length)).toBe(true);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

describe('mayAssign', () => {
  it.each([
    ['this.x[i] = y & 1;', ['x']],
    ['x = y = z ^ 1', ['x', 'y']],
    ['while (c) x++;', ['x']],
    ['while (c) ++x;', ['c', 'x']],
    ['if (c & 1) total |= 2;', ['total']],
    ['[a, b] = [c, d]', ['a', 'b']],
    ['read(&x);', ['x']],
    ['for (n in o) { list.push(n) }', ['list', 'n']],
    ['select (x : 1..3)', ['x']],
    ['reset counter', ['counter', 'reset']],
    ["don't touch the user's total", ['don', 's', 't', 'the', 'total', 'touch', 'user']],
  ])('finds what %s may write', (text, names) => {
    expect(mayAssign(text).sort()).toEqual(names);
  });
});
