import { expect, test } from 'vitest';
import { arrows, behavioursOf, fileOf, outline, read, stateNamed } from '../testing/models';

const element = (type, _id, fields = {}) => ({ _type: `UML${type}`, _id, name: _id, ...fields });
const to = ($ref) => ({ $ref });
const link = (type, source, target, fields) =>
  element(type, `${source}-${target}`, { name: '', source: to(source), target: to(target), ...fields });
const textOf = (...ownedElements) => JSON.stringify({ _type: 'Project', _id: 'p', ownedElements }, null, 1);
const project = (...elements) => read(fileOf(textOf(...elements), 'm.mdj'));

test("a state machine has its class's attributes, its layout and spans", () => {
  const vertices = [
    element('Pseudostate', 'i', { kind: 'initial' }),
    element('State', 'a', { entryActivities: [element('OpaqueBehavior', 'n = 0')] }),
  ];
  const transitions = [
    link('Transition', 'i', 'a'),
    link('Transition', 'a', 'a', {
      guard: 'n < 2',
      triggers: [element('Event', 'go'), element('Event', 't', { kind: 'time', value: '5s' })],
    }),
  ];
  const diagram = element('StatechartDiagram', 'd', {
    ownedViews: [element('StateView', 'v', { model: to('a'), left: 8, top: 16, width: 80, height: 40 })],
  });
  const machine = element('StateMachine', 'M', {
    regions: [element('Region', 'r', { vertices, transitions })],
    ownedElements: [diagram],
  });
  const owner = element('Class', 'C', {
    attributes: [element('Attribute', 'n', { type: 'int', defaultValue: '1' })],
    ownedElements: [machine],
  });
  const { first, classes, diagnostics } = project(owner);
  expect([arrows(first), first.omissions, diagnostics]).toEqual([
    ['i > a', 'a > a go, after 5s [n < 2]'],
    undefined,
    [],
  ]);
  expect(classes).toMatchObject([
    { id: first.owner, attributes: [{ name: 'n', type: 'int', value: { text: '1' } }] },
  ]);
  expect([behavioursOf(stateNamed(first, 'a'))[0], stateNamed(first, 'a').bounds.y]).toEqual(['n = 0', 16]);
  const { from, to: end } = first.transitions[1].guard.position;
  expect(textOf(owner).slice(from, end)).toBe('n < 2');
});

test('an activity has the nodes of its swimlanes', () => {
  const lane = element('ActivityPartition', 'lane', { nodes: [element('Action', 'pay')] });
  const activity = element('Activity', 'A', {
    nodes: [element('InitialNode', 'InitialNode1')],
    groups: [lane],
    edges: [link('ControlFlow', 'InitialNode1', 'pay')],
  });
  const { first } = project(activity);
  expect([arrows(first), first.partitions[0].nodes, first.omissions]).toEqual([
    ['initial > pay'],
    ['pay'],
    undefined,
  ]);
});

test("a sequence diagram's messages are in the order of the drawing", () => {
  const messages = [
    link('Message', 'b', 'a', { name: 'second' }),
    link('Message', 'a', 'b', { name: 'first' }),
  ];
  const ownedViews = [
    element('SeqMessageView', 'v', { model: to('b-a'), points: '90:80;10:80' }),
    element('SeqMessageView', 'w', { model: to('a-b'), points: '10:40;90:40' }),
  ];
  const participants = [element('Lifeline', 'a'), element('Lifeline', 'b')];
  const { first } = project(
    element('Interaction', 'I', {
      participants,
      messages,
      ownedElements: [element('SequenceDiagram', 'd', { ownedViews })],
    }),
  );
  expect([outline(first), first.omissions]).toEqual(['!first ?first !second ?second', undefined]);
});

test('a file that is cut short, or nests too deep, is refused', () => {
  expect(() => read(fileOf(textOf().slice(0, -4), 'm.mdj'))).toThrow('not well-formed JSON');
  expect(() => read(fileOf(`{"_type": "Project", "a": ${'['.repeat(9000)}`, 'm.mdj'))).toThrow(
    'nests more than 400 deep',
  );
});
