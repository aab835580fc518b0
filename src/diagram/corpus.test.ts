import { describe, expect, test } from 'vitest';
import { hasCorpus } from '../formats/testing/corpus';
import { exampleFiles, examples } from '../formats/testing/examples';
import { readModelNow } from '../formats/testing/read-now';
import { transitionLabel } from '../model/labels';
import { isState, verticesOf } from '../model/state-machine';
import { layoutBehaviour } from './layout';
import { corpusModels } from './testing/corpus-models';
import { faultsOf } from './testing/faults';

function elementsOf(behaviour) {
  if (behaviour.kind === 'activity') return [...behaviour.nodes, ...behaviour.edges, ...behaviour.partitions];
  if (behaviour.kind === 'interaction') return [...behaviour.lifelines, ...behaviour.messages];
  const vertices = verticesOf(behaviour).filter((vertex) => !(isState(vertex) && vertex.implicit));
  return [
    ...vertices,
    ...behaviour.transitions.filter(({ kind, targets }) => kind !== 'internal' && targets.length > 0),
  ];
}

async function expectSoundPictures(outcome) {
  expect(outcome.ok).toBe(true);
  for (const behaviour of outcome.value.behaviours) {
    const diagram = await layoutBehaviour(outcome.value, behaviour.id);
    const drawn = new Set([...diagram.shapes, ...diagram.links].map(({ id }) => id));
    expect(
      elementsOf(behaviour).filter(({ id }) => !drawn.has(id)),
      behaviour.name,
    ).toEqual([]);
    expect(faultsOf(diagram), behaviour.name).toEqual([]);
    const unlabelled = new Set(diagram.links.filter(({ label }) => !label).map(({ id }) => id));
    expect(
      behaviour.transitions?.filter((each) => unlabelled.has(each.id) && transitionLabel(each)) ?? [],
    ).toEqual([]);
  }
}

test.each(examples)('example $id is drawn whole, and nothing collides', ({ id }) =>
  expectSoundPictures(readModelNow(exampleFiles(id))),
);

describe.skipIf(!hasCorpus)('real files', () => {
  test.each(corpusModels)('$file is drawn whole, and nothing collides', ({ read }) =>
    expectSoundPictures(read()),
  );
});

test("an action's assertion is drawn to its end", async () => {
  const model = readModelNow(exampleFiles('shopping1')).value;
  const { shapes } = await layoutBehaviour(model, model.behaviours.find(({ name }) => name === 'Shop').id);
  const { texts } = shapes.find(({ name }) => name === 'Check payment');
  expect(texts.at(-1).lines.join(' ')).toMatch(/>= 3000\)+;?$/);
});
