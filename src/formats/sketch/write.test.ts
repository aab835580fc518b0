import { describe, expect, test } from 'vitest';
import { checked, textFile } from '../../checks/testing/pipeline';
import { verticesOf } from '../../model/state-machine';
import { writeMermaid } from '../mermaid/write-mermaid';
import { writePlantUml } from '../plantuml/write-plantuml';
import { corpusFile, corpusManifest, hasCorpus } from '../testing/corpus';
import { exampleFiles, examples } from '../testing/examples';
import { arrows, read } from '../testing/models';
import { withCompanions, xmiModels } from '../testing/xmi-corpus';
import { oneLine } from '../xmi/label';

const notations = [
  ['Mermaid', writeMermaid, 'saved.mmd'],
  ['PlantUML', writePlantUml, 'saved.puml'],
];

/** Names of objects and of unnamed elements may change, so results are told apart by their states' names alone. */
async function verdictsOf(model, machine) {
  const named = new Set(
    verticesOf(machine)
      .filter(({ kind }) => kind === 'state')
      .map(({ name }) => oneLine(name)),
  );
  const { results } = await checked({ kind: 'model', model });
  return results
    .map(
      ({ kind, subject, verdict }) =>
        `${kind} ${kind === 'reachable' && named.has(oneLine(subject)) ? oneLine(subject) : ''} ${verdict}`,
    )
    .sort();
}

/** Gives the share of the saved texts that have no loss. */
async function roundTrips(models, chosen = notations) {
  const wholes = [];
  for (const model of models) {
    for (const machine of model.behaviours.filter(({ kind }) => kind === 'stateMachine')) {
      // Sketches that address nobody are checked apart anyway.
      const alone = machine.freehand ? { ...model, behaviours: [machine], checks: [] } : model;
      let expected;
      for (const [, write, name] of chosen) {
        const { text, losses } = write(alone, machine.id);
        const back = read(textFile(name, text));
        expect(
          back.diagnostics.filter(({ severity }) => severity === 'error'),
          text,
        ).toEqual([]);
        wholes.push(losses.length === 0);
        if (losses.length > 0) continue;
        expected ??= await verdictsOf(alone, machine);
        expect(await verdictsOf(back, machine), text).toEqual(expected);
      }
    }
  }
  return wholes.filter(Boolean).length / wholes.length;
}

const RICH = `@startuml
' @semantics uml
' @var n: 0..2 = 0
' @var light: {red, green} = red
' @end Off
' @check bounded: n <= 2
' @state j <<junction>>
[*] --> On
state "Switched on" as On {
  state j <<choice>>
  [*] --> a
  a --> j : go(speed) [n < 2] / n = n + 1; light = green
  j --> b : [n == 1]
  j --> [*] : else
  b --> a : after 1s..2s
  b : go / defer
}
On : entry / n = 0
On : on poke /
state Both {
  [*] --> x
  --
  [*] --> y
  y --> z : when(light == green)
}
On --> "note" : pause
"note" --> On[H*] : resume
On --> Both
Both --> Off : stop / log("a; &lt;b>#1 &#42;*c** %% d::e")
@enduml`;

describe.each(notations)('as %s', (_, write, name) => {
  test('a machine with every construct keeps its meaning', async () => {
    const model = read(textFile('rich.puml', RICH));
    const { text, losses } = write(model, model.first.id);
    expect(losses).toEqual([]);
    const back = read(textFile(name, text));
    expect(back.diagnostics).toEqual([]);
    expect(back.first.semantics).toBe('uml');
    expect(arrows(back.first)).toContain('Both > Off stop / log("a; <b>#1 **c** %% d::e")');
    expect(await verdictsOf(back, model.first)).toEqual(await verdictsOf(model, model.first));
  });

  test('what the text cannot say is listed', () => {
    const chart = `<scxml xmlns="http://www.w3.org/2005/07/scxml" name="m"><datamodel><data id="list" expr="[1]"/></datamodel>
      <state id="a"><onentry><send event="t" delay="1s"/></onentry><invoke type="x"/><transition event="t" target="a"/></state></scxml>`;
    const model = read(textFile('m.scxml', chart));
    expect(write(model, model.first.id).losses).toEqual([
      expect.stringContaining('attribute list is left out'),
      expect.stringContaining('rules of UML and not of SCXML'),
      'a loses what it invokes.',
      'The action "send t after 1s" is left out.',
    ]);
  });
});

test('each example keeps its verdicts or lists a loss', async () => {
  expect(await roundTrips(examples.map(({ id }) => read(...exampleFiles(id))))).toBeGreaterThan(0);
});

describe.skipIf(!hasCorpus)('the corpus keeps its verdicts or lists a loss', () => {
  const sketches = ['mermaid', 'plantuml', 'drawio', 'staruml'].flatMap((folder) =>
    corpusManifest(`${folder}/manifest.json`)
      .filter(({ kind }) => kind === 'stateMachine')
      .map(({ file }) => `${folder}/${file}`),
  );

  // Each in the notation that it is not written in.
  test.each(sketches)('%s', (path) =>
    roundTrips([read(corpusFile(path))], [notations[Number(path.startsWith('mermaid'))]]),
  );

  test.each(xmiModels.filter(({ stateMachines }) => stateMachines > 0))('$file', ({ file }) =>
    roundTrips([read(...withCompanions(file))]),
  );

  test('nine in ten sketches lose nothing as Mermaid', () => {
    const whole = sketches.filter((path) => {
      const model = read(corpusFile(path));
      const machine = model.behaviours.find(({ kind }) => kind === 'stateMachine');
      return writeMermaid({ ...model, behaviours: [machine] }, machine.id).losses.length === 0;
    });
    expect(whole.length / sketches.length).toBeGreaterThan(0.9);
  });
});
