import { expect, test } from 'vitest';
import { generousLimits, reportProblems } from '../testing/check-answers';
import { randomQuestions, randomSystem } from '../testing/random-systems';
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
