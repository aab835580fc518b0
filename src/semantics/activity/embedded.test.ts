import { describe, expect, it } from 'vitest';
import { findingsOf, resultOf } from '../../checks/testing/pipeline';
import { activity, variables } from './testing/diagrams';
import { checkOf, machine, verdictsOf } from './testing/verdicts';

const runs = (id) => [{ kind: 'activity', activity: id }];
const counter = variables({ n: '0..9' });

describe('an activity as a state’s do', () => {
  const parts = [
    machine(
      'm',
      ['busy > done', 'busy > stopped: cancel', 'stopped > busy: again / n = 0', 'done > final: quit'],
      { busy: { doActivity: runs('work') } },
      counter,
    ),
    activity('work', ['start > One > Two > end'], { One: 'n++', Two: 'n++' }),
  ];

  it('completes the state when it ends', async () => {
    expect(await verdictsOf(parts, ['in(done) -> n == 2', 'G (in(busy) -> F !in(busy))'])).toEqual([
      'holds',
      'holds',
    ]);
  });

  it('stops when the state is left, and starts afresh', async () => {
    const properties = [
      'EF (in(stopped) && n == 1)',
      'in(One) || in(Two) -> in(busy)',
      'G (in(stopped) && n == 1 -> X n <= 1)',
      'n <= 2',
    ];
    expect(await verdictsOf(parts, properties)).toEqual(['holds', 'holds', 'holds', 'holds']);
  });

  it('can accept an event of its object', async () => {
    const accept = { kind: 'acceptEvent', triggers: [{ kind: 'event', name: 'go' }] };
    const waiting = [
      machine('m', ['busy > final'], { busy: { doActivity: runs('work') } }),
      activity('work', ['start > Wait > end'], { Wait: accept }),
    ];
    expect(await verdictsOf(waiting, ['!in(final) W received(go)', 'EF in(final)'])).toEqual([
      'holds',
      'holds',
    ]);
  });
});

describe('an activity within one step', () => {
  const looping = (limit) =>
    activity('body', [`start > merge > Add > decide [n < ${limit}] > merge`, 'decide [else] > end'], {
      Add: 'n++',
    });

  it('is the body of an operation', async () => {
    const type = {
      id: 'C',
      name: 'C',
      superclasses: [],
      connectors: [],
      ...counter,
      operations: [{ id: 'f', name: 'fill', parameters: [], stereotypes: [], body: runs('body') }],
    };
    const model = {
      classes: [type],
      behaviours: [machine('m', ['a > final: go / fill()'], {}, { owner: 'C' }), looping(3)],
    };
    const report = await checkOf(model, ['n == 0 || n == 3', 'EF n == 3']);
    expect(findingsOf(report)).toEqual([]);
    expect(report.results.flatMap(({ assumptions }) => assumptions)).toEqual([]);
  });

  it('says so when a loop is longer than it follows', async () => {
    const report = await checkOf(
      [machine('m', ['a > final: go'], { a: { entry: runs('body') } }, counter), looping(9)],
      ['n < 9'],
    );
    expect(resultOf(report, 'property').assumptions).toEqual([expect.stringContaining('8 rounds')]);
  });

  it('finds a decision with no way out', async () => {
    const parts = [
      machine('m', ['a > final: go'], { a: { entry: runs('body') } }, counter),
      activity('body', ['start > decide [n > 0] > end']),
    ];
    expect(resultOf(await checkOf(parts), 'assertion')).toMatchObject({
      verdict: 'fails',
      element: 'body/decide',
    });
  });
});
