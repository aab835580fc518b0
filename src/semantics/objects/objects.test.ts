import { expect, test } from 'vitest';
import { checked, resultOf } from '../../checks/testing/pipeline';
import { defaultSettings } from '../../model/settings';
import { lower } from '../lower';
import { onEveryEngine } from '../testing/every-engine';
import { attributes, machine, model, operation, type } from '../testing/machines';

const owned = (name, ...rest) => ({ ...machine(name, ...rest), id: `${name} machine`, owner: name });
const signal = (name, parameters = {}) => ({ id: name, name, parameters: attributes(parameters) });
const report = (checkedModel) => checked({ kind: 'model', model: checkedModel });

const peer = (name) =>
  owned(name, 'idle asking', [
    'idle -> asking: want / send request to other',
    'idle -> idle: request / send grant to other',
    'asking -> idle: grant',
  ]);
const crossing = model([peer('A'), peer('B')], {
  classes: [type('A', { other: 'B' }), type('B', { other: 'A' })],
});

onEveryEngine('two requests that cross deadlock', crossing, {
  fails: ['!deadlock'],
  holds: ['deadlock -> in(A.asking) && in(B.asking)'],
});

onEveryEngine('they cannot cross when the environment waits for quiet', crossing, {
  holds: ['!deadlock'],
  fails: ['!in(A.asking)'],
  settings: { environment: { offer: [], withhold: [], pace: 'quiet', mayStaySilent: true } },
});

test('the request that crosses is reported as dropped', async () => {
  const { warnings } = await report(crossing);
  expect(
    warnings.filter(({ code }) => code === 'dropped-event').map(({ message }) => message),
  ).toContainEqual(expect.stringContaining('A drops request'));
});

onEveryEngine(
  'a queue is first in, first out, and carries parameters',
  model(
    [
      owned('Source', 'on', ['init -> on: / send put(2) to sink; sink.put(1); ^sink.put(3)']),
      owned('Sink', 'on', ['on: put / log = log * 10 + n']),
    ],
    {
      classes: [type('Source', { sink: 'Sink' }), type('Sink', { log: '0..999' })],
      signals: [signal('put', { n: '0..3' })],
    },
  ),
  { holds: ['F G Sink.log == 213'], fails: ['Sink.log != 21'] },
);

onEveryEngine(
  'the environment tries every value of a parameter, and no other',
  model(
    [
      owned('Lock', 'shut open odd', [
        'shut -> open: dial [n == 3 && colour == red]',
        'shut -> odd: dial [n > 3]',
      ]),
    ],
    {
      classes: [type('Lock')],
      signals: [signal('dial', { n: '1..3', colour: 'Colour' })],
      enumerations: [{ id: 'Colour', name: 'Colour', literals: ['green', 'red'] }],
    },
  ),
  { holds: ['!in(odd)'], fails: ['!in(open)'] },
);

test('an event whose guard no value satisfies does not hide a deadlock', async () => {
  const lock = model([owned('Lock', 'shut open', ['shut -> open: dial [n > 3]', 'open -> shut: close'])], {
    classes: [type('Lock')],
    signals: [signal('dial', { n: '1..3' })],
  });
  expect(resultOf(await report(lock), 'deadlock-free').verdict).toBe('fails');
});

const caller = (name) =>
  owned(name, 'idle called', [
    'idle -> called: want / other.serve()',
    'idle: serve',
    'called: serve',
    'called -> idle: rest',
  ]);
const callers = (stereotypes) =>
  model([caller('A'), caller('B')], {
    classes: [
      type('A', { other: 'B' }, { operations: [operation('serve', stereotypes)] }),
      type('B', { other: 'A' }, { operations: [operation('serve', stereotypes)] }),
    ],
  });

onEveryEngine('a synchronous call blocks its caller, so two that cross deadlock', callers([]), {
  fails: ['!deadlock'],
  holds: ['deadlock -> in(A.idle) && in(B.idle)'],
});

test('the same as signals do not', async () => {
  expect(resultOf(await report(callers(['signal'])), 'deadlock-free').verdict).toBe('holds');
});

onEveryEngine(
  'scenario lines make objects, with inherited behaviour, derived attributes and references to many',
  model(
    [
      owned('Lamp', 'off on', ['off -> on: light / level = 2']),
      owned('Switch', 'up down', ['up -> down: press / send light to lamps']),
    ],
    {
      classes: [
        type('Lamp', { level: '0..2', '/bright': 'boolean = level > 1' }, { abstract: true }),
        type('Spot', {}, { superclasses: ['Lamp'] }),
        type('Switch', { lamps: 'Lamp[*]' }),
      ],
      scenario:
        'create S from Switch\ncreate L1 from Spot\ncreate L2 from Spot\ncreate L3 from Spot\nlink S via switch with L1 via lamps\nlink S via switch with L2 via lamps',
    },
  ),
  {
    holds: ['G (in(S.down) -> F (L1.bright && L2.bright))', '!in(L3.on)', 'L1.bright <-> in(L1.on)'],
    fails: ['in(L1.on) -> in(L2.on)'],
  },
);

onEveryEngine(
  'a class named environment lists what comes from outside',
  model([owned('Door', 'shut open broken', ['shut -> open: push / swing', 'shut -> broken: kick'])], {
    classes: [
      type('Door', {}, { operations: [operation('swing', ['send'])] }),
      type('environment', {}, { operations: [operation('push', ['send'])] }),
    ],
  }),
  { holds: ['!in(broken)', 'fired(push) <-> sent(swing)'], fails: ['!in(open)'] },
);

onEveryEngine(
  'an operation’s body runs within the step that calls it',
  model([owned('Till', 'open', ['open: sell [total < 9] / add(3)'])], {
    classes: [
      type(
        'Till',
        { total: 'int' },
        { operations: [operation('add', [], 'total += price', { price: 'int' })] },
      ),
    ],
  }),
  { holds: ['total % 3 == 0 && total <= 9'], fails: ['total != 9'] },
);

const parts = (rest) =>
  model(
    [
      owned('Ping', 'on', ['init -> on: / out.ball().send()']),
      owned('Pong', 'wait hit', ['wait -> hit: ball']),
    ],
    {
      classes: [
        { ...type('Ping'), attributes: [{ id: 'out', name: 'out', port: true }] },
        type('Pong', { number: '0..9' }),
        {
          ...type('Box'),
          attributes: [
            { id: 'inner', name: 'inner', type: 'Pong', part: true, value: { text: 'seven' } },
            { id: 'in', name: 'in', port: true },
          ],
          connectors: [[{ port: 'in' }, { part: 'inner' }]],
        },
        {
          ...type('Top'),
          attributes: ['Ping', 'Box', 'Pong'].map((name) => ({
            id: name,
            name: name.toLowerCase(),
            type: name,
            part: true,
          })),
          connectors: [
            [
              { part: 'ping', port: 'out' },
              { part: 'box', port: 'in' },
            ],
          ],
        },
      ],
      ...rest,
    },
  );

onEveryEngine('a signal follows connectors through ports, and reaches no other part', parts(), {
  holds: ['F in(inner.hit)', '!in(pong.hit)'],
  fails: ['!in(inner.hit)'],
});

test('an instance that is a part’s default value gives the part its values, and is no further object', async () => {
  const withDefault = parts({
    instances: [
      {
        id: 'seven',
        name: 'seven',
        class: 'Pong',
        slots: [{ attribute: 'number', values: [{ text: '7' }] }],
      },
    ],
  });
  expect(
    lower(withDefault, defaultSettings())
      .objects.map(({ name }) => name)
      .sort(),
  ).toEqual(['inner', 'ping', 'pong']);
  const { results } = await checked(
    { kind: 'model', model: withDefault },
    ['inner.number == 7 && pong.number == 0'],
    { propertiesOnly: true },
  );
  expect(results[0].verdict).toBe('holds');
});

test('instance specifications make the objects, and their slots link them', async () => {
  const instance = (name, other) => ({
    id: name,
    name,
    class: 'A',
    slots: [{ attribute: 'other', values: [{ text: other }] }],
  });
  const ring = model([peer('A')], {
    classes: [type('A', { other: 'A' })],
    instances: [instance('x', 'y'), instance('y', 'x'), instance('z', 'z')],
  });
  expect(lower(ring, defaultSettings()).objects.map(({ name }) => name)).toEqual(['x', 'y', 'z']);
  expect(resultOf(await report(ring), 'never-stuck', 'x').verdict).toBe('fails');
});

test('two transitions that are enabled at once, and a signal that nobody receives, are warnings', async () => {
  const { warnings } = await report(
    model(
      [owned('A', 'a b c', ['a -> b: go', 'a -> c: go / send hello to other']), owned('B', 'x', ['x: bye'])],
      { classes: [type('A', { other: 'B' }), type('B')] },
    ),
  );
  expect(warnings.map(({ code }) => code).sort()).toEqual(['conflict', 'unreceived-signal']);
  expect(warnings.every(({ trace }) => trace.steps.length === 2)).toBe(true);
});
