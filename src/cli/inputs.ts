import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf } from '../source/error-message';
import { openFiles, type Source } from '../index';
import { parseSettings } from '../model/settings-file';
import type { InputFile } from '../formats/input-file';
import { limits, megabytes } from '../formats/limits';
import { readText } from '../formats/text';
import { refuse, type Outcome } from '../source/diagnostic';
import { defaultSettings, type Settings } from '../model/settings';

export interface Inputs {
  source: Source;
  settings: Settings;
}

export function readInput(path: string): Outcome<InputFile> {
  try {
    if (statSync(path).size > limits.fileBytes) {
      return refuse('file-too-large', `${path} is larger than the limit of ${megabytes(limits.fileBytes)}.`);
    }
    return { ok: true, value: { name: basename(path), bytes: readFileSync(path) }, diagnostics: [] };
  } catch (error) {
    return refuse('unreadable-file', `${path} cannot be read: ${messageOf(error)}`);
  }
}

async function readSettings(path: string | undefined): Promise<Outcome<Settings>> {
  if (path === undefined) return { ok: true, value: defaultSettings(), diagnostics: [] };
  const file = readInput(path);
  const text = file.ok ? await readText(file.value) : file;
  return text.ok ? parseSettings(text.value, path) : text;
}

export async function readInputs(paths: string[], settingsPath?: string): Promise<Outcome<Inputs>> {
  const files: InputFile[] = [];
  for (const path of paths) {
    const file = readInput(path);
    if (!file.ok) return file;
    files.push(file.value);
  }
  const settings = await readSettings(settingsPath);
  if (!settings.ok) return settings;
  const source = await openFiles(files);
  return source.ok ? { ...source, value: { source: source.value, settings: settings.value } } : source;
}
