import type { Trigger } from '../../model/action';
import { describeTransition } from '../chart/configuration';
import type { Chart, ChartNode, StateNode, TransitionNode } from '../chart/tree';
import { warnOfIllFormed } from './ill-formed';
import { feedsJoin, joinGroups, meetingAt, segmentsInto } from './pseudostates';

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
  const joins = new Map(
    chart.pseudostates.map((node) => [
      node as ChartNode,
      meetingAt(chart.instance, node) ? undefined : joinGroups(node),
    ]),
  );
  const innerSegments = (node: ChartNode): TransitionNode[] =>
    segmentsInto(node).filter(({ source }) => feedsJoin(source));
  const inner = new Set(
    [...joins].flatMap(([node, groups]) => (groups ? innerSegments(node).map(({ source }) => source) : [])),
  );
  warnOfIllFormed(chart, (node) => !!joins.get(node) || inner.has(node) || !!meetingAt(chart.instance, node));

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
