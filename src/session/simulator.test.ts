import { describe, expect, test } from 'vitest';
import { runUpTo } from '../trace/replay';
import { chart, chartText, propertyResult, sessionOf, sourceOf, textFile } from '../checks/testing/pipeline';

const gate = chart(
  `<state id="locked"><transition event="coin" target="open"><assign location="coins" expr="coins + 1"/></transition></state>
  <state id="open"><onentry><send event="late" delay="5s" id="t"/></onentry><onexit><cancel sendid="t"/></onexit>
    <transition event="push" target="turning"/><transition event="late" target="locked"/></state>
  <state id="turning"><transition target="locked"/></state>`,
  { coins: 0 },
);
const session = sessionOf(gate);
const activeAtEnd = ({ steps }) => steps.at(-1).objects[0].active.map(({ name }) => name);

describe('the simulator', () => {
  test('offers what can happen next, takes a choice, and goes back', () => {
    const start = session.play().value;
    expect(start.next.map(({ summary }) => summary)).toEqual(['chart receives coin and enters open']);
    const paid = session.play(start.next[0].run).value;
    expect(activeAtEnd(paid.trace)).toEqual(['open']);
    expect(paid.next.map(({ cause }) => cause).sort()).toEqual(['environment', 'timer']);
    expect(session.play(runUpTo(paid.trace.run, 0)).value).toEqual(start);
  });

  test('goes on from a step of a counterexample', async () => {
    const { trace } = await propertyResult(gate, 'G !in(turning)');
    const { value } = session.play(trace.run, trace.loweringOptions);
    expect(activeAtEnd(value.trace)).toEqual(['turning']);
    expect(value.next.map(({ cause }) => cause)).toEqual(['internal']);
  });

  test('refuses a run of another model', () => {
    const run = { startChoices: [], moves: [{ command: 99, choices: [] }] };
    expect(session.play(run).diagnostics).toMatchObject([{ code: 'run-does-not-fit' }]);
  });
});

test('a watch shows values, variables that the search left out, and open formulas', async () => {
  const { trace } = await propertyResult(gate, 'G !in(turning)');
  const watched = (expression) => session.watch(trace, expression);
  expect(watched('coins * 10').value).toEqual(['0', '10', '10']);
  expect(watched('received(coin)').value).toEqual(['false', 'true', 'false']);
  expect(watched('X in(open)').value).toEqual(['true', 'false', '?']);
  expect(watched('coin_s').diagnostics[0].message).toContain('Did you mean "coins"?');
});

describe('a script', () => {
  test('settles after each event, fires no timer, and warns of an event that nothing takes', () => {
    expect(session.simulate(['push', 'coin', 'coin', 'chart.push']).value).toEqual({
      configurations: [['locked'], ['locked'], ['open'], ['open'], ['locked']],
      dropped: [0, 2],
      diagnostics: [
        { severity: 'warning', code: 'dropped-event', message: 'Event 1, "push", fires nothing in locked.' },
        { severity: 'warning', code: 'dropped-event', message: 'Event 3, "coin", fires nothing in open.' },
      ],
      isComplete: true,
    });
  });

  test('gives a bare event to every chart, and an addressed one to one', () => {
    const lamp = (name) =>
      textFile(
        `${name}.scxml`,
        chartText(
          `<state id="${name}Off"><transition event="on" target="${name}On"/></state><state id="${name}On"/>`,
          {},
          name,
        ),
      );
    const lamps = sourceOf(lamp('a'), lamp('b'));
    expect(sessionOf(lamps).simulate(['on']).value.configurations[1]).toEqual(['aOn', 'bOn']);
    expect(sessionOf(lamps).simulate(['b.on']).value.configurations[1]).toEqual(['aOff', 'bOn']);
  });

  test('counts as far as a long script goes', () => {
    const counting = chart(
      `<state id="a"><transition event="up"><assign location="n" expr="n + 1"/></transition>
        <transition event="ask" cond="n % 2 == 1" target="odd"/></state><state id="odd"/>`,
      { n: 0 },
    );
    expect(
      sessionOf(counting)
        .simulate([...Array(99).fill('up'), 'ask'])
        .value.configurations.at(-1),
    ).toEqual(['odd']);
  });

  test('warns of a misspelt event', () => {
    expect(session.simulate(['cion']).value.diagnostics).toMatchObject([{ code: 'unknown-event' }]);
  });

  test('stops at a livelock', () => {
    const spinning = chart(
      '<state id="a"><transition event="go" target="b"/></state><state id="b"><transition target="b"/></state>',
    );
    expect(sessionOf(spinning).simulate(['go', 'go']).value).toMatchObject({
      configurations: [['a']],
      diagnostics: [{ code: 'livelock' }],
      isComplete: false,
    });
  });
});
