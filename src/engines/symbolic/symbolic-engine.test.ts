import { expect, test } from 'vitest';
import { assign, when } from '../../system/statement';
import { arithmetic, constant, equals, not, read } from '../../system/term';
import { generousLimits, reportProblems } from '../testing/check-answers';
import { randomQuestions, randomSystem } from '../testing/random-systems';
import { SystemBuilder } from '../testing/system-builder';
import { symbolicEngine } from './symbolic-engine';

const SEEDS = Number(process.env.SEEDS ?? 60);

test('verdicts, counts and runs agree with the interpreter on random Systems', async () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const system = randomSystem(seed);
    const questions = randomQuestions(seed, system);
    const report = await symbolicEngine.answer(system, questions, generousLimits());
    expect(report.reachableStates).toBeDefined();
    expect(reportProblems(system, questions, report), `seed ${seed}`).toEqual([]);
  }
});

test('a ring buffer is searched one index at a time', async () => {
  const PLACES = 20;
  const builder = new SystemBuilder();
  const cells = Array.from({ length: PLACES }, () => builder.integer('cell', 0, 2));
  const [head, tail] = ['head', 'tail'].map((name) => builder.integer(name, 0, PLACES - 1));
  const length = builder.integer('length', 0, PLACES);
  const plus = (variable: number, by: number) => arithmetic('+', read(variable), constant(by));
  const step = (index: number, value: number, by: number) => [
    ...cells.flatMap((cell, place) => when(equals(index, place), [assign(cell, constant(value))])),
    assign(index, arithmetic('%', plus(index, 1), constant(PLACES))),
    assign(length, plus(length, by)),
  ];
  for (const value of [1, 2]) builder.command('put', not(equals(length, PLACES)), step(tail, value, 1));
  builder.command('get', not(equals(length, 0)), step(head, 0, -1));
  const { reachableStates } = await symbolicEngine.answer(builder.system, [], generousLimits());
  // Each place of the head, with each word of at most 20 letters out of two.
  expect(reachableStates).toBe(String(PLACES * (2 ** (PLACES + 1) - 1)));
});
