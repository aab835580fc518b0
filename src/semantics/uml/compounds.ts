import type { Trigger } from '../../model/action';
import { describeTransition } from '../chart/configuration';
import {
  ancestorsOf,
  areOrthogonal,
  contains,
  regionTowards,
  type Chart,
  type ChartNode,
  type TransitionNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import { isElse } from '../data/guards';

/** The start of a compound transition: one transition from a state, or all that meet at a join. */
export interface Compound {
  name: string;
  segments: TransitionNode[];
  /** The segments that lead from inner joins to the last one. */
  between?: TransitionNode[];
  sources: StateNode[];
  triggers: Trigger[];
  /** Absent for an internal transition. */
  target?: ChartNode;
  /** A segment into a join has a trigger of its own, and this step only notes that its event has come. */
  arrival?: TransitionNode;
}

const MAX_JOIN_VARIANTS = 64;

function inOtherRegions(first: ChartNode, second: ChartNode): boolean {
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

/** An exit point is a join for the regions that lead to it. Where they come in steps of their own, it waits for these. */
export function awaitedRegions(node: ChartNode): RegionNode[] | undefined {
  const owner = node.kind === 'pseudo' && node.element.kind === 'exitPoint' ? node.owner : undefined;
  if (!owner || owner.regions.length < 2) return undefined;
  const regions = new Set(node.incoming.flatMap(({ source }) => regionTowards(owner, source) ?? []));
  return regions.size > 1 && !joinGroups(node as PseudoNode) ? [...regions] : undefined;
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

function feedsJoin({ element, outgoing }: ChartNode): boolean {
  return element.kind === 'join' && outgoing.length === 1 && outgoing[0].targets[0]?.element.kind === 'join';
}

/** The segments into a join, with those into the joins that feed it. */
function segmentsInto(node: ChartNode): TransitionNode[] {
  const segments = new Set(node.incoming);
  for (const { source } of segments)
    if (feedsJoin(source)) for (const transition of source.incoming) segments.add(transition);
  return [...segments].filter(({ source }) => source.element.kind !== 'fork');
}

/** The segments that must meet at a join or exit point, with alternatives from one region grouped. */
function joinGroups(node: PseudoNode): TransitionNode[][] | undefined {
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

function single(transition: TransitionNode, source: StateNode): Compound {
  const target = transition.element.kind === 'internal' ? undefined : transition.targets.at(0);
  return {
    name: describeTransition(transition),
    segments: [transition],
    sources: [source],
    triggers: transition.element.triggers,
    target,
  };
}

export function compoundsOf(chart: Chart): Compound[] {
  const { builder } = chart.instance;
  const joins = new Map(chart.pseudostates.map((node) => [node as ChartNode, joinGroups(node)]));
  const innerSegments = (node: ChartNode): TransitionNode[] =>
    segmentsInto(node).filter(({ source }) => feedsJoin(source));
  const inner = new Set(
    [...joins].flatMap(([node, groups]) => (groups ? innerSegments(node).map(({ source }) => source) : [])),
  );
  for (const node of chart.pseudostates) {
    const { element, incoming, outgoing, name } = node;
    if (
      element.kind === 'join' &&
      incoming.filter(({ source }) => source.element.kind !== 'fork').length > 1 &&
      !joins.get(node) &&
      !inner.has(node)
    ) {
      builder.readAs(
        'join-without-regions',
        element,
        `The transitions into ${name} do not come from states that are active together, so any one of them passes it.`,
      );
    }
    if (awaitedRegions(node) && outgoing.some((transition) => transition.element.guard)) {
      const text = `The guards after ${name} are taken to be read when its state has been left.`;
      builder.assumeAt('', { id: `exit ${element.id}`, kind: 'junction', text, position: element.position });
    }
    if (element.kind === 'fork' && outgoing.length > 1 && !isFork(node)) {
      builder.readAs(
        'fork-without-regions',
        element,
        `The targets of ${name} cannot be active together, so just one of them is entered.`,
      );
    }
  }
  for (const transition of chart.transitions) {
    const ends = [transition.source, ...transition.targets];
    if (ends.length < 2 || ends.some(({ element }) => element.kind === 'fork' || element.kind === 'join'))
      continue;
    if (!inOtherRegions(ends[0], ends[1])) continue;
    const message = `${describeTransition(transition)} leads from one region to another beside it, so all of them are left and entered again.`;
    builder.readAs('transition-between-regions', transition.element, message);
  }

  const singles = chart.transitions.flatMap((transition): Compound[] => {
    const { source, targets, element } = transition;
    if (source.kind !== 'state') return [];
    const [target] = targets;
    if (!joins.get(target) && !inner.has(target)) {
      const afterJoin = target?.element.kind === 'join' && element.triggers.length === 0;
      return [
        {
          ...single(transition, source),
          triggers: afterJoin
            ? target.outgoing.flatMap((onward) => onward.element.triggers)
            : element.triggers,
        },
      ];
    }
    if (element.triggers.length === 0) return [];
    builder.readAs(
      'trigger-before-join',
      element,
      `A transition into ${target.name} cannot have a trigger. Its event is remembered until the other branches have come too.`,
    );
    return [{ ...single(transition, source), target: undefined, arrival: transition }];
  });
  const joined = [...joins].flatMap(([node, groups]) => {
    if (inner.has(node)) return [];
    const variants =
      groups?.reduce<TransitionNode[][]>(
        (heads, group) => heads.flatMap((head) => group.map((transition) => [...head, transition])),
        [[]],
      ) ?? [];
    return variants.map((segments): Compound => {
      const sources = segments.map(({ source }) => source as StateNode);
      const triggers =
        node.element.kind === 'join' ? node.outgoing.flatMap(({ element }) => element.triggers) : [];
      return {
        name: `${sources.map(({ name }) => name).join(', ')} → ${node.name}`,
        segments,
        between: innerSegments(node).reverse(),
        sources,
        triggers,
        target: node,
      };
    });
  });
  return [...singles, ...joined];
}
