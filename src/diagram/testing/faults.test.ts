import { expect, test } from 'vitest';
import { layoutBehaviour } from '../layout';
import { at, chart, state } from './charts';
import { faultsOf } from './faults';

test.each([
  ['overlaps', ({ shapes: [a, , c] }) => (c.box = { ...a.box })],
  ['collides with', ({ shapes: [a], links: [link] }) => (link.label.box = { ...a.texts[0].box })],
  ['is cut by its shape', ({ shapes: [a] }) => (a.texts[0].box.width += 100)],
  ['is struck through', ({ links: [link] }) => (link.label.box.y = link.points[0].y - 7)],
  ['misses', ({ links: [link] }) => (link.points[1].x -= 30)],
  [
    'passes through',
    ({ shapes: [, , c], links: [link] }) => link.points.splice(1, 0, { x: c.box.x + 20, y: c.box.y + 20 }),
  ],
])('the geometric test notices what %s', async (fault, spoil) => {
  const model = chart(
    [state('a', at(0, 0)), state('b', at(200, 0)), state('c', at(100, 100))],
    [['a', 'b', 'go']],
  );
  const diagram = await layoutBehaviour(model, 'm');
  expect(faultsOf(diagram)).toEqual([]);
  spoil(diagram);
  expect(faultsOf(diagram).join('\n')).toContain(fault);
});
