/** Networks of timed processes, which can be written both as a chart and as TChecker's timed automata. */
import { execFileSync } from 'node:child_process';

export interface Edge {
  to: string;
  /** `timer` is the place's own, `outside` may come at any moment, and any other is an event that a process raises. */
  on: 'timer' | 'outside' | (string & {});
  /** A test of the shared variable. A timer's edges have tests of which just one is true; a raised event's have none. */
  test?: ['==' | '!=', number];
  set?: number;
  /** The edge's target does not wait for this event itself. */
  raise?: string;
}

export interface Place {
  name: string;
  /** In milliseconds. */
  timer?: [earliest: number, latest: number];
  edges: Edge[];
}

/** Each process starts in its first place. They share one variable, which starts at 0. */
export interface Network {
  name: string;
  largestValue: number;
  processes: Place[][];
}

export function networkChart({ name, processes }: Network): string {
  const regions = processes.map((places, process) => {
    const states = places.map(({ name: place, timer, edges }) => {
      const transitions = edges.map(({ to, on, test, set, raise }, index) => {
        const event = on === 'timer' ? `${place}Due` : on === 'outside' ? `${place}Move${index}` : on;
        const effects = [
          set === undefined ? '' : `<assign location="v" expr="${set}"/>`,
          raise ? `<raise event="${raise}"/>` : '',
        ];
        return `<transition event="${event}"${test ? ` cond="v ${test.join(' ')}"` : ''} target="${to}">${effects.join('')}</transition>`;
      });
      const delay = timer && [...new Set(timer)].map((end) => `${end}ms`).join('..');
      const timing =
        delay &&
        `<onentry><send id="${place}" event="${place}Due" delay="${delay}"/></onentry><onexit><cancel sendid="${place}"/></onexit>`;
      return `<state id="${place}">${timing ?? ''}${transitions.join('')}</state>`;
    });
    return `<state id="process${process}">\n${states.join('\n')}\n</state>`;
  });
  return `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript" name="${name}">
<datamodel><data id="v" expr="0"/></datamodel><parallel id="all">\n${regions.join('\n')}\n</parallel></scxml>\n`;
}

/** One automaton and one clock for each process. A raised event is a broadcast. */
export function networkAutomata({ largestValue, processes }: Network): string {
  const edgesOf = (places: Place[]): Edge[] => places.flatMap(({ edges }) => edges);
  const raisedBy = processes.map((places) => new Set(edgesOf(places).flatMap(({ raise }) => raise ?? [])));
  const heard = processes.map((places) => new Set(edgesOf(places).map(({ on }) => on)));
  const events = new Set(raisedBy.flatMap((raised) => [...raised]));
  const listeners = (event: string, raiser: number): string[] =>
    [...heard.keys()].flatMap((process) =>
      process !== raiser && heard[process].has(event) ? [`P${process}@${event}?`] : [],
    );
  const syncs = raisedBy.flatMap((raised, process) =>
    [...raised].flatMap((event) =>
      listeners(event, process).length > 0
        ? [[`P${process}@raise_${event}`, ...listeners(event, process)]]
        : [],
    ),
  );
  const automata = processes.flatMap((places, process) => {
    const [id, clock] = [`P${process}`, `x${process}`];
    const locations = places.map(({ name, timer }, index) => {
      const traits = [
        index === 0 && 'initial:',
        timer && `invariant:${clock}<=${timer[1]}`,
        `labels:${name}`,
      ];
      return `location:${id}:${name}{${traits.filter(Boolean).join(' : ')}}`;
    });
    const edges = places.flatMap(({ name, timer, edges: out }) =>
      out.flatMap(({ to, on, test, set, raise }) => {
        const isHeard = on !== 'timer' && on !== 'outside';
        if (isHeard && !syncs.some((sync) => sync.includes(`${id}@${on}?`))) return [];
        const guards = [
          test && `v${test.join('')}`,
          on === 'timer' && timer![0] > 0 && `${clock}>=${timer![0]}`,
        ].filter(Boolean);
        const traits = [
          guards.length > 0 && `provided:${guards.join('&&')}`,
          `do:${clock}=0${set === undefined ? '' : `;v=${set}`}`,
        ];
        return [
          `edge:${id}:${name}:${to}:${isHeard ? on : raise ? `raise_${raise}` : 'tau'}{${traits.filter(Boolean).join(' : ')}}`,
        ];
      }),
    );
    return [`process:${id}`, `clock:1:${clock}`, ...locations, ...edges];
  });
  return [
    'system:network',
    ...['tau', ...[...events].flatMap((event) => [event, `raise_${event}`])].map((event) => `event:${event}`),
    `int:1:0:${largestValue}:0:v`,
    ...automata,
    ...syncs.map((sync) => `sync:${sync.join(':')}`),
    '',
  ].join('\n');
}

/** Whether TChecker finds these places active together. TCHECKER names its `tck-reach`. */
export function reachableInTchecker(
  network: Network,
  places: string[],
  flags: string[] = [],
  timeout?: number,
): boolean {
  const args = ['-a', 'covreach', ...flags, '-l', places.join()];
  const output = execFileSync(process.env.TCHECKER!, args, {
    input: networkAutomata(network),
    encoding: 'utf8',
    stdio: 'pipe',
    timeout,
  });
  const verdict = /^REACHABLE (true|false)$/m.exec(output);
  if (!verdict) throw new Error(`TChecker gave no verdict:\n${output}`);
  return verdict[1] === 'true';
}
