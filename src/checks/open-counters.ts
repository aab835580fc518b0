// A number in an XState context has no range and does not overflow. Where events can go on raising it, the range that
// it passes is ours and not the author's, so that is a warning. The verdicts that the cut may overturn still list it.
import type { Subject } from './subject';
import type { DraftReport, DraftResult } from './draft';
import type { Warning } from './report';

/** A counter that the machine's own steps run up may hide a livelock, and stays a finding. */
export function isOpenCounter(subject: Subject, { verdict, trace, notes }: DraftResult): boolean {
  const { limit, object } = notes?.bound ?? {};
  const cause = trace?.steps.at(-1)?.cause;
  if (verdict !== 'fails' || limit?.kind !== 'range' || limit.declared) return false;
  if (cause !== 'environment' && cause !== 'timer') return false;
  const [own] = subject.lower().objects.find(({ name }) => name === object)?.behaviours ?? [];
  return subject.model.behaviours.some(
    (behaviour) =>
      behaviour.id === own && behaviour.kind === 'stateMachine' && behaviour.semantics === 'xstate',
  );
}

function warningOf({ id, subject, object = '', trace }: DraftResult): Warning {
  const message = `A counter of ${object} goes on growing or falling, and runs are followed only while ${subject}. To make that a finding, give it a range in the settings.`;
  return { id: `warning:${id}`, code: 'open-counter', message, object, trace };
}

/** One whose cut explains other findings stays above them. */
export function withOpenCountersAsWarnings(
  subject: Subject,
  results: DraftResult[],
): Pick<DraftReport, 'results' | 'warnings'> {
  const causes = new Set(results.map(({ causedBy }) => causedBy));
  const open = new Set(results.filter((result) => !causes.has(result.id) && isOpenCounter(subject, result)));
  return { results: results.filter((result) => !open.has(result)), warnings: [...open].map(warningOf) };
}
