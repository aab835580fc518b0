// XState 5 runs each machine. The reader may lose precision, but never the real run.
import { expect, test, vi } from 'vitest';
import { propertyResult, sourceOf, textFile } from '../../../checks/testing/pipeline';
import { defaultSettings } from '../../../model/settings';
import { lower } from '../../../semantics/lower';
import { compareWithRealRun } from '../../../semantics/testing/real-runs';
import { realRun } from '../../../semantics/xstate/testing/real-xstate';

const machineWith = (
  on,
  before = '',
) => `import { createMachine, assign, log, sendTo, stateIn } from 'xstate'; ${before}
  export const machine = createMachine({ types: {}, context: { n: 0, box: { v: 1 }, items: [{ done: false }] },
    initial: 'a', states: { a: { on: ${on} }, yes: {}, no: {} } });`;

/** Where XState ends after A and B, and whether the model has that run or says why it may not. */
function compared(text) {
  for (const method of ['log', 'warn']) vi.spyOn(console, method).mockImplementation(() => {});
  const settings = defaultSettings();
  settings.environment.offer = ['A', 'B'];
  const run = realRun(text, 5, ['A', 'B']).map((step) => ({ ...step, data: {} }));
  const { outcome } = compareWithRealRun(lower(sourceOf(textFile('m.ts', text)).model, settings), run);
  return [run.at(-1).configuration[0], ['exact', 'included', 'excused'].includes(outcome)];
}

const deciding = (body, before) =>
  machineWith(`{ A: [{ guard: ({ context }) => { ${body} }, target: 'yes' }, 'no'] }`, before);

test.each([
  'o.set = function () { this.a = 2; }; o.set();',
  'new Map([[1, o]]).get(1).a = 2;',
  '[o].concat([]).forEach((p) => { p.a = 2; });',
  '[o].at(0).a = 2;',
  'Array.from([o])[0].a = 2;',
  'for (const p of [o].filter(() => !context.n)) p.a = 2;',
  'const byKey = {}; byKey[context.n] = o; byKey[0].a = 2;',
  'const list = []; if (!context.n) list.push(o); list[0].a = 2;',
  'const { ...rest } = { o, ...context.box }; rest.o.a = 2;',
  'try { throw o; } catch (p) { p.a = 2; }',
  '((_, p) => { p.a = 2; })`${o}`;',
  'Reflect.set(o, "a", 2);',
])('an object changes through another name: %s', (change) => {
  expect(compared(deciding(`const o = { a: 1 }; ${change} return o.a === 2;`))).toEqual(['yes', true]);
});

test.each([
  'const list = [1, 2]; list.forEach(() => { list.pop(); k++; });',
  'const list = [1]; for (const x of list) if (list.length < 2) list.push(x); else k++;',
  '[1, 2].find(() => ++k);',
  '(() => { k = 1; }).call(null);',
  'const later = (() => { k++; }).bind(null); k = 0; later();',
  '({ get a() { return ++k; } }).a;',
  'const counts = { 0: 0, 1: 0 }; counts[k++]++;',
  'const o = {}; o[k++] = k; k = o[0];',
  'k = 1; null?.f(k++); null?.[k++];',
  'let text = "1"; k = text++;',
  'k = { __proto__: { a: 1 } }.a;',
  'k = { undefined: 1 }[context.other];',
  'if ([NaN].includes(NaN) && [1, , 2].every(Boolean)) k = 1;',
  'if (context.box.length !== 0) k = 1;',
])('each part runs as often as in JavaScript: %s', (code) => {
  expect(compared(deciding(`let k = 0; ${code} return k === 1;`))).toEqual(['yes', true]);
});

test.each([
  'const all = { o }; all.o.a = 2;',
  'function options() { return o; } options().a = 2;',
  '[o].forEach((p) => { p.a = 2; });',
  'for (const p of [o]) p.a = 2;',
  'let p; p = o; p.a = 2;',
  'Reflect.set(o, "a", 2);',
])('a constant of the file changes through another name: %s', (change) => {
  expect(compared(deciding('return o.a === 2;', `const o = { a: 1 }; ${change}`))).toEqual(['yes', true]);
});

test.each([
  ['function f() { return 1; } f = () => 2;', 'f() === 2'],
  ['var k = 1; if (true) { var k = 2; }', 'k === 2'],
])('a name of the file gets another value: %s', (before, condition) => {
  expect(compared(deciding(`return ${condition};`, before))).toEqual(['yes', true]);
});

test.each([
  ['({ self }) => self.stop()', 'a'],
  ["sendTo(({ self }) => self, { type: 'xstate.stop' })", 'a'],
  ['({ self }) => { self.getSnapshot().context.n = 3; }', 'no'],
  ['log(({ context }) => context.n++)', 'no'],
])('an action does more than it seems to: %s', (action, end) => {
  const on = `{ A: { actions: ${action} }, B: [{ guard: ({ context }) => context.n === 0, target: 'yes' }, 'no'] }`;
  expect(compared(machineWith(on))).toEqual([end, true]);
});

test.each([
  ["{ A: { guard: ({ self }) => !self, target: 'yes' } }", 'yes'],
  ["{ A: { guard: stateIn({ a: {} }), target: 'yes' } }, initial: 'x', states: { x: {} }", 'x'],
  ["{}, type: 'atomic', initial: 'x', states: { x: {} }", 'a'],
])('an odd definition loses no run: %s', (rest, end) => {
  expect(compared(machineWith(rest))).toEqual([end, true]);
});

// Each is false in XState after one A.
test.each([
  [
    'actions: assign(({ context }) => { context.items.forEach((item) => { item.done = true; }); return {}; })',
    'G !items[0].done',
  ],
  ['guard: ({ context }) => context.n++ > 5', 'G n == 0'],
])('a property sees a change in place: %s', async (transition, property) => {
  const source = sourceOf(textFile('m.ts', machineWith(`{ A: { ${transition} } }`)));
  const { verdict, assumptions } = await propertyResult(source, property, { engine: 'explicit' });
  expect(verdict === 'fails' || assumptions.some((text) => /context/.test(text))).toBe(true);
});
