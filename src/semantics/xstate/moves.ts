import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf } from '../../system/term';
import {
  ancestorsOf,
  canCoincide,
  type TransitionNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import type { Selected } from '../scxml/selection';
import type { Dialect } from './dialect';

/** What one transition does to the configuration. */
export interface ConfigurationChange {
  /** It changes nothing outside these states. */
  within: StateNode[];
  exit: Statement[];
  enter: Statement[];
}

/** The rules for entering and leaving states, in which the versions differ most. */
export interface Moves {
  of(transition: TransitionNode): ConfigurationChange;
  /** Drops selected transitions that cannot be taken together with others. */
  settleConflicts(selected: Selected[], flagOf: (transition: TransitionNode) => number): Statement[];
  enterByDefault(region: RegionNode): Statement[];
  enterHistory(history: PseudoNode): Statement[];
}

export function initialLink({ pseudostates }: RegionNode): TransitionNode | undefined {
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

/** For pairs of transitions whose order XState takes from how its states came to be active. */
export function assumeWrittenOrder(dialect: Dialect, pairs: [Selected, Selected][]): Statement[] {
  if (pairs.length === 0) return [];
  const text =
    'Two transitions of a parallel state are enabled at once, and their order matters. It is taken to be the one in which they are written.';
  const together = anyOf(pairs.map(([one, other]) => and(one.when, other.when)));
  return when(together, [dialect.assume(text, pairs[0][0].transition.element)]);
}
