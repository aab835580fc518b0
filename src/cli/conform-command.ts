import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { counted } from '../export/wording';
import type { Conformance, Session } from '../index';
import { refuse, type Outcome } from '../source/diagnostic';
import { messageOf } from '../source/error-message';
import { answer, type Output } from './answer';
import type { Invocation } from './arguments';
import { EXIT } from './surroundings';
import { plain, shortened } from './terminal';

const MOST_MISSED = 10;

function conformanceText(found: Conformance, log: string, verbose: boolean): string {
  const { conforms, line, entries, reason, configurations = [], expected, assumptions, coverage } = found;
  const { covered, total, missed } = coverage;
  const share = `${covered} of ${counted(total, 'transition')} (${Math.floor((100 * covered) / total)}%)`;
  const lines = [
    conforms
      ? `${log} is a run of the model: ${counted(entries, 'line')}.`
      : `${log}:${line}: ${conforms === false ? 'impossible' : 'unknown'}: ${reason}`,
    ...configurations.map(
      (states, index) => `  ${index === 0 ? 'The model is in' : 'or in'}: ${states.join(', ')}`,
    ),
    ...(expected ? [`  What could have come: ${expected.join(', ') || 'nothing'}`] : []),
    ...shortened(assumptions, verbose ? Infinity : 3).map((text) => `  Rests on: ${text}`),
    ...(total > 0 ? [`${conforms ? 'It covers' : 'The lines before it cover'} ${share}.`] : []),
    ...(conforms
      ? shortened(missed, verbose ? Infinity : MOST_MISSED).map((text) => `  not covered: ${text}`)
      : []),
  ];
  return lines.map((text) => `${plain(text)}\n`).join('');
}

/** A log is read more than once, so one that comes through a pipe is kept in a temporary file meanwhile. */
async function withRereadable<T>(
  log: string,
  use: (path: string) => Promise<Outcome<T>>,
): Promise<Outcome<T>> {
  let folder: string | undefined;
  try {
    if (log !== '-' && (await stat(log)).isFile()) return await use(log);
    folder = await mkdtemp(join(tmpdir(), 'counterplay-'));
    const copy = join(folder, 'log');
    await pipeline(log === '-' ? process.stdin : createReadStream(log), createWriteStream(copy));
    return await use(copy);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return refuse('unreadable-file', `${log} cannot be read: ${messageOf(error)}`);
  } finally {
    if (folder) await rm(folder, { recursive: true });
  }
}

export async function conformCommand(invocation: Invocation, session: Session): Promise<Outcome<Output>> {
  const { log, allowDrops, tolerance, verbose } = invocation;
  const name = log === '-' ? '(standard input)' : log;
  const outcome = await withRereadable(log, (path) =>
    session.conform({ name, open: () => createReadStream(path) }, { allowDrops, tolerance }),
  );
  if (!outcome.ok) return outcome;
  const { value: found, diagnostics } = outcome;
  const code = found.conforms ? EXIT.holds : found.conforms === false ? EXIT.fails : EXIT.unknown;
  return answer({ code, json: found, text: () => conformanceText(found, name, verbose) }, diagnostics);
}
