import { readModelNow } from '../../formats/testing/read-now';
import type { Action, Trigger } from '../../model/action';
import { emptyModel, type Model } from '../../model/model';
import type { Pseudostate, Region, State, StateMachine, Transition, Vertex } from '../../model/state-machine';
import { Random } from './random';

const EVENTS = ['a', 'b', 'c'];
const GUARDS = ['n == 0', 'n != 1', 'flag', '!flag', 'the weather is fine'];

/** Nested and parallel states with history, data, raised and delayed events. `n + 1` can pass a bound. */
function scxmlText(random: Random): string {
  const ids: string[] = [];
  const newId = () => `s${ids.push(`s${ids.length}`) - 1}`;
  const action = () =>
    random.pick([
      `<raise event="${random.pick(['inner', 'other'])}"/>`,
      `<send event="late" id="timer" delay="${random.between(1, 2)}s"/>`,
      '<cancel sendid="timer"/>',
      '<assign location="n" expr="(n + 1) % 3"/>',
      '<assign location="n" expr="n + 1"/>',
      '<if cond="flag"><assign location="n" expr="0"/><else/><assign location="flag" expr="true"/></if>',
      '<assign location="flag" expr="!flag"/>',
    ]);
  const transition = () => {
    const event = random.chance(0.1)
      ? ''
      : ` event="${random.pick([...EVENTS, ...EVENTS, 'inner', 'late', 'done'])}"`;
    const cond = !event || random.chance(0.3) ? ` cond="${random.pick([...GUARDS, "In('@')"])}"` : '';
    const target = !event || random.chance(0.9) ? ' target="@"' : '';
    return `<transition${event}${cond}${target}>${random.chance(0.4) ? action() : ''}</transition>`;
  };
  const state = (depth: number): string => {
    const id = newId();
    const shape = depth > 0 ? random.pick(['atomic', 'atomic', 'compound', 'parallel']) : 'atomic';
    const children = shape === 'atomic' ? [] : random.times(2, 2, () => state(depth - 1));
    if (shape === 'compound' && random.chance(0.3)) children.push(`<final id="${newId()}"/>`);
    if (shape === 'compound' && random.chance(0.4)) {
      const first = /id="(\w+)"/.exec(children[0])![1];
      const type = random.pick(['shallow', 'deep']);
      children.push(`<history id="${newId()}" type="${type}"><transition target="${first}"/></history>`);
    }
    const handlers = random.some(['onentry', 'onexit'], 0.15).map((tag) => `<${tag}>${action()}</${tag}>`);
    const tag = shape === 'parallel' ? 'parallel' : 'state';
    return `<${tag} id="${id}">${[...handlers, ...random.times(1, 2, transition), ...children].join('')}</${tag}>`;
  };
  const states = random.times(2, 3, () => state(2));
  if (random.chance(0.3)) states.push(`<final id="${newId()}"/>`);
  const data = '<datamodel><data id="n" expr="0"/><data id="flag" expr="false"/></datamodel>';
  const content = states.join('\n').replaceAll('@', () => random.pick(ids));
  return `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">${data}${content}</scxml>`;
}

/** A machine with regions, choices, history, deferral and timers, that may signal its `peer`. */
function umlMachine(random: Random, owner: string, hasPeer: boolean): StateMachine {
  let count = 0;
  const element = () => ({ id: `${owner}.${++count}`, name: `s${count}` });
  const transitions: Transition[] = [];
  const statements = [
    'n = (n + 1) % 3',
    'n = n + 1',
    'flag = !flag',
    'n = 0',
    ...(hasPeer ? ['send ping to peer'] : []),
  ];
  const actions = (chance: number): Action[] =>
    random.chance(chance) ? [{ kind: 'code', code: { text: random.pick(statements) } }] : [];
  const link = (source: Vertex, target: Vertex, triggers: Trigger[] = [], guard?: string) =>
    transitions.push({
      ...{ id: element().id, name: '', kind: 'external', source: source.id, targets: [target.id] },
      ...{ triggers, guard: guard ? { text: guard } : undefined, effect: actions(0.4) },
    });
  const trigger = (): Trigger =>
    random.chance(0.15)
      ? { kind: 'time', delay: { text: `${random.between(1, 2)}s` } }
      : { kind: 'event', name: random.pick([...EVENTS, 'ping']) };

  const region = (depth: number): Region => {
    const states = random.times(2, 3, (index): State => {
      const plain = {
        ...element(),
        regions: [],
        entry: [],
        exit: [],
        doActivity: [],
        deferred: [],
        connectionPoints: [],
      };
      if (index === 2 && random.chance(0.5)) return { ...plain, kind: 'final' };
      const regions = depth > 0 && random.chance(0.3) ? random.times(1, 2, () => region(depth - 1)) : [];
      const deferred: Trigger[] = hasPeer && random.chance(0.15) ? [{ kind: 'event', name: 'ping' }] : [];
      return { ...plain, kind: 'state', regions, deferred, entry: actions(0.1), exit: actions(0.1) };
    });
    const pseudostates: Pseudostate[] = [];
    const pseudostate = (kind: Pseudostate['kind']) =>
      pseudostates[pseudostates.push({ ...element(), kind }) - 1];
    const start = random.chance(0.2) && depth === 0 ? pseudostate('shallowHistory') : states[0];
    link(pseudostate('initial'), start);
    if (start !== states[0]) link(start, states[0]);
    for (const source of states.filter(({ kind }) => kind === 'state'))
      random.times(1, 2, () => {
        const target = random.chance(0.2)
          ? pseudostate(random.pick(['choice', 'junction']))
          : random.pick(states);
        link(
          source,
          target,
          random.chance(0.15) ? [] : [trigger()],
          random.chance(0.3) ? random.pick(GUARDS) : undefined,
        );
        if (target.kind !== 'choice' && target.kind !== 'junction') return;
        for (const guard of [random.pick(GUARDS), 'else']) link(target, random.pick(states), [], guard);
      });
    return { ...element(), vertices: [...pseudostates, ...states] };
  };
  const semantics = random.pick(['uml', 'uml', 'sketch']);
  const regions = [region(1)];
  return {
    ...element(),
    kind: 'stateMachine',
    semantics,
    owner,
    regions,
    transitions,
    connectionPoints: [],
    attributes: [],
  };
}

function umlModel(random: Random): Model {
  const names = random.pick([['Left'], ['Left', 'Right']]);
  const behaviours = names.map((name) => umlMachine(random, name, names.length > 1));
  const classes = names.map((name, index) => {
    const types = { n: '0..2', flag: 'Boolean', ...(names.length > 1 && { peer: names[1 - index] }) };
    const attributes = Object.entries(types).map(([field, type]) => ({
      id: `${name}.${field}`,
      name: field,
      type,
    }));
    return {
      id: name,
      name,
      superclasses: [],
      attributes,
      operations: [],
      connectors: [],
      behaviour: behaviours[index].id,
    };
  });
  return {
    ...emptyModel('random'),
    behaviours,
    classes,
    signals: [{ id: 'ping', name: 'ping', parameters: [] }],
  };
}

/** An SCXML chart for an even seed, and one or two UML state machines for an odd one. */
export function randomChart(seed: number): Model {
  const random = new Random(seed);
  if (seed % 2 === 1) return umlModel(random);
  const outcome = readModelNow([
    { name: 'random.scxml', bytes: new TextEncoder().encode(scxmlText(random)) },
  ]);
  if (!outcome.ok) throw new Error(outcome.diagnostics[0].message);
  return outcome.value;
}
