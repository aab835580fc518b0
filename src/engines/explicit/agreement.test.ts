import { expect, test } from 'vitest';
import { generousLimits, reportProblems } from '../testing/check-answers';
import { QUESTION_KINDS, randomQuestions, randomSystem } from '../testing/random-systems';
import { explicitEngine } from './explicit-engine';

const SEEDS = Number(process.env.SEEDS ?? 250);

test('verdicts, counts and runs agree with the interpreter on random Systems', async () => {
  const seen = new Set<string>();
  for (let seed = 0; seed < SEEDS; seed++) {
    const system = randomSystem(seed);
    const questions = randomQuestions(seed, system);
    const report = await explicitEngine.answer(system, questions, generousLimits());
    expect(report.reachableStates).toBeDefined();
    expect(reportProblems(system, questions, report, { shortest: true }), `seed ${seed}`).toEqual([]);
    report.answers.forEach(({ verdict }, index) => seen.add(`${questions[index].kind} ${verdict}`));
  }
  expect(seen.size).toBe(2 * QUESTION_KINDS.length);
});

test('so they do when no graph is kept', async () => {
  for (let seed = 0; seed < SEEDS / 2; seed++) {
    const system = randomSystem(seed);
    const questions = randomQuestions(seed, system, ['invariant', 'neverMarked']);
    const report = await explicitEngine.answer(system, questions, generousLimits());
    expect(report.reachableStates).toBeDefined();
    expect(reportProblems(system, questions, report, { shortest: true }), `seed ${seed}`).toEqual([]);
  }
});
