import type { Location, Log, Result as Finding, ThreadFlowLocation } from 'sarif';
import { headline, type Report, type ResultKind, type Trace } from '../index';
import type { ElementId } from '../model/element';
import type { Model } from '../model/model';
import { isIntended, isUnexpected, objectionTo, type Judged } from '../project/expectations';
import type { Diagnostic } from '../source/diagnostic';
import { startOf, type Span } from '../source/span';

export interface SarifInput {
  name: string;
  model?: Model;
  report: Omit<Report, 'results'> & { results: Judged[] };
  /** For what has no place of its own. */
  mainFile: string;
  /** The path of a file that a span names, with forward slashes. Undefined where it is no file. */
  pathOf: (file: string) => { path: string; hasLines: boolean } | undefined;
}

const RULES: Record<ResultKind, string> = {
  reachable: 'Every state can be reached',
  fires: 'Every transition can fire',
  'deadlock-free': 'There is no deadlock',
  'never-stuck': 'No object gets stuck',
  'livelock-free': 'There is no livelock',
  'within-bounds': 'Ranges and queues keep their bounds',
  assertion: 'Assertions hold',
  property: 'Properties hold',
};

/** In SARIF, braces mark a placeholder and `[text](target)` is a link (3.11.5, 3.11.6). */
function message(...sentences: (string | undefined)[]): { text: string } {
  const text = sentences.filter(Boolean).join('\n');
  return { text: text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

function positionsIn(model: Model | undefined): Map<ElementId, Span> {
  const positions = new Map<ElementId, Span>();
  JSON.stringify(model?.behaviours, (_, value: { id?: unknown; position?: Span } | undefined) => {
    if (typeof value?.id === 'string' && value.position) positions.set(value.id, value.position);
    return value;
  });
  return positions;
}

class FindingWriter {
  readonly #positions: Map<ElementId, Span>;

  constructor(
    private readonly input: SarifInput,
    private readonly strict: boolean,
  ) {
    this.#positions = positionsIn(input.model);
  }

  findings(): Finding[] {
    const { results, warnings, diagnostics } = this.input.report;
    // One cause, one finding: a consequence is named in its cause's message.
    const told = results.filter(
      (result) =>
        !(result.verdict === 'fails' && result.causedBy) &&
        (result.verdict !== 'holds' || isUnexpected(result, this.strict)),
    );
    return [
      ...told.map((result) => this.#result(result)),
      ...warnings.map(({ id, code, message: text, element, trace }) => ({
        ...this.#finding(id, code, this.#positions.get(element ?? ''), trace),
        level: 'note' as const,
        message: message(text),
      })),
      ...diagnostics
        .filter(({ severity }) => severity !== 'info')
        .map((diagnostic) => this.#diagnostic(diagnostic)),
    ];
  }

  #result(result: Judged): Finding {
    const {
      id,
      kind,
      name,
      verdict,
      position,
      element,
      line,
      trace,
      reason,
      explanation = [],
      assumptions,
      accepted,
    } = result;
    const own = line === undefined ? undefined : { ...startOf(this.input.mainFile), line };
    const place = position ?? this.#positions.get(element ?? '') ?? own;
    const consequences = this.input.report.results.filter(({ causedBy }) => causedBy === id).map(headline);
    const title =
      kind === 'property'
        ? `The property ${name ? `"${name}", ` : ''}${result.subject}${name ? ',' : ''} ${verdict === 'unknown' ? 'is undecided' : verdict}`
        : headline(result);
    return {
      ...this.#finding(id, kind, place, trace),
      level: verdict === 'unknown' ? 'warning' : 'error',
      message: message(
        title,
        objectionTo(result, this.strict),
        reason,
        ...explanation,
        ...assumptions.map((text) => `Rests on: ${text}`),
        consequences.length > 0 ? `Because of this: ${consequences.slice(0, 10).join('; ')}` : undefined,
      ),
      ...(isIntended(result) &&
        !isUnexpected(result, this.strict) && {
          suppressions: [{ kind: 'external', justification: accepted ?? 'It is expected to fail.' }],
        }),
    };
  }

  #diagnostic({ severity, code, message: text, position }: Diagnostic): Finding {
    return {
      ...this.#finding(text, code, position),
      level: severity === 'error' ? 'error' : 'warning',
      message: message(text),
    };
  }

  #finding(id: string, ruleId: string, place: Span | undefined, trace?: Trace): Omit<Finding, 'message'> {
    const steps = trace?.steps.map((_, step) => this.#placeOfStep(trace, step)) ?? [];
    const flow = trace?.steps.map(({ summary }, step): ThreadFlowLocation => ({
      executionOrder: step,
      location: {
        ...this.#location(steps[step]),
        message: message(summary + (step === trace.loopStart ? ' (the loop starts here)' : '')),
      },
    }));
    return {
      ruleId,
      locations: [this.#location(place ?? steps.findLast(Boolean))],
      partialFingerprints: { 'result/v1': `${this.input.name} ${id}` },
      ...(flow?.length && { codeFlows: [{ threadFlows: [{ locations: flow }] }] }),
    };
  }

  /** The transition that the step takes, or else the state that it enters. */
  #placeOfStep({ steps }: Trace, step: number): Span | undefined {
    const places = ['fired', 'entered'].flatMap((kind) =>
      steps[step].markMeanings.flatMap((each) =>
        each.kind === kind && 'element' in each ? (this.#positions.get(each.element ?? '') ?? []) : [],
      ),
    );
    return places.at(0);
  }

  #location(span: Span | undefined): Location {
    const { pathOf, mainFile } = this.input;
    const own = span && pathOf(span.file);
    const { path } = own ?? pathOf(mainFile)!;
    const region =
      span && own?.hasLines ? { startLine: span.line, startColumn: span.column } : { startLine: 1 };
    return {
      physicalLocation: {
        artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/') },
        region,
      },
    };
  }
}

/** Every finding on its line, with its trace as a code flow, in SARIF 2.1.0. */
export function sarifFile(inputs: SarifInput[], version: string, strict: boolean): string {
  const results = inputs.flatMap((input) => new FindingWriter(input, strict).findings());
  const rules = [...new Set(results.map(({ ruleId }) => ruleId!))].map((id) => ({
    id,
    shortDescription: { text: RULES[id as ResultKind] ?? id.replaceAll('-', ' ') },
  }));
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver: { name: 'Counterplay', version, rules } }, columnKind: 'utf16CodeUnits', results },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
