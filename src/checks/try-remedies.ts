import type { Portfolio } from '../engines/portfolio';
import type { Settings } from '../model/settings';
import { boundAssumption } from './assumptions';
import { checkKind } from './automatic';
import type { DraftResult } from './draft';
import { followedBy, type DraftRemedy } from './remedies';
import type { ResultKind } from './report';
import type { Subject } from './subject';

/** A remedy may only uncover the next finding of its kind, whose remedy is then added. */
const MAX_ROUNDS = 5;
const MAX_TRIALS = 24;

/** The results by id under other settings. There are none once the trials or the time are used up. */
type Trial = (kind: ResultKind, settings: Settings) => Promise<Map<string, DraftResult>>;

function trialsOf(subject: Subject, portfolio: Portfolio, deadline: number): Trial {
  const trials = new Map<string, Map<string, DraftResult>>();
  return async (kind, settings) => {
    const key = JSON.stringify([kind, settings]);
    if (!trials.has(key) && trials.size < MAX_TRIALS && Date.now() < deadline) {
      const results = await checkKind(subject.withSettings(settings), kind, portfolio.quickest, deadline);
      trials.set(key, new Map(results.map((result) => [result.id, result])));
    }
    return trials.get(key) ?? new Map();
  };
}

/** The last remedy that was tried, and whether the finding was gone under it. */
async function tried(
  { id, kind }: DraftResult,
  first: DraftRemedy,
  trial: Trial,
): Promise<{ remedy: DraftRemedy; works: boolean }> {
  for (let [remedy, round] = [first, 1]; ; round++) {
    const again = (await trial(kind, remedy.settings)).get(id);
    if (!again?.remedy || round === MAX_ROUNDS) return { remedy, works: again?.verdict === 'holds' };
    remedy = followedBy(remedy, again.remedy);
  }
}

/** The dead states and transitions that have the same cause as a finding: they come alive when that is lifted. */
async function sharingCause(
  finding: DraftResult,
  { remedy, works }: { remedy: DraftRemedy; works: boolean },
  dead: DraftResult[],
  trial: Trial,
): Promise<DraftResult[]> {
  const bound = finding.notes?.bound && boundAssumption(finding.notes.bound).id;
  const isWait = works && remedy.offered?.length && finding.kind !== 'fires';
  const suspects = dead.filter(({ assumptions }) => isWait || assumptions.some(({ id }) => id === bound));
  if (suspects.length === 0) return [];
  const again = await trial(bound ? 'fires' : finding.kind, remedy.settings);
  return suspects.filter(({ id }) => again.get(id)?.verdict === 'holds');
}

/** Keeps the remedies under which the check is repeated and finds nothing, and folds what has the same cause. */
export async function withTriedRemedies(
  subject: Subject,
  drafts: DraftResult[],
  portfolio: Portfolio,
  deadline: number,
): Promise<DraftResult[]> {
  const trial = trialsOf(subject, portfolio, deadline);
  const results = drafts.map((draft) => ({ ...draft }));
  for (const result of results.filter(({ remedy }) => remedy)) {
    const first = result.causedBy ? undefined : result.remedy;
    const outcome = first && (await tried(result, first, trial));
    result.remedy = outcome?.works ? outcome.remedy : undefined;
    if (!outcome) continue;
    const dead = results.filter(
      ({ existential, verdict, causedBy }) => existential && verdict === 'fails' && !causedBy,
    );
    const folded = new Set((await sharingCause(result, outcome, dead, trial)).map(({ id }) => id));
    for (const other of folded.size > 0 ? results : []) {
      if (folded.has(other.id) && result.notes?.bound)
        other.explanation = ['A run gets there once this bound is wider.'];
      if (folded.has(other.causedBy ?? other.id)) other.causedBy = result.id;
    }
  }
  return results;
}
