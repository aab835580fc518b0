import type { Statement } from '../../system/system';
import type { Link, PseudoNode, RegionNode, StateNode } from '../chart/tree';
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

/** Each pair of a list's items once, the earlier first. */
export function pairsOf<Item>(items: Item[]): [Item, Item][] {
  return items.flatMap((later, place) =>
    items.slice(0, place).map((earlier): [Item, Item] => [earlier, later]),
  );
}
