import type { Owner } from '../emit/owner';

/** Authors mean the guards of a branch point to cover every case, but of those that cannot be evaluated nobody knows. */
export function freeGuardsLeaveWayOut({ builder, name }: Owner): boolean {
  return !builder.otherReading({
    id: `way out ${name}`,
    kind: 'way-out',
    text: `At each branch of ${name}, one of the guards that cannot be evaluated is true if no other is.`,
    object: name,
    addsRuns: true,
  });
}
