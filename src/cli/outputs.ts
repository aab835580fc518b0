import { statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { openFiles } from '../index';
import { refuse, type Outcome } from '../source/diagnostic';
import { messageOf } from '../source/error-message';
import { readInput } from './inputs';

/** The same for each name of a file, through links too. Undefined unless it is an ordinary file. */
function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

async function holdsModel(path: string): Promise<boolean> {
  const file = readInput(path);
  return file.ok && (await openFiles([file.value])).ok;
}

/** Refuses to write a report over an input, over any other model, or over another report of the same run. */
export async function outputRefusal(
  outputs: string[],
  inputs: string[],
): Promise<Outcome<never> | undefined> {
  const read = new Set(inputs.map(identityOf));
  for (const [index, path] of outputs.entries()) {
    const identity = identityOf(path);
    const problem =
      (outputs.slice(0, index).some((other) => resolve(other) === resolve(path)) &&
        'is named for two reports') ||
      (identity && read.has(identity) && 'is one of the inputs') ||
      (identity && (await holdsModel(path)) && 'holds a model');
    if (problem)
      return refuse('output-would-overwrite', `${path} ${problem}. Name another file for the report.`);
  }
  return undefined;
}

export function writeOutput(path: string, text: string): Outcome<undefined> {
  try {
    writeFileSync(path, text);
    return { ok: true, value: undefined, diagnostics: [] };
  } catch (error) {
    return refuse('unwritable-file', `${path} cannot be written: ${messageOf(error)}`);
  }
}
