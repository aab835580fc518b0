import type { AddressInfo } from 'node:net';
import { version } from '../../package.json';
import { messageOf } from '../source/error-message';
import { emptyReport, Session } from '../index';
import { nodeHost } from '../node';
import { refuse, type Outcome } from '../source/diagnostic';
import { answer, type Output } from './answer';
import { parseArguments, USAGE, type Invocation } from './arguments';
import { checkCommand } from './check-command';
import { conformCommand } from './conform-command';
import type { Inputs } from './inputs';
import { readModels } from './models';
import { serve } from './serve';
import { EXIT, type Surroundings } from './surroundings';
import { configurationsText, descriptionText, diagnosticsText } from './terminal';
import { testsCommand } from './tests-command';

/** A refusal in JSON has the same fields as an answer. */
const EMPTY_JSON: Record<string, object> = {
  describe: { diagrams: [] },
  check: emptyReport([]),
  simulate: { configurations: [], dropped: [] },
  tests: { tests: [], uncovered: [] },
  conform: { conforms: null, line: null },
};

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

function modelCommand(invocation: Invocation, session: Session): Outcome<Output> | Promise<Outcome<Output>> {
  const { command } = invocation;
  if (command === 'conform') return conformCommand(invocation, session);
  if (command === 'tests') return testsCommand(invocation, session);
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
  const models = await readModels(invocation);
  if (!models.ok) return models;
  const host = nodeHost(new URL('spin/', surroundings.pageFolder));
  const sessionOf = ({ reading, project }: Inputs): Session =>
    new Session(reading.value, project.settings, host);
  if (command === 'check') return checkCommand(invocation, models.value, sessionOf, surroundings);
  const [inputs] = models.value;
  const outcome = await modelCommand(invocation, sessionOf(inputs));
  return { ...outcome, diagnostics: [...inputs.reading.diagnostics, ...outcome.diagnostics] };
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
