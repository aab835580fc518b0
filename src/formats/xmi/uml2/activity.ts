import type {
  Activity,
  ActivityEdge,
  ActivityNode,
  InterruptibleRegion,
  Partition,
} from '../../../model/activity';
import type { Code, ElementId } from '../../../model/element';
import { notesOf, tagsOf } from '../annotations';
import type { XmiNode } from '../graph';
import { parseGuard } from '../label';
import { describe, elementOf, type XmiReading } from '../reading';
import { ActionReader, inputPinsOf, outputPinsOf, type Inflows } from './actions';
import { authorsName, conditionOf, valueOf } from './code';
import { attributesOf } from './structure';
import { endOf } from './transitions';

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
  const groups = owner.all('group', 'ownedGroup').filter((group) => structured.test(group.type));
  const inner = (node: XmiNode): boolean => node.parent !== owner && structured.test(node.parent?.type ?? '');
  return [
    ...new Set([
      ...owner.all('node', 'ownedNode', 'structuredNode', 'containedNode', 'executableNode'),
      ...groups,
    ]),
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
export function readActivity(reading: XmiReading, root: XmiNode): Activity[] {
  return new ActivityReader(reading, root).read();
}

class ActivityReader {
  /** The activity and its structured nodes, outermost first, each with the nodes directly inside it. */
  private readonly members = new Map<XmiNode, Set<XmiNode>>();
  private readonly ids = new Map<XmiNode, ElementId>();
  private readonly edges: XmiNode[];
  private readonly inflows: Inflows = new Map();
  private readonly actions: ActionReader;

  constructor(
    private readonly reading: XmiReading,
    private readonly root: XmiNode,
  ) {
    this.members.set(root, new Set(nodesOf(root)));
    for (const [scope, nodes] of this.members) {
      this.ids.set(scope, scope === root ? root.id : root.file.graph.uniqueId(`${scope.id}/inside`));
      for (const inner of [...nodes].filter((node) => isFilled(node) && !this.members.has(node)))
        this.members.set(inner, new Set(nodesOf(inner)));
    }
    this.edges = [
      ...new Set([...this.members.keys()].flatMap((scope) => scope.all('edge', 'containedEdge'))),
    ];
    for (const edge of this.edges.filter((one) => one.one('target'))) {
      const target = edge.one('target');
      this.inflows.set(target, [...(this.inflows.get(target) ?? []), edge]);
    }
    this.actions = new ActionReader(reading, this.inflows);
  }

  read(): Activity[] {
    const innermostFirst = [...this.members.keys()].reverse();
    const edges = new Map(innermostFirst.map((scope) => [scope, [] as XmiNode[]]));
    for (const edge of this.edges)
      edges.get(innermostFirst.find((scope) => this.holds(scope, edge)) ?? this.root)!.push(edge);
    return [...this.members.keys()].map((scope) => this.activity(scope, edges.get(scope)!));
  }

  /** The node of the scope that an edge's end is, or is a pin of, or lies in. */
  private within(scope: XmiNode, end: XmiNode | undefined): XmiNode | undefined {
    return end && [end, ...end.ancestors()].find((node) => this.members.get(scope)!.has(node));
  }

  /** An edge between a structured node's own pin and its inside belongs to the inside. */
  private holds(scope: XmiNode, edge: XmiNode): boolean {
    const [source, target] = [edge.one('source'), edge.one('target')];
    const isInner = (end: XmiNode | undefined, pins: XmiNode[]): boolean =>
      !!this.within(scope, end) || (scope !== this.root && pins.includes(end!));
    return (
      isInner(source, [...inputPinsOf(scope), ...scope.all('inputElement')]) &&
      isInner(target, [...outputPinsOf(scope), ...scope.all('outputElement')])
    );
  }

  private activity(scope: XmiNode, edges: XmiNode[]): Activity {
    const { reading } = this;
    const nodes = new Map([...this.members.get(scope)!].map((node) => [node, this.node(node)]));
    // Seen from inside, a structured node's pins are object nodes.
    for (const end of scope === this.root ? [] : edges.flatMap((edge) => edge.all('source', 'target'))) {
      if (!this.within(scope, end) && !nodes.has(end))
        nodes.set(end, { ...elementOf(end), kind: 'object', parameter: true, body: [], tags: {} });
    }
    const ends = { get: (end: XmiNode) => nodes.get(this.within(scope, end) ?? end) };
    const regions = this.interruptibleRegions(nodes);
    const activity: Activity = {
      id: this.ids.get(scope)!,
      name: scope.name,
      position: scope.position,
      kind: 'activity',
      nodes: [...nodes.values()],
      edges: [
        ...edges.flatMap((edge) => {
          const source = endOf(reading, edge, 'source', ends);
          const target = endOf(reading, edge, 'target', ends);
          return source && target ? [this.edge(edge, scope, source, target, regions)] : [];
        }),
        ...[...nodes].flatMap(([node, read]) => this.handlerEdges(node, read, nodes)),
        ...(scope.type === 'SequenceNode' ? inSequence([...nodes.values()]) : []),
      ],
      partitions: partitionsOf(scope, nodes),
      ...(regions.size > 0 && { interruptibleRegions: [...regions.values()] }),
      ...(scope !== this.root && { structured: true }),
      attributes: attributesOf(reading, scope),
      tags: tagsOf(scope),
      notes: notesOf(scope),
    };
    if (scope !== this.root && outputPinsOf(scope).length > 0 && activity.edges.some(({ guard }) => guard)) {
      const text = `The output pins of ${describe(scope)} are taken to be filled, whichever way is taken inside it.`;
      reading.omit({ text, position: scope.position });
    }
    settleBars(activity);
    readNamesAsGuards(activity);
    return activity;
  }

  private node(node: XmiNode): ActivityNode {
    const { reading } = this;
    const read: ActivityNode = {
      ...elementOf(node),
      kind: kinds.get(node.type) ?? 'action',
      body: [],
      tags: tagsOf(node),
    };
    const leaveOut = (message: string): void => reading.leaveOut('not-read', message, node, read.id);
    if (node.is('implicitMerge')) read.implicitMerge = true;
    if (node.type === 'ActivityParameterNode') read.parameter = true;
    if (this.ids.has(node)) {
      Object.assign(read, { kind: 'call', callee: this.ids.get(node) });
      if (!/^(Structured|Sequence)/.test(node.type)) {
        leaveOut(`The inside of ${describe(node)} is read as a plain activity that runs once.`);
        node.dismiss();
      }
    } else if (['action', 'sendSignal', 'acceptEvent'].includes(read.kind)) this.actions.read(node, read);
    if (read.kind === 'decision') {
      const [question] = reading.followOrLeaveUnknown(node, 'decisionInput', 'its value is unknown');
      if (question) read.result = valueOf(question) ?? { text: `${question.name || 'decide'}()` };
    }
    if (node.type === 'DataStoreNode' && this.inflows.has(node)) {
      const text = `Each object in ${describe(node)} is taken to be used once, where UML keeps a copy.`;
      reading.omit({ text, position: node.position, element: read.id });
    }
    const joinCondition = valueOf(node.one('joinSpec'))?.text;
    if (joinCondition && !/^(true|and)$/i.test(joinCondition))
      leaveOut(`The join condition "${joinCondition}" is not read, so the join waits for all its edges.`);
    if (node.is('isPartlyRead'))
      leaveOut(`Only the entry action of ${describe(node)} is read, and it runs once.`);
    this.checkPins(node);
    return read;
  }

  /** The token game moves one token through each pin that has an edge. */
  private checkPins(node: XmiNode): void {
    const bound = (pin: XmiNode, feature: string): string => valueOf(pin.one(feature))?.text ?? '1';
    const omit = (pin: XmiNode, reading: string): void =>
      this.reading.omit({ text: `A pin of ${describe(node)} ${reading}.`, position: pin.position });
    for (const pin of inputPinsOf(node)) {
      const isOptional = bound(pin, 'lowerValue') === '0';
      if (pin.type === 'ValuePin') pin.dismiss();
      else if (!this.inflows.has(pin) && !isOptional && !/^(target|object)$/.test(pin.role))
        omit(pin, 'has no incoming edge. It is taken to be filled');
      else if (this.inflows.has(pin) && isOptional)
        omit(pin, 'is optional. The action is taken to wait for it');
    }
    for (const pin of [...inputPinsOf(node), ...outputPinsOf(node)]) {
      const isOutput = outputPinsOf(node).includes(pin);
      const isPlain =
        bound(pin, 'upperValue') === bound(pin, 'lowerValue') || bound(pin, 'upperValue') === '1';
      if (isOutput ? bound(pin, 'upperValue') !== '1' || bound(pin, 'lowerValue') !== '1' : !isPlain)
        omit(
          pin,
          'has a multiplicity. The fewest tokens that it allows, and at least one, are taken to pass it',
        );
    }
  }

  private edge(
    edge: XmiNode,
    scope: XmiNode,
    source: ActivityNode,
    target: ActivityNode,
    regions: Map<XmiNode, InterruptibleRegion>,
  ): ActivityEdge {
    const { reading } = this;
    const [from, to] = [edge.one('source')!, edge.one('target')!];
    const [sourcePin, targetPin] = [from, to].map((end) => {
      const node = this.within(scope, end);
      if (!node || node === end) return undefined;
      if (end.parent === node && !this.members.get(node)?.has(end)) return end.id;
      const text = `An edge crosses the border of ${describe(node)}. It is taken to end on that border.`;
      reading.omit({ text, position: edge.position });
      return undefined;
    });
    if (edge.all('effect').some((effect) => effect.value('body') || effect.name))
      reading.leaveOut('not-read', 'An effect on an activity edge is not read. Put it in an action.', edge);
    const [interrupted = [...regions.keys()].find((one) => one.all('interruptingEdge').includes(edge))] =
      reading.follow(edge, 'interrupts', 'it interrupts nothing');
    const weight = Math.max(
      this.weightOf(edge),
      targetPin ? Number(valueOf(to.one('lowerValue'))?.text) || 1 : 1,
    );
    const read: ActivityEdge = {
      ...elementOf(edge),
      name: authorsName(edge),
      source: source.id,
      target: target.id,
      kind: edge.type === 'ObjectFlow' ? 'object' : 'control',
      guard: this.guardOf(edge, from),
      ...(weight > 1 && { weight }),
      ...(sourcePin && { sourcePin }),
      ...(targetPin && { targetPin }),
      ...(to.one('decisionInputFlow') === edge && { decisionInput: true }),
    };
    if (interrupted && regions.has(interrupted)) read.interrupts = regions.get(interrupted)!.id;
    else if (interrupted)
      reading.leaveOut(
        'not-read',
        'An interrupting edge lies outside its region, so it is read as a plain one.',
        edge,
      );
    return read;
  }

  /** Tools give every edge the guard `true`. Beside a `false` it is one answer of two. */
  private guardOf(edge: XmiNode, source: XmiNode): Code | undefined {
    const guard = conditionOf(edge.one('guard'));
    if (guard?.text !== 'true' || /^true$/i.test(edge.one('guard')!.name)) return guard;
    const rivals =
      source.type === 'DecisionNode' ? this.edges.filter((one) => one.one('source') === source) : [];
    return rivals.some((one) => /^(false|else)$/i.test(conditionOf(one.one('guard'))?.text ?? ''))
      ? guard
      : undefined;
  }

  /** Papyrus and Modelio write a weight of 0 where the author gave none. */
  private weightOf(edge: XmiNode): number {
    const written = valueOf(edge.one('weight'))?.text ?? '1';
    if (/^\d+$/.test(written)) return Number(written);
    const text = `The weight "${written}" of an edge is no fixed number. It is taken to be 1.`;
    this.reading.omit({ text, position: edge.position });
    return 1;
  }

  private interruptibleRegions(nodes: Map<XmiNode, ActivityNode>): Map<XmiNode, InterruptibleRegion> {
    const regions = new Map<XmiNode, InterruptibleRegion>();
    for (const group of this.root.all('group', 'ownedGroup')) {
      if (group.type !== 'InterruptibleActivityRegion') continue;
      const inside = groupMembers(group, nodes, 'inInterruptibleRegion');
      if (inside.length > 0) regions.set(group, { ...elementOf(group), nodes: inside });
    }
    return regions;
  }

  private handlerEdges(node: XmiNode, read: ActivityNode, nodes: Map<XmiNode, ActivityNode>): ActivityEdge[] {
    return node.all('handler').flatMap((handler): ActivityEdge[] => {
      const body = nodes.get(handler.one('handlerBody')!);
      const catches = handler.all('exceptionType').map(({ name }) => name);
      handler.dismiss();
      // A handler's body has no edges of its own (UML 2.5.1, 15.5.3.2).
      if (body && !this.inflows.has(handler.one('handlerBody')))
        return [{ ...elementOf(handler), kind: 'exception', source: read.id, target: body.id, catches }];
      const message = `The exception handler of ${describe(node)} has no body that stands apart beside it, so it never runs.`;
      this.reading.leaveOut('not-read', message, handler, read.id);
      return [];
    });
  }
}

function inSequence(nodes: ActivityNode[]): ActivityEdge[] {
  const steps = nodes.filter(({ kind }) => kind !== 'object');
  return steps.slice(1).map(({ id, position }, index) => ({
    id: `${id}/in sequence`,
    name: '',
    position,
    kind: 'control',
    source: steps[index].id,
    target: id,
  }));
}

/** A group may list its nodes, or they may name it by `feature`. */
function groupMembers(group: XmiNode, nodes: Map<XmiNode, ActivityNode>, feature: string): ElementId[] {
  const listed = new Set(group.all('node', 'containedNode', 'contents'));
  return [...nodes]
    .filter(([node]) => listed.has(node) || node.all(feature).includes(group))
    .map(([, { id }]) => id);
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
    partition.dismiss();
    return {
      ...elementOf(partition),
      name: partition.name || (partition.one('represents')?.name ?? ''),
      nodes: groupMembers(partition, nodes, 'inPartition'),
    };
  });
}
