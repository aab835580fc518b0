import { describe, expect, it } from 'vitest';
import { checked, sourceOf, textFile } from '../../checks/testing/pipeline';
import { isState, verticesOf } from '../../model/state-machine';
import { single } from '../../semantics/testing/machines';
import { readModelNow } from '../testing/read-now';
import { corpusFile, corpusManifest } from '../testing/corpus';
import { exampleFiles, examples } from '../testing/examples';
import { withCompanions, xmiModels } from '../testing/xmi-corpus';
import { readChartFile, readCharts } from './testing/charts';
import { ChartWriter, writeScxml } from './write-scxml';
import { actionsLabel, transitionLabel } from '../../model/labels';

/** The elements of the states that some run enters, with the machine on its own or in the model's scenario. */
async function reached(source, machine, inCompany = []) {
  const { model } = source;

  const alone = { ...machine, name: 'the exported one' };
  // The export knows nothing of the class that limits what the environment sends.
  const classes = model.classes.filter(({ name }) => name !== 'environment');
  const behaviours = model.behaviours.map((other) => (other === machine ? alone : other));
  const { results } = await checked(
    { ...source, model: { ...model, behaviours, scenario: undefined, instances: [], classes } },
    [],
    {
      engine: 'explicit',
      timeoutSeconds: 20,
      settings: { diagrams: [alone.name] },
    },
  );
  const states = results.filter(({ kind }) => kind === 'reachable');
  const holding = [...states, ...inCompany].filter(
    ({ kind, verdict }) => kind === 'reachable' && verdict === 'holds',
  );
  return {
    known: new Set(states.map(({ element }) => element)),
    entered: new Set(holding.map(({ element }) => element)),
  };
}

async function differences(files) {
  const source = sourceOf(...files);
  const machines = source.model.behaviours.filter(({ kind }) => kind === 'stateMachine');
  // A machine that reads other objects reaches some states only in their company.
  const inCompany = source.model.scenario ? (await checked(source, [], { engine: 'explicit' })).results : [];
  const changed = [];
  for (const machine of machines[0]?.semantics === 'scxml' ? [] : machines) {
    if (!verticesOf(machine).some(isState)) continue;
    const copy = sourceOf(textFile('copy.scxml', writeScxml(source.model, machine.id).value));
    const before = await reached(source, machine, inCompany);
    const after = await reached(copy, copy.model.behaviours[0]);
    const { written } = new ChartWriter(source.model, [machine], () => {});
    for (const vertex of new Set(written.map((one) => one.vertex))) {
      if (!before.known.has(vertex.id)) continue;
      const isEntered = written.some(
        (one) => one.vertex === vertex && after.entered.has(`copy.scxml#${one.id}`),
      );
      if (isEntered !== before.entered.has(vertex.id))
        changed.push(`${machine.name}: ${isEntered ? '+' : '-'}${vertex.name}`);
    }
  }
  return changed;
}

/** A chart's nesting, data and transitions, with states by position. */
function outline(machine) {
  const vertices = verticesOf(machine);
  const index = (id) => vertices.findIndex((vertex) => vertex.id === id);
  const text = (actions = []) => actionsLabel(actions.flatMap(withoutForeign));
  return {
    data: machine.attributes.map(({ name, value }) => [name, value?.text]),
    states: vertices.map((vertex) => [
      vertex.kind,
      vertex.parallel,
      isState(vertex) && verticesOf(vertex).length,
      text(vertex.entry),
      text(vertex.exit),
    ]),
    transitions: machine.transitions
      .filter(
        ({ source }) =>
          vertices[index(source)].kind !== 'shallowHistory' && vertices[index(source)].kind !== 'deepHistory',
      )
      .toSorted((a, b) => index(a.source) - index(b.source))
      .map((one) => [
        index(one.source),
        one.targets.map(index),
        one.kind,
        transitionLabel({ ...one, effect: one.effect.flatMap(withoutForeign) }),
      ]),
  };
}

function withoutForeign(action) {
  if (action.kind === 'foreign') return [];
  if (action.kind !== 'if') return [action];
  return [
    {
      ...action,
      branches: action.branches.map((branch) => ({
        ...branch,
        actions: branch.actions.flatMap(withoutForeign),
      })),
    },
  ];
}

describe('writeScxml', () => {
  it('writes a fork as a parallel state, and says which events it had to invent', () => {
    const { value, diagnostics } = writeScxml(readModelNow(exampleFiles('client-server')).value);
    expect(value).toMatch(/<parallel id="branches">[^]*id="listening2-a"[^]*<\/parallel>/);
    expect(value).toMatch(/target="listening2-[ab] listening2-[ab]"/);
    expect(diagnostics.map(({ message }) => message)).toContain(
      'SCXML has no free choice, so the transition from listening waits for the event "to_stoped".',
    );
  });

  it('keeps text as text', () => {
    const { value } = readCharts({
      'a.scxml':
        '<state id="s"><transition cond="a &lt; &quot;&amp;&quot;"><script>b &lt; 1\nc</script></transition></state>',
    });
    const [, transition] = readModelNow([textFile('b.scxml', writeScxml(value).value)]).value.behaviours[0]
      .transitions;
    expect([transition.guard.text, transition.effect[0].code.text]).toEqual(['a < "&"', 'b < 1\nc']);
  });

  it('refuses a model with no state machine', () => {
    expect(writeScxml(readModelNow(exampleFiles('shopping1')).value).diagnostics).toMatchObject([
      { code: 'no-state-machine' },
    ]);
  });

  // Each passes through the history from b2, so the default, c, is never taken. Only a shallow one starts B afresh.
  it.each([
    ['shallow', '~h', 'B', 'b1'],
    ['shallow', '~h', 'b2', 'b1'],
    ['deep', '^h', 'B', 'b2'],
    ['deep', '^h', 'b2', 'b2'],
  ])('returns through a %s history (%s) of the same region, from %s to %s', async (_, history, from, to) => {
    const model = single(
      `P{B{b1 b2} ${history} c}`,
      ['b1 -> b2: on [x == 0] / x = 1', `${from} -> h: again [x == 1] / x = 2`, 'h -> c'],
      { data: { x: '0..2' } },
    );
    const copy = sourceOf(textFile('copy.scxml', writeScxml(model).value));
    const properties = ['!in(c)', `x == 2 -> in(${to})`, 'x != 2'];
    const { results } = await checked(copy, properties, { engine: 'explicit', propertiesOnly: true });
    expect(results.map(({ verdict }) => verdict)).toEqual(['holds', 'holds', 'fails']);
  });

  const inputs = [
    ...examples.map(({ id }) => [id, () => exampleFiles(id)]),
    ...xmiModels
      .filter(({ stateMachines }) => stateMachines > 0)
      .map(({ file }) => [file, () => withCompanions(file)]),
  ];

  it.each(inputs)('keeps the reachable states of %s', { timeout: 120_000 }, async (_, files) => {
    expect(await differences(files())).toEqual([]);
  });

  it.each(corpusManifest('scxml/real/manifest.json').map(({ file }) => file))(
    'gives the chart of %s back',
    (file) => {
      const model = readChartFile(corpusFile(`scxml/real/${file}`)).value;
      const copy = readChartFile(textFile(file, writeScxml(model).value)).value;
      expect(copy.behaviours.map(outline)).toEqual(model.behaviours.map(outline));
    },
  );
});
