import { describe, expect, test } from 'vitest';
import {
  chartText,
  checked,
  findingsOf,
  propertyResult,
  resultOf,
  sourceOf,
  textFile,
  unreachableIn,
} from './testing/pipeline';
import { machines, timedModel } from './testing/timed-models';

const DELIVERED = 'G (in(waiting) -> F in(ready))';
const fairness = (strong, off = []) => ({ fairness: { off, extra: [], strong } });
const charts = (bodies) =>
  sourceOf(
    ...Object.entries(bodies).map(([name, body]) => textFile(`${name}.scxml`, chartText(body, {}, name))),
  );
const summariesOf = ({ trace }) => trace.steps.map(({ summary }) => summary).join('\n');

describe('strong fairness', () => {
  const protocol = (receiver) => timedModel(['sender.scxml', 'channel.scxml', `receiver-${receiver}.scxml`]);

  test.each(['explicit', 'symbolic'])(
    'tells the fixed alternating-bit protocol from the faulty one, on the %s engine',
    async (engine) => {
      const options = { engine, settings: fairness(['frame', 'ack']) };
      expect(await propertyResult(protocol('fixed'), DELIVERED, options)).toMatchObject({
        verdict: 'holds',
        engine,
      });
      expect(await propertyResult(protocol('faulty'), DELIVERED, options)).toMatchObject({
        verdict: 'fails',
        engine,
      });
    },
  );

  test('is offered where it removes the failure, and not where it does not', async () => {
    const { verdict, remedy } = await propertyResult(protocol('fixed'), DELIVERED);
    expect(verdict).toBe('fails');
    expect((await propertyResult(protocol('fixed'), DELIVERED, { settings: remedy.settings })).verdict).toBe(
      'holds',
    );
    expect((await propertyResult(protocol('faulty'), DELIVERED)).remedy).toBeUndefined();
  });

  test('does not force a timer that is never due, but does a choice that a timer makes', async () => {
    const outrun = machines({ M: '[*] --> a\na --> a: after 1s\na --> b: after 2s' });
    const settings = fairness(['a → b after 2s']);
    const report = await checked(outrun, ['F in(b)'], { settings });
    expect([report.diagnostics, resultOf(report, 'property').verdict]).toEqual([[], 'fails']);
    const choosing = machines({ M: '[*] --> a\na --> a: after 2s\na --> b: after 2s' });
    expect((await propertyResult(choosing, 'F in(b)')).verdict).toBe('fails');
    expect((await propertyResult(choosing, 'F in(b)', { settings })).verdict).toBe('holds');
  });

  test('outside events cannot keep an object from its queue for ever', async () => {
    const source = charts({
      A: '<final id="a"><onentry><send event="ping"/></onentry></final>',
      B: `<state id="idle"><transition event="poke" target="busy"/><transition event="ping" target="pinged"/></state>
          <state id="busy"><transition target="idle"/></state><final id="pinged"/>`,
    });
    expect((await propertyResult(source, 'F in(pinged)')).verdict).toBe('holds');
  });
});

describe('a channel', () => {
  const pair = machines({
    Sender:
      '[*] --> first\nfirst --> second: after 0s / send a to Receiver\nsecond --> [*]: after 1s / send b to Receiver',
    Receiver:
      '[*] --> none\nnone --> gotA: a\nnone --> onlyB: b\ngotA --> both: b\ngotA --> twice: a\nonlyB --> swapped: a',
  });

  test.each([
    [{}, ['onlyB', 'swapped', 'twice']],
    [{ loses: true }, ['swapped', 'twice']],
    [{ duplicates: true }, ['onlyB', 'swapped']],
    [{ delay: '0ms..5s' }, ['onlyB', 'swapped', 'twice']],
    [{ delay: '0ms..999ms', reorders: true }, ['onlyB', 'swapped', 'twice']],
    [{ delay: '0ms..1s', reorders: true }, ['twice']],
  ])('with %j leaves %j unreachable', async (channel, unreachable) => {
    expect(unreachableIn(await checked(pair, [], { settings: { channels: { Receiver: channel } } }))).toEqual(
      unreachable,
    );
  });

  test.each([
    [{ loses: true }, 'onlyB', 'the channel to Receiver loses a'],
    [{ duplicates: true }, 'twice', 'the channel to Receiver duplicates a'],
    [
      { delay: '0ms..1s', reorders: true },
      'swapped',
      'The channel to Receiver delivers b ahead of an earlier message',
    ],
  ])('with %j shows its fault in the trace', async (channel, state, words) => {
    expect(
      summariesOf(
        await propertyResult(pair, `!in(${state})`, { settings: { channels: { Receiver: channel } } }),
      ),
    ).toContain(words);
  });

  test('adds its delay to a time bound', async () => {
    const settings = { channels: { Receiver: { delay: '10ms..200ms' } } };
    const result = await propertyResult(pair, 'F[0,1s] in(both)', { settings });
    expect([result.tightestBound.milliseconds, result.assumptions]).toEqual([1200, []]);
  });

  test('without a delay is said to be instant, where a verdict needs that', async () => {
    const { verdict, assumptions } = await propertyResult(pair, 'F[0,1s] in(both)');
    expect([verdict, assumptions]).toEqual(['holds', [expect.stringContaining('take no time')]]);
    expect((await propertyResult(pair, '!in(swapped)')).assumptions).toEqual([]);
  });

  test('that loses delivers in the end what is sent again and again', async () => {
    const source = machines({
      Sender: '[*] --> s\ns --> s: after 1s / send a to Receiver',
      Receiver: '[*] --> none\nnone --> got: a\ngot --> got: a',
    });
    const channels = { Receiver: { loses: true } };
    expect((await propertyResult(source, 'F in(got)', { settings: { channels } })).verdict).toBe('holds');
    const unfair = { channels, ...fairness([], ['Receiver channel keeps a']) };
    expect((await propertyResult(source, 'F in(got)', { settings: unfair })).verdict).toBe('fails');
  });

  const burst = machines({
    Sender:
      '[*] --> s0\ns0 --> s1: / send a to Receiver\ns1 --> s2: / send a to Receiver\ns2 --> s3: / send b to Receiver',
    Receiver: '[*] --> r0\nr0 --> r1: a\nr1 --> r2: a\nr2 --> r3: b',
  });
  const full = (whenFull) => ({
    settings: { queues: { Receiver: 1 }, channels: { Receiver: { whenFull } } },
  });

  test('that is full may drop a message, or hold its sender up', async () => {
    expect(summariesOf(await propertyResult(burst, 'F in(r3)', full('drop')))).toContain('is full and drops');
    expect(await propertyResult(burst, 'F in(r3)', full('block'))).toMatchObject({
      verdict: 'holds',
      assumptions: [],
    });
    expect((await propertyResult(burst, '!(in(s3) && in(r0))', full('block'))).verdict).toBe('holds');
    expect((await propertyResult(burst, '!(in(s3) && in(r0))')).verdict).toBe('fails');
  });

  test('that matches nothing, or whose delay cannot be read, is pointed out', async () => {
    const { diagnostics } = await checked(pair, [], {
      settings: { channels: { Reciever: {}, Receiver: { delay: 'soon' } } },
    });
    expect(diagnostics.map(({ code }) => code)).toEqual(['unmatched-setting', 'unreadable-setting']);
  });
});

describe('a queue between objects', () => {
  const taker = '<state id="t"><transition event="vote"/></state>';

  test('grows to what the model needs', async () => {
    const report = await checked(
      charts({
        Giver: `<final id="g"><onentry>${'<send event="vote"/>'.repeat(12)}</onentry></final>`,
        Taker: taker,
      }),
    );
    expect(findingsOf(report, ({ kind }) => kind === 'within-bounds')).toEqual([]);
  });

  test('that grows without end is shown with its loop, and no longer queue is offered', async () => {
    const giver = '<state id="g"><transition event="press"><send event="vote"/></transition></state>';
    const result = resultOf(await checked(charts({ Giver: giver, Taker: taker })), 'within-bounds');
    expect(result).toMatchObject({
      verdict: 'fails',
      subject: 'the queue of Taker holds at most 4',
      trace: { loopStart: 0 },
    });
    expect([result.explanation[0], result.remedy]).toEqual([
      expect.stringContaining('grows without end'),
      undefined,
    ]);
  });

  test('keeps a capacity that the user has set', async () => {
    const source = charts({
      Giver: `<final id="g"><onentry>${'<send event="vote"/>'.repeat(3)}</onentry></final>`,
      Taker: taker,
    });
    expect(
      resultOf(await checked(source, [], { settings: { queues: { Taker: 2 } } }), 'within-bounds').verdict,
    ).toBe('fails');
  });
});

test('a verdict that needs time to stand still for ever says so', async () => {
  const source = charts({
    A: '<state id="a"><transition target="b"/></state><state id="b"><transition target="a"/></state>',
    B: '<state id="early"><onentry><send event="t" delay="1s"/></onentry><transition event="t" target="late"/></state><final id="late"/>',
  });
  expect((await propertyResult(source, '!in(late)')).assumptions).toEqual([
    expect.stringContaining('Time then stands still'),
  ]);
});
