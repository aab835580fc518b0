import { expect, test } from 'vitest';
import { machine, model, type } from '../semantics/testing/machines';
import { checked, findingsOf, resultOf } from './testing/pipeline';

const roots = ({ causedBy }) => !causedBy;

/** Objects A and B, which know each other as `other`. Each is given as its states and its transitions. */
function pair(a, b) {
  const owned = (name, [states, ...transitions]) => ({
    ...machine(name, states, transitions),
    id: `${name} machine`,
    owner: name,
  });
  const classes = [type('A', { other: 'B' }), type('B', { other: 'A' })];
  return { kind: 'model', model: model([owned('A', a), owned('B', b)], { classes }) };
}

const peer = (name) => [
  `idle${name} asking${name}`,
  `idle${name} -> asking${name}: want / send request to other`,
  `idle${name} -> idle${name}: request / send grant to other`,
  `asking${name} -> idle${name}: grant`,
];

test('a deadlock says what each object waits for, and both stuck objects fold under it', async () => {
  const report = await checked(pair(peer('A'), peer('B')));
  expect(findingsOf(report)).toEqual(['deadlock-free A and B', 'never-stuck A', 'never-stuck B']);
  expect(findingsOf(report, roots)).toEqual(['deadlock-free A and B']);
  const { explanation, remedy } = resultOf(report, 'deadlock-free');
  expect(explanation.slice(1)).toEqual(['A waits in askingA for grant.', 'B waits in askingB for grant.']);
  expect(remedy).toBeUndefined();
});

test('an object is stuck while the other goes on, and that is no deadlock', async () => {
  const report = await checked(
    pair(
      ['idle asking', 'idle -> asking: want / send request to other', 'asking -> idle: grant'],
      [
        'awake asleep',
        'awake -> awake: request / send grant to other',
        'awake -> asleep: doze',
        'asleep -> awake: wake',
      ],
    ),
  );
  expect(findingsOf(report)).toEqual(['never-stuck A']);
  const { explanation, trace } = resultOf(report, 'never-stuck', 'A');
  expect(explanation).toContain('A waits in asking for grant.');
  expect(trace.steps.at(-1).summary).toBe('B receives request and takes no transition');
});

test('a full queue between objects is a cut, and one of a set size is offered more room where that is enough', async () => {
  const flood = pair(['a', 'a -> a: press / send ping to other'], ['b', 'b -> b: ping']);
  const overflowOf = ({ results }) => results.find(({ verdict }) => verdict === 'fails');
  const first = await checked(flood);
  expect(findingsOf(first)).toEqual([expect.stringMatching(/^within-bounds .*B.*4/)]);
  expect(overflowOf(first).trace.loopStart).toBe(0);
  expect(overflowOf(first).remedy).toBeUndefined();
  const burst = pair(
    ['a done', `a -> done: press / ${'send ping to other; '.repeat(6)}`, 'done -> done: idle'],
    ['b', 'b -> b: ping'],
  );
  expect(overflowOf(await checked(burst, [], { settings: { queues: { B: 4 } } })).remedy.label).toBe(
    'Let the queue of B hold 8',
  );
});

test('a transition that waits for an event folds under the dead one that would send it', async () => {
  const report = await checked(
    pair(
      ['a', 'a -> a: tick', 'a -> a: press [false] / send ping to other'],
      ['b c', 'b -> b: tock', 'b -> c: ping', 'c -> b: tock'],
    ),
  );
  const [cause, ...others] = report.results.filter((result) => result.verdict === 'fails' && roots(result));
  expect([cause.subject, others]).toEqual([expect.stringContaining('press'), []]);
  expect(resultOf(report, 'reachable', 'c').causedBy).toBe(cause.id);
});

test('among many objects, each stuck one still gets its run', async () => {
  const names = Array.from({ length: 10 }, (_, index) => `P${index}`);
  const machines = names.map((name, index) => {
    const moves =
      index === 0 ? ['a -> b: quit / n = next.n'] : ['a -> b: look / n = next.n', 'b -> a: again [n == 0]'];
    return { ...machine(name, 'a b', moves), id: `${name} machine`, owner: name };
  });
  const classes = names.map((name, index) => type(name, { n: '0..1', next: names[(index + 1) % 10] }));
  const report = await checked({ kind: 'model', model: model(machines, { classes }) });
  expect(findingsOf(report)).toEqual(['never-stuck P0']);
  expect(resultOf(report, 'deadlock-free').subject).toBe('P0, P1 and 8 other objects');
  expect(resultOf(report, 'never-stuck', 'P0').trace.run.moves).toHaveLength(1);
});

test('a model with nothing to check is an error, not a success', async () => {
  const { results, diagnostics } = await checked({
    kind: 'model',
    model: model([], { classes: [type('A')] }),
  });
  expect([results, diagnostics]).toMatchObject([[], [{ severity: 'error', code: 'nothing-to-check' }]]);
});
