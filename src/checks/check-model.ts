import { shareOf, type Portfolio } from '../engines/portfolio';
import type { Diagnostic } from '../source/diagnostic';
import { checkAutomatically, type AutomaticReport } from './automatic';
import { forRemedies, forRepeats } from './budget';
import type { DraftResult } from './draft';
import { EarlyFailures } from './early-failures';
import { notTranslated } from './evidence';
import { withOpenCountersAsWarnings } from './open-counters';
import { isCheap, openQuestionsOf } from './open-questions';
import { compareReadings } from './other-readings';
import { checkProperties } from './properties';
import { propertyHeading } from './property-batch';
import { publish } from './publish';
import { emptyReport, type Report } from './report';
import type { CheckOptions } from './request';
import { similarEvents } from './similar-events';
import { locatedInModel, statedResult } from './stated-properties';
import type { Subject } from './subject';
import { withTriedRemedies } from './try-remedies';

const NOTHING_TO_CHECK: Diagnostic = {
  severity: 'error',
  code: 'nothing-to-check',
  message: 'No object of this model has a behaviour to check. See "diagrams" and "scenario" in the settings.',
};

function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}

/** The automatic checks under both readings of each open question, with the remedies that work. */
async function checkUnasked(
  subject: Subject,
  portfolio: Portfolio,
  deadline: number,
  early?: EarlyFailures,
): Promise<AutomaticReport & { byDefault: DraftResult[] }> {
  const began = Date.now();
  const report = await checkAutomatically(subject, portfolio, deadline, early);
  const took = Date.now() - began;
  const whole = subject.lower();
  const questions = await openQuestionsOf(subject, whole, portfolio, deadline, report.results);
  const until = forRepeats(began, deadline);
  const { results, warnings } = await compareReadings(report.results, {
    subject,
    questions,
    check: async (...given) => (await checkAutomatically(...given)).results,
    portfolio,
    deadline: shareOf(until, 0.7),
    isCheap: isCheap(whole, report.reachableStates),
  });
  early?.add(results);
  const tried = await withTriedRemedies(subject, results, portfolio, Math.min(until, forRemedies(took)));
  const final = withOpenCountersAsWarnings(subject, tried);
  return {
    ...report,
    byDefault: report.results,
    results: final.results,
    warnings: [...final.warnings, ...warnings, ...report.warnings],
    diagnostics: [...report.diagnostics, ...similarEvents(whole)],
  };
}

/** One undecided result stands for the automatic checks, since not even their subjects are known. */
function outOfTime(
  { settings }: Subject,
  texts: string[],
  { nominal }: Portfolio,
  propertiesOnly = false,
): Report {
  const automatic = { id: 'deadlock-free', kind: 'deadlock-free', subject: 'the model' } as const;
  const headings = [...(propertiesOnly ? [] : [automatic]), ...texts.map(propertyHeading)];
  const results = headings.map((heading) => ({ ...heading, ...notTranslated(nominal) }));
  return { ...emptyReport([]), ...publish(results, [], settings) };
}

/** Yields all that is known so far: first the automatic results, then with each further batch of properties. */
export async function* checkModel(
  subject: Subject,
  { properties = [], propertiesOnly, onFailures }: CheckOptions,
  portfolio: Portfolio,
  deadline: number,
): AsyncGenerator<Report> {
  const stated = propertiesOnly ? [] : (subject.model.checks ?? []);
  const texts = [...new Set([...stated.map(({ formula }) => formula.text), ...properties])];
  const early = onFailures && new EarlyFailures(subject, onFailures);
  const whole = subject.lowerBy(deadline);
  if (!whole) return yield outOfTime(subject, texts, portfolio, propertiesOnly);
  const automatic = propertiesOnly
    ? undefined
    : await checkUnasked(subject, portfolio, shareOf(deadline, texts.length > 0 ? 0.5 : 1), early);
  const isEmpty = automatic?.results.length === 0 && texts.length === 0;
  const answered = new Map<string, DraftResult>();
  const diagnostics = [
    ...whole.diagnostics,
    ...(automatic?.diagnostics ?? []),
    ...(isEmpty ? [NOTHING_TO_CHECK] : []),
  ];
  const report = (): Report => ({
    ...publish(
      [
        ...(automatic?.results ?? []),
        ...stated.flatMap((check) => statedResult(check, answered.get(check.formula.text)) ?? []),
        ...[...new Set(properties)].flatMap((text) => answered.get(text) ?? []),
      ],
      whole.assumptions.filter(({ id }) => !automatic?.unmet.has(id)),
      subject.settings,
    ),
    warnings: automatic?.warnings ?? [],
    reachableStates: automatic?.reachableStates ?? null,
    diagnostics: distinct(diagnostics),
  });
  if (automatic || texts.length === 0) yield report();
  const known = { exploration: automatic?.whole, results: automatic?.byDefault };
  for await (const batch of checkProperties(subject, texts, known, portfolio, deadline)) {
    for (const result of batch.results) answered.set(result.subject, result);
    diagnostics.push(...batch.diagnostics.map((diagnostic) => locatedInModel(diagnostic, stated)));
    yield report();
  }
}
