import type { InputFile } from '../formats/input-file';
import { isArchive } from '../formats/members';
import { formatOf } from '../formats/registry';
import { decodeText, withEncoding } from '../formats/text';
import { looksLikeNusmvTrace } from '../index';
import type { Settings } from '../model/settings';
import { parseSettings } from '../model/settings-file';
import { refuse, type Outcome } from '../source/diagnostic';
import { isConfig, readConfig, type ConfigModel } from './config';
import type { Project } from './project';
import { isProjectFile, readProjectFile } from './project-file';

export interface SortedFiles {
  modelFiles: InputFile[];
  project?: Project;
  settings?: Settings;
  /** The models of a `counterplay.json`. */
  config?: ConfigModel[];
  log?: InputFile;
  /** NuSMV's output. */
  trace?: { name: string; text: string };
}

const LOG_NAME = /\.(log|jsonl|ndjson)$/i;
const NO_SETTINGS = /^\s*\{\s*("version"\s*:\s*1\s*)?\}\s*$/;

/** Tells a model's files from the other things that can be dropped on the page. */
export async function sortFiles(files: InputFile[]): Promise<Outcome<SortedFiles>> {
  const sorted: SortedFiles = { modelFiles: [] };
  for (const given of files) {
    const { name } = given;
    const file = isArchive(given) ? { ...given, encoding: '' } : await withEncoding(given);
    const decoded = decodeText(file);
    const text = decoded.ok ? decoded.value : '';
    const format = formatOf({ name, text })?.id;
    // This format takes whatever JSON no other does.
    const json = format === 'xstate-json';
    if (isProjectFile(text)) {
      if (files.length > 1)
        return refuse('project-not-alone', `${name} is a whole project. Open it by itself.`);
      const project = readProjectFile(text, name);
      if (!project.ok) return project;
      sorted.project = project.value;
    } else if (isConfig(name, text)) {
      const config = readConfig(text, name);
      if (!config.ok) return config;
      sorted.config = config.value.models;
    } else if (LOG_NAME.test(name) && !looksLikeNusmvTrace(text)) {
      if (sorted.log)
        return refuse('several-logs', `${sorted.log.name} and ${name} are both logs. Drop one at a time.`);
      sorted.log = given;
    } else if (json && !text.includes('"states"')) {
      if (NO_SETTINGS.test(text))
        return refuse('no-settings', `${name} holds neither a model nor any setting.`);
      const settings = parseSettings(text, name);
      if (!settings.ok) return settings;
      sorted.settings = settings.value;
    } else if (!format && !/\.smv$/i.test(name) && looksLikeNusmvTrace(text)) sorted.trace = { name, text };
    else sorted.modelFiles.push(file);
  }
  return { ok: true, value: sorted, diagnostics: [] };
}
