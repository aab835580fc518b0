// What the transitions around a pseudostate make of it (UML 2.5.1, 14.2.3.7).
import {
  ancestorsOf,
  areOrthogonal,
  contains,
  regionTowards,
  type ChartNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
  type TransitionNode,
} from '../chart/tree';
import { isElse } from '../data/guards';
import type { Owner } from '../emit/owner';

const MAX_JOIN_VARIANTS = 64;

export function inOtherRegions(first: ChartNode, second: ChartNode): boolean {
  const common = ancestorsOf(first).find((ancestor) => contains(ancestor, second));
  const [one, other] = common ? [regionTowards(common, first), regionTowards(common, second)] : [];
  return one !== undefined && other !== undefined && one !== other;
}

/** The branches of a fork, but for those that lead straight to a join. */
export function forkedSegments({ outgoing }: PseudoNode): TransitionNode[] {
  return outgoing.filter(({ targets }) => targets.length > 0 && targets[0].element.kind !== 'join');
}

/** A fork, or an entry point or join that is drawn as one, whose targets can all be active together. */
export function isFork(node: PseudoNode): boolean {
  const { kind } = node.element;
  if (kind !== 'fork' && kind !== 'entryPoint' && kind !== 'join') return false;
  const targets = forkedSegments(node).map((transition) => transition.targets[0]);
  if (targets.length === 0 || (kind !== 'fork' && targets.length === 1)) return false;
  if (kind === 'join' && node.outgoing.some((transition) => transition.element.guard)) return false;
  return targets.every((target, index) =>
    targets.slice(0, index).every((other) => inOtherRegions(target, other)),
  );
}

/** A join or exit point that the regions of `owner` come to in steps of their own. */
export interface MeetingPoint {
  owner: StateNode;
  regions: RegionNode[];
}

/** An exit point is a join for the regions that lead to it. With triggers, they can only come one by one. */
export function meetingAt({ builder }: Owner, node: ChartNode): MeetingPoint | undefined {
  if (node.kind !== 'pseudo' || (node.element.kind !== 'exitPoint' && node.element.kind !== 'join'))
    return undefined;
  const sources = node.incoming.map(({ source }) => source);
  const owner =
    node.owner ??
    (sources[0] && ancestorsOf(sources[0]).find((state) => sources.every((one) => contains(state, one))));
  const regions = [...new Set(sources.flatMap((source) => (owner && regionTowards(owner, source)) ?? []))];
  if (!owner || regions.length < 2) return undefined;
  const groups = joinGroups(node);
  if (!groups) return node.owner && { owner, regions };

  // UML fires all the branches together, and PSSM each as its source completes. Only their code can tell.
  const hasCode = ({ element, source }: TransitionNode): boolean =>
    element.effect.length > 0 || (source.kind === 'state' && source.element.exit.length > 0);
  const isPlain =
    groups.length === regions.length &&
    sources.every(({ kind }) => kind === 'state') &&
    [...node.incoming, ...node.outgoing].every(({ element }) => element.triggers.length === 0) &&
    (node.owner || !contains(owner, node));
  if (!isPlain || !node.incoming.some(hasCode)) return undefined;
  const { id, position } = node.element;
  const text = `No transition into ${node.name} fires before the sources of all are complete.`;
  return builder.otherReading({ id: `join ${id}`, kind: 'early-join', text, element: id, position })
    ? { owner, regions }
    : undefined;
}

/** A terminate node and the machine's own exit point end the object, and so does a branch with no way out. */
export function mayTerminate({ element, owner, outgoing }: PseudoNode): boolean {
  if (element.kind === 'terminate' || (element.kind === 'exitPoint' && !owner?.region)) return true;
  const isOpen = ({ element: { guard, triggers }, targets }: TransitionNode): boolean =>
    (!guard || isElse(guard)) &&
    triggers.length === 0 &&
    targets.length > 0 &&
    targets.every(({ kind }) => kind === 'state');
  return !outgoing.some(isOpen);
}

export function feedsJoin({ element, outgoing }: ChartNode): boolean {
  return element.kind === 'join' && outgoing.length === 1 && outgoing[0].targets[0]?.element.kind === 'join';
}

/** The segments into a join, with those into the joins that feed it. */
export function segmentsInto(node: ChartNode): TransitionNode[] {
  const segments = new Set(node.incoming);
  for (const { source } of segments)
    if (feedsJoin(source)) for (const transition of source.incoming) segments.add(transition);
  return [...segments].filter(({ source }) => source.element.kind !== 'fork');
}

/** The segments that must meet at a join or exit point, with alternatives from one region grouped. */
export function joinGroups(node: PseudoNode): TransitionNode[][] | undefined {
  const segments = segmentsInto(node).filter(({ source }) => !feedsJoin(source));
  const isJoin =
    node.element.kind === 'join' ||
    (node.element.kind === 'exitPoint' && segments.every(({ element }) => element.triggers.length === 0));
  if (!isJoin || segments.some(({ source }) => source.kind !== 'state')) return undefined;
  const groups: TransitionNode[][] = [];
  for (const transition of segments) {
    const group = groups.find((members) =>
      members.some(({ source }) => !areOrthogonal(source as StateNode, transition.source as StateNode)),
    );
    if (group) group.push(transition);
    else groups.push([transition]);
  }
  return groups.length > 1 && groups.reduce((count, { length }) => count * length, 1) <= MAX_JOIN_VARIANTS
    ? groups
    : undefined;
}
