import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandSteps, initialSteps } from '../../system/interpreter';
import { assign, when } from '../../system/statement';
import { arithmetic, constant, equals, read, TRUE } from '../../system/term';
import { Concurrency } from './concurrency';
import { Coroutines } from './coroutines';
import { interleave } from './interleave';
import { newProcedure } from './workspace';

function workspaceWith(count) {
  const workspace = {
    variables: [],
    queues: [],
    procedures: [],
    variable: (owner, name, traits) =>
      workspace.variables.push({
        name,
        type: 'integer',
        min: 0,
        max: 0,
        initial: 0,
        lifetime: 'state',
        ...traits,
      }) - 1,
  };
  for (let index = 0; index < count; index++) workspace.variable('', `v${index}`, { max: 1e9 });
  return workspace;
}

const systemOf = (workspace, start, bodies = []) => ({
  ...workspace,
  start,
  commands: bodies.map((body) => ({ name: '', guard: TRUE, body, optional: false })),
});

/** A behaviour adds 1 to a variable, or appends a digit to it, if another variable is still 0. */
const behaviour = fc.record({
  target: fc.nat(2),
  digit: fc.nat(3),
  unless: fc.option(fc.nat(2), { nil: undefined }),
});
const { program } = fc.letrec((tie) => ({
  program: fc.oneof(
    { maxDepth: 3 },
    behaviour,
    fc.record({ sequence: fc.tuple(tie('program'), tie('program')) }),
    fc.record({ fork: fc.tuple(tie('program'), tie('program')) }),
  ),
}));

const merges = (one, other) =>
  one.length === 0 || other.length === 0
    ? [[...one, ...other]]
    : [
        ...merges(one.slice(1), other).map((rest) => [one[0], ...rest]),
        ...merges(one, other.slice(1)).map((rest) => [other[0], ...rest]),
      ];

function ordersOf(part) {
  if ('target' in part) return [[part]];
  const [firsts, seconds] = (part.sequence ?? part.fork).map(ordersOf);
  return firsts.flatMap((one) =>
    seconds.flatMap((other) => (part.fork ? merges(one, other) : [[...one, ...other]])),
  );
}

function resultOf(order) {
  const values = [0, 0, 0];
  for (const { target, digit, unless } of order)
    if (!values[unless]) values[target] = digit === 0 ? values[target] + 1 : values[target] * 4 + digit;
  return values.join();
}

function outcomesOf(whole) {
  const workspace = workspaceWith(3);
  const concurrency = new Concurrency(workspace);
  let limited = false;
  const inOneOrder = () => ((limited = true), []);
  const compile = (part) => {
    if (part.sequence) return [newProcedure(workspace, '', part.sequence.flatMap(compile))];
    if (part.fork)
      return concurrency.fork('', {
        owner: '',
        inOneOrder,
        threads: part.fork.map((one) => ({ body: compile(one) })),
      });
    const { target, digit, unless } = part;
    const shifted = digit === 0 ? read(target) : arithmetic('*', read(target), constant(4));
    const change = assign(target, arithmetic('+', shifted, constant(digit || 1)));
    return concurrency.atom('', when(unless === undefined ? TRUE : equals(unless, 0), [change]));
  };
  const start = compile(whole);
  interleave(concurrency);
  const steps = [...initialSteps(systemOf(workspace, start))];
  return {
    limited,
    paths: steps.length,
    results: new Set(steps.map(({ state }) => state.slice(0, 3).join())),
  };
}

test('nested threads give the results of all their interleavings, and no others', () => {
  fc.assert(
    fc.property(fc.tuple(program, program), (fork) => {
      fc.pre(JSON.stringify(fork).split('target').length <= 7);
      const { results } = outcomesOf({ fork });
      expect(results).toEqual(new Set(ordersOf({ fork }).map(resultOf)));
    }),
    { seed: 12, numRuns: 100 },
  );
});

test('threads that only count, or touch different variables, run in one order', () => {
  const counters = Array.from({ length: 20 }, () => ({ target: 0, digit: 0 }));
  expect(outcomesOf({ fork: [...counters, { target: 1, digit: 2 }] })).toMatchObject({
    limited: false,
    paths: 1,
  });
});

test('each order is followed once, up to a limit past which that is said', () => {
  const writers = (length) => ({ fork: Array.from({ length }, () => ({ target: 0, digit: 1 })) });
  expect(outcomesOf(writers(4))).toMatchObject({ limited: false, paths: 24 });
  expect(outcomesOf(writers(7))).toMatchObject({ limited: true, paths: 1 });
});

test('a coroutine goes on inside the branch and the call where it paused, with its scratch variables', () => {
  const workspace = workspaceWith(1);
  const scratch = workspace.variable('', 'kept', { max: 9, lifetime: 'scratch' });
  const log = (digit) => assign(0, arithmetic('+', arithmetic('*', read(0), constant(10)), digit));
  const pause = newProcedure(workspace, 'pause', []);
  const inner = newProcedure(workspace, 'inner', [log(constant(1)), pause, log(constant(2))]);
  const body = [
    assign(scratch, constant(7)),
    ...when(equals(0, 0), [inner, inner], [log(constant(9)), pause]),
    log(read(scratch)),
  ];
  const { start, resume } = new Coroutines(workspace, '', (statement) => statement === pause).of(
    'body',
    body,
  );
  const system = systemOf(workspace, start, [resume]);
  const states = [[...initialSteps(system)][0].state];
  for (let step = 0; step < 2; step++) states.push([...commandSteps(system, 0, states.at(-1))][0].state);
  expect(states.map(([value]) => value)).toEqual([1, 121, 12127]);
  expect(states[2].slice(1).filter(Boolean)).toEqual([]);
});
