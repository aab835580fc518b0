// The expected verdicts are those of XState 4.38 and 5.33, whose runs `real-xstate.test.ts` compares at random.
import { describe, expect, test } from 'vitest';
import { checked, findingsOf, propertyResult, sourceOf, textFile } from '../../checks/testing/pipeline';

const json = (config) => sourceOf(textFile('m.json', JSON.stringify({ id: 'm', ...config })));
const in4 = (config) => json({ predictableActionArguments: true, ...config });
const in5 = (config) => json({ types: {}, ...config });
const source = (text) => sourceOf(textFile('m.ts', text));
const final = { type: 'final' };
const raise = (type) => ({ type: 'xstate.raise', event: { type } });
const toFinal = (event, from, to) => ({
  initial: from,
  states: { [from]: { on: { [event]: to } }, [to]: final },
});

/** The verdict, with a star if it rests on an assumption. */
async function verdict(machine, property) {
  const result = await propertyResult(machine, property, { engine: 'explicit' });
  return result.verdict + (result.assumptions.length > 0 ? '*' : '');
}

describe('events', () => {
  test('a name matches only itself', async () => {
    const a = { entry: [raise('save.draft'), raise('next')], on: { save: 'good', next: 'bad' } };
    expect(await verdict(in4({ initial: 'a', states: { a, good: {}, bad: {} } }), 'EF in(bad)')).toBe(
      'holds',
    );
  });

  test('a partial wildcard catches what the exact name does not, in XState 5 alone', async () => {
    const states = { idle: { on: { mouse: 'good', 'mouse.*': 'bad' } }, good: {}, bad: {} };
    const raised = {
      ...states,
      idle: { ...states.idle, entry: raise('mouse.move'), always: [], after: { 1: 'good' } },
    };
    expect(await verdict(in5({ initial: 'idle', states }), 'G !in(bad)')).toBe('fails');
    const options = {
      settings: {
        environment: { offer: [], withhold: ['mouse', 'mouse.*'], pace: 'any', mayStaySilent: true },
      },
    };
    expect(
      (await propertyResult(in4({ initial: 'idle', states: raised }), 'G !in(bad)', options)).verdict,
    ).toBe('holds');
  });

  test('an event that the author calls done is not the end of a state', async () => {
    const taking = { ...toFinal('ANSWER', 'asking', 'answered'), on: { done: 'handedIn' } };
    const machine = in5({ initial: 'taking', states: { taking, handedIn: {} } });
    expect(await verdict(machine, 'G (in(answered) -> F in(handedIn))')).toBe('fails');
  });

  test('a wildcard inside a state catches the event of its timer', async () => {
    const session = { initial: 'busy', after: { 10: 'good' }, states: { busy: { on: { '*': {} } } } };
    const config = JSON.stringify({ types: {}, initial: 'session', states: { session, good: final } });
    expect(await verdict(source(`createMachine(${config})`), 'G !in(good)')).toBe('holds');
  });

  test('XState 4 takes the newest raised events first, and XState 5 the oldest', async () => {
    const config = `{ initial: 'a', states: {
      a: { entry: [raise({ type: 'X' }), raise({ type: 'Y' })], on: { X: { target: 'b', actions: raise({ type: 'Z' }) } } },
      b: { on: { Y: 'oldest', Z: 'newest' } }, oldest: {}, newest: {} } }`;
    expect(
      await verdict(source(`import { Machine, raise } from 'xstate'; Machine(${config})`), 'F in(newest)'),
    ).toBe('holds');
    expect(
      await verdict(
        source(`import { setup, raise } from 'xstate'; setup({}).createMachine(${config})`),
        'F in(oldest)',
      ),
    ).toBe('holds');
  });
});

describe('always', () => {
  const idling = { initial: 'a', states: { a: { always: {}, on: { GO: 'b' } }, b: final } };

  test('a round that changes nothing is the last in XState 5, and goes on for ever in XState 4', async () => {
    expect(findingsOf(await checked(in5(idling)))).toEqual([]);
    expect(findingsOf(await checked(in4(idling)))).toContain('livelock-free m');
  });

  test('an assign counts as a change', async () => {
    const machine = source(`createMachine({ context: { n: 0 }, initial: 'a', states: { a: {
      always: { guard: ({ context }) => context.n < 3, actions: assign({ n: ({ context }) => context.n + 1 }) } } } })`);
    expect(await verdict(machine, 'F n == 3')).toBe('holds');
  });
});

describe('final states', () => {
  const steps = {
    type: 'parallel',
    onDone: 'welcome',
    states: { terms: final, mail: toFinal('CONFIRM', 'asked', 'confirmed') },
  };
  const signUp = { initial: 'steps', states: { steps, welcome: {} } };

  test('a region that is a final state ends its parallel state at once only in XState 4', async () => {
    expect(await verdict(in5(signUp), '!in(welcome) W received(CONFIRM)')).toBe('holds');
    expect(await verdict(in4(signUp), '!in(welcome) W received(CONFIRM)')).toBe('fails');
  });

  test('a verdict that depends on a version that cannot be told says so, and another does not', async () => {
    expect(await verdict(json(signUp), '!in(welcome) W received(CONFIRM)')).toBe('holds*');
    expect(await verdict(json(signUp), 'EF in(welcome)')).toBe('holds');
  });

  test('being done climbs through parallel states in XState 5', async () => {
    const pair = {
      type: 'parallel',
      states: { left: toFinal('GO', 'l1', 'l2'), right: toFinal('GO', 'r1', 'r2') },
    };
    const config = {
      initial: 'all',
      states: { all: { type: 'parallel', onDone: 'end', states: { pair } }, end: {} },
    };
    expect(await verdict(in5(config), 'EF in(end)')).toBe('holds');
    expect(await verdict(in4(config), 'EF in(end)')).toBe('fails');
  });
});

describe('entering and leaving', () => {
  const light = { initial: 'green', states: { green: {}, red: {} } };
  const door = { initial: 'shut', states: { shut: { on: { OPEN: 'open' } }, open: {} } };
  const alarm = {
    initial: 'p',
    states: { p: { type: 'parallel', on: { ALARM: '.light.red' }, states: { light, door } } },
  };

  test('a transition into one region resets the others in XState 5 alone', async () => {
    expect(await verdict(in4(alarm), 'G (in(open) -> G in(open))')).toBe('holds');
    expect(await verdict(in5(alarm), 'G (in(open) -> G in(open))')).toBe('fails');
  });

  test('a history that is entered from inside holds the present state in XState 4', async () => {
    const states = { one: { on: { NEXT: 'two' } }, two: { on: { BACK: 'last' } }, last: { type: 'history' } };
    const config = { initial: 'on', states: { on: { initial: 'one', states } } };
    expect(await verdict(in4(config), 'G (in(two) -> G in(two))')).toBe('holds');
    expect(await verdict(in5(config), 'G (in(two) -> G in(two))')).toBe('fails');
  });

  test('a conflict between regions is an assumption in XState 4', async () => {
    const right = { initial: 'r1', states: { r1: { on: { GO: '#m.out' } }, r2: { id: 'r2' } } };
    const p = { type: 'parallel', states: { left: { on: { GO: '#r2' } }, right } };
    expect(await verdict(in4({ initial: 'p', states: { p, out: {} } }), 'G !in(out)')).toBe('fails*');
  });

  test('a backslash puts a dot into a key', async () => {
    const states = { old: { on: { FLASH: 'v2\\.0' } }, 'v2.0': { on: { BOOT: 'running' } }, running: {} };
    expect(await verdict(in5({ initial: 'old', states }), 'EF in(running)')).toBe('holds');
  });
});

describe('what JSON has lost', () => {
  const two = (a, rest = {}) => ({ initial: 'a', states: { a, good: final, bad: final }, ...rest });

  test.each([
    [
      'a guard before another candidate',
      in5(two({ on: { GO: [{ target: 'good' }, { target: 'bad' }] } })),
      'G !in(bad)',
      'fails*',
    ],
    [
      'what a named action raises',
      in5(two({ entry: 'announce', on: { READY: 'good' } })),
      'F in(good)',
      'fails*',
    ],
    [
      'a function in a list of actions',
      in5(two({ entry: [null], on: { READY: 'good' } })),
      'F in(good)',
      'fails*',
    ],
    [
      'an assign of XState 5',
      in5(two({ on: { INC: {} } }, { context: { count: 0 } })),
      'G count == 0',
      'holds*',
    ],
    [
      'the guard of a lone candidate',
      in5(two({ on: { GO: { target: 'bad' } } }, { context: { count: 0 } })),
      'G !in(bad)',
      'fails*',
    ],
    ['a forbidden event', in5(two({ on: {} }, { on: { GO: '.bad' } })), 'G !in(bad)', 'fails*'],
    ['a key that is not known', in5(two({ route: {}, on: { GO: 'good' } })), 'G !in(bad)', 'holds*'],
  ])('%s', async (_, machine, property, expected) => {
    expect(await verdict(machine, property)).toBe(expected);
  });
});

describe('services', () => {
  const waiting = (invoke) => ({
    initial: 'a',
    states: { a: { invoke, after: { 20: 'good' } }, good: final, bad: final },
  });

  test('a failure with no onError stops a machine of XState 5', async () => {
    expect(await verdict(in5(waiting({ src: 'load' })), 'F in(good)')).toBe('holds*');
    expect(await verdict(in5(waiting({ src: 'load', onError: 'good' })), 'F in(good)')).toBe('holds');
    expect(await verdict(in4(waiting({ src: 'load' })), 'F in(good)')).toBe('holds');
  });

  test('snapshots are events', async () => {
    expect(
      await verdict(in5(waiting({ src: 'feed', onSnapshot: 'bad', onError: 'good' })), 'G !in(bad)'),
    ).toBe('fails');
  });

  test('a service ends once', async () => {
    const machine = source(`setup({}).createMachine({ context: { ends: 0 }, invoke: { src: 'load',
      onDone: { actions: assign({ ends: ({ context }) => context.ends + 1 }) }, onError: {} } })`);
    expect(await verdict(machine, 'G ends <= 1')).toBe('holds');
  });

  test('a machine from the same files runs as a child, with its input and output', async () => {
    const machine = source(`import { setup, createMachine, assign, sendTo, sendParent } from 'xstate';
      const worker = createMachine({ id: 'worker', context: ({ input }) => ({ left: input.rounds }), initial: 'waiting',
        output: ({ context }) => context.left,
        states: {
          waiting: { on: { WORK: { actions: [assign({ left: ({ context }) => context.left - 1 }), sendParent({ type: 'MORE' })] } },
            always: { guard: ({ context }) => context.left === 0, target: 'tired' } },
          tired: { type: 'final' } } });
      export const boss = setup({ actors: { worker } }).createMachine({ id: 'boss', initial: 'leading', states: {
        leading: { entry: sendTo('hand', { type: 'WORK' }), on: { MORE: { actions: sendTo('hand', { type: 'WORK' }) } },
          invoke: { id: 'hand', src: 'worker', input: { rounds: 2 },
            onDone: [{ guard: ({ event }) => event.output === 0, target: 'paid' }, 'cheated'] } },
        paid: { type: 'final' }, cheated: { type: 'final' } } });`);
    expect((await propertyResult(machine, 'F in(paid)')).verdict).toBe('holds');
    expect(findingsOf(await checked(machine), ({ kind }) => kind === 'reachable')).toEqual([
      'reachable cheated',
    ]);
  });
});

describe('values from outside', () => {
  const counting = (types) =>
    source(`setup({ types: ${types} }).createMachine({ id: 'm', context: { count: 0 }, initial: 'none',
      on: { SET: { actions: assign({ count: ({ event }) => event.count }) } },
      states: { none: { always: { guard: ({ context }) => context.count > 0, target: 'some' } },
        some: { always: { guard: ({ context }) => context.count === 0, target: 'none' } } } })`);

  test('the tests of one value agree, so there is no false livelock', async () => {
    expect(findingsOf(await checked(counting('{}')))).toEqual([]);
  });

  test('declared types give an event its few values', async () => {
    const machine = counting(`{} as { events: { type: 'SET'; count: 0 | 2 } }`);
    expect(await verdict(machine, 'G (count == 0 || count == 2)')).toBe('holds');
    expect(await verdict(machine, 'G !in(some)')).toBe('fails');
  });
});
