// Enterprise Architect exports an element where its browser lists it, and an arrow beside its source.
// So parts of one diagram can lie outside the behaviour that the diagram shows.
import { nodesOfType, type XmiFile, type XmiNode } from '../graph';

export function gatherStrays(file: XmiFile): void {
  const made = new Map<XmiNode, XmiNode>();
  for (const edge of nodesOfType(file, 'ControlFlow', 'ObjectFlow').filter(
    ({ parent }) => parent?.type === 'Package',
  )) {
    const folder = edge.parent!;
    const home =
      homeOf(edge, 'Activity') ??
      folder.all('packagedElement').find((one) => one.type === 'Activity' && !one.name) ??
      made.get(folder);
    if (!home) made.set(folder, folder.create('Activity', 'gathered'));
    (home ?? made.get(folder))!.add('edge', edge);
  }
  nodesOfType(file, 'Activity').forEach(adoptOutsiders);
  adoptSubmachines(file);
}

/** The behaviour around an arrow or, failing that, around one of its ends. */
function homeOf(arrow: XmiNode, type: string): XmiNode | undefined {
  return [arrow, ...arrow.all('source', 'target')]
    .flatMap((node) => node.ancestors())
    .find((node) => node.type === type);
}

/** Objects and whole activities are drawn as nodes, but kept outside the activity whose edges reach them. */
function adoptOutsiders(activity: XmiNode): void {
  const calls = new Map<XmiNode, XmiNode>();
  const nodes = new Set(activity.all('node'));
  for (const edge of activity.all('edge')) {
    for (const side of ['source', 'target']) {
      const end = edge.one(side);
      if (!end || [end, ...end.ancestors()].some((one) => nodes.has(one))) continue;
      if (end.type === 'Activity' && end.one('node')) {
        if (!calls.has(end))
          calls.set(end, activity.create('CallBehaviorAction', 'node').set('behavior', [end]));
        edge.set(side, [calls.get(end)!]);
      } else if (end.type === 'Activity' || end.type === 'InstanceSpecification') {
        end.type = end.type === 'Activity' ? 'Action' : 'ObjectNode';
        activity.add('node', end);
      }
    }
  }
}

/** A state machine that is drawn as a state is exported as a machine, and transitions end on it. */
function adoptSubmachines(file: XmiFile): void {
  const states = new Map<XmiNode, XmiNode>();
  for (const transition of nodesOfType(file, 'Transition')) {
    const machine = homeOf(transition, 'StateMachine');
    const top = machine?.one('region');
    if (transition.parent?.type !== 'Region') top?.add('transition', transition);
    for (const side of ['source', 'target']) {
      const end = transition.one(side);
      if (!top || end?.type !== 'StateMachine' || end === machine) continue;
      if (!end.one('region')?.one('subvertex')) {
        end.type = 'State';
        top.add('subvertex', end);
        continue;
      }
      if (!states.has(end))
        states.set(end, top.create('State', 'subvertex').set('name', end.name).set('submachine', [end]));
      transition.set(side, [states.get(end)!]);
    }
  }
}
