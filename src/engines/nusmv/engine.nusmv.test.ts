import { describe, expect, test } from 'vitest';
import { toSmv } from '../smv-printer/to-smv';
import { expectAgreement } from '../testing/chart-agreement';
import { generousLimits, reportProblems, runProblem } from '../testing/check-answers';
import { randomQuestions, randomSystem } from '../testing/random-systems';
import { createNusmvEngine, runFromNusmvTrace } from './engine';
import { processRunner } from './process-runner';
import { readNusmvTraces } from './traces';

const SEEDS = Number(process.env.SEEDS ?? 10);

describe('with a real NuSMV', () => {
  test('verdicts, counts and runs agree with the interpreter on random Systems', async () => {
    const engine = createNusmvEngine(processRunner());
    for (let seed = 0; seed < SEEDS; seed++) {
      const system = randomSystem(seed);
      const questions = randomQuestions(seed, system);
      const report = await engine.answer(system, questions, generousLimits());
      expect(reportProblems(system, questions, report, { explainsCtl: false }), `seed ${seed}`).toEqual([]);
    }
  });

  test('it agrees with the interpreter on random charts', () =>
    expectAgreement(createNusmvEngine(processRunner()), 10, { explainsCtl: false }));

  test('a trace that it printed for the downloaded SMV becomes a run of that System only', async () => {
    const system = randomSystem(1);
    const questions = [
      {
        kind: 'ltl',
        formula: { kind: 'F', operand: { kind: 'atom', atom: { kind: 'constant', value: 0 } } },
      },
    ];
    const { stdout } = await processRunner()([], toSmv(system, questions).text, Infinity);
    const [trace] = readNusmvTraces(stdout);
    expect(runProblem(system, questions[0], runFromNusmvTrace(system, questions, trace))).toBeUndefined();
    expect(runFromNusmvTrace(randomSystem(2), questions, trace)).toBeUndefined();
  });
});
