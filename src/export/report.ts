import { headline, qualifiedVerdict, type Report, type Result, type Trace } from '../index';
import type { Diagram } from '../diagram/diagram';
import type { Diagnostic } from '../source/diagnostic';
import type { Model } from '../model/model';
import { failuresOf, groupsOf } from './result-groups';
import { counted, ENGINE_TITLES } from './wording';
import { columnName, isChanged, remarksOf, stepColumns } from './step-table';
import { block, htmlDocument, tag, type Content, type Markup } from '../formats/xml-writer';
import { REPORT_STYLE } from './report-style';
import { runPicture } from './run-picture';
import { svgElement } from './svg';

export interface ReportInput {
  name: string;
  /** Absent for an `.smv` file. */
  model?: Model;
  diagrams: Diagram[];
  report: Report;
}

interface Finding {
  title: string;
  trace: Trace;
  explanation?: string[];
}

/** A longer trace has its table alone. */
const MOST_DRAWN_STEPS = 300;

const list = (items: Content[]): Content =>
  items.length > 0 &&
  tag(
    'ul',
    {},
    items.map((item) => tag('li', {}, item)),
  );
const section = (title: string, content: Content): Content => content && [tag('h2', {}, title), content];
const badge = (standing: string): Markup =>
  tag('span', { class: `verdict ${standing.replace(' ', '-')}` }, standing);

function table(head: string[], rows: Content[][]): Markup {
  const body = rows.map((row) =>
    tag(
      'tr',
      {},
      row.map((cell) => tag('td', {}, cell)),
    ),
  );
  return tag(
    'div',
    { class: 'wide' },
    tag(
      'table',
      {},
      tag(
        'thead',
        {},
        tag(
          'tr',
          {},
          head.map((text) => tag('th', { scope: 'col' }, text)),
        ),
      ),
      tag('tbody', {}, body),
    ),
  );
}

function verdicts(
  { results }: Report,
  anchors: Map<Trace | undefined, string>,
  statesOnly: boolean,
): Content {
  const row = (standing: string, question: Content, members: Result[], more: Content): Content[] => [
    badge(standing),
    [
      question,
      more,
      list([
        ...new Set(
          members.flatMap(({ reason, assumptions }) => [
            ...(reason ? [reason] : []),
            ...assumptions.map((text) => `Assumed: ${text}`),
          ]),
        ),
      ]),
    ],
    [...new Set(members.map(({ engine }) => ENGINE_TITLES[engine]))].join(', '),
  ];
  const linked = (result: Result): Content => {
    const anchor = anchors.get(result.trace);
    return anchor ? tag('a', { href: `#${anchor}` }, headline(result)) : headline(result);
  };
  const folded = (summary: string, members: Result[]): Markup =>
    tag('details', {}, tag('summary', {}, summary), list(members.map(linked)));
  const rows = [
    ...failuresOf(results).map(({ result, consequences }) =>
      row(
        qualifiedVerdict(result),
        linked(result),
        [result],
        consequences.length > 0 && folded(counted(consequences.length, 'consequence'), consequences),
      ),
    ),
    ...groupsOf(results, statesOnly).map(({ standing, title, results: members }) =>
      row(standing, members.length > 1 ? folded(title, members) : linked(members[0]), members, false),
    ),
  ];
  return rows.length > 0 && table(['Verdict', 'Question', 'Engine'], rows);
}

function traceSection({ title, trace, explanation = [] }: Finding, anchor: string): Content {
  const columns = stepColumns(trace);
  const rows = trace.steps.map((_, step) => [
    step,
    ...columns.map((column) =>
      isChanged(column, step) ? tag('mark', {}, column.values[step] || '–') : column.values[step],
    ),
    remarksOf(trace, step).join(' '),
  ]);
  const drawn =
    trace.steps.length <= MOST_DRAWN_STEPS && trace.steps[0]?.objects.some(({ active }) => active.length > 0);
  return [
    tag('h3', { id: anchor }, title),
    explanation.length > 0 && tag('p', {}, explanation.join(' ')),
    drawn && tag('figure', {}, svgElement(runPicture(title, trace))),
    table(['Step', ...columns.map(columnName), 'Remarks'], rows),
  ];
}

function pictures(diagrams: Diagram[], { results }: Report): Content {
  const faulty = results.flatMap(
    ({ kind, verdict, element }) =>
      ((kind === 'reachable' || kind === 'fires') && verdict === 'fails' && element) || [],
  );
  const figures = diagrams.map((diagram) =>
    tag('figure', {}, tag('figcaption', {}, diagram.name), svgElement(diagram, { faulty })),
  );
  return (
    figures.length > 0 && [
      faulty.length > 0 && tag('p', { class: 'muted' }, 'Red marks what is never reached or never fires.'),
      figures,
    ]
  );
}

function diagnosticText({ message, position }: Diagnostic): string {
  return position ? `${message} (${position.file}, line ${position.line})` : message;
}

/** One HTML file, with no script and no link to anything outside it. */
export function reportFile({ name, model, diagrams, report }: ReportInput): string {
  const { results, warnings, assumptions, diagnostics, reachableStates } = report;
  const told = results.filter(
    ({ kind, verdict, causedBy }) => kind === 'property' || (verdict === 'fails' && !causedBy),
  );
  const findings = [
    ...told.flatMap((result) =>
      result.trace ? { ...result, title: headline(result), trace: result.trace } : [],
    ),
    ...warnings.flatMap(({ message, trace }) => (trace ? { title: message, trace } : [])),
  ];
  const anchors = new Map<Trace | undefined, string>(
    findings.map(({ trace }, index) => [trace, `trace-${index + 1}`]),
  );
  const count = (verdict: Result['verdict']): number =>
    results.filter((result) => result.verdict === verdict).length;
  const facts = [
    model && `Read from ${model.tool}`,
    `${counted(results.length, 'check')}: ${count('holds')} held, ${count('fails')} failed, ${count('unknown')} undecided`,
    reachableStates !== null &&
      `${BigInt(reachableStates).toLocaleString('en')} reachable ${reachableStates === '1' ? 'state' : 'states'}`,
  ];
  const head = [
    block('meta', { charset: 'utf-8' }),
    block('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    block('meta', {
      'http-equiv': 'Content-Security-Policy',
      content: "default-src 'none'; style-src 'unsafe-inline'",
    }),
    tag('title', {}, `${name}: Counterplay report`),
    tag('style', {}, REPORT_STYLE),
  ];
  const body = [
    tag('h1', {}, name),
    tag('p', { class: 'muted' }, facts.filter(Boolean).join(' · ')),
    section(
      'Verdicts',
      verdicts(
        report,
        anchors,
        diagrams.every(({ kind }) => kind === 'stateMachine'),
      ),
    ),
    section(
      'Warnings',
      list([...diagnostics.map(diagnosticText), ...warnings.map(({ message }) => message)]),
    ),
    section('Assumptions', list(assumptions.map(({ text }) => text))),
    section('Model', pictures(diagrams, report)),
    section(
      'Traces',
      findings.length > 0 && findings.map((finding, index) => traceSection(finding, `trace-${index + 1}`)),
    ),
  ];
  return htmlDocument(
    tag('html', { lang: 'en' }, tag('head', {}, head), tag('body', {}, tag('main', {}, body))),
  );
}
