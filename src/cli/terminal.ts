import { styleText } from 'node:util';
import {
  timeText,
  foldAssumptions,
  headline,
  qualifiedVerdict,
  type DiagramDescription,
  type Report,
  type Result,
  type ResultKind,
  type Trace,
  type TraceStep,
} from '../index';
import type { Diagnostic } from '../source/diagnostic';
import type { Span } from '../source/span';

const VERDICT_WIDTH = 10;
const INDENT = ' '.repeat(VERDICT_WIDTH);
const COLOURS = { holds: 'green', fails: 'red', unknown: 'yellow' } as const;
const KIND_NAMES = { stateMachine: 'State machine', activity: 'Activity', interaction: 'Interaction' };

const UNITS: Record<ResultKind, string> = {
  reachable: 'state',
  fires: 'transition',
  'deadlock-free': 'group',
  'never-stuck': 'object',
  'livelock-free': 'object',
  'within-bounds': 'bound',
  assertion: 'assertion',
  property: 'formula',
};

/** How much of each list is shown without `--verbose`. */
const BRIEF = { steps: 30, consequences: 8, warnings: 10 };

/** Names come from files, and must not drive the terminal. */
export function plain(text: string): string {
  return text.replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, ' ');
}

function placeOf(position: Span): string {
  return `${position.file}:${position.line}:${position.column}`;
}

function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function shortened(lines: string[], limit: number): string[] {
  return lines.length <= limit + 1
    ? lines
    : [...lines.slice(0, limit), `... and ${lines.length - limit} more`];
}

export function diagnosticsText(diagnostics: Diagnostic[]): string {
  return diagnostics
    .map(({ severity, code, message, position }) => {
      return `${plain(`${position ? placeOf(position) : 'counterplay'}: ${severity}: ${message} [${code}]`)}\n`;
    })
    .join('');
}

export function descriptionText(diagrams: DiagramDescription[]): string {
  return diagrams
    .map(
      ({ kind, name, states }) =>
        `${KIND_NAMES[kind]} ${plain(name) || '(no name)'}\n  ${plain(states.join(', '))}\n`,
    )
    .join('');
}

export function configurationsText(configurations: string[][], events: string[]): string {
  const labels = ['(start)', ...events].map(plain);
  const width = Math.max(...labels.map(({ length }) => length));
  return configurations
    .map((states, index) => `${labels[index].padEnd(width)}  ${plain(states.join(', '))}\n`)
    .join('');
}

/** The states at the start, and the values that a step sets. */
function stepDetails({ cause, objects }: TraceStep): string[] {
  const isStart = cause === 'start';
  const states = objects.flatMap(({ active }) => active.filter(({ atomic }) => isStart && atomic));
  const values = objects.flatMap(({ name: object, attributes }) =>
    attributes
      .filter(({ changed }) => changed || isStart)
      .map(({ name, value }) => `${objects.length > 1 ? `${object}.` : ''}${name} = ${value}`),
  );
  // The summary of a step of an SMV file has its changes already.
  return [
    ...states.map(({ name }) => name),
    ...(isStart || objects.some(({ active }) => active.length > 0) ? values : []),
  ];
}

function traceLines(trace: Trace, limit: number): string[] {
  const { steps, loopStart } = trace;
  const width = String(steps.length - 1).length;
  const lines = steps.map((step, index) => {
    const details = shortened(stepDetails(step), Math.min(limit, 8)).join(', ');
    const isInLoop = loopStart !== undefined && index > loopStart;
    const time = timeText(trace, index);
    const note = step.assumptions.length > 0 ? ' (assumed)' : '';
    return `${isInLoop ? '|' : ' '} ${String(index).padStart(width)}  ${time ? `at ${time}: ` : ''}${step.summary}${details && `  [${details}]`}${note}`;
  });
  if (lines.length <= limit) return lines;
  return [
    ...lines.slice(0, limit / 2),
    `  ... ${counted(lines.length - limit, 'step')} ...`,
    ...lines.slice(-limit / 2),
  ];
}

/** What stands under a result's headline. */
export function detailLines(result: Result, consequences: Result[], verbose: boolean): string[] {
  const limit = (part: keyof typeof BRIEF): number => (verbose ? Infinity : BRIEF[part]);
  const { reason, explanation = [], trace, assumptions, remedy } = result;
  const followers = shortened(consequences.map(headline), limit('consequences'));
  return [
    ...(reason ? [reason] : []),
    ...explanation,
    ...(trace ? traceLines(trace, limit('steps')) : []),
    ...assumptions.map((text) => `Rests on: ${text}`),
    ...(followers.length > 0 ? [`Because of this: ${followers.join('; ')}`] : []),
    ...(remedy ? [`If that is intended: ${remedy.label} (in the settings).`] : []),
  ].map(plain);
}

class ReportWriter {
  private readonly consequences = new Map<string | undefined, Result[]>();
  private readonly hasSeveralObjects: boolean;

  constructor(
    private readonly report: Report,
    private readonly verbose: boolean,
    private readonly hasColours: boolean,
  ) {
    for (const result of report.results) {
      const siblings = this.consequences.get(result.causedBy) ?? [];
      siblings.push(result);
      this.consequences.set(result.causedBy, siblings);
    }
    this.hasSeveralObjects = new Set(report.results.flatMap(({ object }) => object ?? [])).size > 1;
  }

  private row(label: string, colour: (typeof COLOURS)[Result['verdict']], text: string): string {
    const padded = `${label.padEnd(VERDICT_WIDTH - 1)} `;
    return (this.hasColours ? styleText(colour, padded) : padded) + plain(text);
  }

  /** What any of the results rests on: folded, or with `--verbose` in full. */
  private restingOn(results: Result[]): Pick<Result, 'assumptions'> {
    const ids = new Set(results.flatMap(({ restsOn = [] }) => restsOn.flat()));
    const members = this.report.assumptions.filter(({ id }) => ids.has(id));
    return { assumptions: (this.verbose ? members : foldAssumptions(members)).map(({ text }) => text) };
  }

  private resultLines(result: Result): string[] {
    const { verdict, kind, object, position, instance, engine } = result;
    const owner = this.hasSeveralObjects && (kind === 'reachable' || kind === 'fires') ? object : instance;
    const where = [
      owner && `in ${owner}`,
      position && placeOf(position),
      kind === 'property' && engine,
    ].filter(Boolean);
    const title = headline(result) + (where.length > 0 ? `  (${where.join(', ')})` : '');
    const details = detailLines(
      this.verbose ? { ...result, ...this.restingOn([result]) } : result,
      this.consequences.get(result.id) ?? [],
      this.verbose,
    );
    const colour = result.vacuous ? COLOURS.unknown : COLOURS[verdict];
    return [this.row(qualifiedVerdict(result), colour, title), ...details.map((line) => INDENT + line)];
  }

  /** The automatic checks that hold, or that all stopped for one reason, take one line for each kind. */
  private tallyLines(results: Result[]): string[] {
    const tallies = new Map<string, Result[]>();
    for (const result of results) {
      const key = JSON.stringify([result.kind, qualifiedVerdict(result), result.reason]);
      if (!tallies.get(key)?.push(result)) tallies.set(key, [result]);
    }
    return [...tallies.values()].flatMap((group) => {
      const [first] = group;
      const subject = counted(group.length, UNITS[first.kind]);
      const summary = { ...first, ...this.restingOn(group), position: undefined, object: undefined };
      return this.resultLines(
        group.length === 1 ? summary : { ...summary, id: '', subject, explanation: undefined },
      );
    });
  }

  lines(): string[] {
    const { results, warnings, reachableStates } = this.report;
    const roots = this.consequences.get(undefined) ?? [];
    const isListed = ({ kind, verdict }: Result): boolean =>
      this.verbose || kind === 'property' || verdict === 'fails';
    const notes = shortened(
      warnings.map(({ message }) => message),
      this.verbose ? Infinity : BRIEF.warnings,
    );
    const count = (verdict: Result['verdict']): number =>
      results.filter((result) => result.verdict === verdict).length;
    const states =
      reachableStates === null ? '' : ` Reachable states: ${BigInt(reachableStates).toLocaleString('en')}.`;
    return [
      ...this.tallyLines(roots.filter((result) => !isListed(result))),
      ...notes.map((message) => this.row('warning', COLOURS.unknown, message)),
      ...roots.filter(isListed).flatMap((result) => this.resultLines(result)),
      '',
      `${counted(results.length, 'check')}: ${count('holds')} hold, ${count('fails')} fail, ${count('unknown')} unknown.${states}`,
    ];
  }
}

export function reportText(report: Report, verbose: boolean, hasColours: boolean): string {
  return `${new ReportWriter(report, verbose, hasColours).lines().join('\n')}\n`;
}
