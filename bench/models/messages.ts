// Objects that only send to each other. Each family has a twin in `promela`, written as a SPIN user would.
import { times, type ModelFile } from './families';
import { region, xmi, type Class, type Transition } from './xmi';

function move(from: string, signal: string, to: string, effect?: string, guard?: string): Transition {
  return { from, signal, to, effect, guard };
}

/** A state that answers an outside event is a proper place to end. */
function resting(state: string): Transition {
  return move(state, 'poll', state);
}

/** Two-phase commit. */
function commit(voters: number): ModelFile {
  const toAll = (signal: string): string =>
    times(voters, (voter) => `send ${signal} to p${voter}`).join('; ');
  const isLast = `got == ${voters - 1}`;
  const coordinator: Class = {
    name: 'Coordinator',
    attributes: {
      yes: `0..${voters}`,
      got: `0..${voters}`,
      ...Object.fromEntries(times(voters, String).map((voter) => [`p${voter}`, 'Voter'])),
    },
    machine: region(
      ['idle', 'voting', 'committed', 'aborted'],
      [
        move('idle', 'begin', 'voting', toAll('prepare')),
        move('voting', 'vote', 'voting', 'got = got + 1; yes = yes + v', `got < ${voters - 1}`),
        move('voting', 'vote', 'committed', toAll('commit'), `${isLast} && yes + v == ${voters}`),
        move('voting', 'vote', 'aborted', toAll('abort'), `${isLast} && yes + v < ${voters}`),
        ...['committed', 'aborted'].map(resting),
      ],
    ),
  };
  const voter: Class = {
    name: 'Voter',
    attributes: { c: 'Coordinator' },
    machine: region(
      ['working', 'ready', 'refused', 'done', 'undone'],
      [
        move('working', 'prepare', 'ready', 'send vote(1) to c'),
        move('working', 'prepare', 'refused', 'send vote(0) to c'),
        move('ready', 'commit', 'done'),
        move('ready', 'abort', 'undone'),
        move('refused', 'abort', 'undone'),
        ...['done', 'undone'].map(resting),
      ],
    ),
  };
  const scenario = times(voters, (at) => [`create P${at} from Voter`, `link C via c with P${at} via p${at}`]);
  const text = xmi('Commit', [coordinator, voter], ['create C from Coordinator', ...scenario], {
    vote: '0..1',
  });
  return { name: `commit-${voters}.uml`, text };
}

/** Chang and Roberts's election on a ring whose ids descend. Any node may wake by itself. */
function election(nodes: number): ModelFile {
  const classes = times(nodes, (place): Class => {
    const id = nodes - place;
    const [stand, pass] = [`send elect(${id}) to successor`, 'send elect(v) to successor'];
    const machine = region(
      ['asleep', 'candidate', 'lost', 'leader'],
      [
        move('asleep', 'wake', 'candidate', stand),
        move('asleep', 'elect', 'candidate', stand, `v < ${id}`),
        ...['asleep', 'candidate', 'lost'].map((from) => move(from, 'elect', 'lost', pass, `v > ${id}`)),
        move('candidate', 'elect', 'leader', undefined, `v == ${id}`),
        ...['lost', 'leader'].map(resting),
      ],
    );
    return { name: `N${place}`, attributes: { successor: `N${(place + 1) % nodes}` }, machine };
  });
  return { name: `election-${nodes}.uml`, text: xmi('Election', classes, [], { elect: `0..${nodes}` }) };
}

/** Clients that ask again and again, and a server that grants or refuses each request. */
function server(clients: number): ModelFile {
  const askers = times(clients, (id): Class => {
    const machine = region(
      ['idle', 'waiting', 'working'],
      [
        move('idle', 'ask', 'waiting', `send request(${id}) to server`),
        move('waiting', 'grant', 'working'),
        move('waiting', 'refuse', 'idle'),
        move('working', 'finish', 'idle'),
      ],
    );
    return { name: `C${id}`, attributes: { server: 'Server' }, machine };
  });
  const replies = times(clients, (id) =>
    ['grant', 'refuse'].map((reply) =>
      move('serving', 'request', 'serving', `send ${reply} to c${id}`, `v == ${id}`),
    ),
  );
  const attributes = Object.fromEntries(askers.map(({ name }, id) => [`c${id}`, name]));
  const classes = [{ name: 'Server', attributes, machine: region(['serving'], replies) }, ...askers];
  return {
    name: `server-${clients}.uml`,
    text: xmi('Service', classes, [], { request: `0..${clients - 1}` }),
  };
}

/** Eight bits pass through the stages, each of which sends on the parity of those that it has seen. */
function pipeline(stages: number): ModelFile {
  const emit = (bit: number): Transition =>
    move('sending', `read${bit}`, 'sending', `sent = sent + 1; send bit(${bit}) to successor`, 'sent < 8');
  const classes: Class[] = [
    {
      name: 'Source',
      attributes: { sent: '0..8', successor: 'S0' },
      machine: region(['sending'], [emit(0), emit(1), resting('sending')]),
    },
    ...times(stages, (place): Class => {
      const relay = move('on', 'bit', 'on', 'parity = (parity + v) % 2; send bit(parity) to successor');
      return {
        name: `S${place}`,
        attributes: { parity: '0..1', successor: place + 1 < stages ? `S${place + 1}` : 'Sink' },
        machine: region(['on'], [relay, resting('on')]),
      };
    }),
    { name: 'Sink', machine: region(['on'], [move('on', 'bit', 'on'), resting('on')]) },
  ];
  return { name: `pipeline-${stages}.uml`, text: xmi('Pipeline', classes, [], { bit: '0..1' }) };
}

/** A probe goes down a binary tree. Each leaf finds a fault or none, and the findings are gathered upwards. */
function echo(nodes: number): ModelFile {
  const classes = times(nodes, (place): Class => {
    const [name, parent] = [`N${place}`, place > 0 && { parent: `N${(place - 1) >> 1}` }];
    const report = (value: number | string): string | undefined =>
      parent ? `send echo(${value}) to parent` : undefined;
    if (2 * place + 1 >= nodes) {
      const findings = [0, 1].map((fault) => move('idle', 'probe', 'done', report(fault)));
      return {
        name,
        attributes: { ...parent },
        machine: region(['idle', 'done'], [...findings, resting('done')]),
      };
    }
    const machine = region(
      ['idle', 'probing', 'clean', 'faulty', 'done'],
      [
        move('idle', parent ? 'probe' : 'begin', 'probing', 'send probe to left; send probe to right'),
        move('probing', 'echo', 'clean', undefined, 'v == 0'),
        move('probing', 'echo', 'faulty', undefined, 'v == 1'),
        move('clean', 'echo', 'done', report('v')),
        move('faulty', 'echo', 'done', report(1)),
        resting('done'),
      ],
    );
    return {
      name,
      attributes: { ...parent, left: `N${2 * place + 1}`, right: `N${2 * place + 2}` },
      machine,
    };
  });
  return { name: `echo-${nodes}.uml`, text: xmi('Echo', classes, [], { echo: '0..1' }) };
}

export const MESSAGE_FAMILIES = { commit, election, server, pipeline, echo };
