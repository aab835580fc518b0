import type { Portfolio } from '../engines/portfolio';
import { checkKind } from './automatic';
import type { DraftResult } from './draft';
import { followedBy, type DraftRemedy } from './remedies';
import type { Subject } from './subject';

/** A remedy may only uncover the next finding of its kind, whose remedy is then added. */
const MAX_ROUNDS = 5;
const MAX_TRIALS = 24;

/** Keeps the remedies under which the check is repeated and finds nothing, and drops all others. */
export async function withTriedRemedies(
  subject: Subject,
  results: DraftResult[],
  portfolio: Portfolio,
  deadline: number,
): Promise<DraftResult[]> {
  const trials = new Map<string, DraftResult[]>();

  async function tried({ id, kind, remedy: first }: DraftResult): Promise<DraftRemedy | undefined> {
    let remedy = first;
    for (let round = 0; remedy && round < MAX_ROUNDS; round++) {
      const key = JSON.stringify([kind, remedy.settings]);
      if (!trials.has(key)) {
        if (trials.size === MAX_TRIALS || Date.now() >= deadline) return undefined;
        trials.set(
          key,
          await checkKind(subject.withSettings(remedy.settings), kind, portfolio.quickest, deadline),
        );
      }
      const again = trials.get(key)?.find((result) => result.id === id);
      if (again?.verdict === 'holds') return remedy;
      remedy = again?.remedy && followedBy(remedy, again.remedy);
    }
    return undefined;
  }

  const checked: DraftResult[] = [];
  for (const result of results) {
    checked.push(
      result.remedy ? { ...result, remedy: result.causedBy ? undefined : await tried(result) } : result,
    );
  }
  return checked;
}
