import type { Statement } from '../../system/system';
import {
  ancestorsOf,
  canCoincide,
  type Link,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import type { Selected } from '../scxml/selection';

/** What one transition does to the configuration. */
export interface Move {
  /** It changes nothing outside these states. */
  within: StateNode[];
  exit: Statement[];
  enter: Statement[];
}

/** The rules for entering and leaving states, in which the versions differ most. */
export interface Moves {
  of(link: Link): Move;
  /** Drops selected transitions that cannot be taken together with others. */
  settleConflicts(selected: Selected[], flagOf: (link: Link) => number): Statement[];
  enterByDefault(region: RegionNode): Statement[];
  enterHistory(history: PseudoNode): Statement[];
}

export function initialLink({ pseudostates }: RegionNode): Link | undefined {
  return pseudostates.find(({ element }) => element.kind === 'initial')?.outgoing[0];
}

/** Each pair that can be selected in one step, the earlier first. That takes a parallel state around one of them. */
export function simultaneous(selected: Selected[]): [Selected, Selected][] {
  const isInRegion = ({ source }: Selected): boolean =>
    ancestorsOf(source).some(({ regions }) => regions.length > 1);
  const inRegions = new Set(selected.filter(isInRegion));
  if (inRegions.size === 0) return [];
  return selected.flatMap((later, place) =>
    selected
      .slice(0, place)
      .filter(
        (earlier) =>
          inRegions.has(earlier) &&
          earlier.source !== later.source &&
          canCoincide(earlier.source, later.source),
      )
      .map((earlier): [Selected, Selected] => [earlier, later]),
  );
}
