import { expect, test } from 'vitest';
import type { Formula, Question } from '../../system/question';
import { assign } from '../../system/statement';
import { IDLE, type System } from '../../system/system';
import { constant, equals, FALSE, not, read, TRUE } from '../../system/term';
import { generousLimits } from '../testing/check-answers';
import { atom, joined, SystemBuilder, under } from '../testing/system-builder';
import { explicitEngine } from './explicit-engine';

/** The verdict, the commands of the run, and where its loop starts. */
async function check(system: System, kind: 'ltl' | 'ctl', formula: Formula) {
  const question: Question = { kind, formula };
  const [answer] = (await explicitEngine.answer(system, [question], generousLimits())).answers;
  const run = answer.verdict === 'unknown' ? undefined : answer.run;
  return {
    verdict: answer.verdict,
    commands: run?.moves.map(({ command }) => command),
    loopStart: run?.loopStart,
  };
}

/** A job is asked for and then served, while a light blinks. */
function server({ optionalRequest = false } = {}) {
  const builder = new SystemBuilder();
  const job = builder.enumeration('job', ['none', 'waiting', 'done']);
  const light = builder.boolean('light');
  const ask = builder.command('ask', equals(job, 0), [assign(job, constant(1))], {
    optional: optionalRequest,
  });
  const serve = builder.command('serve', equals(job, 1), [assign(job, constant(2))]);
  const blink = builder.command('blink', equals(job, 1), [assign(light, not(read(light)))]);
  const [waiting, done] = [atom(equals(job, 1)), atom(equals(job, 2))];
  return { builder, system: builder.system, light, ask, serve, blink, waiting, done };
}

test('a response fails by the shortest lasso, in both logics, until the server is fair', async () => {
  const { builder, system, ask, serve, blink, waiting, done } = server();
  const ltl = under('G', joined(waiting, 'implies', under('F', done)));
  const ctl = under('AG', joined(waiting, 'implies', under('AF', done)));
  const starved = { verdict: 'fails', commands: [ask, blink, blink], loopStart: 1 };
  expect([await check(system, 'ltl', ltl), await check(system, 'ctl', ctl)]).toEqual([starved, starved]);
  builder.fair('server', [serve]);
  expect([await check(system, 'ltl', ltl), await check(system, 'ctl', ctl)]).toEqual([
    { verdict: 'holds' },
    { verdict: 'holds' },
  ]);
});

test('weak fairness does not help a command that is enabled only now and then', async () => {
  const { builder, system, light, serve, done } = server();
  system.commands[serve].guard = read(light);
  builder.fair('server', [serve]);
  expect((await check(system, 'ltl', under('F', done))).verdict).toBe('fails');
});

test('an optional command may never come, unless justice demands its effect', async () => {
  const { builder, system, serve, done } = server({ optionalRequest: true });
  builder.fair('server', [serve]);
  expect(await check(system, 'ltl', under('F', done))).toEqual({
    verdict: 'fails',
    commands: [IDLE],
    loopStart: 0,
  });
  system.justice.push(not(equals(0, 0)));
  expect((await check(system, 'ltl', under('F', done))).verdict).toBe('holds');
});

test('a true existential formula has a witness', async () => {
  const { system, ask, serve, done } = server();
  expect(await check(system, 'ctl', under('EF', done))).toEqual({ verdict: 'holds', commands: [ask, serve] });
});

test('AG EF fails at the first state from which the goal is lost', async () => {
  const { system, ask, serve, waiting } = server();
  expect(await check(system, 'ctl', under('AGEF', waiting))).toEqual({
    verdict: 'fails',
    commands: [ask, serve],
  });
});

test('with no fair run, even false holds', async () => {
  const { system } = server();
  system.justice.push(FALSE);
  expect((await check(system, 'ltl', atom(FALSE))).verdict).toBe('holds');
  expect((await check(system, 'ctl', under('!', atom(TRUE)))).verdict).toBe('holds');
});
