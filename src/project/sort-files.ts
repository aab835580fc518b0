import { parseSettings } from '../model/settings-file';
import { looksLikeNusmvTrace } from '../index';
import type { InputFile } from '../formats/input-file';
import { decodeText } from '../formats/text';
import type { Outcome } from '../source/diagnostic';
import type { Settings } from '../model/settings';
import type { Project } from './project';
import { PROJECT_FORMAT, readProjectFile } from './project-file';

export interface SortedFiles {
  modelFiles: InputFile[];
  project?: Project;
  settings?: Settings;
  /** NuSMV's output. */
  trace?: { name: string; text: string };
}

const MODEL_FILE = /\.(xmi|uml|scxml|smv|notation|di|\w*zip|zargo|zuml)$/i;

/** Tells a model's files from the other things that can be dropped on the page. */
export function sortFiles(files: InputFile[]): Outcome<SortedFiles> {
  const sorted: SortedFiles = { modelFiles: [] };
  for (const file of files) {
    const { name } = file;
    const decoded = MODEL_FILE.test(name) ? undefined : decodeText(file);
    const text = decoded?.ok ? decoded.value : '';
    const json = text.trimStart().startsWith('{');
    if (json && text.includes(`"${PROJECT_FORMAT}"`)) {
      const project = readProjectFile(text, name);
      if (!project.ok) return project;
      sorted.project = project.value;
    } else if (json && !text.includes('"states"')) {
      const settings = parseSettings(text, name);
      if (!settings.ok) return settings;
      sorted.settings = settings.value;
    } else if (looksLikeNusmvTrace(text)) sorted.trace = { name, text };
    else sorted.modelFiles.push(file);
  }
  return { ok: true, value: sorted, diagnostics: [] };
}
