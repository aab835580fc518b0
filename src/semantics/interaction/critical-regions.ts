import { and, anyOf, equals, not, or, type Term } from '../../system/term';

export interface Region {
  /** Set from its first event to its last. */
  open: number;
  covered: Set<string>;
  outer: Region[];
  /** No lifeline that it needs is still on the way there. */
  ready: Term;
}

function isOpen({ open }: Region): Term {
  return equals(open, 1);
}

function overlap(one: Region, other: Region): boolean {
  return [...one.covered].some((lifeline) => other.covered.has(lifeline));
}

/** No event interrupts a critical region on a lifeline that it covers, and regions that share one take turns. */
export function regionsAllow(all: Region[], inside: Region[], lifeline: string): Term {
  const others = all.filter((region) => !inside.includes(region));
  const mayEnter = (region: Region): Term => {
    const rivals = others.filter((other) => !other.outer.includes(region) && overlap(region, other));
    return or(isOpen(region), and(region.ready, not(anyOf(rivals.map(isOpen)))));
  };
  const blocking = others.filter(({ covered }) => covered.has(lifeline));
  return and(...inside.map(mayEnter), not(anyOf(blocking.map(isOpen))));
}
