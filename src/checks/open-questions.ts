import type { Portfolio } from '../engines/portfolio';
import type { Lowered, OpenQuestion } from '../semantics/lowered';
import { checkKind } from './automatic';
import { briefly } from './budget';
import type { DraftResult } from './draft';
import type { Subject } from './subject';

/** Up to this size a check takes milliseconds, so it can be repeated for each question. */
const CHEAP = { commands: 1000, states: 50_000 };

export function isCheap({ commands }: Lowered, reachableStates?: string | null): boolean {
  return commands.length <= CHEAP.commands && Number(reachableStates ?? 0) <= CHEAP.states;
}

/**
 * The questions of a lowering, without those that the model itself answers by firing every transition that waits
 * for the event. `known` are the results of the automatic checks, where they have run.
 */
export async function openQuestionsOf(
  subject: Subject,
  { openQuestions, objects }: Lowered,
  portfolio: Portfolio,
  deadline: number,
  known?: DraftResult[],
): Promise<OpenQuestion[]> {
  if (!openQuestions.some(({ onlyIfUnfired }) => onlyIfUnfired)) return openQuestions;
  const results = known ?? (await checkKind(subject, 'fires', portfolio.quickest, briefly(deadline)));
  const unfired = new Set(
    results.flatMap(({ kind, verdict, object, element }) =>
      kind === 'fires' && verdict !== 'holds' ? `${object} ${element}` : [],
    ),
  );
  const awaited = new Set(
    objects.flatMap(({ name, edges }) =>
      edges
        .filter(({ element }) => unfired.has(`${name} ${element}`))
        .flatMap(({ events }) => events.map((event) => `${name} ${event}`)),
    ),
  );
  return openQuestions.filter(
    ({ onlyIfUnfired, object, event }) => !onlyIfUnfired || awaited.has(`${object} ${event}`),
  );
}
