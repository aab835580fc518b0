import type { Report, Result } from '../checks/report';
import type { EngineName } from '../engines/engine';
import { refuse, type Outcome } from '../source/diagnostic';

/** Compares a result with what `engine` says of the same question in `report`. A different verdict is an error. */
export function secondOpinion(result: Result, engine: EngineName, report: Report): Outcome<Result> {
  const second =
    report.results.find(({ id }) => id === result.id) ??
    report.results.find(({ kind, subject }) => kind === 'property' && subject === result.subject);
  if (second?.engine !== engine) {
    const why = report.diagnostics.find(({ severity }) => severity === 'error')?.message;
    return refuse(
      'not-confirmed',
      (!second && why) || `The ${engine} engine does not answer this kind of question.`,
    );
  }
  if (second.verdict === 'unknown')
    return refuse('not-confirmed', `The ${engine} engine could not decide. ${second.reason}`);
  if (result.verdict === 'unknown' || second.verdict === result.verdict)
    return { ok: true, value: second, diagnostics: [] };
  return refuse(
    'engines-disagree',
    `The engines disagree: ${result.engine} says that it ${result.verdict}, and ${engine} that it ${second.verdict}. ` +
      'Trust only a verdict that comes with a trace. This is a fault in Counterplay, not in the model.',
  );
}
