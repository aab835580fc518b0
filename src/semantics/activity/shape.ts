// What the shape of an activity says about where tokens must rest, and how many.
import { downstream, isAction, isListener, type Flow, type FlowNode } from './flow';

const MAX_TOKENS = 32;
/** Where a fork lies on a loop the pile may be endless, and each further token multiplies the states. */
const MAX_TOKENS_IN_LOOPS = 2;

/** One of its tokens can come back at once, unhindered, and leave another behind each time. The pile is certain. */
function pumps(fork: FlowNode): boolean {
  const reached = new Set([fork]);
  for (const { outgoing } of reached) {
    for (const { edge, target } of outgoing) {
      if (edge.guard || target.joins || target.node.kind === 'acceptEvent') continue;
      if (target === fork) return true;
      reached.add(target);
    }
  }
  return false;
}

/** The most tokens that one spot is to hold, or undefined if the activity never has two at all. */
export function capacityOf(flow: Flow): number | undefined {
  const capacity = capacityWithoutWeights(flow);
  const heaviest = flow.edges.reduce((most, { edge }) => Math.max(most, edge.weight ?? 1), 1);
  return capacity && Math.max(capacity, heaviest <= MAX_TOKENS ? heaviest : 1);
}

function capacityWithoutWeights({ nodes, starts }: Flow): number | undefined {
  const forks = nodes.filter((node) => node.forks && node.connected);
  if (forks.length === 0 && starts.length <= 1 && !nodes.some((node) => isListener(node) || node.joins))
    return undefined;
  const reach = forks.map((fork) => ({ fork, later: downstream(fork.outgoing.map(({ target }) => target)) }));
  if (reach.some(({ fork, later }) => later.has(fork))) return forks.some(pumps) ? 1 : MAX_TOKENS_IN_LOOPS;
  // Each fork is passed by no more tokens than the forks before it have made.
  const widest = reach.reduce(
    (tokens, { fork }) => Math.min(MAX_TOKENS, tokens * fork.outgoing.length),
    starts.length,
  );
  const shared = nodes.some(({ joins, incoming }) => !joins && incoming.length > 1);
  return shared || starts.some(isListener) ? Math.max(MAX_TOKENS_IN_LOOPS, widest) : 1;
}

export function isFinal({ node }: FlowNode): boolean {
  return node.kind === 'activityFinal' || node.kind === 'flowFinal';
}

function decidesNothing(node: FlowNode): boolean {
  const { kind } = node.node;
  const plain = node.outgoing.every(
    ({ edge }) => !edge.guard && edge.kind !== 'exception' && !edge.interrupts,
  );
  return (
    ['merge', 'fork', 'join', 'object'].includes(kind) &&
    node.incoming.length > 0 &&
    plain &&
    (node.forks || node.outgoing.length <= 1)
  );
}

/** A token passes it without resting, which spares concurrent activities many states. */
export function isThoroughfare(node: FlowNode): boolean {
  if (!decidesNothing(node)) return false;
  const passed = new Set(node.outgoing.map(({ target }) => target));
  for (const next of passed)
    if (decidesNothing(next)) for (const { target } of next.outgoing) passed.add(target);
  return !passed.has(node);
}

/** After a fork, it matters whether a token gets here before or after the other tokens get anywhere. */
export function needsOwnStep(node: FlowNode): boolean {
  return isAction(node) || node.node.kind === 'activityFinal' || isThoroughfare(node);
}
