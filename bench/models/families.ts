import { readFileSync } from 'node:fs';
import { type Class, region, xmi } from './xmi';

export interface ModelFile {
  name: string;
  text: string;
}

/** A model with a request that should be answered: `AG (request -> AF answer)`. */
export interface Benchmark extends ModelFile {
  request: string;
  answer: string;
}

export function times<Item>(count: number, make: (index: number) => Item | Item[]): Item[] {
  return Array.from({ length: count }, (_, index) => make(index)).flat() as Item[];
}

function scxml(content: string[]): string {
  return [
    '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">',
    ...content,
    '</scxml>',
  ].join('\n');
}

function state(id: string, ...moves: [event: string, target: string][]): string {
  return `<state id="${id}">${moves.map(([event, target]) => `<transition event="${event}" target="${target}"/>`).join('')}</state>`;
}

/** The last philosopher takes the forks in the other order, so there is no deadlock. */
function philosophers(count: number): Benchmark {
  const machine = region(
    ['thinking', 'hungry', 'holding', 'eating'],
    [
      { from: 'thinking', to: 'hungry', after: '1s' },
      {
        from: 'hungry',
        to: 'holding',
        signal: 'reach',
        guard: 'first.taken == 0',
        effect: 'first.taken = 1',
      },
      {
        from: 'holding',
        to: 'eating',
        signal: 'reach',
        guard: 'second.taken == 0',
        effect: 'second.taken = 1',
      },
      { from: 'eating', to: 'thinking', after: '1s', effect: 'first.taken = 0; second.taken = 0' },
    ],
  );
  const classes: Class[] = [
    { name: 'Fork', attributes: { taken: '0..1' } },
    { name: 'Philosopher', attributes: { first: 'Fork', second: 'Fork' }, machine },
  ];
  const scenario = [
    ...times(count, (seat) => [`create F${seat} from Fork`, `create P${seat} from Philosopher`]),
    ...times(count, (seat) => {
      const [first, second] = seat < count - 1 ? [seat, seat + 1] : [0, seat];
      return [
        `link P${seat} via user with F${first} via first`,
        `link P${seat} via user with F${second} via second`,
      ];
    }),
  ];
  return {
    name: `philosophers-${count}.uml`,
    text: xmi('Philosophers', classes, scenario),
    request: 'in(P0.hungry)',
    answer: 'in(P0.eating)',
  };
}

/** Every second station starts a packet, and a station passes one on when fewer than two wait at the next. */
function ring(count: number): Benchmark {
  const pass = 'successor.load = successor.load + 1; send packet to successor';
  const station = (name: string, successor: string, order: string[]): Class => ({
    name,
    attributes: { load: '0..2', successor },
    machine: region(
      order.map((name) => ({ name, defers: name === 'idle' ? undefined : 'packet' })),
      [
        { from: 'idle', to: 'working', signal: 'packet', effect: 'load = load - 1' },
        { from: 'working', to: 'passing', after: '1s' },
        { from: 'passing', to: 'idle', signal: 'poll', guard: 'successor.load < 2', effect: pass },
      ],
    ),
  });
  const classes = [
    station('Source', 'Relay', ['passing', 'idle', 'working']),
    station('Relay', 'Source', ['idle', 'working', 'passing']),
  ];
  const stations = 2 * Math.ceil(count / 2);
  const scenario = [
    ...times(stations, (place) => `create S${place} from ${classes[place % 2].name}`),
    ...times(
      stations,
      (place) => `link S${place} via predecessor with S${(place + 1) % stations} via successor`,
    ),
  ];
  return {
    name: `ring-${stations}.uml`,
    text: xmi('Ring', classes, scenario),
    request: 'in(S0.working)',
    answer: 'in(S0.idle)',
  };
}

/** The built-in example's classes. Each two routes share a junction, whose straight track begins the next one. */
function interlocking(routes: number): Benchmark {
  const example = readFileSync(new URL('../../static/examples/interlocking.uml', import.meta.url), 'utf8');
  const scenario = times(routes, (route) => {
    const junction = route >> 1;
    const isStraight = route % 2 === 0;
    const exit = isStraight ? `T${junction + 1}` : `B${junction}`;
    const link = (object: string, role: string): string =>
      `link R${route} via route with ${object} via ${role}`;
    return [
      ...(route === 0 ? ['create T0 from track'] : []),
      ...(isStraight ? [`create S${junction} from signal`, `create P${junction} from point`] : []),
      `create R${route} from route`,
      `create ${exit} from track`,
      link(`T${junction}`, 'tracks'),
      link(exit, 'tracks'),
      link(`P${junction}`, isStraight ? 'left_points' : 'right_points'),
      link(`P${junction}`, 'facing_point'),
      link(`S${junction}`, 'entry_signal'),
    ];
  });
  const lines = ['create', 'link'].flatMap((verb) => scenario.filter((line) => line.startsWith(verb)));
  const text = example.replace(/<body>create [^<]*/, `<body>${lines.join('\n')}`);
  return { name: `interlocking-${routes}.uml`, text, request: 'in(R0.releasing)', answer: 'in(R0.idle)' };
}

/** Each event moves two neighbouring regions, and two events move them all. */
function regions(count: number): Benchmark {
  const parts = times(count, (index) => [
    `<state id="region${index}">`,
    state(`off${index}`, [`press${index}`, `armed${index}`]),
    state(`armed${index}`, [`press${(index + 1) % count}`, `on${index}`], ['reset', `off${index}`]),
    state(`on${index}`, [`press${index}`, `fading${index}`], ['reset', `off${index}`]),
    state(`fading${index}`, ['tick', `off${index}`]),
    '</state>',
  ]);
  return {
    name: `regions-${count}.scxml`,
    text: scxml(['<parallel id="panel">', ...parts, '</parallel>']),
    request: 'in(armed0)',
    answer: 'in(off0)',
  };
}

/** Nested menus, each of which remembers its page. */
function hierarchy(depth: number): Benchmark {
  const opening = times(depth, (level) => [
    `<state id="level${level}"><state id="menu${level}" initial="page${level}_0">`,
    `<history id="last${level}"><transition target="page${level}_0"/></history>`,
    ...times(3, (page) => state(`page${level}_${page}`, ['turn', `page${level}_${(page + 1) % 3}`])),
    level + 1 < depth ? `<transition event="down" target="last${level + 1}"/>` : '',
    level > 0 ? `<transition event="up" target="last${level - 1}"/>` : '',
    '<transition event="home" target="last0"/></state>',
  ]);
  return {
    name: `hierarchy-${depth}.scxml`,
    text: scxml([...opening, '</state>'.repeat(depth)]),
    request: 'in(menu1)',
    answer: 'in(menu0)',
  };
}

/** A fork into branches that each wait twice for the environment, and their join. */
function forkJoin(width: number): Benchmark {
  const branches = times(width, (branch) => ({
    vertices: ['queued', 'running', 'finished'].map((name) => ({ name: `${name}${branch}` })),
    transitions: [
      { from: `queued${branch}`, to: `running${branch}`, signal: `begin${branch}` },
      { from: `running${branch}`, to: `finished${branch}`, signal: `finish${branch}` },
    ],
  }));
  const machine = region(
    [
      'idle',
      { name: 'split', kind: 'fork' },
      { name: 'busy', regions: branches },
      { name: 'merge', kind: 'join' },
    ],
    [
      { from: 'idle', to: 'split', signal: 'submit' },
      ...times(width, (branch) => [
        { from: 'split', to: `queued${branch}` },
        { from: `finished${branch}`, to: 'merge' },
      ]),
      { from: 'merge', to: 'idle' },
    ],
  );
  return {
    name: `fork-join-${width}.uml`,
    text: xmi('Batch', [{ name: 'Batch', machine }]),
    request: 'in(busy)',
    answer: 'in(idle)',
  };
}

/** Go-back-N over a lossy link, with `numbers` sequence numbers and a window of half as many. */
function protocol(numbers: number): Benchmark {
  const ahead = (later: string, earlier: string): string =>
    `(${later} + ${numbers} - ${earlier}) % ${numbers}`;
  const move = (event: string, cond: string, target: string, changes: Record<string, string>): string => {
    const assignments = Object.entries(changes).map(
      ([location, expr]) => `<assign location="${location}" expr="${expr}"/>`,
    );
    return `<transition event="${event}" cond="${cond}" target="${target}">${assignments.join('')}</transition>`;
  };
  const text = scxml([
    `<datamodel>${['sent', 'received', 'acked', 'retries'].map((id) => `<data id="${id}" expr="0"/>`).join('')}</datamodel>`,
    '<state id="open">',
    move('transmit', `${ahead('sent', 'acked')} &lt; ${numbers >> 1}`, 'open', {
      sent: `(sent + 1) % ${numbers}`,
    }),
    move('deliver', 'received != sent', 'open', { received: `(received + 1) % ${numbers}` }),
    move('acknowledge', 'acked != received', 'open', { acked: `(acked + 1) % ${numbers}`, retries: '0' }),
    move('lose', 'received != sent &amp;&amp; retries &lt; 7', 'recovering', {
      retries: '(retries + 1) % 8',
    }),
    '</state>',
    `<state id="recovering">${move('resend', 'true', 'open', { sent: 'received' })}</state>`,
  ]);
  return { name: `protocol-${numbers}.scxml`, text, request: 'in(recovering)', answer: 'in(open)' };
}

export const FAMILIES = { philosophers, ring, interlocking, regions, hierarchy, forkJoin, protocol };
export type Family = keyof typeof FAMILIES;

/** A chart with this many states and no geometry: a ring of composite states, each a ring of nine. */
export function largeChart(states: number): Benchmark {
  const groups = states / 10;
  const content = times(groups, (group) => [
    `<state id="mode${group}"><transition event="switch" target="mode${(group + 1) % groups}"/>`,
    ...times(9, (step) => state(`step${group}_${step}`, ['next', `step${group}_${(step + 1) % 9}`])),
    '</state>',
  ]);
  return { name: `chart-${states}.scxml`, text: scxml(content), request: 'in(mode0)', answer: 'in(mode1)' };
}
