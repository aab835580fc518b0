import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { explicitEngine } from '../engines/explicit/explicit-engine';
import { answerByReduction } from '../engines/reductions';
import { generousLimits, runProblem } from '../engines/testing/check-answers';
import { defaultSettings } from '../model/settings';
import { lower } from '../semantics/lower';
import { withoutSliced } from '../system/slicing';
import { checked, resultOf, sourceOf, textFile } from './testing/pipeline';

// Twelve voters and a coordinator, whose queue must hold all the votes. Far more than 10^7 states.
const commit = readFileSync(new URL('./testing/twopc-12.uml', import.meta.url), 'utf8');
const sourceWith = (text: string) => sourceOf(textFile('commit.uml', text));

test('a two-phase commit passes every automatic check, and keeps its voters in agreement', async () => {
  const { results, reachableStates } = await checked(sourceWith(commit), [
    'G !(in(P3.done) && in(P7.undone))',
  ]);
  expect(results.filter(({ verdict }) => verdict !== 'holds')).toEqual([]);
  expect(reachableStates).toBeNull();
});

test('if the coordinator forgets to tell one voter of an abort, that voter is stuck', async () => {
  const { results, diagnostics } = await checked(sourceWith(commit.replace('send abort to p5; ', '')));
  const stuck = results.filter(({ kind, verdict }) => kind === 'never-stuck' && verdict !== 'holds');
  expect(stuck).toMatchObject([{ subject: 'P5', verdict: 'fails', trace: expect.anything() }]);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
});

// Ids descend from N0's 20 round the ring, and a node passes on only an id above its own. So only N0 sees its own id
// again, and it never sees a higher one. Any of the 2^19 sets of the other ids can be on its way at once.
test('an election among 20 nodes is decided, and only the highest id wins', async () => {
  const text = readFileSync(new URL('./testing/leader-20.uml', import.meta.url), 'utf8');
  const { results } = await checked(sourceOf(textFile('leader.uml', text)));
  expect(results.filter(({ verdict }) => verdict === 'unknown')).toEqual([]);
  const others = Array.from({ length: 19 }, (_, node) => `N${node + 1} leader`);
  const unreached = results.filter(({ kind, verdict }) => kind === 'reachable' && verdict === 'fails');
  expect(unreached.map(({ object, subject }) => `${object} ${subject}`).sort()).toEqual(
    ['N0 lost', ...others].sort(),
  );
  expect(resultOf({ results }, 'deadlock-free').verdict).toBe('holds');
});

function diagram(name, ...lines) {
  return textFile(`${name}.puml`, ['@startuml', `' @object ${name}`, ...lines, '@enduml'].join('\n'));
}

// The answer is sent after 1 s and waited for for 2 s, so `late` is impossible only in time. No answer comes unasked.
test.each(['reduced', 'compositional'])(
  'with timers, the %s search says only what is true in time too',
  async (search) => {
    const { model } = sourceOf(
      diagram(
        'Asker',
        '[*] --> idle',
        'idle --> waiting: go / send ask to Helper',
        'waiting --> served: answer',
        'waiting --> late: after 2s',
        'idle --> surprised: answer',
      ),
      diagram(
        'Helper',
        '[*] --> free',
        'free --> busy: ask',
        'busy --> done: after 1s / send answer to Asker',
      ),
    );
    const { system, objects } = lower(model, defaultSettings());
    const questions = ['served', 'late', 'surprised'].map((name) => ({
      kind: 'neverMarked',
      marks: objects.flatMap(({ places }) => places).find((place) => place.name === name).marks,
    }));
    const { answers } = await answerByReduction(
      explicitEngine,
      withoutSliced(system),
      questions,
      generousLimits({ search }),
    );
    expect(answers.map((answer) => answer?.verdict)).toEqual(['fails', undefined, 'holds']);
  },
);

const STAGES = 14;

/** 30 parcels pass from stage to stage. Each stage asks for the next when it has room, and a tally counts them by kind. */
function conveyor() {
  const nameAt = (place) => (place < 0 ? 'Source' : place < STAGES ? `S${place}` : 'Tally');
  const stage = (place) =>
    diagram(
      nameAt(place),
      `[*] --> off`,
      `off --> empty: start${place} / send room to ${nameAt(place - 1)}`,
      `off --> offAsked: room`,
      `offAsked --> asked: start${place} / send room to ${nameAt(place - 1)}`,
      'empty --> asked: room',
      'empty --> full: parcel',
      `asked --> empty: parcel / send parcel to ${nameAt(place + 1)}; send room to ${nameAt(place - 1)}`,
      `full --> empty: room / send parcel to ${nameAt(place + 1)}; send room to ${nameAt(place - 1)}`,
      'full --> jammed: parcel',
    );
  const kinds = ['small', 'medium', 'large', 'bulky'];
  return sourceOf(
    diagram(
      'Source',
      "' @var made: 0..30 = 0",
      '[*] --> on',
      'on --> on: room [made < 30] / made = made + 1; send parcel to S0',
    ),
    ...Array.from({ length: STAGES }, (_, place) => stage(place)),
    diagram(
      'Tally',
      ...kinds.map((kind) => `' @var ${kind}: 0..30 = 0`),
      '[*] --> asking',
      `asking --> waiting: open / send room to ${nameAt(STAGES - 1)}`,
      'waiting --> weighing: parcel',
      ...kinds.map((kind) => `weighing --> asking: is_${kind} / ${kind} = ${kind} + 1`),
      `asking --> miscounted: audit [${kinds.join(' + ')} < 0]`,
    ),
  );
}

// A parcel is sent only in answer to `room`, which a stage sends only as it becomes empty. So none jams, and an inbox
// holds at most one `parcel` and one `room`. No kind is counted more often than there are parcels.
test('a long conveyor is decided from its parts', async () => {
  const { system, objects, bounds } = lower(conveyor().model, defaultSettings());
  const entering = (name) => objects.flatMap(({ places }) => places.filter((place) => place.name === name));
  const never = [...entering('jammed').map(({ marks }) => marks), ...bounds.map(({ mark }) => [mark])];
  const possible = [...entering('full'), ...entering('weighing')].map(({ marks }) => marks);
  expect(never.length).toBeGreaterThanOrEqual(STAGES + (STAGES + 2) + 4);
  const questions = [...never, ...possible].map((marks) => ({ kind: 'neverMarked', marks }));
  const limits = generousLimits({ search: 'compositional' });
  const { answers } = await explicitEngine.answer(withoutSliced(system), questions, limits);
  expect(answers.map(({ verdict }) => verdict)).toEqual([
    ...never.map(() => 'holds'),
    ...possible.map(() => 'fails'),
  ]);
  for (let index = never.length; index < questions.length; index++)
    expect(runProblem(withoutSliced(system), questions[index], answers[index].run)).toBeUndefined();
});

// Once all parcels are through, the stages wait for ever.
test('its deadlock is told while the search goes on', async () => {
  const stop = new AbortController();
  const onFailures = (failures) => stop.abort(failures);
  const { results } = await checked(conveyor(), [], {
    onFailures,
    signal: stop.signal,
    timeoutSeconds: 20,
  }).catch((told) => told);
  expect(results).toMatchObject([{ kind: 'deadlock-free', verdict: 'fails', trace: expect.anything() }]);
});
