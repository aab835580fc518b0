import { describe, expect, test } from 'vitest';
import type { Question } from '../../system/question';
import { assign } from '../../system/statement';
import type { System } from '../../system/system';
import { arithmetic, compare, constant, enabled, equals, FALSE, not, read, TRUE } from '../../system/term';
import type { EngineLimits, Progress } from '../engine';
import { generousLimits, reportProblems, runProblem } from '../testing/check-answers';
import { buffer, counters, philosophers } from '../testing/families';
import { call, choose, pass, SystemBuilder } from '../testing/system-builder';
import { explicitEngine } from './explicit-engine';

const answer = (system: System, questions: Question[], limits: Partial<EngineLimits> = {}) =>
  explicitEngine.answer(system, questions, generousLimits(limits));
const never = (variable: number, value: number): Question => ({
  kind: 'invariant',
  condition: not(equals(variable, value)),
});
const ALWAYS: Question = { kind: 'invariant', condition: TRUE };

describe('the count of states', () => {
  test('is right after the table has grown several times', async () => {
    expect((await answer(counters(5, 12), [])).reachableStates).toBe(String(12 ** 5));
  });

  test('is right for a queue that spans several words', async () => {
    expect((await answer(buffer(17), [])).reachableStates).toBe(String(2 ** 18 - 1));
  });

  test('is right where one state has more steps than a batch holds', async () => {
    const builder = new SystemBuilder();
    const [x, y] = [builder.integer('x', -50, 49), builder.integer('y', 0, 99)];
    const fresh = builder.boolean('fresh', { initial: 1 });
    builder.command('draw', read(fresh), [choose(x, -50, 49), choose(y, 0, 99), assign(fresh, FALSE)]);
    const { answers, reachableStates } = await answer(builder.system, [never(x, 40)]);
    expect(reachableStates).toBe('10001');
    expect(answers).toEqual([
      { verdict: 'fails', run: { startChoices: [], moves: [{ command: 0, choices: [40, 0] }] } },
    ]);
  });

  test('is 1 for a System with nothing in it', async () => {
    expect(await answer(new SystemBuilder().system, [ALWAYS])).toEqual({
      answers: [{ verdict: 'holds' }],
      reachableStates: '1',
    });
  });
});

test('a variable may use all 32 bits', async () => {
  const builder = new SystemBuilder();
  const wide = builder.integer('wide', -(2 ** 31), 2 ** 31 - 1, { initial: 2 ** 31 - 1 });
  const flag = builder.boolean('flag');
  builder.command('flip', compare('>', read(wide), constant(0)), [
    assign(wide, constant(-(2 ** 31))),
    choose(flag, 0, 1),
  ]);
  const questions = [never(wide, -(2 ** 31)), never(wide, 0)];
  expect(reportProblems(builder.system, questions, await answer(builder.system, questions))).toEqual([]);
});

test('thousands of commands, variables and questions get their shortest runs', async () => {
  const builder = new SystemBuilder();
  const stations = 1500;
  const place = builder.integer('place', 0, stations);
  const questions = Array.from({ length: stations }, (_, station): Question[] => {
    const visited = builder.boolean(`visited ${station}`);
    const mark = builder.mark(`leaves ${station}`);
    builder.command('go', equals(place, station), [
      assign(place, constant(station + 1)),
      assign(visited, TRUE),
      pass(mark),
    ]);
    return [never(visited, 1), { kind: 'neverMarked', marks: [mark] }];
  }).flat();
  const { answers, reachableStates } = await answer(builder.system, questions);
  expect(reachableStates).toBe(String(stations + 1));
  expect(answers.map((found) => found.verdict === 'fails' && found.run?.moves.length)).toEqual(
    questions.map((_, index) => 1 + (index >> 1)),
  );
});

test('a shared procedure is compiled once, however often it is called', async () => {
  const builder = new SystemBuilder();
  const total = builder.integer('total', 0, 2 ** 20);
  let procedure = builder.procedure('add one', [assign(total, arithmetic('+', read(total), constant(1)))]);
  for (let level = 0; level < 20; level++)
    procedure = builder.procedure('twice', [call(procedure), call(procedure)]);
  builder.command('add', equals(total, 0), [call(procedure)]);
  const { answers, reachableStates } = await answer(builder.system, [never(total, 2 ** 20)]);
  expect([answers[0].verdict, reachableStates]).toEqual(['fails', '2']);
});

test('more than 32 goals of recovery are kept apart, on a graph that sweeps do not settle', async () => {
  // The walk 0, 1, ... 99 zigzags through the order of discovery, since any place can be reached at once.
  const builder = new SystemBuilder();
  const place = builder.integer('place', 0, 99);
  builder.system.start = [choose(place, 0, 99)];
  const walk = Array.from({ length: 100 }, (_, step) => (step % 2 ? 99 - (step >> 1) : step >> 1));
  walk
    .slice(1)
    .forEach((to, step) => builder.command('walk', equals(place, walk[step]), [assign(place, constant(to))]));
  const questions = walk.map((goal): Question => ({
    kind: 'recoverable',
    goal: equals(place, goal),
    marks: [],
  }));
  const report = await answer(builder.system, questions);
  expect(report.answers.map(({ verdict }) => verdict === 'holds')).toEqual(
    walk.map((_, step) => step === 99),
  );
  expect(reportProblems(builder.system, questions, report, { shortest: true })).toEqual([]);
});

test('the philosophers deadlock after each has got hungry and taken one fork', async () => {
  const { system } = philosophers(6);
  const question: Question = { kind: 'invariant', condition: enabled([...system.commands.keys()]) };
  const [found] = (await answer(system, [question])).answers;
  if (found.verdict !== 'fails') throw new Error('The deadlock was missed.');
  expect(found.run!.moves).toHaveLength(12);
  expect(runProblem(system, question, found.run!)).toBeUndefined();
});

test('a System that leaves a range is an error, never a verdict', async () => {
  const builder = new SystemBuilder();
  const x = builder.integer('x', 0, 2);
  builder.command('raise', TRUE, [assign(x, arithmetic('+', read(x), constant(1)))]);
  await expect(answer(builder.system, [ALWAYS])).rejects.toThrow('gives x the value 3');
});

describe('at a limit', () => {
  const recoverable: Question = { kind: 'recoverable', goal: equals(0, 0), marks: [] };

  test('of memory, failures stand and the rest is unknown', async () => {
    const system = counters(9, 10);
    const { answers, reachableStates } = await answer(system, [never(0, 3), ALWAYS, recoverable], {
      memoryBytes: 2 ** 20,
    });
    const unknown = {
      verdict: 'unknown',
      limit: 'memory',
      reason: expect.stringContaining('memory limit of 1 MB'),
    };
    const moves = Array(3).fill({ command: 0, choices: [] });
    expect(answers).toEqual([{ verdict: 'fails', run: { startChoices: [], moves } }, unknown, unknown]);
    expect(reachableStates).toBeUndefined();
  });

  test('of memory, the graph is given up before the states are', async () => {
    const { answers, reachableStates } = await answer(counters(4, 12), [ALWAYS, recoverable], {
      memoryBytes: 2 ** 20,
    });
    expect(answers.map(({ verdict }) => verdict)).toEqual(['holds', 'unknown']);
    expect(reachableStates).toBe(String(12 ** 4));
  });

  test('of time, progress has been reported and nothing holds', async () => {
    const progress: Progress[] = [];
    const limits = { deadline: Date.now() + 600, onProgress: (report: Progress) => progress.push(report) };
    const { answers } = await answer(counters(12, 10), [ALWAYS], limits);
    expect(answers).toEqual([
      { verdict: 'unknown', limit: 'time', reason: expect.stringContaining('time limit') },
    ]);
    expect(progress.at(-1)?.states).toBeGreaterThan(0);
  });

  test('of time, a state with endless choices is interrupted', async () => {
    const builder = new SystemBuilder();
    const scratch = builder.integer('scratch', 0, 2 ** 30, { lifetime: 'scratch' });
    builder.command('dither', TRUE, [choose(scratch, 0, 2 ** 30), choose(scratch, 0, 2 ** 30)]);
    const { answers } = await answer(builder.system, [ALWAYS], { deadline: Date.now() + 100 });
    expect(answers[0].verdict).toBe('unknown');
  });
});

test('the search ends with the last answer when neither count nor run is needed', async () => {
  const report = await answer(counters(12, 10), [never(0, 2)], { countNotNeeded: true, runsNotNeeded: [0] });
  expect(report).toEqual({ answers: [{ verdict: 'fails' }] });
});
