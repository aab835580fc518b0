import type { TestSuite } from '../index';
import type { Model } from '../model/model';

/** What the tests drive: the module that exports an XState 5 machine, or the user's adapter. */
export interface Driven {
  kind: 'machine' | 'adapter';
  /** As the test file imports it. */
  path: string;
  /** The machine's id, for a module that exports several. */
  id?: string;
}

/** Undefined unless the model is an XState machine. */
export function xstateIdOf(model: Model | undefined): string | undefined {
  const first = model?.behaviours.at(0);
  return first?.kind === 'stateMachine' && first.semantics === 'xstate' ? first.name : undefined;
}

const XSTATE_DRIVER = `
const exported = Object.values(source);
const machines = exported.filter((value) => value instanceof StateMachine);
const machine =
  machines.find(({ id }) => id === MACHINE_ID) ?? machines[0] ?? createMachine(exported.find((value) => value?.states));
const nodesOf = (node) => [node, ...Object.values(node.states).flatMap(nodesOf)];
let hasCode = false;
const written = JSON.stringify(machine.config, (_, value) => ((hasCode ||= typeof value === 'function'), value));
/** Where the machine has code of its own, a guard or a call that the model names may stand inside that. */
const isNamed = (name, kind) =>
  name in machine.implementations[kind] ||
  written.includes(JSON.stringify(name)) ||
  !(hasCode || Object.keys(machine.implementations[kind]).length > 0);
const guardName = (guard) => guard.replace(/\\(\\)$/, '');
const tableOf = (names, valueOf) => Object.fromEntries(names.map((name) => [name, valueOf(name)]));
const delayName = (timer) => timer.replace(/^after /, '');

/** The actor, and the machines that it has started. */
function familyOf(actor) {
  const children = Object.values(actor.getSnapshot().children).filter((child) => child?.getSnapshot()?.machine);
  return [actor, ...children.flatMap(familyOf)];
}

function activeNodes(actor) {
  return familyOf(actor).flatMap((member) => {
    const { machine, value } = member.getSnapshot();
    return [...new Set(getStateNodes(machine.root, value))];
  });
}

/** The model calls a state by its key, or by as much of its path as tells it from others. */
function nameOf({ path, id }) {
  const names = [...path.map((_, from) => path.slice(from).join('.')), id];
  return names.find((name) => SUITE.states.includes(name)) ?? names[0];
}

function whyUnfit(step) {
  const inline = Object.keys(step.guards ?? {}).find((guard) => !isNamed(guardName(guard), 'guards'));
  if (inline) return \`The guard \${inline} has no name, so the test cannot set it.\`;
  return step.choices && 'The test cannot make the machine choose as this run does.';
}

/** A guard that a step does not set is decided by the machine's own data. */
function steered(guard, host) {
  const own = machine.implementations.guards[guardName(guard)];
  return (...given) => (host.sets(guard) || typeof own !== 'function' ? host.guard(guard) : own(...given));
}

/** XState's own actions, such as assign and raise, are part of the machine, and must go on running. */
const isOfHost = (action) => action === undefined || (typeof action === 'function' && !('resolve' in action));

function start(host) {
  const clock = new SimulatedClock();
  const observed = SUITE.host.outputs.filter((name) => isNamed(name, 'actions') && isOfHost(machine.implementations.actions[name]));
  const services = nodesOf(machine.root)
    .flatMap(({ invoke }) => invoke.map(({ src }) => src))
    .filter((src) => !(machine.implementations.actors[src] instanceof StateMachine));
  const outputs = [];
  const actor = createActor(
    machine.provide({
      guards: Object.fromEntries(SUITE.host.guards.map((guard) => [guardName(guard), steered(guard, host)])),
      actions: tableOf(observed, (name) => () => outputs.push(name)),
      // The tests say when a service ends, and when a delay is over whose length the model does not give.
      actors: tableOf(services, () => fromCallback(() => {})),
      delays: tableOf(SUITE.host.timers.map(delayName), () => Number.MAX_SAFE_INTEGER),
    }),
    { clock },
  ).start();
  const send = (event) => {
    const family = familyOf(actor);
    const prefixOf = (member) => [member.id, member.logic.id].map((id) => \`\${id}.\`).find((prefix) => event.startsWith(prefix));
    const named = family.length > 1 ? family.find(prefixOf) : undefined;
    const type = event
      .slice(named ? prefixOf(named).length : 0)
      .replace(/^done\\.invoke\\./, 'xstate.done.actor.')
      .replace(/^error\\.platform\\./, 'xstate.error.actor.');
    const receiver = named ?? (family.length > 1 && family.find((member) => member.getSnapshot().can({ type })));
    (receiver || actor).send({ type });
  };
  return {
    observed,
    send,
    wait: (milliseconds) => clock.increment(milliseconds),
    fire(timer) {
      const delayed = activeNodes(actor).flatMap(({ after }) => after);
      const running = delayed.findLast(({ delay }) => String(delay) === delayName(timer));
      expect(running, \`the timer \${timer}\`).toBeDefined();
      send(running.eventType);
    },
    configuration: () =>
      activeNodes(actor)
        .filter(({ type }) => type === 'atomic' || type === 'final')
        .map(nameOf),
    outputs: () => outputs.splice(0),
    stop: () => actor.stop(),
  };
}
`;

const ADAPTER_DRIVER = `
// The adapter exports start(host), which starts the system under test and returns:
//   send(event, ...arguments)   configuration(), the names of the active atomic states
//   wait(milliseconds), fire(timer) and take(transitions), if the tests have such steps
//   outputs(), those since it was last asked, and stop(), both optional
// Any of them may be async. host.guard(text) gives a free guard's value, and host.choices the transitions to take.
const whyUnfit = () => undefined;
`;

const RUNNER = `
for (const { name, start: first, steps } of SUITE.tests) {
  test(name, async ({ skip }) => {
    const unfit = [first, ...steps].map(whyUnfit).find(Boolean);
    if (unfit) return skip(unfit);
    let step = first;
    const system = await start({
      guard: (text) => step.guards?.[text] === true,
      sets: (text) => Object.hasOwn(step.guards ?? {}, text),
      get choices() {
        return step.choices ?? [];
      },
    });
    try {
      for (const [number, next] of [first, ...steps].entries()) {
        step = next;
        if (step.event !== undefined) await system.send(step.event, ...(step.arguments ?? []));
        else if (step.wait !== undefined) await system.wait(step.wait);
        else if (step.timer !== undefined) await system.fire(step.timer);
        else if (number > 0) await system.take(step.choices);
        const where = number === 0 ? 'at the start' : \`after step \${number}, \${step.event ?? step.timer ?? step.wait ?? step.choices}\`;
        expect([...(await system.configuration())].sort(), \`the states \${where}\`).toEqual(step.configuration);
        const outputs = step.outputs.filter((output) => system.observed?.includes(output) ?? true);
        if (system.outputs) expect(await system.outputs(), \`the outputs \${where}\`).toEqual(outputs);
      }
    } finally {
      await system.stop?.();
    }
  });
}
`;

/** One step on a line. In a literal, the key `__proto__` needs brackets to stay a key. */
function dataOf({ tests, states, host }: TestSuite): string {
  const literal = (value: unknown): string =>
    JSON.stringify(value).replace(/(?<=[{,])"__proto__":/g, '["__proto__"]:');
  const lines = tests.flatMap(({ name, start, steps }) => [
    '    {',
    `      name: ${literal(name)},`,
    `      start: ${literal(start)},`,
    '      steps: [',
    ...steps.map((step) => `        ${literal(step)},`),
    '      ],',
    '    },',
  ]);
  return [
    'const SUITE = {',
    `  states: ${literal(states)},`,
    `  host: ${literal(host)},`,
    '  tests: [',
    ...lines,
    '  ],',
    '};',
  ].join('\n');
}

export const VITEST_HEADER =
  '// Written by Counterplay from the model. Write it again when the model changes.';

/** A test file that is both JavaScript and TypeScript. The model's names appear in it only as JSON strings. */
export function vitestFile(suite: TestSuite, { kind, path, id = '' }: Driven): string {
  const from = JSON.stringify(path);
  const imports =
    kind === 'machine'
      ? [
          "import { createActor, createMachine, fromCallback, getStateNodes, SimulatedClock, StateMachine } from 'xstate';",
          `import * as source from ${from};`,
          '',
          `const MACHINE_ID = ${JSON.stringify(id)};`,
        ]
      : [`import { start } from ${from};`, ''];
  return [
    VITEST_HEADER,
    '// @ts-nocheck',
    "import { expect, test } from 'vitest';",
    ...imports,
    dataOf(suite),
    (kind === 'machine' ? XSTATE_DRIVER : ADAPTER_DRIVER) + RUNNER,
  ].join('\n');
}
