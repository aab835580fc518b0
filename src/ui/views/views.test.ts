import { expect, test } from 'vitest';
import { layoutBehaviour } from '../../diagram/layout';
import { layoutSequence } from '../../diagram/sequence/sequence';
import { at, chart, code, state } from '../../diagram/testing/charts';
import { journeysOf } from '../diagram/journeys';
import { narrateDiagram, narrateStep } from './narration';
import { runScript } from '../../export/run-script';
import { columnName, isChanged, stepColumns, withWatches } from '../../export/step-table';
import { doorbell } from '../../export/testing/traces';

test('a run has a lifeline for each object and the environment, and all four kinds of event', () => {
  const { lifelines, messages, messagesByStep } = runScript(doorbell());
  const nameOf = (id) => lifelines.find((lifeline) => lifeline.id === id)?.name;
  expect(lifelines.map(({ name }) => name)).toEqual(['environment', 'door', 'bell']);
  expect(
    messages.map(({ name, from, to, timer }) => [name, timer ? 'timer' : nameOf(from), nameOf(to)]),
  ).toEqual([
    ['press', 'environment', 'door'],
    ['after 2s', 'timer', 'door'],
    ['ring', 'door', 'bell'],
    ['sound', 'bell', 'environment'],
  ]);
  expect(messagesByStep.flatMap((ids, step) => (ids.includes(messages[2].id) ? step : []))).toEqual([2, 3]);
});

test('a message runs from the row of its sending to the row of its receipt, inside the loop', () => {
  const { stops, links, shapes } = layoutSequence(runScript(doorbell()));
  const rowOf = ({ y }) => stops.findLastIndex((stop) => stop <= y);
  const { points } = links.find(({ description }) => description === 'door → bell: ring(2)');
  expect([rowOf(points[0]), rowOf(points.at(-1))]).toEqual([2, 3]);
  const { box } = shapes.find(({ kind }) => kind === 'fragment');
  expect(links.map((link) => link.points[0].y > box.y)).toEqual([false, true, true, true]);
});

test('a receipt belongs to the oldest send, and a message still queued at the end is waiting', () => {
  const [start, , send, receipt] = doorbell().steps;
  const rings = runScript({ steps: [start, send, send, receipt] }).messages.filter(
    ({ name }) => name === 'ring',
  );
  expect(rings.map(({ waiting }) => waiting)).toEqual([false, true]);
});

test('the table leaves out empty columns, and marks changes', () => {
  const columns = withWatches(stepColumns(doorbell()), [
    { name: 'count < 0', values: ['false', 'false', 'false', 'true'] },
  ]);
  expect(
    columns.map((column) => [columnName(column), [0, 1, 2, 3].filter((step) => isChanged(column, step))]),
  ).toEqual([
    ['What happens', []],
    ['count < 0', [3]],
    ['Received', []],
    ['Sent', []],
    ['door: State', [1]],
    ['bell: State', []],
    ['bell: Queue', [2, 3]],
    ['bell: count', [3]],
  ]);
});

test('a step in words says what changed, and where the loop goes', () => {
  expect(narrateStep(doorbell(), 3)).toEqual([
    'The bell sounds.',
    'bell sends sound to environment.',
    'The queue of bell is empty.',
    'bell.count is -1.',
    'This is step 1 again, and so on for ever.',
  ]);
});

test('a diagram in words has each state, what it does and what leaves it', async () => {
  const model = chart(
    [state('on', at(0, 0, 300, 200), [state('lit', { entry: code('glow()'), ...at(20, 50) })])],
    [['lit', 'on', 'reset']],
  );
  expect(narrateDiagram(await layoutBehaviour(model, 'm'))).toEqual([
    { id: 'on', depth: 0, heading: 'state on', lines: [] },
    { id: 'lit', depth: 1, heading: 'state lit, in on', lines: ['entry / glow()', 'lit → on: reset'] },
  ]);
});

test('markers pass a fork in turn, and its branches together', () => {
  const link = (id, source, target) => [id, [{ id, source, target, points: [] }]];
  const links = new Map([link('in', 'a', 'fork'), link('left', 'fork', 'b'), link('right', 'fork', 'c')]);
  expect(journeysOf(['in', 'left', 'right'], links).map(({ from, to }) => [from, to])).toEqual([
    [0, 0.5],
    [0.5, 1],
    [0.5, 1],
  ]);
});
