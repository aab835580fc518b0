import { describe, expect, it } from 'vitest';
import { findingsOf, resultOf } from '../../checks/testing/pipeline';
import { activity, variables } from './testing/diagrams';
import { checkOf, verdictsOf } from './testing/verdicts';

const findings = async (...behaviours) => findingsOf(await checkOf(behaviours), ({ causedBy }) => !causedBy);

describe('the token game', () => {
  it('runs a body as the token arrives, and stays in the final node', async () => {
    const counting = activity(
      'a',
      ['start > merge > Add > decide [n < 3] > merge', 'decide [else] > end'],
      { Add: 'n++' },
      variables({ n: 'int' }),
    );
    expect(await findings(counting)).toEqual([]);
    expect(
      await verdictsOf([counting], ['in(Add) -> n > 0', 'F G (in(end) && n == 3 && terminated)']),
    ).toEqual(['holds', 'holds']);
  });

  it.each(['explicit', 'symbolic'])(
    'lets the branches of a fork run in either order, and joins them, on %s',
    async (engine) => {
      const racing = activity(
        'a',
        ['start > fork > A > join > C > end', 'fork > B > join'],
        { A: 'x = 1; n++', B: 'x = 2; n++' },
        variables({ x: 'int', n: 'int' }),
      );
      const properties = [
        'in(C) -> x == 1',
        'in(C) -> x == 2',
        'in(C) -> n == 2',
        'EF (in(A) && in(B))',
        'F in(C)',
      ];
      expect(await verdictsOf([racing], properties, { engine })).toEqual([
        'fails',
        'fails',
        'holds',
        'holds',
        'holds',
      ]);
    },
  );

  it('has one finding for all that lies behind a decision which nothing leads to', async () => {
    const flows = ['start > A > stop', 'decide [yes] > B > C > end', 'decide [no] > A'];
    const { results } = await checkOf([activity('a', flows)]);
    const causes = results.filter(({ verdict, causedBy }) => verdict === 'fails' && !causedBy);
    expect(causes).toMatchObject([{ explanation: ['It lies behind a node that no arrow leads to.'] }]);
  });

  it('ends every token at an activity final, and one at a flow final', async () => {
    const ending = (final) => [activity('a', [`start > fork > ${final}`, 'fork > A > stop2'])];
    expect(await verdictsOf(ending('end'), ['F in(A)', 'EF in(A)'])).toEqual(['fails', 'holds']);
    expect(await verdictsOf(ending('stop'), ['F in(A)', 'F terminated'])).toEqual(['holds', 'holds']);
  });

  it('is fair to each token, and not to choices', async () => {
    const spinning = activity('a', [
      'start > fork > merge > Spin > decide > merge',
      'decide > Leave',
      'fork > A > B',
    ]);
    expect(await verdictsOf([spinning], ['F in(B)', 'F in(Leave)'])).toEqual(['holds', 'fails']);
  });

  it('waits for a called activity, whose final node ends only that', async () => {
    const inner = activity(
      'inner',
      ['start > Add > end'],
      { Add: 'local++; total += local' },
      variables({ local: 'int' }),
    );
    const call = { kind: 'call', callee: 'inner' };
    const outer = activity(
      'outer',
      ['start > First > Second > Last > end'],
      { First: call, Second: call },
      variables({ total: 'int' }),
    );
    expect(await findings(outer, inner)).toEqual([]);
    expect(
      await verdictsOf(
        [outer, inner],
        ['F in(Last)', 'in(Last) -> total == 2', 'in(Add) -> in(First) || in(Second)'],
      ),
    ).toEqual(['holds', 'holds', 'holds']);
  });

  it('says that it does not follow a recursive call', async () => {
    const report = await checkOf([
      activity('a', ['start > Again > end'], { Again: { kind: 'call', callee: 'a' } }),
    ]);
    expect(resultOf(report, 'deadlock-free')).toMatchObject({
      verdict: 'holds',
      assumptions: [expect.stringContaining('within itself')],
    });
  });

  it('keeps the answer to a free guard until an action could change it', async () => {
    const asking = (between) =>
      activity('a', [
        `start > decide1 [is ready] > ${between} > decide2 [is ready] > A`,
        'decide1 [else] > end',
        'decide2 [else] > B',
      ]);
    expect(await findings(asking('merge'))).toEqual(['fires decide2 → B [else]']);
    expect(await findings(asking('Work'))).toEqual([]);
  });

  it('reads [true] beside [false] as the answers to a question', async () => {
    expect(await findings(activity('a', ['start > decide [true] > A', 'decide [false] > B']))).toEqual([]);
  });

  it('keeps a signal until an action accepts it', async () => {
    const accept = (name) => ({ kind: 'acceptEvent', triggers: [{ kind: 'event', name }] });
    const send = (signal) => ({ kind: 'sendSignal', signal });
    const both = [
      activity('a', ['start > One > Two > end'], { One: send('one'), Two: send('two') }),
      activity('b', ['start > Two > One > Done > end'], { One: accept('one'), Two: accept('two') }),
    ];
    expect(await findings(...both)).toEqual([]);
    expect(await verdictsOf(both, ['F in(Done)'])).toEqual(['holds']);
  });

  it('can send a signal to itself', async () => {
    const details = {
      Send: { kind: 'sendSignal', signal: 'go' },
      Take: { kind: 'acceptEvent', triggers: [{ kind: 'event', name: 'go' }] },
    };
    expect(await verdictsOf([activity('a', ['start > Send > Take > end'], details)], ['F in(end)'])).toEqual([
      'holds',
    ]);
  });

  it('lets a listener interrupt at any time, with no flood of tokens', async () => {
    const listening = activity('a', ['start > A > end', 'Ping > Pong'], {
      Ping: { kind: 'acceptEvent', triggers: [{ kind: 'event', name: 'ping' }] },
    });
    expect(await findings(listening)).toEqual([]);
  });

  it('lets every timer fire, in either order since the moves before them take time', async () => {
    const after = (text) => ({ kind: 'acceptEvent', triggers: [{ kind: 'time', delay: { text } }] });
    const waiting = activity('a', ['start > fork > Slow > A', 'fork > Quick > B'], {
      Slow: after('2s'),
      Quick: after('1s'),
    });
    expect(await verdictsOf([waiting], ['F in(A)', '!in(A) W in(B)', '!in(B) W in(A)'])).toEqual([
      'holds',
      'fails',
      'fails',
    ]);
  });
});

describe('the automatic checks of an activity', () => {
  it('find an action that never runs', async () => {
    const report = await checkOf([
      activity(
        'a',
        ['start > decide [n > 0] > Never > end', 'decide [else] > end'],
        {},
        variables({ n: 'int' }),
      ),
    ]);
    expect(findingsOf(report)).toEqual(['fires decide → Never [n > 0]', 'reachable Never']);
  });

  it('find a join that waits for ever, even while another token goes on', async () => {
    const flows = [
      'start > fork > decide > A > join > end',
      'decide > B > join',
      'fork > merge > Spin > merge',
    ];
    const report = await checkOf([activity('a', flows)]);
    expect(resultOf(report, 'deadlock-free').verdict).toBe('holds');
    expect(resultOf(report, 'never-stuck', 'a token at join')).toMatchObject({
      verdict: 'fails',
      element: 'a/join',
    });
  });

  it('find tokens that pile up, and no pile where forks only meet', async () => {
    expect(await findings(activity('a', ['start > merge > fork > merge', 'fork > Slow']))).toEqual([
      expect.stringMatching(/^within-bounds tokens do not pile up/),
    ]);
    expect(
      await findings(
        activity('a', [
          'start > fork1 > merge > fork2 > merge2 > A',
          'fork1 > merge',
          'fork1 > merge',
          'fork2 > merge2',
        ]),
      ),
    ).toEqual([]);
    expect(
      await findings(activity('a', ['start > merge > fork > A > join > merge', 'fork > B > join'])),
    ).toEqual([]);
  });

  it('find a decision with no way out', async () => {
    const flows = ['start > Pick > decide [n < 1] > end', 'decide [n > 1] > end'];
    const report = await checkOf([
      activity('a', flows, { Pick: 'if :: n = 0 :: n = 1 :: n = 2 fi' }, variables({ n: 'int' })),
    ]);
    const { verdict, trace } = resultOf(report, 'never-stuck', 'a token at decide');
    expect([verdict, trace.steps.at(-1).objects[0].attributes[0].value]).toEqual(['fails', '1']);
  });

  it('read a loop into an action as a merge, and say that UML would not', async () => {
    const report = await checkOf([activity('a', ['start > A > decide > A', 'decide > end'])]);
    expect(report.diagnostics).toMatchObject([{ code: 'implicit-join', element: 'a/A' }]);
    expect(resultOf(report, 'deadlock-free').assumptions).toHaveLength(1);
  });

  it('join at an action whose edges do hold tokens together', async () => {
    const joining = activity('a', ['start > A > B > D', 'A > C > D'], { D: 'n++' }, variables({ n: 'int' }));
    expect(await verdictsOf([joining], ['n <= 1', 'F n == 1'])).toEqual(['holds', 'holds']);
  });

  it('take an object that nothing produces to be at hand, and say so', async () => {
    const report = await checkOf([activity('a', ['start > A > object1 > B > end', 'object2 > B'])]);
    expect(findingsOf(report)).toEqual([]);
    expect(report.assumptions.map(({ text }) => text)).toEqual([expect.stringContaining('always at hand')]);
  });

  it('point at what is broken, and still give verdicts', async () => {
    const broken = activity('a', ['A > B']);
    broken.edges.push({ id: 'loose', name: '', kind: 'control', source: 'a/B', target: 'nowhere' });
    const report = await checkOf([broken]);
    expect(report.diagnostics.map(({ code, element }) => [code, element])).toEqual([
      ['dangling-edge', 'loose'],
      ['no-initial-node', 'a/A'],
    ]);
    expect(resultOf(report, 'reachable', 'B').verdict).toBe('holds');
  });
});
