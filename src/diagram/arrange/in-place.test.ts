import { expect, it } from 'vitest';
import { fileOfText } from '../../formats/input-file';
import { readModel } from '../../formats/read-model';
import { centre } from '../geometry';
import { layoutBehaviour } from '../layout';
import { faultsOf } from '../testing/faults';

const forward = Array.from(
  { length: 19 },
  (_, at) => `S${Math.max(at - (at % 3), 0)} --> S${at + 1}: go${at}`,
);
const chart = ['[*] --> S0', ...forward, 'S7 --> S2: back', 'S19 --> S9: again'];

async function draw(lines, earlier) {
  const { value: model } = await readModel([
    fileOfText('chart.mmd', ['stateDiagram-v2', ...lines].join('\n')),
  ]);
  return layoutBehaviour(model, model.behaviours[0].id, { earlier });
}

/** Where each of the first states is, as seen from S0. */
function places({ shapes }) {
  const middle = (name) => centre(shapes.find((shape) => shape.name === name).box);
  return Array.from({ length: 20 }, (_, at) => [
    middle(`S${at}`).x - middle('S0').x,
    middle(`S${at}`).y - middle('S0').y,
  ]);
}

it.each([
  ['at the top', (lines) => lines],
  ['inside a state', (lines) => ['[*] --> Outer', 'state Outer {', ...lines, '}']],
])('no state moves while a state and its transitions are typed %s', async (_, wrap) => {
  const first = await draw(wrap(chart));
  let diagram = first;
  for (const typed of [
    ['S4 --> N'],
    ['S4 --> New'],
    ['S4 --> New: t'],
    ['S4 --> New: turn', 'New --> S11: home'],
    [],
  ]) {
    diagram = await draw(wrap([...chart, ...typed]), diagram);
    expect(faultsOf(diagram)).toEqual([]);
    expect(places(diagram)).toEqual(
      places(first).map((place) => place.map((value) => expect.closeTo(value, -0.5))),
    );
    expect(diagram.links).toHaveLength(first.links.length + typed.length);
  }
});

it('a state that grows covers nothing, and a chart that is mostly new is laid out afresh', async () => {
  const first = await draw(chart);
  const grown = await draw([...chart, 'S5: a description that is far longer than the name was'], first);
  expect(faultsOf(grown)).toEqual([]);
  const other = chart.map((line) => line.replaceAll('S1', 'T1'));
  expect((await draw(other, first)).patched).toBeFalsy();
});
