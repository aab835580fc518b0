import type { Activity, ActivityEdge, ActivityNode, Partition } from '../../../model/activity';
import { notesOf, tagsOf } from '../annotations';
import type { XmiNode } from '../graph';
import { codeActions, looksLikeCode, parseGuard, parseTrigger } from '../label';
import { describe, elementOf, type Reading } from '../reading';
import { authorsName, behaviourActions, conditionOf, valueOf } from './code';
import { attributesOf } from './structure';
import { endOf } from './transitions';
import { triggersOf } from './triggers';

const kinds = new Map<string, ActivityNode['kind']>([
  ['InitialNode', 'initial'],
  ['DecisionNode', 'decision'],
  ['MergeNode', 'merge'],
  ['ForkNode', 'fork'],
  ['JoinNode', 'join'],
  ['FlowFinalNode', 'flowFinal'],
  ['ActivityFinalNode', 'activityFinal'],
  ['FinalNode', 'activityFinal'],
  ['SendSignalAction', 'sendSignal'],
  ['BroadcastSignalAction', 'sendSignal'],
  ['AcceptEventAction', 'acceptEvent'],
  ['AcceptCallAction', 'acceptEvent'],
  ['CentralBufferNode', 'object'],
  ['DataStoreNode', 'object'],
  ['ActivityParameterNode', 'object'],
  ['ObjectNode', 'object'],
]);

const structured = /^(Structured(Activity)?Node|ExpansionRegion|LoopNode|ConditionalNode|SequenceNode)$/;

/** The nodes directly inside an activity or a structured node. Expansion nodes count as pins. */
export function nodesOf(owner: XmiNode): XmiNode[] {
  const groups = owner.all('group').filter((group) => structured.test(group.type));
  const inner = (node: XmiNode): boolean => node.parent !== owner && structured.test(node.parent?.type ?? '');
  return [
    ...new Set([...owner.all('node', 'ownedNode', 'structuredNode', 'containedNode'), ...groups]),
  ].filter(
    (node) =>
      !/^(ExpansionNode|Activity|StateMachine|Interaction)$/.test(node.type) &&
      node !== owner &&
      !inner(node),
  );
}

function isFilled(node: XmiNode): boolean {
  return structured.test(node.type) && nodesOf(node).length > 0;
}

/** The activity, followed by one for each structured node in it, which it calls. */
export function readActivity(reading: Reading, root: XmiNode): Activity[] {
  const scopes = new Set([root]);
  for (const scope of scopes)
    nodesOf(scope)
      .filter(isFilled)
      .forEach((inner) => scopes.add(inner));
  const edges = [...new Set([...scopes].flatMap((scope) => scope.all('edge', 'containedEdge')))];
  const ids = new Map(
    [...scopes].map((scope) => [
      scope,
      scope === root ? root.id : root.file.graph.uniqueId(`${scope.id}/inside`),
    ]),
  );
  const members = new Map([...scopes].map((scope) => [scope, new Set(nodesOf(scope))]));

  // An edge may end on a pin, or inside a structured node: either way it ends on the node around that place.
  const within = (scope: XmiNode, end: XmiNode | undefined): XmiNode | undefined =>
    end && [end, ...end.ancestors()].find((node) => members.get(scope)!.has(node));
  const innermostFirst = [...scopes].reverse();
  const scopeOf = (edge: XmiNode): XmiNode =>
    innermostFirst.find((scope) => within(scope, edge.one('source')) && within(scope, edge.one('target'))) ??
    root;

  return [...scopes].map((scope) => {
    const nodes = new Map(
      [...members.get(scope)!].map((node) => [node, nodeOf(reading, node, ids.get(node))]),
    );
    const ends = { get: (end: XmiNode) => nodes.get(within(scope, end) ?? end) };
    const activity: Activity = {
      id: ids.get(scope)!,
      name: scope.name,
      position: scope.position,
      kind: 'activity',
      nodes: [...nodes.values()],
      edges: edges
        .filter((edge) => scopeOf(edge) === scope)
        .flatMap((edge) => {
          const source = endOf(reading, edge, 'source', ends);
          const target = endOf(reading, edge, 'target', ends);
          return source && target ? [edgeOf(reading, edge, source, target)] : [];
        }),
      partitions: partitionsOf(scope, nodes),
      attributes: attributesOf(reading, scope),
      tags: tagsOf(scope),
      notes: notesOf(scope),
    };
    settleBars(activity);
    readNamesAsGuards(activity);
    return activity;
  });
}

/** `inside` is the activity that stands for a structured node's contents. */
function nodeOf(reading: Reading, node: XmiNode, inside?: string): ActivityNode {
  const read: ActivityNode = {
    ...elementOf(node),
    kind: kinds.get(node.type) ?? 'action',
    body: [],
    tags: tagsOf(node),
  };
  if (node.is('implicitMerge')) read.implicitMerge = true;
  if (inside) {
    Object.assign(read, { kind: 'call', callee: inside });
    if (!node.type.startsWith('Structured')) {
      reading.warn(
        'not-read',
        `The inside of ${describe(node)} is read as a plain activity that runs once.`,
        node,
        read.id,
      );
    }
  }
  if (read.kind === 'action') readAction(reading, node, read);
  if (read.kind === 'sendSignal') {
    read.signal = reading.follow(node, 'signal', "the action's name is used")[0]?.name || node.name;
    read.name ||= read.signal;
  }
  if (read.kind === 'acceptEvent') {
    const triggers = triggersOf(reading, node, 'trigger').filter(({ kind }) => kind !== 'any');
    read.triggers = triggers.length > 0 ? triggers : [parseTrigger(node.name || 'event', node.position)];
  }
  if (node.one('handler'))
    reading.warn(
      'not-read',
      `The exception handler of ${describe(node)} is not read, so it never runs.`,
      node,
      node.id,
    );
  const joinCondition = valueOf(node.one('joinSpec'))?.text;
  if (joinCondition && !/^(true|and)$/i.test(joinCondition)) {
    reading.warn(
      'not-read',
      `The join condition "${joinCondition}" is not read, so the join waits for all its edges.`,
      node,
      node.id,
    );
  }
  return read;
}

function readAction(reading: Reading, node: XmiNode, read: ActivityNode): void {
  const operation = node.one('operation');
  const [called = operation?.one('method')] = reading.follow(node, 'behavior', 'the call does nothing');

  read.name ||= (operation ?? called)?.name ?? '';
  if (called?.type === 'Activity' && reading.behaviours.has(called)) {
    Object.assign(read, { kind: 'call', callee: called.id });
    return;
  }
  const withBody = [node, called, ...node.all('effect')].find((holder) =>
    holder?.values('body').some((body) => body.trim()),
  );
  if (withBody && !reading.behaviours.has(withBody)) read.body = behaviourActions(reading, withBody);
  else
    read.body = codeActions([node.value('effect') ?? '', read.name].find(looksLikeCode) ?? '', node.position);
}

function edgeOf(reading: Reading, edge: XmiNode, source: ActivityNode, target: ActivityNode): ActivityEdge {
  if (edge.one('interrupts')) {
    reading.warn(
      'not-read',
      'An interrupting edge is read as a plain one: the other tokens in its region go on.',
      edge,
      edge.id,
    );
  }
  const guard = conditionOf(edge.one('guard'));
  return {
    ...elementOf(edge),
    name: authorsName(edge),
    source: source.id,
    target: target.id,
    kind: edge.type === 'ObjectFlow' ? 'object' : 'control',
    guard: guard?.text === 'true' && !edge.one('guard')?.name.match(/^true$/i) ? undefined : guard,
  };
}

/** Several tools have one bar for fork and join, and export it as either. */
export function settleBars({ nodes, edges }: Activity): void {
  for (const bar of nodes.filter(({ kind }) => kind === 'fork' || kind === 'join')) {
    if (edges.filter(({ target }) => target === bar.id).length > 1) bar.kind = 'join';
    else if (edges.filter(({ source }) => source === bar.id).length > 1) bar.kind = 'fork';
  }
}

/** A name in brackets is a guard anywhere, and any name is one where the flow branches. */
export function readNamesAsGuards({ nodes, edges }: Activity): void {
  const branching = new Set(
    nodes
      .filter((node) => node.kind === 'decision' || (node.implicitMerge && node.kind === 'action'))
      .map(({ id }) => id),
  );
  const exits = new Map<string, number>();
  for (const { source } of edges) exits.set(source, (exits.get(source) ?? 0) + 1);
  for (const edge of edges) {
    const branches = branching.has(edge.source) && exits.get(edge.source)! > 1;
    if (edge.guard || !(branches || /^\[.*\]$/s.test(edge.name))) continue;
    edge.guard = parseGuard(edge.name, edge.position);
    edge.name = '';
  }
}

function partitionsOf(scope: XmiNode, nodes: Map<XmiNode, ActivityNode>): Partition[] {
  const partitions = new Set(
    scope.all('group', 'ownedGroup', 'partition').filter(({ type }) => /Partition$/.test(type)),
  );
  for (const partition of partitions) partition.all('subpartition').forEach((inner) => partitions.add(inner));
  return [...partitions].map((partition) => {
    const listed = new Set(partition.all('node', 'containedNode', 'contents'));
    const inside = [...nodes.keys()].filter(
      (node) => listed.has(node) || node.all('inPartition').includes(partition),
    );
    return {
      ...elementOf(partition),
      name: partition.name || (partition.one('represents')?.name ?? ''),
      nodes: inside.map((node) => nodes.get(node)!.id),
    };
  });
}
