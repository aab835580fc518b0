import { describe, expect, it } from 'vitest';
import { lifelineNames, loopBounds, messageLabel } from './interaction-labels';
import { looksLikeCode, parseBranchLabel, parseGuard, parseLabel } from './label';

const event = (name, parameters) => ({ kind: 'event', name, parameters });

describe('parseLabel', () => {
  it.each([
    ['', [], undefined, undefined],
    ['go', [event('go')], undefined, undefined],
    ['go()', [event('go')], undefined, undefined],
    ['dial digit(n) [valid] / connect', [event('dial digit', ['n'])], 'valid', 'connect'],
    ['set(x : int, bool y)', [event('set', ['x', 'y'])], undefined, undefined],
    ['key(1)', [event('key(1)')], undefined, undefined],
    ['a, b/x = x / 2', [event('a'), event('b')], undefined, 'x = x / 2'],
    ['door opens, slowly', [event('door opens, slowly')], undefined, undefined],
    ['[a[i] / 2 > 1]', [], 'a[i] / 2 > 1', undefined],
    ['go\n [ready\n/ f();', [event('go')], 'ready / f();', undefined],
    ['go ^peer.stop', [event('go')], undefined, '^peer.stop'],
    ['else / f()', [], 'else', 'f()'],
    ['after 15s', [{ kind: 'time', delay: { text: '15s' } }], undefined, undefined],
    ['after(t / 2)', [{ kind: 'time', delay: { text: 't / 2' } }], undefined, undefined],
    ['at 12:00', [{ kind: 'time', delay: { text: '12:00' }, absolute: true }], undefined, undefined],
    ['after lunch', [event('after lunch')], undefined, undefined],
    ['when (a) && (b)', [{ kind: 'change', condition: { text: '(a) && (b)' } }], undefined, undefined],
    ['when(x > 1)', [{ kind: 'change', condition: { text: 'x > 1' } }], undefined, undefined],
    ['whenever', [event('whenever')], undefined, undefined],
  ])('reads %j', (text, triggers, guard, effect) => {
    const label = parseLabel(text);
    expect([label.triggers, label.guard?.text, label.effect[0]?.code.text]).toEqual([
      triggers,
      guard,
      effect,
    ]);
  });

  it('takes a bare text on a branch for its guard', () => {
    expect(parseBranchLabel('x > 1 / f()')).toMatchObject({
      triggers: [],
      guard: { text: 'x > 1' },
      effect: [{}],
    });
  });
});

it.each([
  ['[ok]', 'ok'],
  ['if(a.fail())', 'a.fail()'],
  ['else if (x)', 'x'],
  ['a[0] == b[1]', 'a[0] == b[1]'],
  ['[]', undefined],
])('reads the guard %s', (text, guard) => {
  expect(parseGuard(text)?.text).toBe(guard);
});

it('tells a statement from prose', () => {
  expect(['n = 1', 'a.b += 2', 'n++', 'assert(ok)', 'f();'].filter(looksLikeCode)).toHaveLength(5);
  expect(['Check that Q = 1', 'n == 1', 'send invoice', 'Catalog()'].filter(looksLikeCode)).toEqual([]);
});

it('reads the labels of a sequence diagram', () => {
  expect(messageLabel('2.1: load(job : a::B, f(1, 2)) : Worker')).toEqual({
    name: 'load',
    arguments: ['job : a::B', 'f(1, 2)'],
  });
  expect(messageLabel('wait (a while) here').name).toBe('wait (a while) here');
  expect([lifelineNames('s: a::Server'), lifelineNames(':Server')]).toEqual([
    { name: 's', className: 'a::Server' },
    { name: 'Server', className: 'Server' },
  ]);
  expect(['3', '1..*', 'loop(0, 2)', 'n < 3'].map(loopBounds)).toEqual([
    { min: 3, max: 3 },
    { min: 1 },
    { min: 0, max: 2 },
    undefined,
  ]);
});
