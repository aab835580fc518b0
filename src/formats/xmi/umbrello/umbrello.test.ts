import { describe, expect, it } from 'vitest';
import { exampleFiles } from '../../testing/examples';
import { arrows, behavioursOf, outline, read, stateNamed, tree, uml1 } from '../../testing/models';

let row = 0;
const box = ([x, y, width, height] = [1000, (row += 100), 20, 20]) =>
  `x="${x}" y="${y}" width="${width}" height="${height}"`;
const state = (id, type = 1, at, inside = '') =>
  `<statewidget xmi.id="${id}" statename="${id}" statetype="${type}" ${box(at)}>${inside}</statewidget>`;
const action = (id, type = 1, at) =>
  `<activitywidget xmi.id="${id}" activityname="${id}" activitytype="${type}" ${box(at)}/>`;
const bar = (id) => `<forkjoin xmi.id="${id}" ${box()}/>`;
const text = (words, at) => `<floatingtext text="${words}" ${box(at)}/>`;
const line = (from, to, label = '', path = '') =>
  `<assocwidget type="514" widgetaid="${from}" widgetbid="${to}">${path}${label && text(label)}</assocwidget>`;
const lines = (pairs) => pairs.split(' ').map((pair) => line(...pair.split('>')));
const diagram = (name, widgets, associations = [], type = 5, messages = []) =>
  `<diagram xmi.id="${name}.id" name="${name}" type="${type}"><widgets>${widgets.join('')}</widgets><messages>${messages.join('')}</messages><associations>${associations.join('')}</associations></diagram>`;
const open = (...diagrams) =>
  read(
    uml1('', 'umbrello uml modeller').replace(
      '</XMI>',
      `<XMI.extensions><diagrams>${diagrams.join('')}</diagrams></XMI.extensions></XMI>`,
    ),
  );

describe('state diagrams', () => {
  it('reads the client and server as one machine', () => {
    const { behaviours, first } = read(...exampleFiles('client-server'));
    expect([behaviours.length, first.semantics, stateNamed(first, 'listening').drawnApart]).toEqual([
      1,
      'sketch',
      true,
    ]);
    expect(tree(first)).toBe(
      'initial, ready, listening{initial, listening1, fork, state{listening2-a, statealter3 | listening2-b}, join, listening3, final}, working, stoped, final',
    );
  });

  it('knows the codes of old and new releases, and decimal commas', () => {
    const { first } = open(
      diagram(
        'd',
        [0, 2, 5, 6, 7, 8].map((type) => state(`s${type}`, type)).concat(state('A', 1, ['-1,5', 2.5, 9, 9])),
        [],
        404,
      ),
    );
    expect(tree(first)).toBe('initial, final, junction, deepHistory, shallowHistory, choice, A');
    expect(stateNamed(first, 'A').bounds).toEqual({ x: -1.5, y: 2.5, width: 9, height: 9 });
  });

  it('nests a vertex in the smallest state around it', () => {
    const { first } = open(
      diagram('d', [
        state('C', 1, [30, 30, 20, 20]),
        state('A', 1, [0, 0, 200, 200]),
        state('B', 1, [20, 20, 100, 100]),
        state('Touching', 1, [190, 0, 40, 20]),
      ]),
    );
    expect(tree(first)).toBe('A{B{C}}, Touching');
  });

  it('reads unconnected charts with an initial state each as regions', () => {
    expect(
      tree(
        open(diagram('d', [state('i', 0), state('j', 0), state('A'), state('B')], lines('i>A j>B'))).first,
      ),
    ).toBe('initial, A | initial, B');
  });

  it('makes a region of each branch, forks within forks too, and leaves out what branches share', () => {
    const widgets = [
      state('i', 0),
      ...['f', 'g', 'h', 'j'].map(bar),
      ...['S', 'A', 'B', 'C', 'D', 'E', 'Error'].map((id) => state(id)),
    ];
    const { first } = open(
      diagram('d', widgets, lines('i>S S>f f>A f>B B>g g>C g>D C>h D>h h>E A>j E>j j>S A>Error C>Error A>S')),
    );
    expect(tree(first)).toBe('initial, fork, state{A | fork, state{C | D}, join, B, E}, join, S, Error');
  });

  it('splits a bar that is both join and fork', () => {
    const { first } = open(
      diagram(
        'd',
        [bar('f'), bar('g'), ...['A', 'B', 'C', 'D'].map((id) => state(id))],
        lines('f>A f>B A>g B>g g>C g>D'),
      ),
    );
    expect(tree(first)).toBe('fork, state{A | B}, fork, state{C | D}, join');
    expect(arrows(first)).toEqual(expect.arrayContaining(['A > join', 'B > join', 'join > fork']));
  });

  it('shares a diagram that refines two states, and never puts one inside itself', () => {
    const { behaviours } = open(
      diagram('one', [state('inner')]),
      diagram('two', [state('inner'), state('two')]),
      diagram('inner', [state('X'), state('one')]),
    );
    expect(behaviours.map(tree)).toEqual(['inner', 'inner, two', 'X, one']);
    expect(
      behaviours.map((machine) => machine.regions[0].vertices.map(({ submachine }) => submachine)),
    ).toEqual([['inner.id'], ['inner.id', undefined], [undefined, undefined]]);
  });

  it('follows the link of a combined state', () => {
    const combined = (id, link) => state(id, 9).replace('>', ` diagramlinkid="${link}">`);
    const { first } = open(
      diagram('d', [combined('A', 'e.id'), combined('B', 'gone')]),
      diagram('e', [state('X')]),
    );
    expect([tree(first), stateNamed(first, 'B').insideMissing]).toEqual(['A{X}, B', true]);
  });

  it('reads the lines inside a state', () => {
    const written = ['entry/a', 'Exit / b', 'do / c', 'hum', 'tick [on] / n++', 'late / defer'].map(
      (name) => `<Activity name="${name}"/>`,
    );
    const { first } = open(
      diagram('d', [state('A', 1, undefined, `<Activities>${written.join('')}</Activities>`)]),
    );
    expect(behavioursOf(stateNamed(first, 'A'))).toEqual(['a', 'c; hum', 'b']);
    expect([arrows(first), stateNamed(first, 'A').deferred]).toEqual([
      ['A > tick [on] / n++'],
      [{ kind: 'event', name: 'late' }],
    ]);
  });

  it('waits for no event after an initial state or a choice', () => {
    const { first } = open(
      diagram(
        'd',
        [state('i', 0), state('c', 8), state('A')],
        [line('i', 'A', 'Start / f()'), line('A', 'c', 'go'), line('c', 'A', 'yes')],
      ),
    );
    expect(arrows(first)).toEqual(['initial > A / f()', 'A > choice go', 'choice > A [yes]']);
  });

  it('takes free text for a label only if it is near a line that has none', () => {
    const path = (y) =>
      `<linepath><startpoint startx="0" starty="${y}"/><endpoint endx="300" endy="${y}"/></linepath>`;
    const texts = [
      text('near', [130, 5, 40, 16]),
      text('far', [130, 160, 40, 16]),
      text('aside', [130, 305, 40, 16]),
      text('why?', [130, -20, 40, 16]),
    ];
    const { first, codes } = open(
      diagram(
        'd',
        [state('A'), state('B'), ...texts],
        [line('A', 'B', '', path(0)), line('B', 'A', 'own', path(300))],
      ),
    );
    expect([arrows(first), codes]).toEqual([['A > B near', 'B > A own'], ['loose-label']]);
    expect(first.notes.map((note) => note.text)).toEqual(['far', 'aside', 'why?']);
  });

  it('reports an arrow to nowhere', () => {
    expect(open(diagram('d', [state('A')], lines('A>gone'))).diagnostics).toMatchObject([
      { code: 'dangling-reference', position: { line: 3 } },
    ]);
  });
});

describe('activity diagrams', () => {
  it('tells decision from merge, and takes a label for a guard only where the flow branches', () => {
    const widgets = [action('i', 0), action('d', 4), action('m', 4), action('n = 1'), action('e', 2)];
    const { first } = open(
      diagram(
        'a',
        widgets,
        [line('i', 'd', 'begin'), line('d', 'n = 1', 'ok'), ...lines('d>m m>e'), line('n = 1', 'm')],
        6,
      ),
    );
    expect(arrows(first)).toEqual([
      'initial > decision',
      'decision > n = 1 [ok]',
      'decision > merge',
      'merge > activityFinal',
      'n = 1 > merge',
    ]);
    expect(first.nodes[3].body).toMatchObject([{ code: { text: 'n = 1' } }]);
  });

  it("recognises KDE 3's codes for branch and fork", () => {
    const { first } = open(
      diagram(
        'a',
        [action('d', 3), action('f', 4, [0, 0, 100, 10]), action('A'), action('B')],
        lines('d>f d>A f>A f>B'),
        405,
      ),
    );
    expect(first.nodes.map(({ kind }) => kind)).toEqual(['decision', 'fork', 'action', 'action']);
  });
});

describe('sequence diagrams', () => {
  it('orders messages by height, and puts each in the operand that it is drawn in', () => {
    const lifeline = (id, x) =>
      `<objectwidget xmi.id="class" localid="${id}" instancename="${id}" ${box([x, 0, 40, 20])}/>`;
    const message = (name, y, type = 1001) =>
      `<messagewidget widgetaid="a" widgetbid="b" operation="${name}" sequencemessagetype="${type}" ${box([20, y, 100, 8])}/>`;
    const frame = (type, name, at, inside = '') =>
      `<combinedFragmentwidget CombinedFragmenttype="${type}" combinedFragmentname="${name}" ${box(at)}>${inside}</combinedFragmentwidget>`;
    const widgets = [
      text('ask()', [50, 32, 40, 16]),
      lifeline('b', 100),
      lifeline('a', 0),
      frame(3, '2', [5, 210, 140, 60]),
      frame(7, 'ok', [0, 100, 150, 200], '<floatingdashlinewidget y="200" text="else"/>'),
    ];
    const { first } = open(
      diagram('s', widgets, [], 3, [
        message('lost', 400, 1003),
        message('again', 240),
        message('yes', 150),
        message('', 50),
      ]),
    );
    expect(first.lifelines.map(({ name }) => name)).toEqual(['a', 'b']);
    expect(outline(first)).toBe('!ask ?ask alt([ok] !yes ?yes | [else] loop(!again ?again)) !lost');
    expect(first.fragments[2].operands[1].fragments[0].iterations).toEqual({ min: 2, max: 2 });
  });
});
