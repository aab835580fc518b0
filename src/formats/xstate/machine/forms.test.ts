// The real XState runs each machine. The model must have that run, or say why it may not.
import { expect, test, vi } from 'vitest';
import { sourceOf, textFile } from '../../../checks/testing/pipeline';
import { defaultSettings } from '../../../model/settings';
import { lower } from '../../../semantics/lower';
import { compareWithRealRun } from '../../../semantics/testing/real-runs';
import { realRun } from '../../../semantics/xstate/testing/real-xstate';

/** The state `a` has these keys. B leads to `yes` once n is not 0, and so does UP. */
function machine(version, keys, implementations = '', root = '') {
  const [names, mark, guard] =
    version === 4
      ? ['send, actions', 'predictableActionArguments: true', 'cond: (context) => context.n !== 0']
      : ['enqueueActions', 'types: {}', 'guard: ({ context }) => context.n !== 0'];
  return `import { createMachine, assign, raise, sendTo, ${names} } from 'xstate';
    const up = assign({ n: 1 }); function never() { return false; }
    export const machine = createMachine({ id: 'm', ${mark}, context: { n: 0 }, initial: 'a', ${root}
      on: { B: [{ ${guard}, target: '.yes' }, '.no'], UP: '.yes' },
      states: { a: { ${keys} }, yes: {}, no: {} } }, { ${implementations} });`;
}

function compared(version, inputs, ...parts) {
  for (const method of ['warn', 'error']) vi.spyOn(console, method).mockImplementation(() => {});
  const text = machine(version, ...parts);
  const settings = defaultSettings();
  settings.environment.offer = ['A', 'B', 'C'];
  const run = realRun(text, version, inputs).map((step) => ({ ...step, data: {} }));
  const { outcome } = compareWithRealRun(lower(sourceOf(textFile('m.ts', text)).model, settings), run);
  return [run.at(-1).configuration.join(), outcome];
}

const doing = (action) => `on: { A: { actions: ${action} } }`;
const inner = "initial: 'x', states: { x: { type: 'final' } }";

test.each([
  [5, 'no', doing("{ type: 'go', exec: up }")],
  [5, 'no', doing("{ type: 'go', exec: ({ self }) => self.send({ type: 'UP' }) }")],
  [5, 'no', doing("{ type: 'xstate.raise', event: { type: 'UP' } }")],
  [5, 'no', doing("{ type: 'xstate.assign', assignment: { n: 1 } }")],
  [5, 'no', doing('[[up]]')],
  [5, 'no', doing('enqueueActions(({ enqueue }) => enqueue([up]))')],
  [5, 'no', "on: { A: { target: 'a', internal: false } }, exit: up"],
  [5, 'no', 'onEntry: up'],
  [5, 'no', "on: [{ event: 'A', target: 'yes' }]"],
  [5, 'no', "after: { 10: ['yes'] }"],
  [4, 'no', doing("{ type: 'go', exec: up }")],
  [4, 'no', doing('[[up]]')],
  [4, 'no', doing("'go'"), 'actions: { go: [up] }'],
  [4, 'no', doing("'go'"), "actions: { go: 'other', other: up }"],
  [4, 'no', doing("{ type: 'go', assignment: {} }"), 'actions: { go: up }'],
  [4, 'yes', 'on: { A: { guard: never, actions: up } }'],
  [4, 'yes', "activities: ['beep']", 'activities: { beep: (context) => { context.n = 1; } }'],
])('a form that XState %i passes over gives no plain run, and ends in %s: %s', (version, end, ...parts) => {
  expect(compared(version, ['A', null, 'B'], ...parts)).toEqual([
    end,
    expect.stringMatching(/included|excused/),
  ]);
});

test.each([
  [5, 'yes', doing("{ type: 'go', exec: () => {} }"), 'actions: { go: up }'],
  [4, 'yes', doing("{ type: 'go', exec: () => {} }"), 'actions: { go: up }'],
  [4, 'yes', doing("{ type: 'xstate.assign', assignment: () => ({ n: 1 }) }")],
  [4, 'yes', doing('actions.pure(() => [up])')],
  [4, 'yes', 'on: { A: { cond: never, actions: up } }', 'guards: { never: () => true }'],
  [5, 'no', 'on: { A: { guard: never, actions: up } }', 'guards: { never: () => true }'],
  [5, 'yes', "on: { A: { target: 'a', reenter: 1 } }, exit: up"],
  [4, 'yes', `on: { A: { target: '.x', internal: undefined } }, exit: up, ${inner}`],
  [5, 'no', `onDone: { guard: never }, on: { 'xstate.done.state.m.a': { actions: up } }, ${inner}`],
  [4, 'no', `on: { 'xstate.done.state.m.a': { actions: up } }, ${inner}`],
])('XState %i is followed exactly, and ends in %s: %s', (version, end, ...parts) => {
  expect(compared(version, ['A', 'B'], ...parts)).toEqual([end, 'exact']);
});

test.each([
  ["send('UP', { delay: 10 })", 'a'],
  ["send(() => ({ type: 'UP' }), { delay: 10 })", 'yes'],
  ["raise('UP', { delay: 10 })", 'yes'],
])('XState 4 cancels by the name of the event only a send that spells it out: %s', (action, end) => {
  const keys = `on: { A: { actions: ${action} }, C: { actions: actions.cancel('UP') } }`;
  expect(compared(4, ['A', 'C', null], keys)).toEqual([end, 'exact']);
});

test.each([
  [5, doing("raise('UP')")],
  [5, doing("sendTo(({ self }) => self, 'UP')")],
  [5, doing('[undefined]')],
  [5, doing("'go'"), 'actions: { go: [up] }'],
  [5, doing("'go'"), "actions: { go: 'other', other: up }"],
  [5, "on: { '': 'yes' }"],
  [4, doing("raise('NONE')"), '', 'strict: true,'],
  [4, "on: { A: { cond: 'one' } }", "guards: { one: 'other', other: never }"],
])('a form on which XState %i throws is not taken to work: %s', (version, ...parts) => {
  const text = machine(version, ...parts);
  const lengthOfRun = () => {
    try {
      return realRun(text, version, ['A']).length;
    } catch {
      return 0;
    }
  };
  expect(lengthOfRun()).toBeLessThan(2);
  const { assumptions } = lower(sourceOf(textFile('m.ts', text)).model, defaultSettings());
  expect(assumptions.length).toBeGreaterThan(0);
});

test.each([
  [5, "invoke: { src: 'job', autoForward: true }"],
  [5, 'parallel: true, states: { x: {} }'],
  [5, "after: [{ delay: 10, target: 'yes' }]"],
  [4, "invoke: { src: 'job', onSnapshot: 'yes' }"],
  [4, "initial: { target: 'x' }, states: { x: {} }"],
])('a key that XState %i does not heed is an assumption: %s', (version, keys) => {
  const [{ omissions }] = sourceOf(textFile('m.ts', machine(version, keys))).model.behaviours;
  expect(omissions.map(({ text }) => text)).toEqual([
    expect.stringContaining(`belongs to XState ${9 - version}`),
  ]);
});

test('a key that may be left over from XState 4 does not settle the version', () => {
  const text = `import { createMachine } from 'xstate';
    export const machine = createMachine({ initial: 'a', states: { a: { initial: 'x',
      on: { B: { target: 'b', in: '#never' } }, states: { x: {} } }, b: {}, c: { id: 'never' } } });`;
  const settings = defaultSettings();
  const lowered = lower(sourceOf(textFile('m.ts', text)).model, settings);
  const runs = [4, 5].map((version) => realRun(text, version, ['B']).map((step) => ({ ...step, data: {} })));
  expect(runs.map((run) => run.at(-1).configuration[0])).toEqual(['x', 'b']);
  expect(runs.map((run) => compareWithRealRun(lowered, run).outcome)).toEqual(['included', 'excused']);
});
