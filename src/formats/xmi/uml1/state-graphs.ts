// In UML 1 an activity is a kind of state machine, and a region is a kind of state.
import { taggedValueOf } from '../annotations';
import { nodesOfType, type XmiFile, type XmiNode } from '../graph';

export function upgradeGraphs(file: XmiFile): void {
  for (const action of file.nodes.filter(({ type }) => /^\w*Action(Sequence)?$/.test(type)))
    action.set('body', actionText(action));
  for (const guard of nodesOfType(file, 'Guard')) {
    guard.set('body', guard.one('expression')?.value('body') ?? '');
  }
  for (const event of nodesOfType(file, 'TimeEvent')) event.set('isRelative', 'true');
  for (const node of nodesOfType(file, 'PseudoState')) node.type = 'Pseudostate';

  for (const graph of nodesOfType(file, 'StateMachine', 'ActivityGraph', 'ActivityModel')) {
    const vertices = graph.all('top').flatMap(substates);
    // Enterprise Architect calls its state machines activity models too.
    const holds = (type: RegExp): boolean => vertices.some((vertex) => type.test(vertex.type));
    const isMachine =
      graph.type === 'StateMachine' ||
      (graph.type === 'ActivityModel' && holds(/^(Simple|Composite)?State$/) && !holds(/^ActionState$/));
    if (graph.name === 'ActivityModel') graph.set('name', '');
    // It also wraps a few arrows between use cases in an activity model.
    if (graph.type === 'ActivityModel' && !holds(/State$/)) continue;
    if (isMachine) upgradeMachine(graph, vertices);
    else upgradeActivity(graph, vertices);
  }
}

function substates(state: XmiNode): XmiNode[] {
  return state.children.filter(({ role }) => role === 'subvertex' || role === 'substate');
}

function ownerTagOf(vertex: XmiNode): XmiNode | undefined {
  return vertex.file.byId.get(taggedValueOf(vertex, 'owner') ?? '');
}

function actionText(action: XmiNode): string {
  if (action.type === 'ActionSequence') {
    return action.children
      .filter(({ role }) => role === 'action')
      .map((step) => actionText(step) || step.name)
      .join('; ');
  }
  const script = action.one('script')?.value('body')?.trim();
  const signal = action.type === 'SendAction' ? action.one('signal')?.name : undefined;
  const operation = action.name ? undefined : action.one('operation')?.name;
  return script || (signal && `send ${signal}`) || (operation && `${operation}()`) || '';
}

function upgradeMachine(machine: XmiNode, topVertices: XmiNode[]): void {
  machine.type = 'StateMachine';
  machine.alias('transition', 'transitions');

  // Enterprise Architect lists nested states flat, each naming its owner.
  const owned = new Map<XmiNode | undefined, XmiNode[]>();
  const listed = new Set(topVertices);
  for (const vertex of topVertices) {
    const owner = ownerTagOf(vertex);
    const key = owner && listed.has(owner) ? owner : undefined;
    owned.set(key, [...(owned.get(key) ?? []), vertex]);
  }

  const fill = (owner: XmiNode, vertices: XmiNode[], isConcurrent: boolean): void => {
    if (isConcurrent && vertices.length > 0 && vertices.every(({ type }) => type === 'CompositeState')) {
      owner.set('region', vertices);
      for (const region of vertices)
        region.set('subvertex', substates(region).map(upgradeVertex)).type = 'Region';
    } else {
      owner.create('Region', 'region').set('subvertex', vertices.map(upgradeVertex));
    }
  };
  const upgradeVertex = (vertex: XmiNode): XmiNode => {
    const kind = vertex.value('kind');
    if (kind === 'final') vertex.type = 'FinalState';
    else if (vertex.type === 'Pseudostate')
      vertex.set('kind', kind === 'branch' ? 'choice' : (kind ?? 'initial'));
    else if (/^(Synch|Stub)State$/.test(vertex.type)) {
      vertex.set('kind', vertex.type).type = 'Pseudostate';
    } else if (vertex.type !== 'FinalState') {
      fill(vertex, [...substates(vertex), ...(owned.get(vertex) ?? [])], vertex.is('isConcurrent'));
      vertex.type = 'State';
      vertex.alias('deferrableTrigger', 'deferrableEvent');
      vertex.set('transition', vertex.all('internalTransition'));
      for (const internal of vertex.all('transition'))
        internal.set('kind', 'internal').set('source', [vertex]).set('target', [vertex]);
    }
    return vertex;
  };
  fill(machine, owned.get(undefined) ?? [], machine.one('top')?.is('isConcurrent') ?? false);
}

function upgradeActivity(activity: XmiNode, topVertices: XmiNode[]): void {
  activity.type = 'Activity';
  const edges = activity.all('transitions');
  const flattened = (vertex: XmiNode): XmiNode[] =>
    substates(vertex).length > 0 ? substates(vertex).flatMap(flattened) : [vertex];
  // Enterprise Architect lists the activities that merely own the nodes, and leaves out events and objects that edges reach.
  const folders = new Set(topVertices.map((vertex) => ownerTagOf(vertex)));
  const nodes = [
    ...new Set([
      ...topVertices.flatMap(flattened).filter((vertex) => !folders.has(vertex)),
      ...edges.flatMap((edge) => edge.all('source', 'target')),
    ]),
  ];
  const sources = edges.map((edge) => edge.one('source'));
  const targets = edges.map((edge) => edge.one('target'));
  activity.set('node', nodes).set('edge', edges);

  for (const edge of edges)
    edge.set('name', edge.name || (edge.one('trigger')?.name ?? '')).type = 'ControlFlow';
  for (const node of nodes) {
    const count = (ends: (XmiNode | undefined)[]): number => ends.filter((end) => end === node).length;
    node.type = activityNodeType(node, count(targets), count(sources));
    if (!/^(Join|Fork)Node$/.test(node.type)) node.set('implicitMerge', 'true');
    node.set('behavior', node.all('submachine'));
    const entry = node.one('entry');
    if (node.one('exit', 'doActivity', 'internalTransition') || node.is('isDynamic'))
      node.set('isPartlyRead', 'true');
    node.set('name', node.name || entry?.value('body') || entry?.name || '');
    if (entry?.value('body') !== node.name) node.set('body', entry?.value('body') ?? '');
  }
}

function activityNodeType(node: XmiNode, incoming: number, outgoing: number): string {
  if (node.type === 'FinalState' || node.value('kind') === 'final') return 'ActivityFinalNode';
  if (/^(ObjectFlowState|ClassifierRole)$/.test(node.type)) return 'CentralBufferNode';
  // A node that an earlier activity has claimed keeps its type.
  if (node.type !== 'Pseudostate') return /Node$/.test(node.type) ? node.type : 'OpaqueAction';
  const kind = node.value('kind');
  if (kind === 'fork' || kind === 'join') return kind === 'fork' ? 'ForkNode' : 'JoinNode';
  if (kind && kind !== 'initial') return outgoing > 1 ? 'DecisionNode' : 'MergeNode';
  return incoming > 0 && outgoing === 0 ? 'FlowFinalNode' : 'InitialNode';
}
