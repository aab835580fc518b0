// Exceptions and their handlers (UML 2.5.1, 15.5.3.2).
import type { Activity } from '../../model/activity';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { equals, TRUE } from '../../system/term';
import { chooseAmong } from '../emit/choice';
import type { Owner } from '../emit/owner';
import type { FlowEdge, FlowNode } from './flow';

/** Hands an exception to a handler of the node that takes it. `types` is empty if its type is unknown. */
export function handOver(
  owner: Owner,
  node: FlowNode,
  types: string[],
  follow: (edge: FlowEdge) => Statement[],
  passOn: () => Statement[],
): Statement[] {
  const handlers = node.outgoing.filter(({ edge }) => edge.kind === 'exception');
  const surelyTakes = ({ edge: { catches = [] } }: FlowEdge): boolean =>
    catches.length === 0 || catches.some((type) => types.includes(type));
  const possible = types.length === 0 ? handlers : handlers.filter(surelyTakes);
  const ways = [...possible.map(follow), ...(possible.some(surelyTakes) ? [] : [passOn()])];
  if (ways.length === 1) return ways[0];
  const { statements, variable } = chooseAmong(
    owner,
    `handler of ${node.name}`,
    ways.map(() => TRUE),
  );
  const { id, position } = node.node;
  const text = `The type of an exception that reaches "${node.name}" is not given, so any handler may take it, or none.`;
  const note = { id: `exception type ${id}`, kind: 'exception', text, element: id, position };
  return [
    ...(types.length === 0 ? [owner.builder.overApproximate(owner.name, note)] : []),
    ...statements,
    ...ways.flatMap((way, index) => when(equals(variable, index + 1), way)),
  ];
}

export function uncaught({ builder, name }: Owner, activity: Activity, isOwn: boolean): Statement[] {
  const { id: element, position } = activity;
  const subject = `An exception that no handler takes ends ${activity.name}.`;
  const warning = builder.mark({
    kind: 'warning',
    object: name,
    code: 'uncaught-exception',
    subject,
    element,
    position,
  });
  const text = `An exception that ends ${activity.name} is taken to complete its state.`;
  return isOwn
    ? [warning]
    : [warning, builder.assume(name, { id: `uncaught ${element}`, kind: 'exception', text, position })];
}

/** The mark for an exception that the model has a handler for, and does not show being raised. */
export function unseenException({ builder, name }: Owner, node: FlowNode): Statement {
  const { id: element, position, body } = node.node;
  const note = { id: `exception ${element}`, kind: 'exception', element, position };
  return body.length > 0
    ? builder.assume(name, {
        ...note,
        text: `"${node.name}" may raise an exception. It is taken to do so after all its statements.`,
      })
    : builder.overApproximate(name, {
        ...note,
        text: `"${node.name}" has a handler, so it may raise an exception.`,
      });
}
