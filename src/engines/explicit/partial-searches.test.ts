import { expect, test } from 'vitest';
import type { Question } from '../../system/question';
import { assign } from '../../system/statement';
import type { System } from '../../system/system';
import { and, arithmetic, compare, constant, equals, not, read, TRUE } from '../../system/term';
import type { Answer, PartialSearch } from '../engine';
import { generousLimits, reportProblems, runProblem } from '../testing/check-answers';
import { randomNetwork } from '../testing/random-networks';
import { randomQuestions, randomSystem } from '../testing/random-systems';
import { SystemBuilder } from '../testing/system-builder';
import { explicitEngine } from './explicit-engine';
import { isSafety } from './search/watch-list';

const SEEDS = Number(process.env.SEEDS ?? 400);
const INTERPRETED_STATES = 40;

function search(system: System, questions: Question[], search: PartialSearch) {
  return explicitEngine.answer(system, questions, generousLimits({ search }));
}

function interpreterProblems(system: System, questions: Question[], answers: Answer[]) {
  const isDecided = (_: unknown, index: number) => answers[index].verdict !== 'unknown';
  return reportProblems(system, questions.filter(isDecided), { answers: answers.filter(isDecided) });
}

/** Compares a partial search with the full one. Tells what share of the questions with each true verdict it has decided. */
async function agreement(partial: PartialSearch, seeds: number, hasData = false) {
  const counts = {};
  const count = (key) => (counts[key] = (counts[key] ?? 0) + 1);
  for (let seed = 0; seed < seeds; seed++) {
    const { system, questions } = randomNetwork(seed, hasData);
    const full = await search(system, questions, 'brief');
    if (!full.reachableStates) continue;
    const { answers, reachableStates } = await search(system, questions, partial);
    expect(reachableStates).toBeUndefined();
    const problems = answers.flatMap((answer, index) => {
      const question = questions[index];
      count(`${question.kind} truly ${full.answers[index].verdict}`);
      if (answer.verdict === 'unknown') return [];
      count(`${question.kind} ${answer.verdict}`);
      if (answer.verdict !== full.answers[index].verdict)
        return `${index}: ${question.kind} ${answer.verdict}`;
      return (answer.verdict === 'fails' && runProblem(system, question, answer.run!)) || [];
    });
    if (Number(full.reachableStates) <= INTERPRETED_STATES)
      problems.push(...interpreterProblems(system, questions, answers));
    expect(problems, `seed ${seed}`).toEqual([]);
  }
  return (kind, verdict) => counts[`${kind} ${verdict}`] / counts[`${kind} truly ${verdict}`];
}

test.each([false, true])(
  'the reduced search agrees with the full one on random networks (with data: %s)',
  async (hasData) => {
    const shareDecided = await agreement('reduced', hasData ? SEEDS / 4 : SEEDS, hasData);
    for (const kind of ['neverMarked', 'invariant', 'recoverable'])
      for (const verdict of ['holds', 'fails']) expect(shareDecided(kind, verdict)).toBeGreaterThan(0.5);
    // It never finds a cycle.
    expect(shareDecided('acyclic', 'holds')).toBeGreaterThan(0.5);
  },
);

test.each([false, true])('so does the compositional one (with data: %s)', async (hasData) => {
  const shareDecided = await agreement('compositional', SEEDS / 4, hasData);
  for (const kind of ['neverMarked', 'acyclic', ...(hasData ? ['invariant'] : [])])
    expect(shareDecided(kind, 'holds')).toBeGreaterThan(0.5);
  expect(shareDecided('neverMarked', 'fails')).toBeGreaterThan(0.5);
});

test.each(['reduced', 'compositional'])('%s is right or silent on Systems of any form', async (partial) => {
  for (let seed = 0; seed < SEEDS / 8; seed++) {
    const system = randomSystem(seed);
    const questions = randomQuestions(seed, system);
    const { answers } = await search(system, questions, partial);
    expect(interpreterProblems(system, questions, answers), `seed ${seed}`).toEqual([]);
  }
});

/** Each process counts from 0 along its arrows, and shares nothing. */
function counting(...processes: [from: number, to: number][][]) {
  const builder = new SystemBuilder();
  const counters = processes.map((arrows) => {
    const counter = builder.integer('counter', 0, 9);
    for (const [from, to] of arrows)
      builder.command('step', equals(counter, from), [assign(counter, constant(to))]);
    return counter;
  });
  return { system: builder.system, counters };
}

test('a process that goes round for ever does not keep the others from moving', async () => {
  const { system, counters } = counting(
    [
      [0, 1],
      [1, 0],
    ],
    [
      [0, 1],
      [1, 2],
      [1, 3],
    ],
  );
  const { answers } = await search(
    system,
    [{ kind: 'invariant', condition: not(equals(counters[1], 3)) }],
    'reduced',
  );
  expect(answers[0].verdict).toBe('fails');
});

/** Switches that nothing else reads multiply the states by 2^40, and change no verdict of safety. */
function widened(system: System): System {
  const builder = new SystemBuilder();
  Object.assign(builder.system, {
    ...system,
    variables: [...system.variables],
    commands: [...system.commands],
  });
  for (let count = 0; count < 40; count++) {
    const flag = builder.boolean('switch');
    builder.command('flip', TRUE, [assign(flag, not(read(flag)))], { optional: true });
  }
  return builder.system;
}

test('the directed search finds most failures among too many states, and says nothing else', async () => {
  let [failures, found] = [0, 0];
  for (let seed = 0; seed < SEEDS / 25; seed++) {
    const { system, questions } = randomNetwork(seed);
    const { answers: expected } = await search(system, questions, 'brief');
    const wide = widened(system);
    const limits = generousLimits({ search: 'directed', memoryBytes: 2 ** 22 });
    const { answers } = await explicitEngine.answer(wide, questions, limits);
    answers.forEach((answer, index) => {
      if (isSafety(questions[index]) && expected[index].verdict === 'fails') failures++;
      if (answer.verdict === 'unknown') return;
      found++;
      expect([answer.verdict, runProblem(wide, questions[index], answer.run!)]).toEqual(['fails', undefined]);
    });
  }
  expect(found).toBeGreaterThan(0.8 * failures);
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
