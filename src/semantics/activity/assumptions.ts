// What running an activity must assume, whether it runs token by token or within one step.
import type { Activity } from '../../model/activity';
import type { ElementId } from '../../model/element';
import type { Statement } from '../../system/system';
import { initialValue } from '../data/initial-values';
import { usedBy } from '../instances/behaviour-use';
import type { ModelIndex } from '../instances/model-index';
import type { ObjectInstance } from '../objects/instance';
import {
  carriesObjects,
  downstream,
  isAction,
  mayHoldTokensTogether,
  type Flow,
  type FlowEdge,
  type FlowNode,
} from './flow';
import type { Stage } from './stages';

/** Each call is a copy of its activity, so calls within calls could otherwise grow without measure. */
const MAX_CALLED_NODES = 5000;
const MAX_CALL_DEPTH = 40;

const calledNodeCounts = new WeakMap<Activity, number>();

/** The nodes of all the copies that an activity's calls would make. */
function calledNodes(index: ModelIndex, activity: Activity): number {
  const known = calledNodeCounts.get(activity);
  if (known !== undefined) return known;
  // A call from within itself makes no copy.
  calledNodeCounts.set(activity, 0);
  const callees = usedBy(activity).map((id) => index.behaviours.get(id));
  const count = callees.reduce(
    (sum, callee) =>
      callee?.kind === 'activity' ? sum + callee.nodes.length + calledNodes(index, callee) : sum,
    0,
  );
  calledNodeCounts.set(activity, count);
  return count;
}

export function hidingRuns(
  instance: ObjectInstance,
  { node }: FlowNode,
  kind: string,
  text: string,
): Statement {
  const { id: element, position } = node;
  return instance.builder.assume(instance.name, { id: `${kind} ${element}`, kind, text, element, position });
}

/** A listener's next event waits for the last, which hides nothing if the last one ends all listening. */
export function pacing(instance: ObjectInstance, listener: FlowNode): Statement[] {
  const endsIt = ({ target, interrupts }: FlowEdge): boolean =>
    target.node.kind === 'activityFinal' || !!interrupts?.nodes.has(listener);
  if (listener.outgoing.every(endsIt)) return [];
  const text = `"${listener.name}" listens all the time, and takes its next event when the last has left its branch.`;
  return [hidingRuns(instance, listener, 'listener', text)];
}

/** An action that is aborted may have run only some of its statements. Here it is one step. */
export function uninterrupted(instance: ObjectInstance, node: FlowNode): Statement[] {
  const statements = node.node.body.flatMap((action): unknown[] =>
    action.kind === 'code'
      ? instance.context.program.effect(action.code.text, 'unstated').instructions
      : [action],
  );
  if (statements.length < 2) return [];
  return [
    hidingRuns(
      instance,
      node,
      'order',
      `"${node.name}" is taken never to be aborted between its statements.`,
    ),
  ];
}

/**
 * The actions that take two waiting control tokens as one. UML lets them (15.5.3.1), yet its own example of a merge
 * has the next action run twice.
 */
export function absorbingActions(
  { builder }: ObjectInstance,
  { activity, nodes, starts }: Flow,
): Set<FlowNode> {
  const merges = nodes.filter(
    (node) =>
      !node.joins &&
      !node.node.implicitMerge &&
      node.incoming.length > 1 &&
      mayHoldTokensTogether(node, starts),
  );
  const actions = [...downstream(merges)].filter(
    (node) => isAction(node) && !node.joins && !node.incoming.some(carriesObjects),
  );
  if (actions.length === 0) return new Set();
  const absorbs = builder.otherReading({
    id: `control tokens ${activity.id}`,
    kind: 'control-tokens',
    text: `"${actions[0].name}" runs once for each token that reaches it, even if two are waiting together.`,
    position: actions[0].node.position,
  });
  return new Set(absorbs ? actions : []);
}

export function mergeAgainstUml(instance: ObjectInstance, node: FlowNode): Statement[] {
  if (!node.mergesAgainstUml) return [];
  const { id, position } = node.node;
  const message = `In UML "${node.name}" would wait for ever for a token on each of its incoming edges. It is read as if they met in a merge node; add one.`;
  instance.builder.report({ severity: 'warning', code: 'implicit-join', message, element: id, position });
  return [
    hidingRuns(
      instance,
      node,
      'merge',
      `The edges into "${node.name}" are read as a merge, where UML would wait for all of them.`,
    ),
  ];
}

/** The activity to run for a call, or what to do in its place. */
export function calleeOf(
  instance: ObjectInstance,
  node: FlowNode,
  id: ElementId,
  callers: Activity[],
): Activity | (Stage & { kind: 'work' }) {
  const callee = instance.context.index.behaviours.get(id);
  const skip = (reason: string): Stage & { kind: 'work' } => ({
    kind: 'work',
    compile: () => [
      hidingRuns(
        instance,
        node,
        'call',
        `"${node.name}" ${reason}, so it is taken to return at once and change nothing.`,
      ),
    ],
  });
  if (callee?.kind !== 'activity') return skip('calls something other than an activity');
  if (callers.includes(callee)) return skip(`calls ${callee.name} from within itself`);
  if (callers.length > MAX_CALL_DEPTH)
    return skip(`is past the limit of ${MAX_CALL_DEPTH} calls inside one another`);
  return calledNodes(instance.context.index, callers[0]) > MAX_CALLED_NODES
    ? skip(`is past the limit of ${MAX_CALLED_NODES} called nodes`)
    : callee;
}

/** Gives the variables of a called activity their first values. One that its object declares too is shared. */
export function ownVariables(instance: ObjectInstance, activity: Activity): Statement[] {
  return activity.attributes.flatMap((attribute) => {
    const declared = instance.store.declared.get(attribute.name);
    return declared?.id === attribute.id ? initialValue(instance, declared) : [];
  });
}
