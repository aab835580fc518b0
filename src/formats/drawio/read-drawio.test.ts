import { deflateSync, strToU8 } from 'fflate';
import { expect, test } from 'vitest';
import { arrows, behavioursOf, fileOf, read, stateNamed, tree } from '../testing/models';

function shape(id, value, [x, y, width = 100, height = 40], style = 'rounded=1;html=1', parent = 1) {
  return `<mxCell id="${id}" value="${value}" style="${style}" vertex="1" parent="${parent}"><mxGeometry x="${x}" y="${y}" width="${width}" height="${height}" as="geometry"/></mxCell>`;
}

/** An end is a shape's id, or a point. */
function line(source, target, value = '', style = '') {
  const ends = Object.entries({ source, target });
  const attached = ends.map(([side, end]) => (Array.isArray(end) ? '' : `${side}="${end}"`)).join(' ');
  const points = ends.map(([side, end]) =>
    Array.isArray(end) ? `<mxPoint x="${end[0]}" y="${end[1]}" as="${side}Point"/>` : '',
  );
  return `<mxCell id="${source}-${target}" value="${value}" style="${style}" edge="1" parent="1" ${attached}><mxGeometry as="geometry">${points.join('')}</mxGeometry></mxCell>`;
}

const graph = (...cells) =>
  `<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>${cells.join('\n')}</root></mxGraphModel>`;
const page = (inside) =>
  read(fileOf(`<mxfile><diagram name="Page-1">${inside}</diagram></mxfile>`, 'door.drawio'));
const packed = (text) => btoa(String.fromCharCode(...deflateSync(strToU8(encodeURIComponent(text)))));

const pair = [shape('a', 'Shut', [0, 0]), shape('b', 'Öffnen', [300, 0])];
const door = graph(
  ...pair,
  shape('i', '', [40, -60, 20, 20], 'ellipse'),
  line('i', 'a'),
  line('a', 'b', 'push'),
);

test.each([
  ['plain', () => page(door)],
  ['compressed', () => page(packed(door))],
  [
    'in a picture',
    () =>
      read(
        fileOf(
          `<svg content="${`<mxfile><diagram>${packed(door)}</diagram></mxfile>`.replaceAll('<', '&lt;')}"/>`,
          'door.drawio.svg',
        ),
      ),
  ],
])('a page is read with its layout: %s', (_, open) => {
  const { first, diagnostics } = open();
  expect([first.name, arrows(first), diagnostics]).toEqual([
    'door',
    ['initial > Shut', 'Shut > Öffnen push'],
    [],
  ]);
  expect(stateNamed(first, 'Öffnen').bounds).toEqual({ x: 300, y: 0, width: 100, height: 40 });
});

test('a state is inside its parent, or the state that is drawn around it', () => {
  const { first } = page(
    graph(
      ...[
        shape('p', 'P', [100, 100, 500, 300]),
        shape('a', 'A&lt;br&gt;entry / hum()', [20, 50], 'html=1', 'p'),
        shape('b', 'B', [400, 300]),
      ],
      ...[line([20, 120], 'p'), line('a', 'b'), line([170, 220], 'a')],
    ),
  );
  expect(tree(first)).toBe('P{A, B, initial}, initial');
  expect([stateNamed(first, 'A').bounds.x, behavioursOf(stateNamed(first, 'A'))[0]]).toEqual([120, 'hum()']);
});

test('an arrow that only touches its shapes is attached, and takes the text beside it', () => {
  const { first, codes } = page(
    graph(...pair, line([103, 20], [295, 20]), shape('t', 'push', [170, -5, 60, 20], 'text')),
  );
  expect([arrows(first)[0], codes]).toEqual(['Shut > Öffnen push', ['loose-label', 'no-initial']]);
});

test('the heads give the direction, and a text may split a line', () => {
  const text = shape('t', 'pull', [170, 100, 60, 20], 'text');
  const { first } = page(
    graph(
      ...pair,
      text,
      line('b', 'a', 'push', 'endArrow=none;startArrow=classic'),
      line('b', 't', '', 'endArrow=none'),
      line('t', 'a'),
    ),
  );
  expect(arrows(first).slice(0, 2)).toEqual(['Shut > Öffnen push', 'Öffnen > Shut pull']);
});

test('an arrow that ends nowhere qualifies the verdicts', () => {
  const { first, diagnostics } = page(graph(...pair, line('a', 'b'), line('b', [350, 200], 'fly')));
  expect([diagnostics[0], first.omissions[0]]).toMatchObject([
    { code: 'loose-arrow', position: { line: 4 } },
    { position: { line: 4 } },
  ]);
});

test('charts side by side are checked apart', () => {
  const other = [shape('c', 'On', [0, 400]), line([-80, 420], 'c'), line([-80, 20], 'a')];
  expect(
    page(graph(...pair, line('a', 'b'), ...other))
      .behaviours.map(tree)
      .sort(),
  ).toEqual(['On, initial', 'Shut, Öffnen, initial']);
});

test('another kind of diagram is named, and a damaged page is refused', () => {
  const lifelines = ['a', 'b'].map((id, index) => shape(id, id, [200 * index, 0], 'shape=umlLifeline'));
  expect(() => page(graph(...lifelines, line('a', 'b')))).toThrow('only a draw.io sequence diagram');
  expect(() => page(packed(door).slice(0, 80))).toThrow('compressed page of door.drawio is damaged');
});
