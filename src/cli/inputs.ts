import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf } from '../source/error-message';
import { openFiles } from '../index';
import { parseSettings } from '../model/settings-file';
import type { InputFile } from '../formats/input-file';
import { limits, megabytes } from '../formats/limits';
import { readText } from '../formats/text';
import { refuse, type Outcome } from '../source/diagnostic';
import type { Settings } from '../model/settings';
import { newProject, type Project } from '../project/project';
import { isProjectFile, readProjectFile } from '../project/project-file';
import type { Reading } from '../project/reading';
import type { Span } from '../source/span';

/** One model, as the command was given it. */
export interface Inputs {
  /** It counts towards the time limit. */
  readingMilliseconds?: number;
  project: Project;
  reading: Reading;
  /** Of the project's files, or of the project file that holds them all. */
  paths: string[];
  isPacked?: boolean;
  /** For a model of a config: where a part of its entry stands. */
  locate?: (...path: (string | number)[]) => Span;
}

const OPENING_BRACE = 0x7b;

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

/** The text of a file that may be JSON, and otherwise nothing. */
export async function jsonTextOf(file: InputFile): Promise<string> {
  const text =
    /\.json$/i.test(file.name) || file.bytes.subarray(0, 8).includes(OPENING_BRACE)
      ? await readText(file)
      : undefined;
  return text?.ok ? text.value : '';
}

export async function readSettings(path: string): Promise<Outcome<Settings>> {
  const file = readInput(path);
  const text = file.ok ? await readText(file.value) : file;
  return text.ok ? parseSettings(text.value, path) : text;
}

async function projectOf(files: InputFile[]): Promise<Outcome<{ project: Project; isPacked?: boolean }>> {
  for (const file of files) {
    const text = await jsonTextOf(file);
    if (!isProjectFile(text)) continue;
    if (files.length > 1)
      return refuse('project-not-alone', `${file.name} is a whole project. Give it by itself.`);
    const read = readProjectFile(text, file.name);
    if (!read.ok) return read;
    const { draft } = read.value;
    const message = `The project holds an edit of ${draft?.name} that could not be read. The text from before it is used.`;
    const diagnostics = draft ? [{ severity: 'warning' as const, code: 'unread-edit', message }] : [];
    return { ok: true, value: { project: read.value, isPacked: true }, diagnostics };
  }
  return { ok: true, value: { project: newProject(files) }, diagnostics: [] };
}

/** The files of one model, or a project file from the page. */
export async function readModelFiles(paths: string[]): Promise<Outcome<Inputs>> {
  const files: InputFile[] = [];
  for (const path of paths) {
    const file = readInput(path);
    if (!file.ok) return file;
    files.push(file.value);
  }
  const found = await projectOf(files);
  if (!found.ok) return found;
  const opened = await openFiles(found.value.project.files);
  if (!opened.ok) return opened;
  const reading = { ...opened, diagnostics: [...found.diagnostics, ...opened.diagnostics] };
  return { ok: true, value: { ...found.value, reading, paths }, diagnostics: [] };
}
