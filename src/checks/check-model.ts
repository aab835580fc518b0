import { shareOf, type Portfolio } from '../engines/portfolio';
import type { Diagnostic } from '../source/diagnostic';
import { checkAutomatically } from './automatic';
import { checkProperties } from './properties';
import type { Report, Result } from './report';
import type { CheckRequest } from './request';
import { locatedInModel, statedResult } from './stated-properties';
import type { Subject } from './subject';

const NOTHING_TO_CHECK: Diagnostic = {
  severity: 'error',
  code: 'nothing-to-check',
  message: 'No object of this model has a behaviour to check. See "diagrams" and "scenario" in the settings.',
};

function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}

/** Yields all that is known so far: first the automatic results, then with each further batch of properties. */
export async function* checkModel(
  subject: Subject,
  { properties = [], propertiesOnly }: CheckRequest,
  portfolio: Portfolio,
  deadline: number,
): AsyncGenerator<Report> {
  const stated = propertiesOnly ? [] : (subject.model.checks ?? []);
  const texts = [...new Set([...stated.map(({ formula }) => formula.text), ...properties])];
  const whole = subject.lower();
  const automatic = propertiesOnly
    ? undefined
    : await checkAutomatically(subject, whole, portfolio, shareOf(deadline, texts.length > 0 ? 0.5 : 1));
  const isEmpty = automatic?.results.length === 0 && texts.length === 0;
  const answered = new Map<string, Result>();
  const diagnostics = [
    ...whole.diagnostics,
    ...(automatic?.diagnostics ?? []),
    ...(isEmpty ? [NOTHING_TO_CHECK] : []),
  ];
  const report = (): Report => ({
    results: [
      ...(automatic?.results ?? []),
      ...stated.flatMap((check) => statedResult(check, answered.get(check.formula.text)) ?? []),
      ...[...new Set(properties)].flatMap((text) => answered.get(text) ?? []),
    ],
    warnings: automatic?.warnings ?? [],
    assumptions: whole.assumptions.filter(({ id }) => !automatic?.unmet.has(id)),
    reachableStates: automatic?.reachableStates ?? null,
    diagnostics: distinct(diagnostics),
  });
  if (automatic || texts.length === 0) yield report();
  const base = { whole, known: automatic?.whole };
  for await (const batch of checkProperties(subject, texts, base, portfolio, deadline)) {
    for (const result of batch.results) answered.set(result.subject, result);
    diagnostics.push(...batch.diagnostics.map((diagnostic) => locatedInModel(diagnostic, stated)));
    yield report();
  }
}
