import type { EngineLimits, EngineName } from '../engines/engine';
import { checkSmv } from '../smv/checker/check-smv';
import type { SmvMessage, SmvPropertyResult } from '../smv/checker/result';
import type { Diagnostic } from '../source/diagnostic';
import { LineIndex } from '../source/span';
import { loopSentence } from '../trace/explain';
import { emptyReport, type Report, type Result } from '../checks/report';
import type { CheckRequest } from '../checks/request';
import type { EngineHost } from '../engines/host';
import type { SmvSource } from './smv-source';
import { tableTrace } from './smv-trace';

const TYPED_PREFIX = 'typed_property_';
const MAIN = /^[^\S\n]*MODULE\s+main\b/m;

function specification(text: string, index: number): string {
  const isCtl = /\b[AE](?:B?[FGX]\b|\s*\[)/.test(text);
  const keyword = isCtl ? 'CTLSPEC' : /\b[FGXUVYZHOST]\b|\[\]|<>/.test(text) ? 'LTLSPEC' : 'INVARSPEC';
  const spellings: Record<string, string> = { '&&': '&', '||': '|', '==': '=', '[]': ' G ', '<>': ' F ' };
  const formula = text.replace(/&&|\|\||==|\[\]|<>/g, (operator) => spellings[operator]).replace(/\s+/g, ' ');
  return ` ${keyword} NAME ${TYPED_PREFIX}${index} := (${formula});`;
}

/** Typed properties join `main` on its first line, so that every line of the file keeps its number. */
function withProperties(text: string, properties: string[]): string {
  return text.replace(MAIN, (heading) => heading + properties.map(specification).join(''));
}

function resultOf(found: SmvPropertyResult, typed: string[], source: SmvSource, engine: EngineName): Result {
  const { text, line, instance, name } = found;
  const given = name?.startsWith(TYPED_PREFIX)
    ? typed.at(Number(name.slice(TYPED_PREFIX.length)))
    : undefined;
  const origin =
    given === undefined
      ? {
          id: `property:${line}:${instance ?? ''}:${text}`,
          subject: text,
          line,
          instance,
          position: new LineIndex(source.name, source.text).restOfLine(line),
        }
      : { id: `property:${given}`, subject: given };
  const result: Result = {
    ...origin,
    kind: 'property',
    verdict: found.verdict,
    engine,
    confirmableBy: ['symbolic', 'nusmv'],
    assumptions: [],
  };
  if (found.verdict === 'unknown') return { ...result, reason: found.reason };
  if (found.distance !== undefined) return { ...result, subject: `${text} is ${found.distance}` };
  if (!found.trace) return result;
  const trace = tableTrace(found.trace);
  const decidingStep = trace.loopStart ?? trace.steps.length - 1;
  const { impossible } = found.trace;
  const explanation = [
    ...(impossible ? [`From step ${trace.steps.length - 1}, "${impossible}" cannot be satisfied.`] : []),
    ...(found.kind === 'INVARSPEC' ? [`It is false at step ${decidingStep}.`] : []),
    ...loopSentence(trace),
  ];
  return { ...result, trace, decidingStep, explanation };
}

export async function checkSmvFile(
  source: SmvSource,
  request: CheckRequest,
  host: EngineHost,
  limits: EngineLimits,
): Promise<Report> {
  const engine = !request.engine || request.engine === 'auto' ? 'symbolic' : request.engine;
  const run = engine === 'symbolic' ? checkSmv : engine === 'nusmv' ? host.checkSmvWithNusmv : undefined;
  if (!run) {
    const message = `The ${engine} engine cannot check an SMV file here. Choose the symbolic engine.`;
    return emptyReport([{ severity: 'error', code: 'wrong-engine', message }]);
  }
  const typed = [...new Set(request.properties)];
  const outcome = await run(withProperties(source.text, typed), limits);
  const heading = MAIN.exec(source.text);
  const mainLine = heading && source.text.slice(0, heading.index + heading[0].length).split('\n').length;
  const located = (
    severity: Diagnostic['severity'],
    code: string,
    { message, line, column }: SmvMessage,
  ): Diagnostic =>
    typed.length > 0 && line === mainLine
      ? { severity, code, message: `In a typed property: ${message}` }
      : {
          severity,
          code,
          message,
          position: new LineIndex(source.name, source.text).restOfLine(line, column),
        };
  if (!outcome.ok) return emptyReport([located('error', 'smv-refused', outcome.refusal)]);

  const diagnostics = outcome.warnings.map((warning) => located('warning', 'smv-warning', warning));
  const all = outcome.properties.map((found): Result => {
    const result = resultOf(found, typed, source, engine);
    const isEmpty =
      outcome.noFairInitialState && /^(CTL|LTL)SPEC$/.test(found.kind) && found.verdict === 'holds';
    return isEmpty
      ? { ...result, vacuous: true, explanation: ['The model has no fair run, so any such property holds.'] }
      : result;
  });
  const isTyped = ({ line }: Result): boolean => line === undefined;
  return {
    ...emptyReport(diagnostics),
    results: [...all.filter((result) => !isTyped(result)), ...all.filter(isTyped)],
    reachableStates: outcome.reachableStates ?? null,
  };
}
