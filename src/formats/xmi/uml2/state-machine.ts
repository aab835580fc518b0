import type { Pseudostate, Region, State, StateMachine, Vertex } from '../../../model/state-machine';
import { notesOf, stereotypesOf } from '../annotations';
import { emptyState, supplyForkRegions } from '../fork-regions';
import type { XmiNode } from '../graph';
import { describe, elementOf, type XmiReading } from '../reading';
import { actionsOf } from './code';
import { mergeFalseRegions } from './false-regions';
import { redefinedBy, redefiningFeatures } from './redefinition';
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

/** A submachine state refers to a machine's point by this id, which must be known before that machine is read. */
function pointId(machine: XmiNode, point: XmiNode): string {
  const isInherited = redefinedBy(machine).some((base) => point.ancestors().includes(base));
  return isInherited ? `${machine.id}/${point.id}` : point.id;
}

export function hasVertices(machine: XmiNode): boolean {
  return machine.all('region').some((region) => region.all('subvertex').length > 0);
}

export function readStateMachine(reading: XmiReading, node: XmiNode): StateMachine {
  return new MachineReader(reading, node).read();
}

class MachineReader {
  private readonly vertices = new Map<XmiNode, Vertex>();
  private readonly regions = new Set<XmiNode>();

  constructor(
    private readonly reading: XmiReading,
    private readonly machine: XmiNode,
  ) {}

  read(): StateMachine {
    const { reading, machine: node } = this;
    const inside = this.insideOf(node);
    const holders = [node, ...this.regions, ...this.vertices.keys()];
    const arrows = new Set(holders.flatMap((holder) => holder.all('transition')));
    // An inherited transition joins the vertices that have taken the place of its ends.
    const ends = new Map(this.vertices);
    for (const [vertex, read] of this.vertices) for (const base of redefinedBy(vertex)) ends.set(base, read);
    const transitions = readTransitions(reading, [...arrows], ends, node.is('isProtocol'));
    for (const element of [...holders, ...arrows]) this.checkRedefinition(element);
    const bases = redefinedBy(node).filter((base) => reading.behaviours.has(base));
    const machine: StateMachine = {
      ...elementOf(node),
      id: node.id,
      kind: 'stateMachine',
      semantics: 'uml',
      ...(stereotypesOf(node).includes('rtstatemachine') && { profile: 'uml-rt' }),
      ...(bases.length > 0 && { extends: bases.map(({ id }) => id) }),
      ...inside,
      transitions,
      attributes: attributesOf(this.reading, node),
      notes: holders.flatMap(notesOf),
    };
    mergeFalseRegions(this.reading, machine);
    supplyForkRegions(machine);
    return machine;
  }

  private checkRedefinition(node: XmiNode): void {
    for (const feature of redefiningFeatures(node))
      this.reading.follow(node, feature, 'nothing is inherited from it');
    if (stereotypesOf(node).includes('rtredefinedelement')) {
      const text = `UML-RT may exclude ${describe(node)} from what is inherited. It is taken to be there.`;
      this.reading.omit({ text, position: node.position });
    }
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
      this.reading.leaveOut(
        'not-read',
        `UML 2 has no pseudostate of kind "${node.value('kind')}", so it is read as a junction.`,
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
      named.length > 0
        ? [point, ...redefinedBy(point)].some((one) => named.includes(one))
        : point.name === node.name,
    );
    const leaves = node.all('exit').length + node.unresolved('exit').length > 0;
    const isExit = leaves || kindOf(own ?? node) === 'exitPoint';
    const isInherited = owner === this.machine && pointId(owner, node) !== node.id;
    return {
      ...(isInherited
        ? { id: pointId(owner, node), name: node.name, position: node.position }
        : elementOf(node)),
      kind: isExit ? 'exitPoint' : 'entryPoint',
      refersTo: own && pointId(submachine!, own),
    };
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

    const [submachine] = reading.followOrLeaveUnknown(node, 'submachine', 'its inside is unknown');
    if (submachine?.type === 'StateMachine' && reading.behaviours.has(submachine))
      state.submachine = submachine.id;
    else if (submachine || node.unresolved('submachine').length > 0) state.insideMissing = true;
    if (node.one('stateInvariant')) {
      const message = `Note that ${describe(node)} has an invariant, which is not checked. Enter it as a property.`;
      reading.warn('not-read', message, node, node.id);
    }
    return state;
  }
}
