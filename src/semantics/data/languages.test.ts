// Each expected value is what the language's own rules give.
import { describe, expect, test } from 'vitest';
import { sourceOf, textFile } from '../../checks/testing/pipeline';
import { defaultSettings } from '../../model/settings';
import { lower } from '../lower';
import { operation, single, type } from '../testing/machines';
import { escaped } from '../testing/random-ecmascript';
import { compareWithRealRun } from '../testing/real-runs';

const COUNTS = { mentions: ['1000'] };

/** How the System compares with a run in which the guard is true after the effect. */
function inUml(language, data, effect, guard, operations = []) {
  const model = single('start done yes', ['start -> done: go', 'done -> yes: test'], { data });
  const [go, asks] = model.behaviours[0].transitions;
  go.effect = [{ kind: 'code', code: { text: effect, language } }];
  asks.guard = { text: guard, language };
  model.behaviours[0].owner = 'M';
  model.classes = [type('M', {}, { operations, behaviour: 'M' }), type('Order', { items: 'int' })];
  model.enumerations = [
    { id: 'Mode', name: 'Mode', literals: ['OFF', 'ON', 'AUTO'], values: [undefined, '4', undefined] },
  ];
  const run = [
    { configuration: ['start'] },
    { input: { event: 'go' }, configuration: ['done'] },
    { input: { event: 'test' }, configuration: ['yes'] },
  ];
  return compareWithRealRun(lower(model, defaultSettings(), COUNTS), run).outcome;
}

function inChart(data, content, guard) {
  const declared = Object.entries(data).map(([id, value]) => `<data id="${id}" expr="${escaped(value)}"/>`);
  const text = `<scxml xmlns="http://www.w3.org/2005/07/scxml" datamodel="ecmascript"><datamodel>${declared.join('')}</datamodel>
    <state id="start">${content.startsWith('<') ? content : `<onentry><script>${escaped(content)}</script></onentry>`}
    <transition cond="${escaped(guard)}" target="yes"/><transition target="no"/></state><state id="yes"/><state id="no"/></scxml>`;
  const { model } = sourceOf(textFile('chart.scxml', text));
  return compareWithRealRun(lower(model, defaultSettings(), COUNTS), [{ configuration: ['yes'] }]).outcome;
}

describe('exactly', () => {
  test.each([
    ['C', { n: 'uint8_t = 250' }, 'n += 10;', 'n == 4'],
    ['C', { n: 'int = -1' }, '', 'n > 1u'],
    ['C', { n: 'unsigned = 0' }, 'n--;', 'n == 4294967295u && n > 7'],
    ['C', { m: 'Mode = ON', n: 'int' }, 'n = m; m = (Mode) (m + 1);', 'n == 4 && m == AUTO && m > ON'],
    ['C', { c: "char = '7'", n: 'int' }, "n = c - '0';", 'n == 7'],
    ['C', { x: 'double = 1', n: 'int' }, 'x = x / 4; n = x * 10;', 'n == 2'],
    ['C', { n: 'int' }, 'for (int i = 0; i < 3; i++) { static int calls = 5; n = ++calls; }', 'n == 8'],
    ['C', { first: 'Order', second: 'Order' }, 'second = first; second.items = 1;', 'first.items == 0'],
    ['C++', { n: 'int' }, 'int &r = n; r = 3; { int n = 9; r++; }', 'n == 4'],
    ['Java', { n: 'int = 2147483647' }, 'n++;', 'n < 0'],
    ['Java', { n: 'int = -8' }, 'n = n >>> 28;', 'n == 15'],
    ['Java', { a: 'int[2]' }, 'int[] b = a; b[1] = 5;', 'a[1] == 5'],
    [
      'Java',
      { first: 'Order', second: 'Order' },
      'second = first; first = new Order(); first.items = 2;',
      'second.items == 0 && first != second',
    ],
    ['OCL', { n: 'Integer = 7' }, '', 'n / 2 > 3'],
  ])('in %s with %j, after "%s", [%s]', (language, data, effect, guard) => {
    expect(inUml(language, data, effect, guard)).toBe('exact');
  });

  test('an operation converts its arguments and its result, in a guard too', () => {
    const half = {
      ...operation('half', [], 'if (n == 0) return 0; return n / 2.0;', { n: 'uint8_t' }),
      returns: 'int',
    };
    expect(inUml('C++', {}, '', 'half(263) == 3', [half])).toBe('exact');
  });

  test.each([
    [{ a: '({ n: 0 })', b: 'null' }, 'b = a; a = { n: 5 }; b.n++;', 'a.n === 5 && b.n === 1'],
    [{ list: '[]' }, 'const item = { n: 1 }; list.push(item); item.n = 2;', 'list[0].n === 2'],
    [{ list: '[1, 2, 3]' }, 'list.length = 1;', 'list[2] === undefined'],
    [{ list: '[1, 2, 3]', n: '0' }, 'list.filter((x) => x > 1).forEach((x) => { n += x; });', 'n === 5'],
    [{ n: '0' }, 'const f = (k) => (k < 2 ? 1 : k * f(k - 1)); n = f(4);', 'n === 24'],
    [{ n: '0' }, 'try { null.x; n = 1; } catch (error) { n += 2; }', 'n === 2'],
    [
      { n: '0' },
      '<onentry><log expr="n.x.y"/><log expr="n = 1"/></onentry><onentry><log expr="n += 2"/></onentry>',
      'n === 2',
    ],
    [{ n: '0' }, '<onentry><assign location="n" expr="typo + 1"/></onentry>', 'n === 0'],
    [{ me: '1', self: '2', nil: '3' }, '', 'me + self === nil'],
  ])('in a chart with %j, after %s, [%s]', (data, content, guard) => {
    expect(inChart(data, content, guard)).toBe('exact');
  });

  test("an out parameter is the caller's variable", () => {
    const next = operation('next', [], 'value++;', { value: 'int' });
    next.parameters[0].out = true;
    expect(inUml('C++', { n: 'int' }, 'next(n);', 'n == 1', [next])).toBe('exact');
  });

  test('a guard of any length', () => {
    const guard = Array.from({ length: 1500 }, (_, index) => `(n == ${1500 - index} && m == 2)`).join(' || ');
    expect(inChart({ n: '0', m: '2' }, 'n = 1;', guard)).toBe('exact');
  });
});

describe('with an assumption', () => {
  test.each([
    ['C', { n: '0..9' }, 'read(&n);', 'n == 7'],
    ['C', { n: '0..9' }, 'int *p = &n; *p = 7;', 'n == 7'],
    ['C', { n: 'int' }, 'while (n < 5000) n++;', 'n == 5000'],
  ])('in %s with %j, after "%s", [%s]', (language, data, effect, guard) => {
    expect(inUml(language, data, effect, guard)).toBe('included');
  });

  test.each([
    [{ a: '({ n: 0 })' }, 'Object.assign(a, { n: 1 });', 'a.n === 1'],
    [{ n: '0' }, 'for (const key in { a: 1 }) n++;', 'n === 1'],
    [{ n: '0' }, 'later(() => { n = 1; });', 'n === 1'],
  ])('in a chart with %j, after %s, [%s]', (data, content, guard) => {
    expect(inChart(data, content, guard)).toBe('included');
  });
});

test("the author's own wrap-around passes no bound", () => {
  const model = single('A B', ['A: up / n = (n + 1) % 200', 'A -> B: test [n == 3]'], { data: { n: 'int' } });
  const { bounds, system } = lower(model, defaultSettings());
  expect(system.variables.find(({ name }) => name === 'n')).toMatchObject({ min: 0, max: 199 });
  expect(bounds).toEqual([]);
});
