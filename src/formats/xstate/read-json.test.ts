import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { assign, createMachine, interpret } from 'xstate';
import { checked, findingsOf, sourceOf, textFile } from '../../checks/testing/pipeline';
import { transitionLabel } from '../../model/labels';
import { ChartRun } from '../../semantics/testing/chart-run';
import { readModelNow } from '../testing/read-now';

const readText = (text) => readModelNow([textFile('m.json', text)]);
const read = (config) => readText(JSON.stringify(config));
const labels = (config) =>
  read(config)
    .value.behaviours[0].transitions.map((transition) => transitionLabel(transition))
    .filter(Boolean);

const player = {
  id: 'player',
  predictableActionArguments: true,
  initial: 'off',
  on: { RESET: '.off' },
  states: {
    off: { on: { POWER: 'on.last', 'POWER.HARD': 'on', EJECT: 'gone' } },
    on: {
      initial: 'stopped',
      on: { POWER: 'off', STOP: '.stopped' },
      states: {
        last: { type: 'history', history: 'deep' },
        stopped: { on: { PLAY: 'playing' } },
        playing: {
          type: 'parallel',
          onDone: 'stopped',
          states: {
            audio: { initial: 'loud', states: { loud: { on: { NEXT: 'quiet' } }, quiet: { type: 'final' } } },
            video: {
              initial: 'bright',
              states: {
                bright: { on: { PLAY: 'fading', STOP: {} } },
                fading: { always: 'dark' },
                dark: { type: 'final' },
              },
            },
          },
        },
      },
    },
    gone: { type: 'final' },
  },
};

describe('XState as JSON', () => {
  it.each([
    ['as it is written', player],
    ['as an inspector sends it', createMachine(player)],
  ])('agrees with XState 4 on a machine %s', (_, definition) => {
    const events = ['POWER', 'POWER.HARD', 'PLAY', 'NEXT', 'STOP', 'RESET'];
    const { value } = read(definition);
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...events), { minLength: 8, maxLength: 14 }), (script) => {
        const [theirs, ours] = [interpret(createMachine(player)).start(), new ChartRun(value, events)];
        for (const event of script) {
          const { configuration } = theirs.send(event);
          ours.send(event);
          const leaves = configuration.filter(({ type }) => type === 'atomic' || type === 'final');
          expect(ours.configuration()).toEqual(leaves.map(({ key }) => key).sort());
        }
      }),
      { seed: 3, numRuns: 12 },
    );
  });

  const fetching = {
    id: 'fetch',
    initial: 'loading',
    context: { tries: 0 },
    states: {
      loading: {
        invoke: {
          id: 'get',
          src: 'load',
          onDone: 'ready',
          onError: [{ target: 'waiting', cond: 'mayRetry' }, 'failed'],
        },
      },
      waiting: { after: { 500: { target: 'loading', actions: assign({ tries: 1 }) } } },
      ready: { type: 'final' },
      failed: { type: 'final' },
      orphan: { type: 'final' },
    },
  };

  it.each([
    ['as they are written', fetching],
    ['as an inspector sends them', createMachine({ ...fetching, predictableActionArguments: true })],
  ])('reads delays, services and named guards %s', async (_, definition) => {
    expect(labels(definition).sort()).toEqual([
      'after 500ms / tries = 1; assign',
      'done.invoke.get',
      'error.platform.get',
      'error.platform.get [mayRetry()]',
    ]);
    const report = await checked(sourceOf(textFile('fetch.json', JSON.stringify(definition))), [], {
      engine: 'explicit',
    });
    expect(findingsOf(report)).toEqual(['reachable orphan']);
  });

  it('keeps inline guards apart', () => {
    const config = {
      initial: 'a',
      states: {
        a: {
          on: {
            E: [
              { guard: { type: 'guard' }, target: 'a' },
              { guard: { type: 'guard' }, target: 'a', reenter: true },
            ],
          },
        },
      },
    };
    expect(labels(config)).toEqual(['E [guard(1)]', 'E [guard(2)]']);
  });

  it.each([
    ['{"states": {"a": "[Object]"}}', 'truncated-definition', /serializationDepthLimit/],
    ['{"states": {"idle": {"on": {"E": "idel"}}}, "initial": "idle"}', 'dangling-reference', /"idel"/],
    ['{"name": "package"}', 'no-behaviour', /states/],
    ['{"states": ', 'malformed-json', /JSON/],
  ])('refuses %s', (text, code, message) => {
    expect(readText(text)).toMatchObject({
      ok: false,
      diagnostics: [{ code, message: expect.stringMatching(message) }],
    });
  });

  it('answers any JSON with a model or a diagnostic', () => {
    const key = fc.constantFrom(
      'states',
      'on',
      'a',
      'initial',
      'type',
      'target',
      'after',
      'invoke',
      'always',
      'history',
      'entry',
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('a', '.a', '#x', 'parallel', 'history', 'final', null, 1, []),
        fc.dictionary(key, tie('value'), { maxKeys: 4 }),
      ),
    }));
    fc.assert(
      fc.property(value, value, (a, b) => {
        const outcome = read({ ...Object(b), states: { a } });
        expect(outcome.ok || outcome.diagnostics.length > 0).toBe(true);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
