// The numbers, and the words that each step should have, were made with version 0.1's simulator. Never change them.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { chart, chartText, sessionOf, sourceOf, textFile } from '../checks/testing/pipeline';
import { corpusFile, hasCorpus } from '../formats/testing/corpus';

function played(source, commands, { basis = {}, startChoices = [] } = {}) {
  const moves = commands.map((command) => ({ command, choices: [] }));
  const { value, diagnostics } = sessionOf(source).playNumbered({ startChoices, moves }, basis);
  const [{ code, message }] = diagnostics;
  const { steps } = value.trace;
  const active = steps.at(-1).objects.flatMap((object) => object.active.map(({ name }) => name));
  return { steps: steps.slice(1).map(({ summary }) => summary), active, code, message };
}

function fixture(name) {
  const text = readFileSync(new URL(`../checks/fixtures/wrong-verdicts/${name}`, import.meta.url), 'utf8');
  return sourceOf(textFile(name, text));
}

const WHOLE = 'simulation-from-numbers';

describe('a run of version 0.1 is found again', () => {
  test('where the events of a queue stand in another order', () => {
    const toggle = chart(
      `<state id="a"><transition event="go" target="b"><assign location="n" expr="1 - n"/>
        <if cond="n == 1"><raise event="on"/><else/><raise event="off"/></if></transition></state>
      <state id="b"><transition event="on" target="a"/><transition event="off" target="c"/></state><state id="c"/>`,
      { n: 0 },
    );
    const basis = { capacities: { 'own chart internal queue': 256 } };
    expect(played(toggle, [4, 2, 4, 0], { basis })).toMatchObject({
      code: WHOLE,
      steps: [
        'chart receives go, sends on and enters b',
        'chart receives on and enters a',
        'chart receives go, sends off and enters b',
        'chart receives off and enters c',
      ],
    });
  });

  test('where an earlier object has gained a step', () => {
    const a = `<state id="a1"><transition event="go" target="a2"><send event="self"/></transition></state>
      <state id="a2"><transition event="self" target="a1"/></state>`;
    const b = `<state id="b1"><transition event="x" target="b2"/><transition event="y" target="b3"/></state>
      <state id="b2"/><state id="b3"/>`;
    const pair = sourceOf(
      textFile('a.scxml', chartText(a, {}, 'a')),
      textFile('b.scxml', chartText(b, {}, 'b')),
    );
    expect(played(pair, [4, 2], { basis: { capacities: { 'own a queue': 256 } } })).toMatchObject({
      code: WHOLE,
      steps: ['b receives y and enters b3', 'a receives go, sends self and enters a2'],
    });
  });

  test('where a step now chooses the order of its regions', () => {
    expect(played(fixture('region-order-a.uml'), [0])).toMatchObject({
      code: WHOLE,
      active: expect.arrayContaining(['a2', 'b2']),
    });
  });

  test.skipIf(!hasCorpus)('where eventless transitions had one number', () => {
    const microwave = sourceOf(corpusFile('scxml/real/commons-microwave-0.6.scxml'));
    expect(played(microwave, [1, 0, 4]).steps.map((step) => step.replace(/^\S+ /, ''))).toEqual([
      'receives turn_on and enters idle',
      'enters cooking',
      'receives door_open and enters idle',
    ]);
  });

  test.skipIf(!hasCorpus)('where a sequence diagram decided before it had to', () => {
    const library = sourceOf(corpusFile('xmi/enterprise-architect/library-sequence.xml'));
    const { code, steps } = played(library, [0, 15, 1, 2, 3, 4, 5, 6, 7, 16]);
    expect([code, steps.length, steps.at(-1)]).toEqual([WHOLE, 10, 'lServ sends pay']);
    expect(steps).toContain('Starter Sequence Diagram enters alt [else]');
  });
});

describe('a run of version 0.1 that cannot be found again says so', () => {
  test('where its timers fired in an order that their durations rule out', () => {
    const timed = chart(`<state id="a"><transition event="go" target="b"/></state>
      <state id="b"><onentry><send event="soon" delay="1s"/></onentry><transition event="next" target="c"/>
        <transition event="soon" target="a"/></state>
      <state id="c"><onentry><send event="late" delay="9s"/></onentry><transition event="late" target="d"/>
        <transition event="soon" target="a"/></state>
      <state id="d"/>`);
    expect(played(timed, [0, 1, 8]).message).toMatch(/first 2 of 3 steps are possible now that timers/);
  });

  test('where a step does not fit, which puts the steps before it in doubt too', () => {
    const lamp = chart('<state id="off"><transition event="on" target="on"/></state><state id="on"/>');
    expect(played(lamp, [0, 7])).toMatchObject({
      steps: ['chart receives on and enters on'],
      message: expect.stringMatching(/first 1 of 2 steps .* may be other steps/),
    });
  });
});
