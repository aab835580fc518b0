import { expect, test } from 'vitest';
import { assign } from '../system/statement';
import { arithmetic, constant, equals, read, TRUE } from '../system/term';
import { faultAsCounterexample } from './confirm';
import { lastStep, loopOf, replayRun } from './replay';
import { unfairnessOf } from '../system/fairness/unfairness';
import { shorten } from './shorten';

// A dial with five positions that turns both ways, and a lamp that has nothing to do with it.
const variable = (name, max) => ({ name, type: 'integer', min: 0, max, initial: 0, lifetime: 'state' });
const turn = (by) => [assign(0, arithmetic('%', arithmetic('+', read(0), constant(by)), constant(5)))];
const [UP, DOWN, FLIP] = [0, 1, 2];
const dial = {
  name: 'dial',
  variables: [variable('position', 4), variable('lamp', 1)],
  queues: [],
  procedures: [],
  start: [],
  commands: [
    { name: 'up', guard: TRUE, body: turn(1), optional: false },
    { name: 'down', guard: TRUE, body: turn(4), optional: false },
    { name: 'flip', guard: TRUE, body: [assign(1, arithmetic('-', constant(1), read(1)))], optional: false },
  ],
  marks: [],
  fairness: [{ name: 'the lamp', commands: [FLIP] }],
  justice: [],
};
const run = (commands, loopStart) => ({
  startChoices: [],
  moves: commands.map((command) => ({ command, choices: [] })),
  loopStart,
});
const replay = (commands, loopStart) => replayRun(dial, run(commands, loopStart)).replay;
const commandsOf = ({ run }) => run.moves.map(({ command }) => command);

test('detours and bystanders are cut from a path', () => {
  const isAtTwo = (candidate) => lastStep(candidate).state[0] === 2;
  expect(commandsOf(shorten(dial, replay([UP, FLIP, DOWN, UP, UP, UP, DOWN]), isAtTwo))).toEqual([UP, UP]);
});

test('a lasso keeps what makes it fair', () => {
  const isFair = (candidate) => loopOf(candidate).length > 0 && !unfairnessOf(dial, loopOf(candidate));
  const short = shorten(dial, replay([UP, DOWN, UP, FLIP, UP, DOWN, FLIP, DOWN], 2), isFair);
  expect([commandsOf(short), short.run.loopStart]).toEqual([[FLIP, FLIP], 0]);
});

test('a run that is no run, or shows nothing, is not taken for evidence', () => {
  expect(replayRun(dial, run([7]))).toEqual({ ok: false, fault: 'its step 1 is not possible' });
  expect(replayRun(dial, run([UP], 0))).toEqual({ ok: false, fault: 'its loop does not close' });
  expect(replayRun(dial, run([UP], 1)).ok).toBe(false);
  expect(unfairnessOf(dial, loopOf(replay([UP, DOWN], 0)))).toContain('the lamp');
  for (const question of [
    { kind: 'invariant', condition: equals(0, 1) },
    { kind: 'neverMarked', marks: [0] },
    { kind: 'recoverable', goal: equals(0, 3), marks: [] },
    { kind: 'acyclic', commands: [UP] },
  ]) {
    expect(faultAsCounterexample(dial, question, replay([UP, UP, DOWN], 1))).toBeDefined();
  }
});
