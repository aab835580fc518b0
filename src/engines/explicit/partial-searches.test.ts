import { expect, test } from 'vitest';
import type { Question } from '../../system/question';
import { assign } from '../../system/statement';
import type { System } from '../../system/system';
import { and, arithmetic, compare, constant, equals, not, read } from '../../system/term';
import type { Answer, PartialSearch } from '../engine';
import { generousLimits, reportProblems, runProblem } from '../testing/check-answers';
import { randomNetwork } from '../testing/random-networks';
import { randomQuestions, randomSystem } from '../testing/random-systems';
import { SystemBuilder } from '../testing/system-builder';
import { explicitEngine } from './explicit-engine';

const SEEDS = Number(process.env.SEEDS ?? 400);
const INTERPRETED_STATES = 40;

function search(system: System, questions: Question[], search: PartialSearch, limits = generousLimits()) {
  return explicitEngine.answer(system, questions, { ...limits, search });
}

function interpreterProblems(system: System, questions: Question[], answers: Answer[]) {
  const isDecided = (_: unknown, index: number) => answers[index].verdict !== 'unknown';
  return reportProblems(system, questions.filter(isDecided), { answers: answers.filter(isDecided) });
}

test('the reduced search agrees with the full one on random networks', async () => {
  const seen = new Set<string>();
  for (let seed = 0; seed < SEEDS; seed++) {
    const { system, questions } = randomNetwork(seed);
    const full = await search(system, questions, 'brief');
    if (!full.reachableStates) continue;
    const { answers, reachableStates } = await search(system, questions, 'reduced');
    expect(reachableStates).toBeUndefined();
    const problems = answers.flatMap((answer, index) => {
      const question = questions[index];
      if (answer.verdict === 'unknown') return [];
      seen.add(`${question.kind} ${answer.verdict}`);
      if (answer.verdict !== full.answers[index].verdict)
        return `${index}: ${question.kind} ${answer.verdict}`;
      return (answer.verdict === 'fails' && runProblem(system, question, answer.run!)) || [];
    });
    if (Number(full.reachableStates) <= INTERPRETED_STATES)
      problems.push(...interpreterProblems(system, questions, answers));
    expect(problems, `seed ${seed}`).toEqual([]);
  }
  // It never finds a cycle.
  expect(seen.size).toBe(7);
});

test('it is right or silent on Systems of any form', async () => {
  for (let seed = 0; seed < SEEDS / 8; seed++) {
    const system = randomSystem(seed);
    const questions = randomQuestions(seed, system);
    const { answers } = await search(system, questions, 'reduced');
    expect(interpreterProblems(system, questions, answers), `seed ${seed}`).toEqual([]);
  }
});

test('the directed search finds real failures, and says nothing else', async () => {
  for (let seed = 0; seed < SEEDS / 16; seed++) {
    const system = randomSystem(seed, INTERPRETED_STATES);
    const asked = randomQuestions(seed, system, ['invariant', 'neverMarked']);
    const full = await search(system, asked, 'brief');
    const failing = asked.filter((_, index) => full.answers[index].verdict === 'fails');
    const { answers } = await search(system, failing, 'directed');
    expect(reportProblems(system, failing, { answers }), `seed ${seed}`).toEqual([]);
    const hurried = await search(system, asked, 'directed', { deadline: Date.now() + 2 });
    expect(hurried.answers.map(({ verdict }) => verdict)).not.toContain('holds');
    expect(interpreterProblems(system, asked, hurried.answers), `seed ${seed}`).toEqual([]);
  }
});

test('the directed search heads for a condition among 10^30 states', async () => {
  const builder = new SystemBuilder();
  const counters = Array.from({ length: 30 }, () => builder.integer('counter', 0, 9));
  for (const counter of counters) {
    const raise = assign(counter, arithmetic('+', read(counter), constant(1)));
    builder.command('up', compare('<', read(counter), constant(9)), [raise]);
  }
  const condition = not(
    and(equals(counters[3], 4), equals(counters[17], 3), equals(counters[29], 5), equals(counters[8], 0)),
  );
  const { answers } = await search(builder.system, [{ kind: 'invariant', condition }], 'directed');
  expect(answers[0]).toMatchObject({ verdict: 'fails', run: { moves: { length: 4 + 3 + 5 } } });
});
