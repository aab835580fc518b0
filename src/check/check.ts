import type { EngineName } from '../engines/engine';
import { refuse, type Diagnostic, type Outcome } from '../source/diagnostic';
import type { Model } from '../model/model';
import { lower } from '../semantics/lower';
import { Asker, shareOf } from './asker';
import { checkAutomatically } from './automatic';
import { checkProperties } from './properties';
import type { Report, Result } from './report';
import { DEFAULT_TIMEOUT_SECONDS, type CheckHost, type CheckRequest } from './request';

const NOTHING_TO_CHECK: Diagnostic = {
  severity: 'error',
  code: 'nothing-to-check',
  message: 'No object of this model has a behaviour to check. See "diagrams" and "scenario" in the settings.',
};

function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}

async function checkModel(
  model: Model,
  request: CheckRequest,
  host: CheckHost,
  deadline: number,
  memoryBytes?: number,
): Promise<Report> {
  const { settings, properties } = request;
  const asker = new Asker(host, request.engine, memoryBytes);
  const whole = lower(model, settings, {});
  const automatic = request.propertiesOnly
    ? undefined
    : await checkAutomatically(
        { model, settings },
        whole,
        asker,
        shareOf(deadline, properties.length > 0 ? 0.5 : 1),
      );
  const isEmpty = automatic?.results.length === 0 && properties.length === 0;
  const answered = new Map<string, Result>();
  const diagnostics = [
    ...whole.diagnostics,
    ...(automatic?.diagnostics ?? []),
    ...(isEmpty ? [NOTHING_TO_CHECK] : []),
  ];
  const report = (): Report => ({
    results: [
      ...(automatic?.results ?? []),
      ...[...new Set(properties)].flatMap((text) => answered.get(text) ?? []),
    ],
    warnings: automatic?.warnings ?? [],
    assumptions: whole.assumptions.filter(({ id }) => !automatic?.unmet.has(id)),
    reachableStates: automatic?.reachableStates ?? null,
    diagnostics: distinct(diagnostics),
  });
  if (automatic) host.onPartial?.(report());
  const base = { whole, known: automatic?.whole };
  for await (const batch of checkProperties({ model, settings }, properties, base, asker, deadline)) {
    for (const result of batch.results) answered.set(result.subject, result);
    diagnostics.push(...batch.diagnostics);
    host.onPartial?.(report());
  }
  return report();
}

/** A refused `.smv` file gives a report with no results, and the error among its diagnostics. */
export async function check(request: CheckRequest, host: CheckHost): Promise<Report> {
  const deadline = Date.now() + 1000 * (request.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  const memoryBytes = request.memoryMegabytes && request.memoryMegabytes * 2 ** 20;
  const { source } = request;
  if (source.kind === 'model') return checkModel(source.model, request, host, deadline, memoryBytes);
  const { checkSmvFile } = await import('./smv-file');
  return checkSmvFile(source, request, host, { deadline, memoryBytes, onProgress: host.onProgress });
}

/** Has another engine answer the question behind a result. A different verdict is an error. */
export async function confirm(
  request: CheckRequest,
  result: Result,
  engine: EngineName,
  host: CheckHost,
): Promise<Outcome<Result>> {
  const isProperty = result.kind === 'property';
  const properties = request.source.kind === 'smv' ? request.properties : isProperty ? [result.subject] : [];
  const report = await check(
    { ...request, engine, properties, propertiesOnly: isProperty },
    { ...host, onPartial: undefined },
  );
  const second = report.results.find(({ id }) => id === result.id);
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
