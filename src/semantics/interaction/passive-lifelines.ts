import { childrenOf, eventsIn, partsIn, type Part } from './tree';

/**
 * Whether, from a part on, a lifeline only ever acts after it has received something. Such a lifeline gains
 * nothing by deciding a fragment before a message is on its way to it, and each early decision multiplies the states.
 */
export function passiveLifelines(root: Part): (part: Part, lifeline: string) => boolean {
  // A critical region waits for all its lifelines, passive or not.
  if (partsIn(root).some(({ kind }) => kind === 'critical')) return () => false;
  /** Where what may follow each part begins: at itself, or at the outermost loop around it. */
  const starts = new Map<Part, number>();
  const lastInitiative = new Map<string, number>();
  let count = 0;
  const visit = (part: Part, loopStart: number | undefined, followsEvent: boolean): void => {
    const index = count++;
    starts.set(part, loopStart ?? index);
    if (part.kind === 'event' && !followsEvent && (part.end === 'send' || part.use.from === undefined))
      lastInitiative.set(part.lifeline, index);
    const justActed = new Set<string>();
    for (const child of childrenOf(part)) {
      const isEvent = child.kind === 'event';
      visit(
        child,
        loopStart ?? (part.kind === 'loop' ? index : undefined),
        isEvent && justActed.has(child.lifeline),
      );
      if (isEvent && part.kind === 'seq') justActed.add(child.lifeline);
      else for (const { lifeline } of eventsIn(child)) justActed.delete(lifeline);
    }
  };
  visit(root, undefined, false);
  return (part, lifeline) => (lastInitiative.get(lifeline) ?? -1) < starts.get(part)!;
}
