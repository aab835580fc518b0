import { dirname, relative, sep } from 'node:path';
import { vitestFile, VITEST_HEADER, xstateIdOf, type Driven } from '../export/vitest-file';
import { counted } from '../export/wording';
import type { Session, TestStep, TestSuite } from '../index';
import { refuse, type Outcome } from '../source/diagnostic';
import { answer, type Output } from './answer';
import type { Invocation } from './arguments';
import { readInput } from './inputs';
import { writeOutput } from './outputs';
import { EXIT } from './surroundings';
import { plain } from './terminal';

function stepLine(
  { event, arguments: values, wait, timer, guards = {}, choices, configuration, outputs }: TestStep,
  otherwise: string,
): string {
  const action = [
    event === undefined
      ? (timer ?? (wait === undefined ? otherwise : `wait ${wait} ms`))
      : `${event}${values ? `(${values.join(', ')})` : ''}`,
    ...Object.entries(guards).map(([guard, value]) => `[${guard}] ${value}`),
    ...(choices?.length ? [`taking ${choices.join('; ')}`] : []),
  ];
  return `  ${action.join(', ')}  =>  ${configuration.join(', ')}${outputs.length > 0 ? `  / ${outputs.join(', ')}` : ''}`;
}

function suiteText({ tests, uncovered, covered, transitions }: TestSuite, withSteps: boolean): string {
  const lines = [
    ...(withSteps ? tests : []).flatMap(({ start, steps }, index) => [
      `Test ${index + 1}`,
      stepLine(start, '(start)'),
      ...steps.map((step) => stepLine(step, '(by itself)')),
    ]),
    ...uncovered.map(
      ({ transition, object, reason }) => `Not covered: ${transition}, in ${object}. ${reason}`,
    ),
    `${counted(tests.length, 'test')} for ${covered} of ${counted(transitions, 'transition')}.`,
  ];
  return lines.map((line) => `${plain(line)}\n`).join('');
}

function drivenBy(
  { vitest = '', machine, adapter, files }: Invocation,
  { source }: Session,
): Outcome<Driven> {
  const id = xstateIdOf(source.kind === 'model' ? source.model : undefined);
  const given = adapter ?? machine ?? (id === undefined ? undefined : files[0]);
  if (given === undefined)
    return refuse(
      'usage',
      '--vitest needs what to drive: --machine FILE for an XState machine, or --adapter FILE.',
    );
  const path = relative(dirname(vitest), given)
    .replaceAll(sep, '/')
    .replace(/^(?!\.\.\/)/, './');
  return {
    ok: true,
    value: { kind: adapter ? 'adapter' : 'machine', path, id },
    diagnostics: [],
  };
}

/** Tests that someone wrote are never replaced. */
function overwriteRefusal(path: string): Outcome<never> | undefined {
  const file = readInput(path);
  const text = file.ok ? new TextDecoder().decode(file.value.bytes) : '';
  if (text.trim() === '' || text.includes(VITEST_HEADER)) return undefined;
  return refuse(
    'output-would-overwrite',
    `${path} was not written by Counterplay. Name another file for the tests.`,
  );
}

export async function testsCommand(invocation: Invocation, session: Session): Promise<Outcome<Output>> {
  const { vitest, timeoutSeconds, properties } = invocation;
  const driven =
    vitest === undefined ? undefined : (overwriteRefusal(vitest) ?? drivenBy(invocation, session));
  if (driven?.ok === false) return driven;
  const made = await (properties.length > 0
    ? session.testsOfProperties({ properties, timeoutSeconds })
    : session.tests({ timeoutSeconds }));
  if (!made.ok) return made;
  const { value: suite, diagnostics } = made;
  const written = driven && writeOutput(vitest!, vitestFile(suite, driven.value));
  if (written?.ok === false) return written;
  const code = suite.uncovered.some(({ verdict }) => verdict === 'unknown') ? EXIT.unknown : EXIT.holds;
  return answer({ code, json: suite, text: () => suiteText(suite, !driven) }, diagnostics);
}
