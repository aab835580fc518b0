import { describe, expect, it } from 'vitest';
import { actionsLabel, transitionLabel } from '../../model/labels';
import { isState, verticesOf } from '../../model/state-machine';
import { corpusFile, corpusManifest, hasCorpus } from '../testing/corpus';
import { readChartFile, readCharts } from './testing/charts';

const read = (body, attributes = '') => readCharts({ 'a.scxml': body }, attributes);
const chart = (body, attributes = '') => read(body, attributes).value.behaviours[0];
const vertex = (machine, name) => verticesOf(machine).find((found) => found.name === name);
const stateNames = (machine) =>
  verticesOf(machine)
    .filter(isState)
    .map(({ name }) => name)
    .filter(Boolean);

function arrows(machine) {
  const names = new Map(verticesOf(machine).map(({ id, name, kind }) => [id, name || kind]));
  return machine.transitions.map((transition) =>
    `${names.get(transition.source)} > ${transition.targets.map((id) => names.get(id))} ${transitionLabel(transition)}`.trim(),
  );
}

describe('readScxml', () => {
  it('gives every compound state one initial transition', () => {
    const machine = chart(
      `<state id="a"><state id="a1"/><state id="a2"/></state>
       <state id="b"><initial><transition target="b2"><raise event="e"/></transition></initial><state id="b1"/><state id="b2"/></state>
       <parallel id="p"><history id="h" type="deep"><transition target="x"/></history><state id="x"/><state id="y"/></parallel>`,
      'initial="x y"',
    );
    expect(arrows(machine)).toEqual(['initial > x,y', 'initial > a1', 'initial > b2 / raise e', 'h > x']);
    expect(vertex(machine, 'p').regions.map(({ vertices }) => vertices.length)).toEqual([1, 1]);
    expect(vertex(machine, 'p').connectionPoints).toMatchObject([{ kind: 'deepHistory' }]);
  });

  it('reads event descriptors and the kinds of transition', () => {
    const [, ...transitions] = chart(`<state id="s">
      <transition event="a.* b. c.d" target="s"/><transition event="*"/><transition target="s" type="internal"/></state>`).transitions;
    expect(transitions.map(({ kind }) => kind)).toEqual(['external', 'internal', 'local']);
    expect(transitions[0].triggers.map(({ name }) => name)).toEqual(['a', 'b', 'c.d']);
    expect(transitions[1].triggers).toEqual([{ kind: 'any' }]);
  });

  it('reads executable content and data', () => {
    const machine = chart(
      `<script>n = 1</script><state id="s"><datamodel><data id="v" type="int[2]">[1,2]</data><data id="t"> a  b </data></datamodel>
       <onentry><if cond="n"><raise event="a"/><elseif cond="m"/><else/><cancel sendid="k"/></if></onentry>
       <onentry><send eventexpr="n" delay="1s" namelist="v"><param name="p" expr="2"/></send><beep loud="1"/></onentry></state>`,
      'binding="late"',
    );
    const state = vertex(machine, 's');
    expect(actionsLabel(machine.setup)).toBe('n = 1');
    expect(actionsLabel(state.entry)).toBe(
      'if (n) { raise a } else if (m) { } else { cancel k }; send n after 1s; beep(loud=1)',
    );
    expect(state.entry[1].payload.map(({ name, value }) => [name, value.text])).toEqual([
      ['v', 'v'],
      ['p', '2'],
    ]);
    expect(machine.attributes).toMatchObject([
      { type: 'int', count: 2, value: { text: '[1,2]' } },
      { value: { text: '"a b"' } },
    ]);
    expect(Object.values(machine.lateBinding)).toEqual([state.id, state.id]);
  });

  it('reads the old drafts, where X.done is a completion only if X can complete', () => {
    const machine = chart(
      `<state id="a"><transition event="a.done"><target next="b"/></transition></state>
       <state id="b"><onentry><var name="v" expr="1"/></onentry><state id="f" final="true"/><transition event="b.done"><exit/></transition></state>`,
      'initialstate="b"',
    );
    expect(arrows(machine)).toEqual(['initial > b', 'a > b a.done', 'initial > f', 'b > final done.state.b']);
    expect(machine.attributes.map(({ name }) => name)).toEqual(['v']);
    expect(actionsLabel(vertex(machine, 'b').entry)).toBe('v = 1');
  });

  it('follows src to charts opened with it, and keeps their ids apart', () => {
    const { value, diagnostics } = readCharts({
      'child.scxml': '<state id="s"/>',
      'part.scxml': '<state id="s"><transition target="f"/></state><final id="f"/>',
      'main.scxml': `<state id="s" src="parts/part.scxml"><invoke src="file:child.scxml"/>
        <invoke id="i"><content><scxml><state id="s"/></scxml></content></invoke></state><state id="t" src="gone.scxml"/>`,
    });
    const [main, child, inline] = value.behaviours;
    expect(value.behaviours.map(({ name }) => name)).toEqual(['main', 'child', 'i']);
    expect(stateNames(main)).toEqual(['s', 's', 'f', 't']);
    expect(vertex(main, 's').invokes.map(({ machine }) => machine)).toEqual([child.id, inline.id]);
    expect(vertex(main, 't').insideMissing).toBe(true);
    expect(diagnostics).toMatchObject([
      { code: 'missing-file', message: expect.stringContaining('gone.scxml') },
    ]);
    const ids = value.behaviours
      .flatMap((machine) => [...verticesOf(machine), ...machine.transitions])
      .map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
  });

  it('refuses a dangling target, with its place and the nearest name', () => {
    expect(read('<state id="stopped">\n<transition target="stoped"/></state>')).toMatchObject({
      ok: false,
      diagnostics: [
        {
          code: 'dangling-reference',
          position: { line: 2 },
          message: expect.stringContaining('Did you mean "stopped"'),
        },
      ],
    });
  });

  it.each([
    ['<state id="a"/><state id="a"/>', 'duplicate-id'],
    ['<state id="a"><transition target="a b"/></state><state id="b"/>', 'illegal-target'],
    ['<state id="a" initial="b"><state id="c"/></state><state id="b"/>', 'illegal-target'],
    ['<state id="a"><transition condition="x"/></state>', 'unknown-attribute'],
    ['<state id="a"><onenter/></state>', 'unknown-element'],
    ['<state id="a"><history id="h"/><state id="b"/></state>', 'history-without-default'],
    ['<state id="a"><invoke src="a.scxml"/></state>', 'recursive-chart'],
    ['', 'no-behaviour'],
  ])('reports what is wrong with %s', (body, code) => {
    expect(read(body).diagnostics).toMatchObject([{ code }]);
  });

  it('makes the geometry of three editors absolute', () => {
    const machine = chart(
      `<state id="a"><!-- node-size-and-position x=10 y=20 w=300 h=200 --><state id="b"><!-- node-size-and-position x=1 y=2 w=3 h=4 --></state></state>
       <state id="c" v:xywh="-5 6 7 8"/><state id="d"><q:editorinfo scenegeometry="60;50;1;2;120;100"/></state>`,
      'xmlns:v="v" xmlns:q="q"',
    );
    expect(['b', 'c', 'd'].map((name) => Object.values(vertex(machine, name).bounds))).toEqual([
      [11, 22, 3, 4],
      [-5, 6, 7, 8],
      [1, 2, 120, 100],
    ]);
  });

  it.skipIf(!hasCorpus)('finds the states that the manifest lists for each real file', () => {
    for (const { file, stateIds, childStateIds = [] } of corpusManifest('scxml/real/manifest.json')) {
      const outcome = readChartFile(corpusFile(`scxml/real/${file}`));
      expect(
        outcome.diagnostics.filter(({ severity }) => severity === 'error'),
        file,
      ).toEqual([]);
      const [main, ...children] = outcome.value.behaviours;
      expect(stateNames(main).sort(), file).toEqual(stateIds.toSorted());
      expect(new Set(children.flatMap(stateNames)), file).toEqual(new Set(childStateIds));
    }
  });
});
