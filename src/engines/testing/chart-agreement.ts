import { expect } from 'vitest';
import { defaultSettings, type Settings } from '../../model/settings';
import { lower } from '../../semantics/lower';
import { withoutSliced } from '../../system/slicing';
import { observeMarks } from '../../system/observe';
import type { Question } from '../../system/question';
import { enabled, read } from '../../system/term';
import { withoutTimers } from '../../system/time/timers';
import type { Engine } from '../engine';
import { generousLimits, reportProblems, type Strictness } from './check-answers';
import { Random } from './random';
import { randomChart } from './random-charts';
import { QUESTION_KINDS, randomQuestions } from './random-systems';
import { referenceGraph } from './reference-graph';

const MOST_STATES = 400;

/** The lowered chart, without time, and questions about its states, its events and its deadlocks. */
function problemOf(seed: number, next: boolean) {
  const random = new Random(seed);
  const settings: Settings = { ...defaultSettings(), queues: { Left: 2, Right: 2 } };
  settings.environment.mayStaySilent = random.chance(0.5);
  if (seed % 2 === 0) settings.variables = [{ name: 'n', type: 'integer', min: 0, max: 2 }];
  const lowered = lower(randomChart(seed), settings);
  const event = { name: 'event', marks: random.some([...lowered.system.marks.keys()], 0.1) };
  const { system, pulses } = observeMarks(
    { ...withoutTimers(withoutSliced(lowered.system)), strongFairness: [] },
    [event],
  );
  const places = lowered.objects.flatMap(({ places }) => places.map(({ active }) => active));
  const atoms = [...places, read(pulses[0]), enabled([...system.commands.keys()]), lowered.cut];
  const questions: Question[] = randomQuestions(seed, system, QUESTION_KINDS, 2, { atoms, next, depth: 2 });
  return { system, questions };
}

export async function expectAgreement(engine: Engine, usualCount: number, strictness: Strictness = {}) {
  let remaining = Number(process.env.SEEDS ?? usualCount);
  for (let seed = 0; remaining > 0; seed++) {
    const { system, questions } = problemOf(seed, engine.name !== 'spin');
    const size = referenceGraph(system, MOST_STATES)?.states.length ?? 0;
    if (size < 5) continue;
    const supported = questions.filter((question) => engine.supports(question));
    const report = await engine.answer(system, supported, generousLimits());
    expect(reportProblems(system, supported, report, strictness), `seed ${seed}`).toEqual([]);
    remaining--;
  }
}
