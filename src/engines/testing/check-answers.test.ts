import { expect, test } from 'vitest';
import type { Question } from '../../system/question';
import { assign } from '../../system/statement';
import type { Run } from '../../system/system';
import { and, equals, FALSE, not, read, TRUE } from '../../system/term';
import type { Answer } from '../engine';
import { reportProblems } from './check-answers';
import { atom, SystemBuilder, under } from './system-builder';

// A light blinks for ever, and a bell that is fair rings once.
const builder = new SystemBuilder();
const [light, rung] = [builder.boolean('light'), builder.boolean('rung')];
const blink = builder.command('blink', TRUE, [assign(light, not(read(light)))]);
const ring = builder.command('ring', not(read(rung)), [assign(rung, TRUE)]);
builder.fair('bell', [ring]);

const silent: Question = { kind: 'invariant', condition: equals(rung, 0) };
const ends: Question = { kind: 'ltl', formula: under('F', atom(FALSE)) };
const runOf = (commands: number[], loopStart?: number): Run => ({
  startChoices: [],
  moves: commands.map((command) => ({ command, choices: [] })),
  loopStart,
});
const fails = (commands: number[], loopStart?: number): Answer => ({
  verdict: 'fails',
  run: runOf(commands, loopStart),
});

test.each<[string, Question, Answer]>([
  ['should be "fails"', silent, { verdict: 'holds' }],
  ['should be "holds"', { kind: 'ltl', formula: under('F', atom(read(rung))) }, fails([blink, blink], 0)],
  ['has no run', silent, { verdict: 'fails' }],
  ['is impossible', silent, fails([ring, ring])],
  ['where the invariant holds', silent, fails([blink])],
  ['1 moves would do', silent, fails([blink, ring])],
  ['does not close', ends, fails([ring, blink], 1)],
  ['unfair', ends, fails([blink, blink], 0)],
  [
    'satisfies the formula',
    { kind: 'ltl', formula: under('X', atom(read(rung))) },
    fails([ring, blink, blink], 1),
  ],
  [
    'can recover',
    { kind: 'recoverable', goal: and(equals(light, 1), equals(rung, 0)), marks: [] },
    fails([]),
  ],
  ['does not explain', { kind: 'ctl', formula: under('AG', atom(equals(rung, 0))) }, fails([blink])],
])('the judge of the engines notices: %s', (problem, question, answer) => {
  expect(reportProblems(builder.system, [question], { answers: [answer] }, { shortest: true })).toEqual([
    expect.stringContaining(problem),
  ]);
});

test('it notices a wrong count, and accepts right answers', () => {
  const answers = [fails([ring]), fails([ring, blink, blink], 1)];
  const problemsWith = (reachableStates: string) =>
    reportProblems(builder.system, [silent, ends], { answers, reachableStates });
  expect([problemsWith('4'), problemsWith('5')]).toEqual([[], ['4 states, not 5']]);
});
