import { describe, expect, it } from 'vitest';
import { readModelNow } from '../formats/testing/read-now';
import { hasCorpus } from '../formats/testing/corpus';
import { withCompanions, xmiModels } from '../formats/testing/xmi-corpus';
import { checkOf, machine, verdictsOf } from '../semantics/activity/testing/verdicts';
import { interaction } from '../semantics/interaction/testing/diagrams';
import { findingsOf, resultOf } from './testing/pipeline';

const alone = (items) => checkOf([interaction('d', items)]);
const events = ({ steps }) =>
  steps.flatMap(({ markMeanings }) =>
    markMeanings.flatMap(({ kind, event }) => (event ? [`${kind === 'sent' ? '!' : '?'}${event}`] : [])),
  );

describe('a sequence diagram on its own', () => {
  it('has an operand and a message that can never occur', async () => {
    expect(findingsOf(await alone([['alt', ['[1 > 2]', 'A>B m'], ['[else]', 'A>B n']]]))).toEqual([
      'reachable alt [1 > 2]',
      'reachable m',
    ]);
  });

  it.each([
    ['fails', ['A>B a', ['neg', ['A>B b']], 'A>B b']],
    ['holds', ['A>B a', ['neg', ['A>B b']], 'B>A ok', 'A>B b']],
    ['fails', [['alt', ['A>B a', ['neg', ['B>A b']]], ['A>B a', 'B>A b']]]],
    ['holds', [['alt', ['A>B a', ['neg', ['B>A b']]], ['A>B c', 'B>A b']]]],
    ['fails', [['alt', ['A>B a', ['assert', ['B>A b']]], ['A>B a', 'B>A c']]]],
    ['fails', [['alt', ['A>B a', ['assert', ['B>A b']]], ['A>B a']]]],
    ['holds', [['alt', ['A>B a', ['assert', ['B>A b']]], ['A>B d', 'B>A c']]]],
    ['holds', [['loop', ['A>B a', ['assert', ['A>B b']]]], 'A>B c']],
    ['holds', [['opt', [['assert', ['A>B a', 'B>A b']]]], 'A>B c']],
    ['holds', [['par', ['A>B a', ['assert', ['B>A b']]], ['B>A c']]]],
  ])('%s on the neg or assert of %j', async (verdict, items) => {
    expect(resultOf(await alone(items), 'assertion').verdict).toBe(verdict);
  });

  it('warns of a race only between signals that nothing orders', async () => {
    const races = async (items) => (await alone(items)).warnings.map(({ code }) => code);
    expect(await races(['A>C first', 'B>C second'])).toEqual(['race']);
    expect(await races(['A>C first', 'C>B go', 'B>C second'])).toEqual([]);
    expect(await races(['A>C first', 'A>C second'])).toEqual([]);
    expect(await races([['par', ['A>C first'], ['B>C second']]])).toEqual([]);
    expect(await races([['alt', ['A>B x', 'B>C first'], ['A>C second']]])).toEqual([]);
    expect(await races(['A>>B call', 'B>>C first', 'A>>C second'])).toEqual([]);
  });

  it('shows the run in which lifelines that choose alone get stuck', async () => {
    const { warnings } = await alone([['alt', ['A>B a', 'B>A b'], ['B>A c']]]);
    expect(warnings).toMatchObject([{ code: 'non-local-choice' }]);
    expect(events(warnings[0].trace).sort()).toEqual(['!a', '!c']);
    expect((await alone([['alt', ['A>B a', 'B>A b'], ['A>B c']]])).warnings).toEqual([]);
  });

  it('says when a sender could run further ahead than is followed', async () => {
    const doubts = async (body) => resultOf(await alone([['loop', body]]), 'deadlock-free').assumptions;
    expect(await doubts(['A>B a'])).toEqual([expect.stringContaining('at most 3 rounds')]);
    expect(await doubts(['A>B a', 'B>A b'])).toEqual([]);
  });

  it('points at a fragment with no operand, and still gives verdicts', async () => {
    const report = await alone(['A>B m', ['alt']]);
    expect(report.diagnostics).toMatchObject([{ code: 'empty-fragment', position: { file: 'd' } }]);
    expect(findingsOf(report)).toEqual([]);
  });
});

describe('a sequence diagram against state machines', () => {
  const machines = [
    machine('Door', [
      'shut > asking: push / send ask',
      'asking > open: grant / send opened',
      'asking > shut: deny',
      'open > shut: pull',
    ]),
    machine('Guard', [
      'idle > deciding: ask',
      'deciding > idle: nod / send grant',
      'deciding > idle: frown / send deny',
    ]),
  ];
  const against = async (items, options) => {
    const { results } = await checkOf([...machines, interaction('d', items)], [], options);
    return results.filter(({ subject }) => /^scenario|state machines/.test(subject)).at(-1);
  };
  const asking = ['User>Door push', 'Door>Guard ask'];

  it.each(['explicit', 'symbolic'])('gives a witness on %s', async (engine) => {
    const { verdict, trace } = await against([...asking, 'Guard>Door grant', 'Door>User opened'], { engine });
    expect([verdict, events(trace)]).toEqual([
      'holds',
      ['?push', '!ask', '?ask', '?nod', '!grant', '?grant', '!opened'],
    ]);
  });

  it('names the first message that cannot happen', async () => {
    const { verdict, explanation, trace } = await against([
      ...asking,
      'Guard>Door deny',
      'Door>User opened',
      'User>Door push',
      'Guard>Door grant',
    ]);
    expect([verdict, explanation[0], events(trace).at(-1)]).toEqual([
      'fails',
      expect.stringContaining('opened from Door to User'),
      '?deny',
    ]);
  });

  it('binds a lifeline by its class, and may begin in the middle of a run', async () => {
    expect((await against(['front:Door>User opened', 'User>front pull'])).verdict).toBe('holds');
  });

  it('takes a special signal for the general one that the diagram draws', async () => {
    const signals = [{ id: 'Fire', name: 'Fire', parameters: [], generals: ['Alarm'] }];
    const behaviours = [
      machine('Sensor', ['idle > hot: heat / send Fire']),
      machine('Panel', ['armed > ringing: Alarm']),
      interaction('d', ['User>Sensor heat', 'Sensor>Panel Alarm']),
    ];
    expect(resultOf(await checkOf({ behaviours, signals }), 'reachable', 'scenario d').verdict).toBe('holds');
  });

  it('rests on the values that are not compared, and on what was left out of the diagram', async () => {
    const diagram = { ...interaction('d', asking), omissions: [{ text: 'A message is left out.' }] };
    diagram.messages[0].arguments = ['1'];
    const { assumptions } = resultOf(await checkOf([...machines, diagram]), 'reachable', 'scenario d');
    expect(assumptions.toSorted()).toEqual(['A message is left out.', expect.stringContaining('arguments')]);
  });

  it('lets host code send what its machine does not, and says so', async () => {
    const parts = [
      machine('Pump', ['off > on: start / startMotor()']),
      interaction('d', ['User>Pump start', 'Pump>Log started']),
    ];
    expect(resultOf(await checkOf(parts), 'reachable', 'scenario d')).toMatchObject({
      verdict: 'holds',
      assumptions: [expect.stringContaining('started')],
    });
  });

  it('lets a lost message go to anyone', async () => {
    expect((await against(['Guard>Door deny', 'User>Door push', 'Door> ask'])).verdict).toBe('holds');
  });

  it('finds a forbidden scenario, or proves that it never happens', async () => {
    expect((await against([...asking, ['neg', ['Guard>Door deny']]])).verdict).toBe('fails');
    expect((await against([['neg', [...asking, 'Door>Guard ask']], 'Guard>Door deny'])).verdict).toBe(
      'holds',
    );
  });

  it('checks that what an assert demands follows', async () => {
    expect((await against(['Guard>Door grant', ['assert', ['Door>User opened']]])).verdict).toBe('holds');
    expect((await against([...asking, ['assert', ['Guard>Door grant']]])).verdict).toBe('fails');
  });

  it('passes over what ignore lists, and heeds what consider lists', async () => {
    const twice = ['User>Door push', 'User>Door push'];
    expect((await against(twice)).verdict).toBe('holds');
    expect((await against([['consider push ask', twice]])).verdict).toBe('fails');
    expect((await against([...twice, 'Door>Guard ask'])).verdict).toBe('fails');
    expect((await against([['ignore ask', twice], 'Door>Guard ask'])).verdict).toBe('holds');
  });

  it('leaves properties about the machines alone', async () => {
    const parts = [...machines, interaction('d', ['Door>User opened'])];
    expect(await verdictsOf(parts, ['G (sent(opened) -> in(open))'])).toEqual(['holds']);
  });
});

describe.skipIf(!hasCorpus)('the activities and interactions of real files', () => {
  // Worked out from the files: actions that no edge leads to, an action that feeds itself while it forks,
  // and edges of weight 9,000 and 1,000 that are offered one token.
  const expected = {
    'enterprise-architect/besasm-use-cases-xmi11.xml': [
      'reachable Action1',
      'reachable Choose Type',
      'reachable Entry Point from Add Element',
    ],
    'umbrello/hp15c-xmi21.xmi': ['reachable POT10()', 'reachable POT10()'],
    'modelio/course-activity.xmi': ['reachable Action'],
    'visual-paradigm/all-diagrams.xmi': [
      'reachable AcceptEventAction',
      'reachable Activity1',
      expect.stringMatching(/^within-bounds tokens do not pile up/),
    ],
  };

  it.each(
    xmiModels.filter(({ activities, interactions }) => activities + interactions > 0).map(({ file }) => file),
  )('get verdicts in %s', { timeout: 120_000 }, async (file) => {
    const model = readModelNow(withCompanions(file)).value;
    const behaviours = model.behaviours.filter(({ kind }) => kind !== 'stateMachine');
    const report = await checkOf({ ...model, behaviours, instances: [] });
    expect(report.results.length).toBeGreaterThan(0);
    expect(findingsOf(report, ({ causedBy }) => !causedBy)).toEqual(expected[file] ?? []);
  });
});
