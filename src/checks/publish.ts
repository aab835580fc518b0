import type { Settings } from '../model/settings';
import { abridged } from '../trace/abridge';
import { confirmedIn, distinctAssumptions } from './assumptions';
import type { DraftResult } from './draft';
import { clipped, foldAssumptions } from './fold-assumptions';
import { remedyLabel } from './remedies';
import type { ListedAssumption, Report, Result } from './report';

/** Words the results. `listed` are the model's assumptions; those that only a result names join them. */
export function publish(
  drafts: DraftResult[],
  listed: ListedAssumption[],
  settings: Settings,
): Pick<Report, 'results' | 'assumptions'> {
  const isConfirmed = confirmedIn(settings);
  const table = new Map(listed.filter((one) => !isConfirmed(one)).map((one) => [one.id, one]));
  // Thousands of results may share one list.
  const worded = new Map<ListedAssumption[], Pick<Result, 'assumptions' | 'restsOn'>>();

  function wordsFor(assumptions: ListedAssumption[]): Pick<Result, 'assumptions' | 'restsOn'> {
    const open = distinctAssumptions(assumptions).filter((one) => !isConfirmed(one));
    for (const assumption of open) table.set(assumption.id, assumption);
    const lines = foldAssumptions(open);
    return {
      assumptions: lines.map(({ text }) => text),
      ...(lines.length > 0 && { restsOn: lines.map(({ members }) => members.map(({ id }) => id)) }),
    };
  }

  const results = drafts.map(abridged).map(({ assumptions, remedy, ...draft }): Result => {
    const words = worded.get(assumptions) ?? wordsFor(assumptions);
    worded.set(assumptions, words);
    delete draft.notes;
    // A transition is named with its guard, which may be of any length.
    if (draft.kind !== 'property') draft.subject = clipped(draft.subject);
    return {
      ...draft,
      ...words,
      ...(remedy && { remedy: { label: remedyLabel(remedy), settings: remedy.settings } }),
    };
  });
  return { results, assumptions: [...table.values()] };
}
