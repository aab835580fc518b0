// The moves by which a token leaves a node that has done its work.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { equals, isTrue, TRUE, type Term } from '../../system/term';
import type { Scope } from '../data/scope';
import { branchConditions, branchesOf, mayAllBeShut } from './branches';
import { regularExits, type FlowEdge, type FlowNode } from './flow';

export interface Exit {
  name: string;
  open: Term;
  body: Statement[];
  /** It depends on the world outside, and may never be taken. */
  optional?: boolean;
}

export interface Exits {
  moves: Exit[];
  /** Why a token might stay for ever, if it might. */
  obstacle?: string;
}

export function exitsOf(node: FlowNode, scope: Scope, follow: (edge: FlowEdge) => Statement[]): Exits {
  const exits = regularExits(node);
  const guards = exits.map(({ guard }) => guard);
  const { id, kind } = node.node;
  if (node.forks)
    return { moves: [{ name: `${node.name} forks`, open: TRUE, body: fork(node, scope, follow) }] };
  if (exits.length === 0 && kind !== 'decision')
    return { moves: [{ name: `${node.name} ends`, open: TRUE, body: [] }] };
  const branches = branchesOf(guards, scope, id, true);
  const mayWait = mayAllBeShut(guards, scope, id);
  const moves = exits.map((edge, index) => {
    const { open, take, isFree } = branches[index];
    const name = `${node.name} → ${edge.target.name}`;
    return { name, open, body: [...take, ...follow(edge)], optional: mayWait && isFree };
  });
  if (branchesOf(guards, scope, id, false).some(({ open }) => isTrue(open))) return { moves };
  return { moves, obstacle: exits.length > 0 ? 'the guards of its edges stay false' : 'no edge leaves it' };
}

function fork(node: FlowNode, scope: Scope, follow: (edge: FlowEdge) => Statement[]): Statement[] {
  const { builder, name } = scope.instance;
  const exits = regularExits(node);
  const conditions = branchConditions(
    exits.map(({ guard }) => guard),
    scope,
    { at: node.node.id },
  );
  const flags = conditions.map(({ value }) =>
    isTrue(value) ? undefined : builder.flag(name, 'edge is open', 'scratch'),
  );
  // Every guard is read before the first target's body runs.
  const reading = conditions.flatMap(({ prepare, value }, index) => [
    ...prepare,
    ...(flags[index] === undefined ? [] : [assign(flags[index], value)]),
  ]);
  const open = flags.map((flag) => (flag === undefined ? TRUE : equals(flag, 1)));
  return [...reading, ...exits.flatMap((edge, index) => when(open[index], follow(edge)))];
}
