import { headline, qualifiedVerdict, type Report, type Result, type Trace } from '../index';
import type { Diagram } from '../diagram/diagram';
import type { Diagnostic } from '../source/diagnostic';
import type { Model } from '../model/model';
import { isIntended, objectionTo, type Judged } from '../project/expectations';
import { failuresOf, groupsOf, marksOf } from './result-groups';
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
  report: Omit<Report, 'results'> & { results: Judged[] };
  /** All that were asked. */
  properties: NamedProperty[];
}

interface NamedProperty {
  name: string;
  text: string;
}

interface Finding {
  title: string;
  heading: Content;
  decidingStep?: number;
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

function propertyHeading({ name, text }: NamedProperty): Content {
  return [name && `${name} `, tag('code', {}, text)];
}

function headingOf(result: Result, properties: NamedProperty[]): Content {
  const property = result.kind === 'property' && properties.find(({ text }) => text === result.subject);
  if (result.name) return propertyHeading({ name: result.name, text: result.subject });
  return property ? propertyHeading(property) : headline(result);
}

function verdicts(
  { report: { results }, properties, diagrams }: ReportInput,
  anchors: Map<Trace | undefined, string>,
): Content {
  const statesOnly = diagrams.every(({ kind }) => kind === 'stateMachine');
  const row = (standing: string, question: Content, members: Judged[], more: Content): Content[] => [
    badge(standing),
    [
      question,
      more,
      list([
        ...new Set(
          members.flatMap((member) => [
            ...[member.reason, member.accepted, objectionTo(member, false)].filter(Boolean),
            ...member.assumptions.map((text) => `Assumed: ${text}`),
          ]),
        ),
      ]),
    ],
    [...new Set(members.map(({ engine }) => ENGINE_TITLES[engine]))].join(', '),
  ];
  const linked = (result: Result): Content => {
    const anchor = anchors.get(result.trace);
    const heading = headingOf(result, properties);
    return anchor ? tag('a', { href: `#${anchor}` }, heading) : heading;
  };
  const folded = (summary: string, members: Result[]): Markup =>
    tag('details', {}, tag('summary', {}, summary), list(members.map(linked)));
  const failures = [
    ...failuresOf(results.filter((result) => !isIntended(result))),
    ...failuresOf(results.filter(isIntended)),
  ];
  const rows = [
    ...failures.map(({ result, consequences }) =>
      row(
        isIntended(result) ? 'intended' : qualifiedVerdict(result),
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

function traceSection(
  { title, heading, trace, decidingStep, explanation = [] }: Finding,
  anchor: string,
): Content {
  const columns = stepColumns(trace);
  const rows = trace.steps.map((_, step) => [
    step,
    ...columns.map((column) =>
      isChanged(column, step) ? tag('mark', {}, column.values[step] || '–') : column.values[step],
    ),
    [step === decidingStep && tag('strong', {}, 'The deciding step. '), remarksOf(trace, step).join(' ')],
  ]);
  const hasStates = trace.steps[0]?.objects.some(({ active }) => active.length > 0);
  const picture = (): Markup =>
    trace.steps.length <= MOST_DRAWN_STEPS
      ? tag('figure', {}, svgElement(runPicture(title, trace, decidingStep)))
      : tag(
          'p',
          { class: 'muted' },
          `A trace of over ${MOST_DRAWN_STEPS} steps has no sequence diagram here.`,
        );
  return [
    tag('h3', { id: anchor }, heading),
    explanation.length > 0 && tag('p', {}, explanation.join(' ')),
    hasStates && picture(),
    table(['Step', ...columns.map(columnName), 'Remarks'], rows),
  ];
}

/** Objects that run the same diagram each get a figure of it where their marks differ. */
function figuresOf(diagram: Diagram, results: Result[]): Markup[] {
  const drawn = new Set([...diagram.shapes, ...diagram.links, ...diagram.hidden].map(({ id }) => id));
  const objects = new Set(
    results.flatMap(({ element, object }) => (element && drawn.has(element) ? [object] : [])),
  );
  const byMarks = new Map<string, { faulty: string[]; objects: (string | undefined)[] }>();
  for (const object of objects.size > 0 ? objects : [undefined]) {
    const faulty = Object.keys(marksOf(results, object));
    const key = JSON.stringify(faulty.filter((id) => drawn.has(id)));
    byMarks.set(key, { faulty, objects: [...(byMarks.get(key)?.objects ?? []), object] });
  }
  return [...byMarks.values()].map(({ faulty, objects }) => {
    const caption = byMarks.size > 1 ? `${diagram.name} in ${objects.join(', ')}` : diagram.name;
    return tag('figure', {}, tag('figcaption', {}, caption), svgElement(diagram, { faulty }));
  });
}

function pictures(diagrams: Diagram[], { results }: Report): Content {
  const hasMarks = results.some(
    ({ kind, verdict }) => (kind === 'reachable' || kind === 'fires') && verdict === 'fails',
  );
  return (
    diagrams.length > 0 && [
      hasMarks && tag('p', { class: 'muted' }, 'Red marks what is never reached or never fires.'),
      diagrams.map((diagram) => figuresOf(diagram, results)),
    ]
  );
}

function diagnosticText({ message, position }: Diagnostic): string {
  return position ? `${message} (${position.file}, line ${position.line})` : message;
}

function modelReport(input: ReportInput, anchorOf: (finding: number) => string): Content {
  const { name, model, diagrams, report, properties } = input;
  const { results, warnings, assumptions, diagnostics, reachableStates } = report;
  const told = results.filter(
    ({ kind, verdict, causedBy }) => kind === 'property' || (verdict === 'fails' && !causedBy),
  );
  const findings = [
    ...told.flatMap((result) =>
      result.trace
        ? { ...result, title: headline(result), heading: headingOf(result, properties), trace: result.trace }
        : [],
    ),
    ...warnings.flatMap(({ message, trace }) => (trace ? { title: message, heading: message, trace } : [])),
  ];
  const anchors = new Map<Trace | undefined, string>(
    findings.map(({ trace }, index) => [trace, anchorOf(index)]),
  );
  const unanswered = properties.filter(
    ({ text }) => !results.some(({ kind, subject }) => kind === 'property' && subject === text),
  );
  const count = (verdict: Result['verdict']): number =>
    results.filter((result) => result.verdict === verdict).length;
  const facts = [
    model && `Read from ${model.tool}`,
    `${counted(results.length, 'check')}: ${count('holds')} held, ${count('fails')} failed, ${count('unknown')} undecided`,
    reachableStates !== null &&
      `${BigInt(reachableStates).toLocaleString('en')} reachable ${reachableStates === '1' ? 'state' : 'states'}`,
  ];
  return [
    tag('h1', {}, name),
    tag('p', { class: 'muted' }, facts.filter(Boolean).join(' · ')),
    section('Verdicts', verdicts(input, anchors)),
    section('Properties with no verdict', list(unanswered.map(propertyHeading))),
    section(
      'Warnings',
      list([...diagnostics.map(diagnosticText), ...warnings.map(({ message }) => message)]),
    ),
    section('Assumptions', list(assumptions.map(({ text }) => text))),
    section('Model', pictures(diagrams, report)),
    section(
      'Traces',
      findings.length > 0 && [
        results.some(({ trace }) => trace && !anchors.has(trace)) &&
          tag(
            'p',
            { class: 'muted' },
            'Traces of consequences, and of automatic checks that hold, are left out.',
          ),
        findings.map((finding, index) => traceSection(finding, anchorOf(index))),
      ],
    ),
  ];
}

/** One HTML file, with no script and no link to anything outside it. */
export function reportFile(...models: ReportInput[]): string {
  const name = models.length === 1 ? models[0].name : counted(models.length, 'model');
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
  const body = models.map((input, at) => modelReport(input, (finding) => `trace-${at + 1}-${finding + 1}`));
  return htmlDocument(
    tag('html', { lang: 'en' }, tag('head', {}, head), tag('body', {}, tag('main', {}, body))),
  );
}
