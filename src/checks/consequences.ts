import type { ElementId } from '../model/element';
import type { Behaviour, Model } from '../model/model';
import { isState, verticesOf, type State, type StateMachine } from '../model/state-machine';
import type { LoweredObject } from '../semantics/lowered';
import type { DraftResult } from './draft';

/** From each element, the elements that it may bring about: transitions, their targets, a state's inside. */
type Flow = Map<ElementId, ElementId[]>;

function link(flow: Flow, from: ElementId, to: ElementId): void {
  const known = flow.get(from);
  if (known) known.push(to);
  else flow.set(from, [to]);
}

function addMachine(flow: Flow, machine: StateMachine): void {
  const addStart = (owner: StateMachine | State): void => {
    for (const vertex of owner.regions.flatMap(({ vertices }) => vertices)) {
      if (vertex.kind === 'initial' || ('parallel' in owner && owner.parallel))
        link(flow, owner.id, vertex.id);
    }
  };
  addStart(machine);
  for (const state of verticesOf(machine).filter(isState)) {
    addStart(state);
    if (state.submachine) link(flow, state.id, state.submachine);
  }
  for (const { id, source, targets } of machine.transitions) {
    link(flow, source, id);
    for (const target of targets) link(flow, id, target);
  }
}

function addBehaviour(flow: Flow, behaviour: Behaviour): void {
  if (behaviour.kind === 'stateMachine') addMachine(flow, behaviour);
  if (behaviour.kind !== 'activity') return;
  for (const { id, kind, callee } of behaviour.nodes) {
    if (kind === 'initial') link(flow, behaviour.id, id);
    if (callee) link(flow, id, callee);
  }
  for (const { id, source, target } of behaviour.edges) {
    link(flow, source, id);
    link(flow, id, target);
  }
}

export function flowOf({ behaviours }: Model): Flow {
  const flow: Flow = new Map();
  for (const behaviour of behaviours) addBehaviour(flow, behaviour);
  return flow;
}

/** Gives each dead state and transition of an object that lies behind another its `causedBy`. */
export function foldConsequences(flow: Flow, object: LoweredObject, results: DraftResult[]): void {
  const live = new Set<ElementId>(object.behaviours.slice(0, 1));
  const dead = new Map<ElementId, DraftResult[]>();
  for (const result of results) {
    if (result.element === undefined) continue;
    if (result.verdict !== 'fails') live.add(result.element);
    else dead.set(result.element, [...(dead.get(result.element) ?? []), result]);
  }
  if (dead.size === 0) return;

  // Pseudostates have no result. Those that a live element leads to count as live.
  const frontier = new Set<ElementId>();
  for (const element of live) {
    for (const next of flow.get(element) ?? []) (dead.has(next) ? frontier : live).add(next);
  }

  // What lies inside or around a dead state is behind it too.
  const nesting: Flow = new Map();
  for (const { element, parent } of object.places) {
    if (parent === undefined) continue;
    link(nesting, object.places[parent].element, element);
    link(nesting, element, object.places[parent].element);
  }
  for (const { element, sources, targets } of object.edges) {
    for (const source of sources) link(nesting, object.places[source].element, element);
    for (const target of targets) link(nesting, element, object.places[target].element);
    if (sources.some((source) => !live.has(object.places[source].element))) frontier.delete(element);
  }

  const unused = [...flow.keys()].filter((element) => !live.has(element));
  const led = new Set(unused.flatMap((element) => flow.get(element) ?? []));
  const sourceless = [...dead.keys(), ...unused].filter((element) => !led.has(element));
  const explained = new Set<ElementId>();
  for (const root of [...frontier, ...sourceless, ...dead.keys()]) {
    if (explained.has(root)) continue;
    const behind = new Set([root]);
    for (const element of behind) {
      explained.add(element);
      for (const next of [...(flow.get(element) ?? []), ...(nesting.get(element) ?? [])]) {
        if (!live.has(next) && !explained.has(next) && !frontier.has(next)) behind.add(next);
      }
    }
    const [cause, ...consequences] = [...behind].flatMap((element) => dead.get(element) ?? []);
    for (const result of consequences) result.causedBy = cause.id;
    if (cause && !dead.has(root) && !object.behaviours.includes(root)) {
      cause.explanation = ['It lies behind a node that no arrow leads to.'];
    }
  }
}
