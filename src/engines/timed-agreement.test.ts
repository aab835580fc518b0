import { expect, test } from 'vitest';
import { initialSteps, nextSteps, stepsOf, type Step } from '../system/interpreter';
import type { System } from '../system/system';
import { schedule } from '../system/time/schedule';
import type { Engine } from './engine';
import { explicitEngine } from './explicit/explicit-engine';
import { answerByReduction } from './reductions';
import { symbolicEngine } from './symbolic/symbolic-engine';
import { generousLimits, runProblem } from './testing/check-answers';
import { Random } from './testing/random';
import { randomTimedProblem } from './testing/random-timed-systems';
import { Reference } from './testing/reference';
import { hasPath, tickGraph } from './testing/tick-graph';

const seeds = (usual: number) => [...Array(Number(process.env.SEEDS ?? usual)).keys()];

function scaled(system: System, factor: number): System {
  const timers = system.timers?.map((timer) => ({
    ...timer,
    earliest: timer.earliest * factor,
    latest: timer.latest * factor,
  }));
  // A timer that never runs keeps the tick short.
  const idle = {
    name: 'idle',
    running: { kind: 'constant', value: 0 },
    started: 0,
    earliest: 1,
    latest: 1,
    fair: false,
  } as const;
  return { ...system, timers: [...(timers ?? []), idle] };
}

/** Gives the number of questions that the engine answered. */
async function expectAgreement(engine: Engine, seed: number, longest: number, factor = 1) {
  const { system, questions: all } = randomTimedProblem(seed, longest);
  const whole = tickGraph(system, 1, 300);
  // What can still happen from a moment may depend on a fraction of a tick.
  const fine = whole && tickGraph(system, 0.5, 1000);
  if (!whole || !fine) return 0;
  const [linear, branching] = [new Reference(system, whole), new Reference(system, fine)];
  // With no justice, CTL also counts the states from which time cannot go on.
  const judgesCtl = system.justice.length > 0 || !branching.fair.includes(false);
  const questions = all.filter(({ kind }) => kind !== 'ctl' || judgesCtl);
  const asked = factor === 1 ? system : scaled(system, factor);
  const { answers } = await answerByReduction(engine, asked, questions, generousLimits());
  questions.forEach((question, index) => {
    const [answer, where] = [answers[index], `seed ${seed}, question ${index} (${question.kind})`];
    if (!answer) return;
    const reference = question.kind === 'ctl' || question.kind === 'recoverable' ? branching : linear;
    expect(answer, where).toMatchObject({ verdict: reference.holds(question) ? 'holds' : 'fails' });
    if (
      answer.verdict === 'unknown' ||
      (!answer.run && (answer.verdict === 'holds' || question.kind === 'ctl'))
    )
      return;
    expect(runProblem(system, question, answer.run!), where).toBeUndefined();
    expect(hasPath(system, whole, stepsOf(system, answer.run!) as Step[], answer.run!), where).toBe(true);
  });
  return answers.filter(Boolean).length;
}

async function answered(all: number[], ask: (seed: number) => Promise<number>) {
  let count = 0;
  for (const seed of all) count += await ask(seed);
  return count;
}

test('zones agree with counting ticks', async () => {
  expect(await answered(seeds(30), (seed) => expectAgreement(explicitEngine, seed, 3))).toBeGreaterThan(200);
});

test('zones give the same answers when the constants need more than 32 bits', async () => {
  expect(
    await answered(seeds(6), (seed) => expectAgreement(explicitEngine, seed, 3, 2 ** 32)),
  ).toBeGreaterThan(30);
});

test('the explicit engine heeds strong fairness', async () => {
  expect(await answered(seeds(20), (seed) => expectAgreement(explicitEngine, seed, 0))).toBeGreaterThan(160);
});

test.each([
  ['strong fairness', 0, 1],
  ['few ticks', 3, 1],
  ['too many ticks', 3, 1000],
])('what the symbolic engine answers with %s is right', async (_, longest, factor) => {
  expect(
    await answered(seeds(6), (seed) => expectAgreement(symbolicEngine, seed, longest, factor)),
  ).toBeGreaterThan(20);
});

test('replay finds times for just the runs that counting ticks allows', () => {
  const outcomes = seeds(80).flatMap((seed) => {
    const { system } = randomTimedProblem(seed, 3);
    const [graph, random] = [tickGraph(system, 1, 300), new Random(seed)];
    const steps = [...initialSteps(system)];
    for (let tries = 0; graph && tries < 25; tries++) {
      const longer = [...steps, random.pick([...nextSteps(system, steps.at(-1)!.state)])];
      const isPossible = hasPath(system, graph, longer, { startChoices: [], moves: [] });
      expect(schedule(system, longer).ok, `seed ${seed}`).toBe(isPossible);
      if (isPossible) steps.push(longer.at(-1)!);
    }
    return graph ? [steps.length] : [];
  });
  expect(outcomes.filter((length) => length < 26).length).toBeGreaterThan(25);
});
