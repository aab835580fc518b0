import { expect, test } from 'vitest';
import { emptyModel } from '../../model/model';
import { bottom, centre, contains, hull, pointBox } from '../geometry';
import { layoutBehaviour } from '../layout';
import { faultsOf } from '../testing/faults';

const message = (id, from, to, sort = 'asynchronous') => ({ id, name: id, from, to, sort, arguments: [] });
const both = (id) => ['send', 'receive'].map((kind) => ({ kind, message: id }));
const frame = (id, operator, ...operands) => ({
  ...{ id, name: '', kind: 'combined', operator, covered: [] },
  operands: operands.map((fragments, index) => ({
    id: `${id}${index}`,
    name: '',
    guard: { text: `case ${index}` },
    fragments,
  })),
});

async function drawn(messages, fragments = messages.flatMap(({ id }) => both(id))) {
  const lifelines = ['a', 'b', 'c'].map((id) => ({ id, name: id }));
  const interaction = { id: 'i', name: 'Talk', kind: 'interaction', lifelines, messages, fragments };
  const diagram = await layoutBehaviour({ ...emptyModel('test'), behaviours: [interaction] }, 'i');
  expect(faultsOf(diagram)).toEqual([]);
  const part = (id) => [...diagram.shapes, ...diagram.links].find((each) => each.id === id);
  return {
    ...diagram,
    part,
    boxOf: (id) => part(id).box ?? hull([...part(id).points.map(pointBox), part(id).label.box]),
  };
}

test('each sort of message has the line that UML 2.5.1 gives it in 17.4.4', async () => {
  const { links, part, shapes } = await drawn([
    message('call', 'a', 'b', 'synchronous'),
    message('new', 'b', 'c', 'create'),
    message('answer', 'b', 'a', 'reply'),
    message('found', undefined, 'a'),
    message('lost', 'b', undefined),
    message('end', 'b', 'c', 'delete'),
  ]);
  expect(links.map(({ head, dashed, dot }) => [head, dashed, dot])).toEqual([
    ['filled', false, undefined],
    ['open', true, undefined],
    ['open', true, undefined],
    ['open', false, 'start'],
    ['open', false, 'end'],
    ['open', false, undefined],
  ]);
  const heightOf = (id) => part(id).points[0].y;
  expect(part('c').box.y + part('c').header / 2).toBe(heightOf('new'));
  expect(centre(shapes.find(({ kind }) => kind === 'terminate').box).y).toBe(heightOf('end'));
  const { box } = shapes.find(({ kind }) => kind === 'execution');
  expect([box.y, bottom(box)]).toEqual([heightOf('call'), heightOf('answer')]);
});

test('messages that cross are received in the order that the model gives', async () => {
  const [[sendOne, receiveOne], two] = [both('one'), both('two')];
  const { part } = await drawn(
    [message('one', 'a', 'b'), message('two', 'a', 'b')],
    [sendOne, ...two, receiveOne],
  );
  expect(part('one').points[0].y).toBeLessThan(part('two').points[0].y);
  expect(part('one').points.at(-1).y).toBeGreaterThan(part('two').points.at(-1).y);
});

test('each operand holds its messages, references and inner fragments', async () => {
  const reference = { id: 'use', name: 'Log in', kind: 'ref', covered: ['b', 'c'] };
  const inner = { ...frame('again', 'loop', [...both('self'), reference]), iterations: { min: 1, max: 3 } };
  const { boxOf, part } = await drawn(
    [message('one', 'a', 'b'), message('self', 'c', 'c')],
    [frame('choice', 'alt', both('one'), [inner]), frame('broken', 'opt')],
  );
  for (const [outer, held] of [
    ['choice0', 'one'],
    ['choice1', 'again'],
    ['again0', 'self'],
    ['again0', 'use'],
  ]) {
    expect(contains(boxOf(outer), boxOf(held)), `${outer} holds ${held}`).toBe(true);
  }
  expect(['again', 'broken'].map((id) => part(id).name)).toEqual(['loop (1, 3)', 'opt']);
});
