import { counted } from '../export/wording';
import { headline, SETTINGS_CODES, type Session } from '../index';
import {
  isIntended,
  isUnexpected,
  judged,
  objectionTo,
  unusedAcceptances,
  type Judged,
} from '../project/expectations';
import type { Diagnostic, Outcome } from '../source/diagnostic';
import { didYouMean } from '../source/suggestion';
import { answer, type Output } from './answer';
import type { Invocation } from './arguments';
import { writeReports, type Checked } from './check-reports';
import type { Inputs } from './inputs';
import { withLinks } from './links';
import { outputRefusal } from './outputs';
import { ProgressLine } from './progress';
import { EXIT, type Surroundings } from './surroundings';
import { plain, reportText, shortened } from './terminal';

const isAboutSettings = ({ code }: Diagnostic): boolean => SETTINGS_CODES.some((known) => known === code);
const failsStrictly = (diagnostic: Diagnostic): boolean =>
  isAboutSettings(diagnostic) || diagnostic.code === 'unused-acceptance';

/** A config's own faults are shown on its lines. */
function propertyErrors({ project, locate }: Inputs, session: Session): Diagnostic[] {
  if (!locate) return [];
  return project.properties.flatMap(({ text }, index) =>
    session
      .validateProperty(text)
      .filter(({ severity }) => severity === 'error')
      .map(({ severity, code, message }) => ({
        severity,
        code,
        message,
        position: locate('properties', index, 'formula'),
      })),
  );
}

function acceptanceWarnings({ project: { accept = [] }, locate }: Inputs, results: Judged[]): Diagnostic[] {
  return unusedAcceptances(results, accept).map((acceptance) => {
    const { kind, subject } = acceptance;
    const others = results
      .filter((result) => result.kind === kind && result.verdict === 'fails')
      .map((result) => result.subject);
    const hint = didYouMean(subject, others) || ' Remove it, or see why the finding has gone.';
    const message = `The acceptance of ${kind} "${subject}" matches no finding.${hint}`;
    return {
      severity: 'warning',
      code: 'unused-acceptance',
      message,
      position: locate?.('accept', accept.indexOf(acceptance)),
    };
  });
}

async function checkOne(
  inputs: Inputs,
  session: Session,
  link: string | undefined,
  progress?: ProgressLine,
): Promise<Outcome<Checked>> {
  const { project, reading, locate, readingMilliseconds = 0 } = inputs;
  const began = Date.now() - readingMilliseconds;
  const { name, properties, engine, timeoutSeconds } = project;
  const texts = properties.map(({ text }) => text);
  const verified = await session
    .verify({
      properties: texts,
      engine,
      timeoutSeconds,
      began,
      onProgress: (now) => progress?.show(name, now),
    })
    .finally(() => progress?.clear());
  const diagnostics = [...reading.diagnostics, ...verified.diagnostics].map((diagnostic) =>
    diagnostic.position || !locate
      ? diagnostic
      : { ...diagnostic, position: isAboutSettings(diagnostic) ? locate('settings') : locate() },
  );
  if (!verified.ok) return { ok: false, diagnostics };
  const located = judged(verified.value.results, project).map((result) => {
    const index = result.kind === 'property' && !result.position ? texts.indexOf(result.subject) : -1;
    return locate && index >= 0 ? { ...result, position: locate('properties', index) } : result;
  });
  diagnostics.push(...acceptanceWarnings(inputs, located));
  const results = link === undefined ? located : await withLinks(located, inputs, link, diagnostics);
  return { ok: true, value: { ...inputs, report: { ...verified.value, results, diagnostics } }, diagnostics };
}

function exitCodeOf(all: Checked[], strict: boolean): number {
  const results = all.flatMap(({ report }) => report.results);
  if (results.some((result) => isUnexpected(result, strict))) return EXIT.fails;
  if (strict && all.some(({ report }) => report.diagnostics.some(failsStrictly))) return EXIT.fails;
  return results.some(({ verdict }) => verdict === 'unknown') ? EXIT.unknown : EXIT.holds;
}

function modelText({ report }: Checked, { verbose, strict }: Invocation, hasColours: boolean): string {
  const intended = report.results.filter(isIntended);
  const ids = new Set(intended.map(({ id }) => id));
  const objections = report.results.flatMap((result) => {
    const objection = objectionTo(result, strict);
    return objection ? `not ok    ${headline(result)}: ${objection}` : [];
  });
  const before = intended
    .filter(({ causedBy = '' }) => verbose || !ids.has(causedBy))
    .map((result) =>
      result.accepted === undefined
        ? `expected  ${headline(result)} fails`
        : `accepted  ${headline(result)}: ${result.accepted}`,
    );
  const after = [
    ...(intended.length > 0
      ? [`${counted(intended.length, 'more check fails', 'more checks fail')} as intended.`]
      : []),
    ...shortened(objections, verbose ? Infinity : 10),
    ...report.results.flatMap((result) =>
      result.link ? [`Counterexample to "${headline(result)}":`, result.link] : [],
    ),
  ];
  const rest = reportText(
    { ...report, results: report.results.filter(({ id }) => !ids.has(id)) },
    verbose,
    hasColours,
  );
  return [before, after].map((lines) => lines.map((line) => `${plain(line)}\n`).join('')).join(rest);
}

function configOutput(all: Checked[], invocation: Invocation, hasColours: boolean): Omit<Output, 'code'> {
  const isOk = (checked: Checked): boolean => exitCodeOf([checked], invocation.strict) === EXIT.holds;
  const others = all.filter((checked) => !isOk(checked)).map(({ project }) => project.name);
  const json = {
    results: all.flatMap(({ project, report }) =>
      report.results.map((result) => ({ model: project.name, ...result })),
    ),
    reachableStates: all.length === 1 ? all[0].report.reachableStates : null,
    models: all.map((checked) => {
      const { warnings, assumptions, reachableStates } = checked.report;
      return {
        name: checked.project.name,
        files: checked.paths,
        asExpected: isOk(checked),
        warnings,
        assumptions,
        reachableStates,
      };
    }),
  };
  const text = (): string =>
    all
      .map((checked) => `== ${plain(checked.project.name)}\n${modelText(checked, invocation, hasColours)}\n`)
      .join('') +
    `${counted(all.length, 'model')}: ${others.length === 0 ? 'all is as expected.' : `look at ${plain(others.join('; '))}.`}\n`;
  return { json, text };
}

/** Checks each model apart. */
export async function checkCommand(
  invocation: Invocation,
  models: Inputs[],
  sessionOf: (inputs: Inputs) => Session,
  { hasColours, error, columns }: Surroundings,
): Promise<Outcome<Output>> {
  const { junit, html, sarif, settings, strict, link } = invocation;
  const read = models.flatMap(({ paths, locate }) =>
    [...paths, locate?.().file ?? [], settings ?? []].flat(),
  );
  const refusal = await outputRefusal([junit ?? [], html ?? [], sarif ?? []].flat(), read);
  if (refusal) return refusal;
  const errors = models.flatMap((inputs) => propertyErrors(inputs, sessionOf(inputs)));
  if (errors.length > 0) return { ok: false, diagnostics: errors };
  const progress = columns === undefined ? undefined : new ProgressLine(error, columns);
  const all: Checked[] = [];
  for (const inputs of models) {
    const checked = await checkOne(inputs, sessionOf(inputs), link, progress);
    if (!checked.ok) return checked;
    all.push(checked.value);
  }
  const written = await writeReports(all, invocation);
  if (!written.ok) return written;
  const output = all[0].locate
    ? configOutput(all, invocation, hasColours)
    : { json: all[0].report, text: () => modelText(all[0], invocation, hasColours) };
  return answer(
    { ...output, code: exitCodeOf(all, strict) },
    all.flatMap(({ report }) => report.diagnostics),
  );
}
