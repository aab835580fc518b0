import { describe, expect, test } from 'vitest';
import { propertyResult, textFile } from '../../../checks/testing/pipeline';
import { transitionLabel } from '../../../model/labels';
import { isState, verticesOf } from '../../../model/state-machine';
import { readModel } from '../../read-model';
import { readModelNow } from '../../testing/read-now';

const filesOf = (files) =>
  Object.entries(typeof files === 'string' ? { 'machine.ts': files } : files).map(([name, text]) =>
    textFile(name, text),
  );
const read = (files) => readModelNow(filesOf(files));
const statesOf = (machine) =>
  verticesOf(machine)
    .filter(isState)
    .map(({ name }) => name);
const labelsOf = (machine) =>
  machine.transitions.map((transition) => transitionLabel(transition)).filter(Boolean);

/** The verdict, with a star if it rests on an assumption. */
async function verdict(files, property) {
  const outcome = read(files);
  if (!outcome.ok) throw new Error(outcome.diagnostics[0].message);
  const result = await propertyResult({ kind: 'model', model: outcome.value }, property, {
    engine: 'explicit',
  });
  return result.verdict + (result.assumptions.length > 0 ? '*' : '');
}

const TWO_STATES = "{ initial: 'off', states: { off: { on: { FLIP: 'on' } }, on: {} } }";

describe('finding machines', () => {
  test.each([
    ['a fragment with no imports', 'pasted.txt', `createMachine(${TWO_STATES})`],
    [
      'a method of a class',
      'a.ts',
      `import { setup } from 'xstate';
      export class Lamp<T> extends Base<T> { private readonly id = <string>'x'; make(api: Api): Machine<T> {
        const { load } = this.parts(api); return setup({ actors: { load } }).createMachine(${TWO_STATES}); } }`,
    ],
    [
      'a component',
      'a.tsx',
      `import * as X from 'xstate';
      export const Lamp = () => { const [state] = useMachine(X.createMachine(${TWO_STATES})); return <p>{state.value}</p>; };`,
    ],
    ['CommonJS', 'a.cjs', `const { Machine } = require('xstate'); module.exports = Machine(${TWO_STATES});`],
    [
      'an import by another name',
      'a.ts',
      `import { createMachine as build } from 'xstate'; export default build(${TWO_STATES});`,
    ],
    [
      'a definition kept apart',
      'a.ts',
      `import { createMachine } from 'xstate';
      const config = ${TWO_STATES} as const satisfies Config; export default createMachine(config);`,
    ],
    [
      'a factory that is given the definition',
      'a.js',
      `import { createMachine } from 'xstate';
      function make(states) { return createMachine({ initial: 'off', states }); }
      export const lamp = make({ off: { on: { FLIP: 'on' } }, on: {} });`,
    ],
    [
      'states made from a list',
      'a.js',
      `import { createMachine } from 'xstate'; const names = ['off', 'on'];
      createMachine({ initial: names[0], states: Object.fromEntries(names.map((name, i) => [name, i ? {} : { on: { FLIP: names[i + 1] } }])) });`,
    ],
    [
      'a model of XState 4',
      'a.ts',
      `import { createModel } from 'xstate/lib/model'; createModel({}).createMachine(${TWO_STATES});`,
    ],
  ])('in %s', (_, name, text) => {
    const { value, diagnostics } = read({ [name]: text });
    expect(diagnostics).toEqual([]);
    expect(value.behaviours.map((machine) => [statesOf(machine), labelsOf(machine)])).toEqual([
      [['off', 'on'], ['FLIP']],
    ]);
  });

  test('each machine goes by its id, or else by its variable', () => {
    const { value } = read(
      `const lamp = createMachine(${TWO_STATES}); const other = createMachine({ id: 'fan', ...${TWO_STATES} });`,
    );
    expect(value.behaviours.map(({ name }) => name)).toEqual(['lamp', 'fan']);
  });

  test('states and transitions know their text', () => {
    const text = `createMachine(${TWO_STATES})`;
    const [machine] = read(text).value.behaviours;
    const textOf = ({ position }) => text.slice(position.from, position.to);
    expect([textOf(verticesOf(machine)[1]), textOf(machine.transitions[0])]).toEqual([
      "off: { on: { FLIP: 'on' } }",
      "FLIP: 'on'",
    ]);
  });

  test('labels show the author’s words', () => {
    const { value } =
      read(`setup({ guards: { ready: () => true }, delays: { soon: 2 * 1000 } }).createMachine({ context: { n: 0 }, initial: 'a', states: {
      a: { on: { GO: { guard: and(['ready', not(({ context }) => context.n > 1)]), actions: ['save', assign({ n: 0 }), raise({ type: 'UP' })] } },
        after: { soon: 'a' } } } })`);
    expect(labelsOf(value.behaviours[0])).toEqual([
      'GO [ready && !(n > 1)] / save; n = 0; raise UP',
      'after 2000ms',
    ]);
  });

  test.each([
    ["import { createMachine } from 'robot3'; createMachine({});", 'unknown-format', 'not XState’s'],
    ['export const answer = 42;', 'unknown-format', 'no call'],
    ['createMachine({ states: { a: }', 'malformed-source', 'not valid'],
    [
      "createMachine({ initial: 'idle', states: { idle: { on: { GO: 'idel' } } } })",
      'dangling-reference',
      '"idle"?',
    ],
    [
      "import { createMachine } from 'xstate'; import config from './config'; createMachine(config);",
      'not-read',
      'Open the file',
    ],
    [`createMachine(${'{ states: { a: '.repeat(101)}{}${' } }'.repeat(101)})`, 'too-deep', '100 deep'],
    [
      `const a0 = [1, 1]; ${Array.from({ length: 40 }, (_, n) => `const a${n + 1} = [...a${n}, ...a${n}];`).join('')} createMachine({ meta: a40 })`,
      'too-large',
      'steps',
    ],
  ])('refuses with the cause: %#', (text, code, words) => {
    expect(read(text)).toMatchObject({
      ok: false,
      diagnostics: [{ code, message: expect.stringContaining(words) }],
    });
  });
});

describe('other files', () => {
  const machine = `import { createMachine } from 'xstate'; import { Phase, LIMIT } from './names.js'; import * as checks from '@/lib/checks';
    createMachine({ context: { n: LIMIT }, initial: Phase.Idle, states: {
      [Phase.Idle]: { on: { GO: { target: \`#m.\${Phase.Busy}\`, guard: ({ context }) => checks.isBig(context.n) } } }, [Phase.Busy]: {} }, id: 'm' });`;
  const names = "export enum Phase { Idle = 'idle', Busy = 'busy' } export * from './limits';";
  const all = {
    'machine.ts': machine,
    'names.ts': names,
    'limits.ts': 'export const LIMIT = 3;',
    'checks.ts': 'export function isBig(n: number) { return n > 3; }',
  };

  test('constants, enumerations and helpers come from the files given', async () => {
    expect(await verdict(all, 'G !in(busy)')).toBe('holds');
    const { files } = await readModel(filesOf({ ...all, 'secrets.ts': 'export const KEY = "k";' }));
    expect(files.map(({ format }) => format?.id)).toEqual([...Array(4).fill('xstate-source'), undefined]);
  });

  test('without them, names stand for themselves and the file is named', async () => {
    const { value, diagnostics } = read(machine);
    expect(statesOf(value.behaviours[0])).toEqual(['Idle', 'Busy']);
    expect(diagnostics).toMatchObject([
      { code: 'missing-file', message: expect.stringContaining('./names.js') },
    ]);
    expect(await verdict(machine, 'G !in(Busy)')).toBe('fails*');
  });
});

describe('guards and actions', () => {
  /** Runs the actions once, and then goes to `yes` or `no` by the guard. */
  const deciding = (actions, guard, { context = '{ a: 1, b: 2 }', before = '', after = '' } = {}) =>
    `import { setup, assign, raise, enqueueActions, assertEvent } from 'xstate'; import { host } from 'elsewhere'; ${before}
    const machine = setup({
      actions: { add: assign({ a: ({ context }, { by }) => context.a + by }), later: () => { throw new Error('Provide it'); } },
      guards: { above: ({ context }, limit) => context.a > limit },
    }).createMachine({ context: ${context}, initial: 'start', states: {
      start: { entry: ${actions}, always: [{ guard: ${guard}, target: 'yes' }, 'no'] }, yes: {}, no: {} } }); ${after}`;
  const is = (test) => `({ context }) => ${test}`;

  test.each([
    [
      'an assign reads the old context',
      'assign({ a: ({ context }) => context.b, b: ({ context }) => context.a })',
      is('context.a === 2 && context.b === 1'),
    ],
    [
      'an assign as one function',
      'assign(({ context: { a } }) => (a === 1 ? { b: 5 } : {}))',
      is('context.b === 5'),
    ],
    [
      'parameters',
      "{ type: 'add', params: ({ context }) => ({ by: context.b }) }",
      "{ type: 'above', params: 2 }",
    ],
    [
      'a key that is first assigned later',
      "assign({ 'new key': true })",
      is("context['new key'] && context.other === undefined"),
    ],
    [
      'branches and local variables',
      '[]',
      is(
        '{ let sum = 0; for (const n of [1, 2]) if (n === context.b) sum += n; switch (sum) { case 1: return false; case 2: break; default: return false; } return true; }',
      ),
    ],
    [
      'enqueueActions decides before its actions run',
      'enqueueActions(({ context, enqueue, check }) => { enqueue.assign({ a: 7 }); if (context.a === 1 && !check({ type: "above", params: 1 })) enqueue.assign({ b: context.a }); })',
      is('context.a === 7 && context.b === 1'),
    ],
    [
      'a record in the context',
      'assign({ b: ({ context }) => ({ inner: context.a }) })',
      is('context.b?.inner === 1'),
    ],
  ])('%s is exact', async (_, actions, guard) => {
    expect(await verdict(deciding(actions, guard), 'F in(yes)')).toBe('holds');
  });

  test.each([
    ['a change in place', '({ context }) => { context.a = 5; }', is('context.a === 1')],
    [
      'a change through another name',
      '({ context }) => { const same = context; [1].forEach(() => same.a++); }',
      is('context.a === 1'),
    ],
    ['a change in a callback', '({ context }) => host(() => { context.a = 5; })', is('context.a === 1')],
    ['a context that the host is given', '({ context }) => host(context)', is('context.a === 1')],
    ['an assign of what the host returns', 'assign(() => host())', is('context.a === 1')],
    ['an action from elsewhere', 'host', is('context.a === 1')],
    ['a placeholder', "'later'", is('context.a === 1')],
    [
      'an assign in a loop',
      'enqueueActions(({ enqueue }) => { while (host()) enqueue.assign({ a: 5 }); })',
      is('context.a === 1'),
    ],
    [
      'an enqueue that the host is given',
      'enqueueActions(({ enqueue }) => host(enqueue))',
      is('context.a === 1'),
    ],
    [
      'a field of null',
      'assign({ a: 2, b: ({ context }) => context.b.size + context.a })',
      is('true'),
      { context: '{ a: 1, b: null }' },
    ],
    ['a guard that reads a field of null', '[]', is('context.b.size > 1'), { context: '{ b: null }' }],
    [
      'an object that a helper changes',
      '[]',
      is('options.on'),
      {
        before:
          'const options = { on: true }; function clear(o) { const same = o; same.on = false; } host(() => clear(options));',
      },
    ],
    [
      'an object that changes itself',
      '[]',
      is('store.on'),
      { before: 'export const store = { on: true, clear() { this.on = false; } };' },
    ],
    ['an action that throws', "({ event }) => assertEvent(event, 'OTHER')", is('context.a === 1')],
    [
      'a variable that changes',
      '[]',
      is('flag'),
      { before: 'let flag = true; export function clear() { flag = false; }' },
    ],
    [
      'an object that changes',
      '[]',
      is('options.on'),
      { before: 'const options = { on: true }; export function clear() { options.on = false; }' },
    ],
    [
      'an array that changes',
      '({ context }) => context.a.push(1)',
      is('context.a.length === 0'),
      { context: '{ a: [] }' },
    ],
    [
      'uses that differ',
      '[]',
      "{ type: 'above', params: 0 }",
      { after: 'machine.provide({ guards: { above: () => false } }); machine.provide({});' },
    ],
  ])('%s gives no plain verdict', async (_, actions, guard, options) => {
    expect(await verdict(deciding(actions, guard, options), 'F in(yes)')).toMatch(/\*$/);
  });

  test('a function of the host that is given no object changes nothing', async () => {
    const action = '({ context }) => { console.log(context); host(context.a); }';
    expect(await verdict(deciding(action, is('context.a === 1')), 'G !in(no)')).toBe('holds');
  });

  test('what is provided later takes the place of a placeholder', async () => {
    const after = 'createActor(machine.provide({ actions: { later: assign({ a: 9 }) } }));';
    expect(await verdict(deciding("'later'", is('context.a === 9'), { after }), 'F in(yes)')).toBe('holds');
  });

  test('XState 4 passes the context and the event apart, and runs assigns first', async () => {
    const text = `import { createMachine, assign, actions } from 'xstate'; const { pure, raise } = actions;
      createMachine({ context: { n: 0 }, initial: 'a', states: {
        a: { entry: [pure((context) => (context.n === 1 ? raise('ONE') : raise('NONE'))), 'count'], on: { ONE: { target: 'yes', cond: (_, event) => event.type === 'ONE' }, NONE: 'no' } },
        yes: {}, no: {} } }, { actions: { count: assign({ n: (context) => context.n + 1 }) } });`;
    expect(await verdict(text, 'F in(yes)')).toBe('holds');
  });
});
