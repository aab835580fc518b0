import { describe, expect, test, vi } from 'vitest';
import { centre, contains, right } from './geometry';
import { layoutBehaviour } from './layout';
import { at, chart, code, pseudo, randomChart, state } from './testing/charts';
import { faultsOf } from './testing/faults';

async function drawn(model, options) {
  const diagram = await layoutBehaviour(model, 'm', options);
  expect(faultsOf(diagram)).toEqual([]);
  return { ...diagram, shape: (id) => diagram.shapes.find((shape) => shape.id === id) };
}
const linesOf = ({ texts }) => texts.map(({ lines }) => lines.join(' '));

describe('notation', () => {
  test('behaviours, deferrals and internal transitions stand in a compartment', async () => {
    const busy = state('busy', {
      entry: code('start()'),
      exit: code('stop()'),
      doActivity: code('work'),
      deferred: [{ kind: 'event', name: 'job' }],
    });
    const { shape, links } = await drawn(chart([busy], [['busy', [], 'tick', { effect: code('n++') }]]));
    expect(linesOf(shape('busy'))).toEqual([
      'busy',
      'entry / start()',
      'do / work',
      'exit / stop()',
      'job / defer',
      'tick / n++',
    ]);
    expect(shape('busy').texts.at(-1).element).toBe('t0');
    expect(links).toEqual([]);
  });

  test('every pseudostate is drawn, with entry and exit points on the border', async () => {
    const kinds = [
      'initial',
      'choice',
      'junction',
      'fork',
      'join',
      'shallowHistory',
      'deepHistory',
      'terminate',
    ];
    const connectionPoints = [pseudo('in', 'entryPoint'), pseudo('out', 'exitPoint')];
    const vertices = [
      ...kinds.map((kind) => pseudo(kind, kind)),
      state('box', { connectionPoints }, [state('inner')]),
    ];
    const chain = [...kinds.slice(0, -1), 'in', 'inner', 'out', 'terminate'];
    const { shape } = await drawn(
      chart(
        vertices,
        chain.slice(1).map((id, index) => [chain[index], id]),
      ),
    );
    expect(kinds.map((id) => shape(id).kind)).toEqual(kinds.map((kind) => kind.replace(/fork|join/, 'bar')));
    const { box } = shape('box');
    for (const id of ['in', 'out']) {
      const { x, y } = centre(shape(id).box);
      const gaps = [x - box.x, x - right(box), y - box.y, y - box.y - box.height].map(Math.abs);
      expect(Math.min(...gaps)).toBeLessThan(0.2);
    }
  });

  test("a parallel's children read as regions, and a transition with two targets has two lines", async () => {
    const both = state(
      'both',
      { parallel: true },
      [state('left', {}, [state('a')])],
      [state('right', {}, [state('b')])],
    );
    const { shape, links } = await drawn(chart([state('off'), both], [['off', ['a', 'b'], 'go']]));
    expect(['left', 'right'].map(shape)).toMatchObject([
      { kind: 'region', place: true },
      { kind: 'region', place: true },
    ]);
    expect(shape('both').dividers.filter(({ dashed }) => dashed)).toHaveLength(1);
    expect(links.map(({ id, target }) => [id, target])).toEqual([
      ['t0', 'a'],
      ['t0', 'b'],
    ]);
  });

  test('a folded state stands for its inside', async () => {
    const model = chart(
      [state('a'), state('box', {}, [state('b'), state('c')])],
      [
        ['a', 'b', 'in'],
        ['b', 'c', 'on'],
        ['c', 'a', 'out'],
      ],
    );
    const { shapes, links, hidden } = await drawn(model, { folded: ['box'] });
    expect(shapes.map(({ id, fold }) => [id, fold])).toEqual([
      ['a', undefined],
      ['box', 'folded'],
    ]);
    expect(links.map(({ source, target }) => [source, target])).toEqual([
      ['a', 'box'],
      ['box', 'a'],
    ]);
    expect(hidden).toEqual(['b', 'c'].map((id) => ({ id, name: id, within: 'box' })));
  });
});

describe("the author's coordinates", () => {
  const corner = (more = {}) =>
    chart(
      [state('a', at(-500, 0)), state('b', { ...at(-300, 0), ...more }), state('c', at(-300, 150))],
      [
        ['a', 'b', 'go'],
        ['b', 'c'],
      ],
    );

  test('are kept, and ELK is not loaded for them', async () => {
    vi.resetModules();
    const loaded = vi.fn(() => ({}));
    vi.doMock('elkjs/lib/elk.bundled.js', loaded);
    const fresh = await import('./layout');
    const { shapes, arrangement } = await fresh.layoutBehaviour(corner(), 'm');
    const [a, b, c] = shapes.map(({ box }) => centre(box));
    expect([arrangement, a.y, c.x, a.x < b.x, b.y < c.y]).toEqual(['author', b.y, b.x, true, true]);
    expect(loaded).not.toHaveBeenCalled();

    // Where ELK is needed and fails, there is a picture all the same.
    expect(faultsOf(await fresh.layoutBehaviour(corner(), 'm', { arrangement: 'automatic' }))).toEqual([]);
    expect(loaded).toHaveBeenCalled();
    vi.doUnmock('elkjs/lib/elk.bundled.js');
  });

  test('move apart where our text needs more room', async () => {
    const { arrangement } = await drawn(
      corner({ entry: code('a very long action that is far wider than the box the author drew') }),
    );
    expect(arrangement).toBe('author');
  });

  test('have an origin of their own inside a state that was drawn apart', async () => {
    const regions = state('b', {}, [state('x', at(9000, 9000)), state('y', at(9000, 9100))]).regions;
    const { shape, width } = await drawn(corner({ regions, drawnApart: true }));
    expect(contains(shape('b').box, shape('y').box)).toBe(true);
    expect(shape('x').box.x).toBe(shape('y').box.x);
    expect(width).toBeLessThan(500);
  });

  test.each([
    ['partial', { bounds: undefined }],
    ['overlapping', at(-480, 10)],
    ['not numbers', at(NaN, 0)],
    ['absurdly far apart', at(900_000, 0)],
  ])('give way to ELK when they are %s', async (_, more) => {
    expect(await drawn(corner(more))).toMatchObject({ arrangement: 'automatic', hasGeometry: true });
  });
});

describe('activities', () => {
  const node = (id, kind = 'action') => ({ id, name: id, kind, body: [], tags: {} });
  const edge = ([source, target], index) => ({ id: `e${index}`, name: '', source, target, kind: 'control' });
  const activity = (nodes, edges, partitions = []) => ({
    ...chart([], []),
    behaviours: [
      {
        id: 'm',
        name: '',
        kind: 'activity',
        nodes,
        edges: edges.map(edge),
        partitions,
        attributes: [],
        tags: {},
      },
    ],
  });

  test('each action stands in its partition', async () => {
    const partitions = [
      { id: 'shop', name: 'Shop', nodes: ['pack', 'bill'] },
      { id: 'buyer', name: 'Buyer', nodes: ['order'] },
    ];
    const nodes = [node('order'), node('split', 'fork'), node('pack'), node('bill')];
    const { shape } = await drawn(
      activity(
        nodes,
        [
          ['order', 'split'],
          ['split', 'pack'],
          ['split', 'bill'],
        ],
        partitions,
      ),
    );
    for (const { id, nodes: members } of partitions)
      for (const member of members) expect(contains(shape(id).box, shape(member).box)).toBe(true);
  });

  test('one with no initial node and an edge to nowhere is still drawn, and so is an empty one', async () => {
    const { shapes, links } = await drawn(
      activity(
        [node('a'), node('b')],
        [
          ['a', 'b'],
          ['b', 'nowhere'],
        ],
      ),
    );
    expect([shapes.length, links.length]).toEqual([2, 1]);
    expect((await drawn(activity([], []))).shapes).toEqual([]);
  });
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9])(
  'random chart %i has every transition, and nothing collides',
  async (seed) => {
    const model = randomChart(seed, 6 + seed, { placed: seed % 3 === 0 });
    const { links } = await drawn(model);
    expect(links.map(({ id }) => id)).toEqual(model.behaviours[0].transitions.map(({ id }) => id));
    expect(links.filter(({ label, description }) => description.includes(':') && !label)).toEqual([]);
  },
);

test('a region too large for ELK is laid out in rows', async () => {
  const { shapes, width, height } = await drawn(randomChart(1, 150, { nesting: 0 }));
  expect(shapes.filter(({ place }) => place)).toHaveLength(150);
  expect(Math.max(width / height, height / width)).toBeLessThan(3);
});
