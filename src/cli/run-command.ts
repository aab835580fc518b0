import { writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { version } from '../../package.json';
import { sentenceOf } from '../check/asker';
import { check } from '../check/check';
import { describe } from '../check/describe';
import { propertyErrors } from '../check/properties';
import type { Report } from '../check/report';
import type { CheckHost } from '../check/request';
import { runScript } from '../check/script';
import { translate } from '../check/translate';
import { writeScxml } from '../formats/scxml/write-scxml';
import { refuse, type Diagnostic, type Outcome } from '../source/diagnostic';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { lower } from '../semantics/lower';
import { parseArguments, USAGE, type Invocation } from './arguments';
import { readInputs, type Inputs } from './inputs';
import { junitXml } from './junit';
import { nodeHost } from './node-host';
import { serve } from './serve';
import { EXIT, type Surroundings } from './surroundings';
import { configurationsText, descriptionText, diagnosticsText, reportText } from './terminal';

/** What a command has to say, for people and for programs. */
interface Output {
  code: number;
  text: () => string;
  json?: object;
}

/** A refusal in JSON has the same fields as an answer. */
const EMPTY_JSON: Record<string, object> = {
  describe: { diagrams: [] },
  check: { results: [], reachableStates: null },
  simulate: { configurations: [] },
};

function answer(output: Output, diagnostics: Diagnostic[] = []): Outcome<Output> {
  return { ok: true, value: output, diagnostics };
}

function exitCodeOf({ results }: Report): number {
  if (results.some(({ verdict }) => verdict === 'fails')) return EXIT.fails;
  return results.some(({ verdict }) => verdict === 'unknown') ? EXIT.unknown : EXIT.holds;
}

async function checkCommand(
  invocation: Invocation,
  inputs: Inputs,
  host: CheckHost,
  hasColours: boolean,
): Promise<Outcome<Output>> {
  const { properties, engine, timeoutSeconds, junit, files, verbose } = invocation;
  const { source, settings } = inputs;
  const errors = source.kind === 'model' ? propertyErrors(source.model, settings, properties) : [];
  if (errors.length > 0) return { ok: false, diagnostics: errors };
  const report = await check({ source, settings, properties, engine, timeoutSeconds }, host);
  const { diagnostics } = report;
  if (report.results.length === 0 && diagnostics.some(({ severity }) => severity === 'error'))
    return { ok: false, diagnostics };
  try {
    if (junit !== undefined) writeFileSync(junit, junitXml(report, files.join(' ')));
  } catch (error) {
    return refuse('unwritable-file', `${junit} cannot be written: ${sentenceOf(error)}`);
  }
  return answer(
    { code: exitCodeOf(report), json: report, text: () => reportText(report, verbose, hasColours) },
    diagnostics,
  );
}

function simulateCommand({ events }: Invocation, model: Model, settings: Settings): Outcome<Output> {
  const { configurations, diagnostics, isComplete } = runScript(model, settings, events);
  const text = (): string => configurationsText(configurations, events);
  return answer({ code: isComplete ? EXIT.holds : EXIT.fails, json: { configurations }, text }, diagnostics);
}

async function translateCommand(
  { to, properties }: Invocation,
  model: Model,
  settings: Settings,
  host: CheckHost,
): Promise<Outcome<Output>> {
  if (to === 'scxml') {
    const chosen = model.behaviours.find(
      ({ kind, name }) => kind === 'stateMachine' && settings.diagrams.includes(name),
    );
    const written = writeScxml(model, chosen?.id);
    return written.ok
      ? answer({ code: EXIT.holds, text: () => written.value }, written.diagnostics)
      : written;
  }
  const translated = await translate(model, settings, properties, to, host);
  return translated.ok
    ? answer({ code: EXIT.holds, text: () => translated.value.text }, translated.diagnostics)
    : translated;
}

async function fileCommand(
  invocation: Invocation,
  inputs: Inputs,
  surroundings: Surroundings,
): Promise<Outcome<Output>> {
  const host = nodeHost(new URL('spin/', surroundings.pageFolder));
  const { command } = invocation;
  const { source, settings } = inputs;
  if (command === 'check') return checkCommand(invocation, inputs, host, surroundings.hasColours);
  if (command === 'describe') {
    const { diagrams } = source.kind === 'model' ? describe(source.model) : { diagrams: [] };
    const text = (): string => descriptionText(diagrams) || 'No diagrams.\n';
    return answer(
      { code: EXIT.holds, json: { diagrams }, text },
      source.kind === 'model' ? lower(source.model, settings).diagnostics : [],
    );
  }
  if (source.kind === 'smv')
    return refuse('needs-diagram', `${command} needs a diagram. An SMV file can only be checked.`);
  return command === 'simulate'
    ? simulateCommand(invocation, source.model, settings)
    : translateCommand(invocation, source.model, settings, host);
}

async function outcomeOf(invocation: Invocation, surroundings: Surroundings): Promise<Outcome<Output>> {
  const { command } = invocation;
  if (command === 'help') return answer({ code: EXIT.holds, text: () => USAGE });
  if (command === 'version') return answer({ code: EXIT.holds, text: () => `${version}\n` });
  if (command === 'serve') {
    const server = await serve(surroundings.pageFolder, invocation.port);
    if (!server.ok) return server;
    const { port } = server.value.address() as AddressInfo;
    return answer({ code: EXIT.holds, text: () => `Counterplay is at http://localhost:${port}/\n` });
  }
  const inputs = await readInputs(invocation.files, invocation.settings);
  if (!inputs.ok) return inputs;
  const outcome = await fileCommand(invocation, inputs.value, surroundings);
  return { ...outcome, diagnostics: [...inputs.diagnostics, ...outcome.diagnostics] };
}

/** Gives the exit code. After `serve` the server keeps the process alive. */
export async function runCommand(args: string[], surroundings: Surroundings): Promise<number> {
  const invocation = parseArguments(args);
  // Left to Node, a crash would exit with 1, which says that the model fails a check.
  const outcome = invocation.ok
    ? await outcomeOf(invocation.value, surroundings).catch((error: unknown) =>
        refuse('internal-error', `Counterplay could not handle this input: ${sentenceOf(error)}`),
      )
    : invocation;
  const { diagnostics } = outcome;
  const isJson = invocation.ok ? invocation.value.json : args.includes('--json');
  if (!isJson || !outcome.ok) surroundings.error(diagnosticsText(diagnostics));
  if (isJson) {
    const fields = outcome.ok
      ? outcome.value.json
      : EMPTY_JSON[invocation.ok ? invocation.value.command : args[0]];
    surroundings.out(`${JSON.stringify({ ...fields, diagnostics })}\n`);
  } else if (outcome.ok) surroundings.out(outcome.value.text());
  return outcome.ok ? outcome.value.code : EXIT.refused;
}
