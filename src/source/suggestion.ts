import { distance } from 'fastest-levenshtein';

/** Two letters that have changed places are one slip of the fingers, not two. */
function slipsBetween(one: string, other: string): number {
  const edits = distance(one, other);
  const letters = (word: string): string => [...word].sort().join('');
  return edits === 2 && letters(one) === letters(other) ? 1 : edits;
}

/** ` Did you mean "x"?` for the candidate nearest to a misspelt name, or nothing when none is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  let best: string | undefined;
  let least = Math.max(2, Math.ceil(name.length / 2));
  for (const candidate of candidates) {
    const apart = slipsBetween(name.toLowerCase(), candidate.toLowerCase());
    if (candidate !== name && apart < least) [best, least] = [candidate, apart];
  }
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}
