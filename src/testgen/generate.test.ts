import { compileFunction } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { createMachine, raise, setup } from 'xstate5';
import { chart, propertyResult, sessionOf, sourceOf, textFile } from '../checks/testing/pipeline';
import { Random } from '../engines/testing/random';
import { exampleFiles } from '../formats/testing/examples';
import { COFFEE, LIFT } from './testing/machines';
import { outcomesOf, scionAdapter } from './testing/real-engines';

const suiteOf = async (source) => (await sessionOf(source).tests({ timeoutSeconds: 600 })).value;
const isFailure = (outcome) => outcome.startsWith('failed');

/** Each config with one transition gone, and with one target changed to a seeded other sibling. */
function* mutantsOf(config, random) {
  const places = [];
  const visit = (node, path, siblings) => {
    for (const table of ['on', 'after'])
      for (const [key, given] of Object.entries(node[table] ?? {}))
        [given].flat().forEach((_, at) => places.push({ path, table, key, at, siblings }));
    const children = Object.entries(node.states ?? {}).filter(([, { type }]) => type !== 'history');
    for (const [name, child] of children)
      visit(
        child,
        [...path, name],
        children.map(([sibling]) => sibling),
      );
  };
  visit(config, [], []);
  for (const { path, table, key, at, siblings } of places) {
    for (const isRemoved of [true, false]) {
      const mutant = structuredClone(config);
      const holder = path.reduce(({ states }, name) => states[name], mutant)[table];
      const list = [holder[key]].flat().map((each) => (typeof each === 'string' ? { target: each } : each));
      if (isRemoved) list.splice(at, 1);
      else list[at].target = random.pick(siblings.filter((name) => name !== list[at].target.split('.')[0]));
      holder[key] = list;
      if (list.length === 0) delete holder[key];
      yield [`${path.join('.')} ${key} ${at} ${isRemoved ? 'removed' : `to ${list[at].target}`}`, mutant];
    }
  }
}

describe('against real XState', async () => {
  const suite = await suiteOf(sourceOf(textFile('coffee.json', JSON.stringify(COFFEE))));

  test('a few tests cover every transition, and pass', async () => {
    expect([suite.uncovered, suite.covered]).toEqual([[], suite.transitions]);
    expect(suite.tests.length).toBeLessThan(suite.transitions / 3);
    for (const module of [{ machine: createMachine(COFFEE) }, { default: COFFEE }])
      expect([...new Set(await outcomesOf(suite, 'machine', module))]).toEqual(['passed']);
  });

  test('they fail for every mutant, and for a lost output', async () => {
    const silent = JSON.parse(JSON.stringify(COFFEE).replace('"actions":"charge"', '"actions":"beep"'));
    const mutants = [...mutantsOf(COFFEE, new Random(1)), ['output', silent]];
    const survivors = [];
    for (const [name, mutant] of mutants)
      if (!(await outcomesOf(suite, 'machine', { default: mutant })).some(isFailure)) survivors.push(name);
    expect([mutants.length, survivors]).toEqual([27, []]);
  });
});

test('a guard that reads the event is set by its name, whichever way it is written', async () => {
  const text = `setup({ guards: { isLarge: ({ event }) => event.size >= 10, isCheap: ({ event }) => !(event.price > 3) } }).createMachine({
    id: 'shop', initial: 'a',
    states: { a: { on: { PICK: [{ guard: 'isLarge', target: 'b' }, { guard: 'isCheap', target: 'c' }, { target: 'd' }] } },
      b: { on: { BACK: 'a' } }, c: { on: { BACK: 'a' } }, d: { on: { BACK: 'a' } } } })`;
  const suite = await suiteOf(
    sourceOf(textFile('shop.ts', `import { setup } from 'xstate';\nexport const machine = ${text};`)),
  );
  const machine = compileFunction(`return ${text}`, ['setup'])(setup);
  expect([suite.covered, [...new Set(await outcomesOf(suite, 'machine', { machine }))]]).toEqual([
    6,
    ['passed'],
  ]);
});

test("a named action of XState's own still runs, and a child machine gets its events", async () => {
  const text = `setup({
    actions: { remind: raise({ type: 'DUE' }, { delay: 70 }) },
    actors: { lamp: createMachine({ id: 'lamp', initial: 'dark', states: { dark: { on: { PRESS: 'lit' } }, lit: {} } }) },
  }).createMachine({ id: 'room', initial: 'a',
    states: { a: { entry: 'remind', on: { DUE: 'b' } }, b: { invoke: { id: 'lamp', src: 'lamp' } } } })`;
  const file = textFile(
    'room.ts',
    `import { createMachine, raise, setup } from 'xstate';\nexport const machine = ${text};`,
  );
  const suite = await suiteOf(sourceOf(file));
  const machine = compileFunction(`return ${text}`, ['setup', 'createMachine', 'raise'])(
    setup,
    createMachine,
    raise,
  );
  expect([suite.covered, [...new Set(await outcomesOf(suite, 'machine', { machine }))]]).toEqual([
    2,
    ['passed'],
  ]);
});

describe('against real SCION', async () => {
  const suite = await suiteOf(sourceOf(textFile('lift.scxml', LIFT)));

  test('the tests cover every transition, and pass', async () => {
    expect([suite.uncovered, suite.covered]).toEqual([[], 11]);
    expect([...new Set(await outcomesOf(suite, 'adapter', await scionAdapter(LIFT)))]).toEqual(['passed']);
  });

  test('they fail for every mutant', async () => {
    const random = new Random(2);
    const regions = [
      ['standing', 'rising', 'sinking', 'top'],
      ['shut', 'wide', 'alarm'],
    ];
    const transitions = [...LIFT.matchAll(/<transition [^>]*?target="(\w+)"(?:\/>|>.*?<\/transition>)/g)];
    const survivors = [];
    for (const { 0: whole, 1: target, index } of transitions) {
      const other = random.pick(
        regions[Number(regions[1].includes(target))].filter((name) => name !== target),
      );
      for (const changed of ['', whole.replace(`target="${target}"`, `target="${other}"`)]) {
        const mutant = LIFT.slice(0, index) + changed + LIFT.slice(index + whole.length);
        if (!(await outcomesOf(suite, 'adapter', await scionAdapter(mutant))).some(isFailure))
          survivors.push(`${whole} as ${changed}`);
      }
    }
    expect([transitions.length, survivors]).toEqual([11, []]);
  });

  test('a counterexample makes a test that passes', async () => {
    const source = sourceOf(textFile('lift.scxml', LIFT));
    const { trace } = await propertyResult(source, '!in(top)');
    const made = sessionOf(source).testOf(trace, 'It gets to the top').value;
    expect(made.tests[0].steps.map(({ event, wait }) => event ?? wait)).toEqual([
      'up',
      900,
      'close',
      'up',
      900,
    ]);
    expect(await outcomesOf(made, 'adapter', await scionAdapter(LIFT))).toEqual(['passed']);
  });
});

test("a step's configuration is what simulate gives, and what cannot be covered has its reason", async () => {
  const source = chart(
    `<state id="a"><transition event="up" cond="n &lt; 12"><assign location="n" expr="n + 1"/></transition>
      <transition event="go" cond="n == 12" target="b"/><transition event="never" cond="n &gt; 12" target="c"/></state>
    <state id="b"><transition target="d"/></state><state id="c"><transition event="go" target="a"/></state><final id="d"/>`,
    { n: 0 },
  );
  const { tests, uncovered } = await suiteOf(source);
  const [{ start, steps }] = tests;
  expect([tests.length, steps.length]).toEqual([1, 13]);
  const { configurations } = sessionOf(source).simulate(steps.map(({ event }) => event)).value;
  expect([start, ...steps].map(({ configuration }) => configuration)).toEqual(configurations);
  expect(uncovered).toMatchObject([
    {
      transition: expect.stringContaining('on never'),
      verdict: 'never-fires',
      reason: expect.stringContaining('guard'),
    },
    { transition: 'c → a on go', verdict: 'never-fires' },
  ]);
});

test('a transition that needs an event between two deadlines is covered too', async () => {
  // `late` fires only if `start` comes more than 400 ms after the beginning, and before 1 s.
  const source = chart(`<parallel id="p">
    <state id="slow"><state id="early"><onentry><send event="end" delay="1s"/></onentry><transition event="end" target="over"/></state><state id="over"/></state>
    <state id="fast"><state id="idle"><transition event="start" cond="In('early')" target="running"><send event="done" delay="600ms"/></transition></state>
      <state id="running"><transition event="done" cond="In('over')" target="late"/></state><state id="late"/></state></parallel>`);
  const { tests, uncovered } = await suiteOf(source);
  expect(uncovered).toEqual([]);
  const [first, second] = tests.find(({ covers }) => covers.some((title) => title.includes('late'))).steps;
  expect([first.wait >= 400 && first.wait <= 1000, second.event]).toEqual([true, 'start']);
});

test('where a model may choose, the test says which way, and an XState test is skipped', async () => {
  const suite = await suiteOf(sourceOf(...exampleFiles('cash-machine')));
  expect([suite.uncovered, suite.covered]).toEqual([[], suite.transitions]);
  expect(suite.tests.flatMap(({ steps }) => steps).find(({ choices }) => choices?.length).choices[0]).toMatch(
    /^(ATM|Card): /,
  );
  expect(await outcomesOf(suite, 'machine', { default: COFFEE })).toContain('skipped');
});

test('a step after which the model never rests is in no test', async () => {
  const { tests, uncovered } = await suiteOf(
    chart(
      '<state id="a"><transition event="ok" target="a"/><transition event="spin" target="b"/></state><state id="b"><transition target="b"/></state>',
    ),
  );
  expect(tests.flatMap(({ steps }) => steps.map(({ event }) => event))).toEqual(['ok']);
  expect(uncovered.map(({ verdict }) => verdict)).toEqual(['never-rests', 'never-rests']);
});

test('names stay text in the written file', async () => {
  const odd = ['`${x}`', "'); throw 1; //", '*/ "__proto__":', '\u2028$&'];
  const states = Object.fromEntries(
    odd.map((name, at) => [`s${at}${name}`, { on: { [name]: `s${(at + 1) % 4}${odd[(at + 1) % 4]}` } }]),
  );
  const config = { id: '"', initial: `s0${odd[0]}`, states };
  const suite = await suiteOf(sourceOf(textFile('odd.json', JSON.stringify(config))));
  expect([suite.covered, await outcomesOf(suite, 'machine', { default: config })]).toEqual([4, ['passed']]);
});
