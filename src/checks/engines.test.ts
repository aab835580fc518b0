import { describe, expect, test } from 'vitest';
import { explicitEngine } from '../engines/explicit/explicit-engine';
import { chart, checked, host, sessionOf } from './testing/pipeline';

const lamp = chart(`<state id="off"><transition event="press" target="on"/></state>
  <state id="on"><onentry><send event="dim" delay="1s"/></onentry><transition event="dim" target="off"/></state>`);

/** A host whose engines of the given names answer by `answer`. */
function hostWith(names, answer) {
  const loadEngine = async (name) =>
    names.includes(name) ? { name, supports: () => true, answer } : host.loadEngine(name);
  return { loadEngine };
}

const saying = (answer) => async (_, questions) => ({ answers: questions.map(() => answer) });
const only = (text, engine) => ({ properties: [text], engine, propertiesOnly: true });
const check = ({ properties, ...options }, host) => checked(lamp, properties, { ...options, host });

describe('a wrong run from an engine is an error, and is never shown', () => {
  const idle = { command: -1, choices: [] };
  test.each([
    ['a step that cannot be taken', 'G in(off)', { startChoices: [], moves: [{ command: 99, choices: [] }] }],
    ['a run that breaks nothing', 'G in(off)', { startChoices: [], moves: [] }],
    ['a lasso that satisfies the formula', 'G F in(off)', { startChoices: [], moves: [idle], loopStart: 0 }],
    ['a finite run against liveness', 'F in(on)', { startChoices: [], moves: [idle] }],
    ['a lasso on which AF holds', 'AF in(off)', { startChoices: [], moves: [idle], loopStart: 0 }],
  ])('%s', async (_, text, run) => {
    const { results, diagnostics } = await check(
      only(text, 'spin'),
      hostWith(['spin'], saying({ verdict: 'fails', run })),
    );
    expect(results).toMatchObject([{ verdict: 'unknown' }]);
    expect(results[0].trace).toBeUndefined();
    expect(diagnostics).toMatchObject([{ severity: 'error', code: 'trace-rejected' }]);
  });
});

describe('limits', () => {
  const outOfMemory = saying({ verdict: 'unknown', reason: 'No memory.' });

  test('auto goes on to the symbolic engine, and gives the same verdicts', async () => {
    // Only the explicit engine tells whether a model with timers can get stuck.
    const untimed = chart(`<state id="off"><transition event="press" target="on"/></state>
      <state id="on"><transition event="dim" target="off"/></state>`);
    const on = (host) => checked(untimed, ['G F in(off)', 'F in(on)'], { host });
    const [plain, second] = [await on(host), await on(hostWith(['explicit'], outOfMemory))];
    expect(second.results.map(({ id, verdict }) => [id, verdict])).toEqual(
      plain.results.map(({ id, verdict }) => [id, verdict]),
    );
    expect(second.results.at(-1).engine).toBe('symbolic');
    expect(second.reachableStates).toBe(plain.reachableStates);
  });

  test('when no engine decides, the result is unknown with the reason', async () => {
    const report = await check(only('G F in(off)', 'auto'), hostWith(['explicit', 'symbolic'], outOfMemory));
    expect(report.results).toMatchObject([{ verdict: 'unknown', reason: 'No memory.' }]);
  });

  test('a failure that comes without its run is not believed', async () => {
    const { results } = await check(
      only('F in(on)', 'spin'),
      hostWith(['spin'], saying({ verdict: 'fails' })),
    );
    expect(results).toMatchObject([{ verdict: 'unknown' }]);
  });

  test('with no time left, nothing holds', async () => {
    const { results } = await checked(lamp, ['G F in(off)'], { timeoutSeconds: 0 });
    expect(
      results.filter(({ kind }) => ['reachable', 'deadlock-free', 'property'].includes(kind)),
    ).toMatchObject(
      Array(4).fill({ verdict: 'unknown', reason: expect.stringContaining('The time limit was reached.') }),
    );
  });

  test('the time limit also ends the translation of a large model', async () => {
    const arrows = Array.from({ length: 1500 }, (_, n) => `<transition event="e${n}" target="s"/>`);
    const large = sessionOf(chart(`<state id="s">${arrows.join('')}</state>`));
    const { value } = await large.verify({ properties: ['G in(s)'], timeoutSeconds: 0 });
    expect(value.results).toMatchObject(Array(2).fill({ verdict: 'unknown', reasonCode: 'time-limit' }));
  });

  test('an engine that cannot be loaded leaves its questions unknown', async () => {
    const loadEngine = (name) =>
      name === 'nusmv' ? Promise.reject(new Error('None here.')) : host.loadEngine(name);
    const { results } = await check(only('G F in(off)', 'nusmv'), { loadEngine });
    expect(results).toMatchObject([
      { verdict: 'unknown', engine: 'nusmv', reason: expect.stringContaining('None here.') },
    ]);
  });
});

test('what a named engine does not support goes to explicit, and says so', async () => {
  const linear = { ...explicitEngine, name: 'spin', supports: ({ kind }) => kind !== 'ctl' };
  const request = { properties: ['AG EF in(on)', 'F in(on)'], engine: 'spin', propertiesOnly: true };
  const { results } = await check(request, {
    loadEngine: async (name) => (name === 'spin' ? linear : explicitEngine),
  });
  expect(results).toMatchObject([
    { verdict: 'holds', engine: 'explicit' },
    { verdict: 'fails', engine: 'spin' },
  ]);
});

test('the automatic results come first, and a small model loads one engine', async () => {
  const [partials, loaded] = [[], new Set()];
  const loadEngine = async (name) => loaded.add(name) && explicitEngine;
  for await (const report of sessionOf(lamp, {}, { loadEngine }).check({ properties: ['F in(on)'] }))
    partials.push(report.results);
  expect(partials).toEqual([partials[1].slice(0, -1), partials[1]]);
  expect([...loaded]).toEqual(['explicit']);
});

test('a second engine confirms a verdict, and a disagreement is an error', async () => {
  const { results } = await checked(lamp, ['F in(on)']);
  for (const result of [results[0], results.at(-1)]) {
    expect(await sessionOf(lamp).confirm(result, 'symbolic')).toMatchObject({
      ok: true,
      value: { id: result.id, engine: 'symbolic' },
    });
  }
  const liar = sessionOf(lamp, {}, hostWith(['nusmv'], saying({ verdict: 'holds' })));
  const contrary = await liar.confirm(results.at(-1), 'nusmv');
  expect(contrary).toMatchObject({ ok: false, diagnostics: [{ code: 'engines-disagree' }] });
});
