import type { AddressInfo } from 'node:net';
import { version } from '../../package.json';
import { messageOf } from '../source/error-message';
import { emptyReport, Session, type Report } from '../index';
import { nodeHost } from '../node';
import { refuse, type Outcome } from '../source/diagnostic';
import { answer, type Output } from './answer';
import { parseArguments, USAGE, type Invocation } from './arguments';
import { conformCommand } from './conform-command';
import { readInputs, type Inputs } from './inputs';
import { junitXml } from './junit';
import { outputRefusal, writeOutput } from './outputs';
import { serve } from './serve';
import { EXIT, type Surroundings } from './surroundings';
import { configurationsText, descriptionText, diagnosticsText, reportText } from './terminal';

/** A refusal in JSON has the same fields as an answer. */
const EMPTY_JSON: Record<string, object> = {
  describe: { diagrams: [] },
  check: emptyReport([]),
  simulate: { configurations: [], dropped: [] },
  conform: { conforms: null, line: null },
};

function exitCodeOf({ results }: Report): number {
  if (results.some(({ verdict }) => verdict === 'fails')) return EXIT.fails;
  return results.some(({ verdict }) => verdict === 'unknown') ? EXIT.unknown : EXIT.holds;
}

async function checkCommand(
  invocation: Invocation,
  session: Session,
  hasColours: boolean,
): Promise<Outcome<Output>> {
  const { properties, engine, timeoutSeconds, junit, files, verbose } = invocation;
  const refusal = await outputRefusal([junit ?? []].flat(), [...files, invocation.settings ?? []].flat());
  const checked = refusal ?? (await session.verify({ properties, engine, timeoutSeconds }));
  if (!checked.ok) return checked;
  const { value: report, diagnostics } = checked;
  const written = junit === undefined ? undefined : writeOutput(junit, junitXml(report, files.join(' ')));
  if (written?.ok === false) return written;
  return answer(
    { code: exitCodeOf(report), json: report, text: () => reportText(report, verbose, hasColours) },
    diagnostics,
  );
}

function simulateCommand({ events, strict }: Invocation, session: Session): Outcome<Output> {
  const simulated = session.simulate(events);
  if (!simulated.ok) return simulated;
  const { configurations, dropped, isComplete } = simulated.value;
  const text = (): string => configurationsText(configurations, events);
  const code = isComplete && !(strict && dropped.length > 0) ? EXIT.holds : EXIT.fails;
  return answer({ code, json: { configurations, dropped }, text }, simulated.diagnostics);
}

async function translateCommand({ to, properties }: Invocation, session: Session): Promise<Outcome<Output>> {
  const translated = await session.translate(to, properties);
  if (!translated.ok) return translated;
  return answer({ code: EXIT.holds, text: () => translated.value.text }, translated.diagnostics);
}

function describeCommand(session: Session): Outcome<Output> {
  const { diagrams, diagnostics } = session.describe();
  const text = (): string => descriptionText(diagrams) || 'No diagrams.\n';
  return answer({ code: EXIT.holds, json: { diagrams }, text }, diagnostics);
}

async function fileCommand(
  invocation: Invocation,
  { source, settings }: Inputs,
  surroundings: Surroundings,
): Promise<Outcome<Output>> {
  const session = new Session(source, settings, nodeHost(new URL('spin/', surroundings.pageFolder)));
  const { command } = invocation;
  if (command === 'check') return checkCommand(invocation, session, surroundings.hasColours);
  if (command === 'conform') return conformCommand(invocation, session);
  if (command === 'describe') return describeCommand(session);
  return command === 'simulate'
    ? simulateCommand(invocation, session)
    : translateCommand(invocation, session);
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
        refuse('internal-error', `Counterplay could not handle this input: ${messageOf(error)}`),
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
