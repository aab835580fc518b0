import { describe, expect, test } from 'vitest';
import { BUILT_SPIN } from '../../../wasm/spin/folder';
import type { Question } from '../../system/question';
import { assign, when } from '../../system/statement';
import type { System } from '../../system/system';
import { anyOf, arithmetic, compare, constant, enabled, equals, not, read, TRUE } from '../../system/term';
import type { EngineLimits, Progress } from '../engine';
import { explicitEngine } from '../explicit/explicit-engine';
import { generousLimits, reportProblems, runProblem } from '../testing/check-answers';
import { randomQuestions, randomSystem } from '../testing/random-systems';
import { atom, call, choose, joined, pass, SystemBuilder, under } from '../testing/system-builder';
import { createSpinEngine } from './engine';
import { openLocalFile } from './local-file';
import { compilePan, greatestDepth, type PanBuild, search } from './pan';
import { generatePan } from './pan-source';
import { toPromela } from './promela/print';
import { afterClockReads } from '../testing/work-clock';
import { hasSpin, spin } from './testing/built-spin';
import { below, counters, increment, invariant, ltl } from './testing/systems';
import { loadToolchain } from './toolchain';

const SEEDS = Number(process.env.SEEDS ?? 2);

/** Also asserts that each run shows its failure. */
async function verdicts(system: System, questions: Question[], limits: Partial<EngineLimits> = {}) {
  const { answers } = await spin.answer(system, questions, generousLimits(limits));
  return answers.map((answer, index) => {
    if (answer.verdict === 'fails') expect(runProblem(system, questions[index], answer.run!)).toBeUndefined();
    return answer.verdict === 'unknown' ? answer.reason : answer.verdict;
  });
}

describe('without its files', () => {
  const ask = async (engine) =>
    (await engine.answer(counters(1, 1), [invariant(TRUE)], generousLimits())).answers;

  test('a build without SPIN says how to add it', async () => {
    const engine = createSpinEngine(BUILT_SPIN, async () => Response.json({ available: false }));
    expect(await ask(engine)).toEqual([
      { verdict: 'unknown', reason: expect.stringContaining('SPIN_SOURCE') },
    ]);
  });

  test('a failed download is reported, and tried again next time', async () => {
    let attempts = 0;
    const engine = createSpinEngine(BUILT_SPIN, () => Promise.reject(new Error(`attempt ${++attempts}`)));
    expect((await ask(engine))[0].reason).toContain('attempt 1');
    expect((await ask(engine))[0].reason).toContain('attempt 2');
  });
});

describe.skipIf(!hasSpin)('the spin engine', () => {
  test('shows its loading up to the last byte, and compiles once for many questions and not again', async () => {
    const builder = new SystemBuilder();
    const count = builder.integer('count', 0, 40);
    const marks = Array.from({ length: 60 }, (_, value) => builder.mark(`at ${value}`));
    const passes = marks.flatMap((mark, value) => when(equals(count, value), [pass(mark)]));
    builder.command('count', below(count, 40), [...passes, increment(count)]);
    const questions = marks.map((mark): Question => ({ kind: 'neverMarked', marks: [mark] }));
    const progress: Progress[] = [];
    const limits = { onProgress: (report) => progress.push(report) };
    const expected = marks.map((_, value) => (value < 40 ? 'fails' : 'holds'));
    expect(await verdicts(builder.system, questions, limits)).toEqual(expected);
    expect(await verdicts(builder.system, questions, limits)).toEqual(expected);
    const fractions = progress.flatMap(({ fraction }) => fraction ?? []);
    expect(fractions.length).toBeGreaterThan(2);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
    expect(progress.filter(({ activity }) => activity === 'Compiling the verifier')).toHaveLength(1);
  });

  test.each(Array.from({ length: SEEDS }, (_, seed) => seed + 3))(
    'agrees with explicit on random System %i',
    async (seed) => {
      const system = randomSystem(seed);
      const questions = [
        ...randomQuestions(seed, system, ['invariant', 'neverMarked', 'acyclic'], 3),
        ...randomQuestions(seed, system, ['ltl'], 20, { depth: 2 }),
      ];
      const report = await spin.answer(system, questions, generousLimits());
      const other = await explicitEngine.answer(system, questions, generousLimits());
      expect(report.answers.map(({ verdict }) => verdict)).toEqual(
        other.answers.map(({ verdict }) => verdict),
      );
      expect(reportProblems(system, questions, report)).toEqual([]);
    },
  );

  test('a claim sees the initial states first, a pulse for one step, and a last state for ever', async () => {
    const builder = new SystemBuilder();
    const value = builder.integer('value', 0, 3);
    const moved = builder.boolean('moved', { lifetime: 'pulse' });
    builder.system.start = [choose(value, 1, 2)];
    builder.command('move', below(value, 3), [assign(value, constant(3)), assign(moved, TRUE)]);
    const is = (number) => atom(equals(value, number));
    const expected: [Question, string][] = [
      [ltl(joined(is(1), 'or', is(2))), 'holds'],
      [ltl(is(1)), 'fails'],
      [ltl(under('F', is(0))), 'fails'],
      [ltl(under('X', atom(read(moved)))), 'holds'],
      [ltl(under('XXG!', atom(read(moved)))), 'holds'],
      [ltl(under('XG', is(3))), 'holds'],
      [ltl(under('GF', atom(read(moved)))), 'fails'],
      // pan reports no deadlock while a claim is active.
      [invariant(enabled([0])), 'fails'],
    ];
    const questions = expected.map(([question]) => question);
    expect(await verdicts(builder.system, questions)).toEqual(expected.map(([, verdict]) => verdict));
  });

  test('heeds twelve fairness groups, and starves the command that is in none', async () => {
    const builder = new SystemBuilder();
    const last = builder.integer('last', 0, 12);
    for (let index = 0; index <= 12; index++) {
      const command = builder.command(`move ${index}`, TRUE, [assign(last, constant(index))]);
      if (index < 12) builder.fair(`group ${index}`, [command]);
    }
    const questions = [0, 11, 12].map((index) => ltl(under('GF', atom(equals(last, index)))));
    expect(await verdicts(builder.system, questions)).toEqual(['holds', 'holds', 'fails']);
  });

  test("stays within SPIN's limits on d_steps, inlines, chains and the size of a state", async () => {
    const builder = new SystemBuilder();
    const wide = Array.from({ length: 600 }, () => builder.integer('wide', 0, 100_000));
    const picked = builder.integer('picked', -40, 60);
    const depth = builder.integer('depth', 0, 30);
    let nested = builder.procedure('innermost', []);
    for (let level = 0; level < 30; level++)
      nested = builder.procedure('nested', [increment(depth), call(nested)]);
    const long = builder.procedure(
      'long',
      [1, 2, 3, 4].flatMap(() => wide.map(increment)),
    );
    const mark = builder.mark('before the choice');
    builder.command('all', equals(depth, 0), [call(long), call(nested), pass(mark), choose(picked, -40, 60)]);
    const chain = anyOf([0, 4].flatMap((value) => wide.map((variable) => equals(variable, value))));
    const questions: Question[] = [
      invariant(chain),
      invariant(not(equals(picked, 59))),
      { kind: 'neverMarked', marks: [mark] },
    ];
    const report = await spin.answer(builder.system, questions, generousLimits());
    expect(report.reachableStates).toBe('102');
    expect(reportProblems(builder.system, questions, report)).toEqual([]);
  });

  test("searches deeper than pan's default, with any memory limit, and writes a trail that long", async () => {
    const system = counters(1, 60_000);
    const questions = [invariant(below(0, 60_000)), ltl(under('FG', atom(equals(0, 60_000))))];
    expect(await verdicts(system, questions, { memoryBytes: 2 ** 40 })).toEqual(['fails', 'holds']);
    expect(36 * greatestDepth(2 ** 40)).toBeLessThan(2 ** 32);
  });

  test('a limit of memory or time leaves a question unknown, and keeps the failures found', async () => {
    const system = counters(8, 20);
    const questions = [invariant(below(0, 21)), invariant(below(0, 2))];
    expect(await verdicts(system, questions, { memoryBytes: 2 ** 25 })).toEqual([
      expect.stringContaining('memory limit'),
      'fails',
    ]);
    expect(await verdicts(system, questions, { deadline: afterClockReads(12) })).toEqual([
      expect.stringContaining('time limit'),
      'fails',
    ]);
  });

  test('gives up on a formula that SPIN cannot translate in time', async () => {
    const often = (value) => under('GF', atom(equals(0, value)));
    const formula = [1, 2, 3, 4, 5, 6, 7, 8, 9].reduce(
      (rest, value) => joined(often(value), 'implies', rest),
      often(0),
    );
    expect(await verdicts(counters(1, 9), [ltl(formula)], { deadline: afterClockReads(50) })).toEqual([
      expect.stringContaining('could not translate'),
    ]);
  });
});

describe.skipIf(!hasSpin)('a pan that ends without a violation has not always verified the model', () => {
  let loading: ReturnType<typeof loadToolchain>;

  async function panFor(system: System, question: Question, build: Partial<PanBuild>) {
    const toolchain = (await (loading ??= loadToolchain(BUILT_SPIN, openLocalFile, () => {})))!;
    const files = await generatePan(toolchain, toPromela(system, [question]).text, 1);
    return compilePan(toolchain.llvm, files, {
      search: 'breadth',
      optimised: false,
      stateBytes: 1024,
      ...build,
    });
  }

  const options = { wanted: 1, depth: 10_000, stopAtDepth: false, memoryBytes: 2 ** 26, deadline: Infinity };

  test('at the depth limit, or when it was not built to look for cycles', async () => {
    const pan = await panFor(counters(1, 200), ltl(under('G', atom(below(0, 200)))), { search: 'depth' });
    expect(search(pan, { ...options, depth: 50 })).toEqual({ ending: 'depth', violations: [] });
    expect(search(pan, { ...options, claim: 'question_1' })).toMatchObject({
      ending: 'error',
      violations: [],
    });
  });

  test('when the state is too large, which pan reports like a violation', async () => {
    const pan = await panFor(counters(20, 100_000), invariant(TRUE), { stateBytes: 32 });
    expect(search(pan, options)).toEqual({
      ending: 'error',
      message: expect.stringContaining('VECTORSZ'),
      violations: [],
    });
  });

  test('when it divides by zero in optimised code', async () => {
    const system = counters(2, 1);
    const quotient = arithmetic('/', read(1), read(0));
    const pan = await panFor(system, invariant(compare('<', quotient, constant(2))), { optimised: true });
    expect(search(pan, options)).toMatchObject({ ending: 'error', violations: [] });
  });
});
