// What running an activity must assume, whether it runs token by token or within one step.
import type { Activity } from '../../model/activity';
import type { ElementId } from '../../model/element';
import type { Statement } from '../../system/system';
import type { Actor } from '../objects/actor';
import type { FlowNode } from './flow';
import type { Stage } from './stages';

/** Each call is a copy of its activity, so calls within calls could otherwise grow without measure. */
const MAX_CALLED_NODES = 5000;

export function hidingRuns(actor: Actor, { node }: FlowNode, id: string, text: string): Statement {
  const { builder } = actor.world;
  return builder.mark(
    builder.assume(actor.name, {
      id: `${id} ${node.id}`,
      effect: 'hides-runs',
      text,
      element: node.id,
      position: node.position,
    }),
  );
}

export function mergeAgainstUml(actor: Actor, node: FlowNode): Statement[] {
  if (!node.mergesAgainstUml) return [];
  const { id, position } = node.node;
  const message = `In UML "${node.name}" would wait for ever for a token on each of its incoming edges. It is read as if they met in a merge node; add one.`;
  actor.world.builder.report({ severity: 'warning', code: 'implicit-join', message, element: id, position });
  return [
    hidingRuns(
      actor,
      node,
      'merge',
      `The edges into "${node.name}" are read as a merge, where UML would wait for all of them.`,
    ),
  ];
}

/** The activity to run for a call, or what to do in its place. */
export function calleeOf(
  actor: Actor,
  node: FlowNode,
  id: ElementId,
  callers: Activity[],
): Activity | (Stage & { kind: 'work' }) {
  const callee = actor.world.behaviours.get(id);
  const skip = (reason: string): Stage & { kind: 'work' } => ({
    kind: 'work',
    compile: () => [
      hidingRuns(
        actor,
        node,
        'call',
        `"${node.name}" ${reason}, so it is taken to return at once and change nothing.`,
      ),
    ],
  });
  if (callee?.kind !== 'activity') return skip('calls something other than an activity');
  if (callers.includes(callee)) return skip(`calls ${callee.name} from within itself`);
  const spent = actor.world.builder.once(`called nodes ${actor.name}`, () => ({ nodes: 0 }));
  spent.nodes += callee.nodes.length;
  return spent.nodes > MAX_CALLED_NODES
    ? skip(`is past the limit of ${MAX_CALLED_NODES} called nodes`)
    : callee;
}

/** Gives the variables of a called activity their first values. One that its object declares too is shared. */
export function ownVariables({ store }: Actor, activity: Activity): Statement[] {
  return activity.attributes.flatMap((attribute) => {
    const declared = store.declared.get(attribute.name);
    return declared?.id === attribute.id ? store.initialValue(declared) : [];
  });
}
