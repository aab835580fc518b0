import { describe, expect, test } from 'vitest';
import { chart, propertyResult } from '../../checks/testing/pipeline';
import { defaultSettings } from '../../model/settings';
import { lower } from '../lower';
import { single } from '../testing/machines';

const ENDS = '<final id="good"/><final id="bad"/>';
const uml = (...machine) => ({ kind: 'model', model: single(...machine) });
const neverBad = (source, options) => propertyResult(source, 'G !in(bad)', options);
const plainly = (verdict) => ({ verdict, assumptions: [] });
const lowered = ({ model }, options) => lower(model, defaultSettings(), options);

describe('an event from outside', () => {
  const busy = (action) =>
    chart(`<state id="idle"><transition event="start" target="busy">${action}</transition></state>
      <state id="busy"><transition event="finish" target="good"/><transition event="abort" target="bad"/></state>${ENDS}`);

  test('may overtake a <send> to self, and never a <raise>', async () => {
    expect(await neverBad(busy('<send event="finish"/>'))).toMatchObject(plainly('fails'));
    expect(await neverBad(busy('<raise event="finish"/>'))).toMatchObject({ verdict: 'holds' });
  });

  test('may overtake a signal that a UML object sends itself', async () => {
    const source = uml('idle busy .good .bad', [
      'idle -> busy: start / send finish to self',
      'busy -> good: finish',
      'busy -> bad: abort',
    ]);
    expect(await neverBad(source)).toMatchObject(plainly('fails'));
  });

  test('that could pile up own events without end rests on a stated limit', async () => {
    // Four ticks in a row leave four tocks waiting, which the limit rules out.
    const source = chart(
      `<state id="run">
        <transition event="tick" cond="n == 3" target="bad"/>
        <transition event="tick"><assign location="n" expr="n + 1"/><send event="tock"/></transition>
        <transition event="tock"><assign location="n" expr="n - 1"/></transition>
      </state>${ENDS}`,
      { n: 0 },
    );
    const { verdict, assumptions } = await neverBad(source);
    expect([verdict, assumptions.join()]).toEqual(['holds', expect.stringContaining('taken to wait')]);
    expect(await neverBad(source, { settings: { queues: { chart: 3 } } })).toMatchObject(plainly('fails'));
  });

  test('may have a longer name than the descriptor that it matches', async () => {
    const source = chart(`<state id="wait">
      <transition event="key" cond="_event.name == 'key' || _event.name == 'key.down'" target="good"/>
      <transition event="key" target="bad"/></state>${ENDS}`);
    expect(await neverBad(source)).toMatchObject(plainly('fails'));
  });

  test('may be an application’s own error, and never the processor’s', async () => {
    const waitingFor = (event) =>
      chart(`<state id="run"><transition event="${event}" target="bad"/></state>${ENDS}`);
    expect(await neverBad(waitingFor('error.network'))).toMatchObject(plainly('fails'));
    expect(await neverBad(waitingFor('error.execution'))).toMatchObject({ verdict: 'holds' });
  });

  test('is seen by an eventless transition though no transition names it', async () => {
    const source = chart(`<state id="first"><transition event="start" target="wait"/></state>
      <state id="wait"><transition cond="_event.name == 'go'" target="bad"/></state>${ENDS}`);
    expect(await neverBad(source)).toMatchObject(plainly('fails'));
  });

  test.for(['any', 'quiet'])('may be deferred twice, at the pace %s', async (pace) => {
    const source = uml(
      'wait ready busy .good .bad',
      [
        'wait -> ready: go',
        'ready -> busy: job / send done to self',
        'busy -> good: done',
        'busy -> bad: job',
      ],
      { states: { wait: { defers: ['job'] } } },
    );
    const settings = { environment: { ...defaultSettings().environment, pace } };
    expect(await neverBad(source, { settings })).toMatchObject(plainly('fails'));
  });
});

describe('whether the outside also sends an event', () => {
  const sending = (action) =>
    chart(`<state id="idle"><transition event="start" target="run"/><transition event="stop" target="bad"/></state>
      <state id="run"><onentry>${action}</onentry><transition event="stop" target="good"/></state>${ENDS}`);
  const offers = ({ events }) => events.find(({ name }) => name === 'stop').offered;

  test('is open where the chart only sends it to itself', () => {
    const source = sending('<raise event="stop"/>');
    const byDefault = lowered(source);
    expect(byDefault.openQuestions).toMatchObject([
      { kind: 'outside-sends', event: 'stop', onlyIfUnfired: false },
    ]);
    const other = lowered(source, { otherReadings: [byDefault.openQuestions[0].id] });
    expect([offers(byDefault), offers(other)]).toEqual([false, true]);
  });

  test('is open for a timer only if a transition waits for it in vain', () => {
    expect(lowered(sending('<send event="stop" delay="1s"/>')).openQuestions).toMatchObject([
      { onlyIfUnfired: true },
    ]);
  });
});

test('unreadable guards need not leave a chart a way out', async () => {
  const source = chart(`<state id="test">
    <transition cond="level() &gt; 1" target="good"/><transition cond="level() &lt; 0" target="good"/></state>${ENDS}`);
  expect(await propertyResult(source, 'F in(good)')).toMatchObject({ verdict: 'fails' });
});
