import type {
  Pseudostate,
  Region,
  State,
  StateMachine,
  Transition,
  Vertex,
} from '../../../model/state-machine';
import { notesOf } from '../annotations';
import { emptyState, supplyForkRegions } from '../fork-regions';
import type { XmiNode } from '../graph';
import { describe, elementOf, type Reading } from '../reading';
import { actionsOf } from './code';
import { mergeFalseRegions } from './false-regions';
import { attributesOf } from './structure';
import { readTransitions } from './transitions';
import { triggersOf } from './triggers';

const pseudostateKinds: Pseudostate['kind'][] = [
  'initial',
  'choice',
  'junction',
  'fork',
  'join',
  'shallowHistory',
  'deepHistory',
  'entryPoint',
  'exitPoint',
  'terminate',
];

function kindOf(node: XmiNode): Pseudostate['kind'] | undefined {
  const written = (node.value('kind') ?? 'initial').toLowerCase();
  return pseudostateKinds.find((kind) => kind.toLowerCase() === written);
}

function isPoint(node: XmiNode): boolean {
  return node.type === 'Pseudostate' && /Point$/.test(kindOf(node) ?? '');
}

/** Several tools keep entry and exit points among a region's vertices. */
function pointsOf(owner: XmiNode): XmiNode[] {
  const inRegions = owner.all('region').flatMap((region) => region.all('subvertex').filter(isPoint));
  return [...owner.all('connectionPoint', 'connection'), ...inRegions];
}

export function hasVertices(machine: XmiNode): boolean {
  return machine.all('region').some((region) => region.all('subvertex').length > 0);
}

export function readStateMachine(reading: Reading, node: XmiNode): StateMachine {
  return new MachineReader(reading).read(node);
}

class MachineReader {
  private readonly vertices = new Map<XmiNode, Vertex>();
  private readonly regions = new Set<XmiNode>();

  constructor(private readonly reading: Reading) {}

  read(node: XmiNode): StateMachine {
    const inside = this.insideOf(node);
    const holders = [node, ...this.regions, ...this.vertices.keys()];
    const arrows = new Set(holders.flatMap((holder) => holder.all('transition')));
    const transitions: Transition[] = readTransitions(this.reading, [...arrows], this.vertices);
    const machine: StateMachine = {
      ...elementOf(node),
      id: node.id,
      kind: 'stateMachine',
      semantics: 'uml',
      ...inside,
      transitions,
      attributes: attributesOf(this.reading, node),
      notes: holders.flatMap(notesOf),
    };
    mergeFalseRegions(this.reading, machine);
    supplyForkRegions(machine);
    return machine;
  }

  private insideOf(owner: XmiNode): Pick<State, 'regions' | 'connectionPoints'> {
    const connectionPoints = pointsOf(owner).flatMap((point) =>
      this.once(point, () => this.point(point, owner)),
    );
    const regions = owner.all('region').flatMap((region) => this.region(region));
    return { regions, connectionPoints };
  }

  private region(node: XmiNode): Region[] {
    if (this.regions.has(node)) return [];
    this.regions.add(node);
    this.warnOfUnread(node, 'extendedRegion', 'inherits from another region, whose states are not merged in');
    const vertices = this.reading
      .follow(node, 'subvertex', 'it is left out')
      .filter((vertex) => !this.reading.behaviours.has(vertex))
      .flatMap((vertex) =>
        this.once(vertex, () =>
          vertex.type === 'Pseudostate' ? this.pseudostate(vertex) : this.state(vertex),
        ),
      );
    return vertices.length > 0 ? [{ ...elementOf(node), vertices }] : [];
  }

  private once<V extends Vertex>(node: XmiNode, read: () => V): V[] {
    if (this.vertices.has(node)) return [];
    const vertex = read();
    this.vertices.set(node, vertex);
    return [vertex];
  }

  private pseudostate(node: XmiNode): Pseudostate {
    const kind = kindOf(node);
    if (!kind)
      this.reading.warn(
        'not-read',
        `UML has no pseudostate of kind "${node.value('kind')}", so it is read as a junction.`,
        node,
        node.id,
      );
    return { ...elementOf(node), kind: kind ?? 'junction' };
  }

  private point(node: XmiNode, owner: XmiNode): Pseudostate {
    const submachine = owner.one('submachine');
    const offered = submachine && this.reading.behaviours.has(submachine) ? pointsOf(submachine) : [];
    const named = node.all('entry', 'exit');
    const own = offered.find((point) =>
      named.length > 0 ? named.includes(point) : point.name === node.name,
    );
    const leaves = node.all('exit').length + node.unresolved('exit').length > 0;
    const isExit = leaves || kindOf(own ?? node) === 'exitPoint';
    return { ...elementOf(node), kind: isExit ? 'exitPoint' : 'entryPoint', refersTo: own?.id };
  }

  private state(node: XmiNode): State {
    const { reading } = this;
    const state = emptyState(elementOf(node));
    if (node.type === 'FinalState') state.kind = 'final';
    // Registered before its inside is read, in case a damaged file makes a state contain itself.
    this.vertices.set(node, state);
    Object.assign(state, this.insideOf(node));
    state.entry = actionsOf(reading, node, 'entry');
    state.exit = actionsOf(reading, node, 'exit');
    state.doActivity = actionsOf(reading, node, 'doActivity');
    state.deferred = triggersOf(reading, node, 'deferrableTrigger');

    const [submachine] = reading.follow(node, 'submachine', 'its inside is unknown');
    if (submachine?.type === 'StateMachine' && reading.behaviours.has(submachine))
      state.submachine = submachine.id;
    else if (submachine || node.unresolved('submachine').length > 0) state.insideMissing = true;
    this.warnOfUnread(
      node,
      'stateInvariant',
      'has an invariant, which is not checked. Enter it as a property',
    );
    return state;
  }

  private warnOfUnread(node: XmiNode, feature: string, what: string): void {
    if (node.one(feature) || node.unresolved(feature).length > 0) {
      this.reading.warn('not-read', `Note that ${describe(node)} ${what}.`, node, node.id);
    }
  }
}
