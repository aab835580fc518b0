import { distance } from 'fastest-levenshtein';

/** ` Did you mean "x"?` for the candidate nearest to a misspelt name, or nothing when none is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  let best: string | undefined;
  let least = Math.max(2, Math.ceil(name.length / 2));
  for (const candidate of candidates) {
    const apart = distance(name.toLowerCase(), candidate.toLowerCase());
    if (candidate !== name && apart < least) [best, least] = [candidate, apart];
  }
  return best === undefined ? '' : ` Did you mean "${best}"?`;
}
