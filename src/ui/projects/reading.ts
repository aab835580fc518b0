import { openFiles } from '../../check/open';
import type { Source } from '../../check/request';
import { survey, type Survey } from '../../check/survey';
import { isArchive } from '../../formats/archive';
import type { InputFile } from '../../formats/input-file';
import { decodeText } from '../../formats/text';
import { refuse, type Diagnostic, type Outcome } from '../../model/diagnostic';
import type { Settings } from '../../model/settings';

/** What a project's files were read as. An `.smv` file has no survey. */
export interface Reading {
  source: Source;
  diagnostics: Diagnostic[];
  survey?: Survey;
}

export function read(files: InputFile[], settings: Settings): Outcome<Reading> {
  const opened = openFiles(files);
  if (!opened.ok) return opened;
  const { value: source, diagnostics } = opened;
  const surveyed = source.kind === 'model' ? survey(source.model, settings) : undefined;
  return { ok: true, value: { source, diagnostics, survey: surveyed }, diagnostics };
}

export function sourceText(file: InputFile): Outcome<string> {
  return isArchive(file)
    ? refuse(
        'archive',
        `${file.name} is an archive. To edit the model here, unpack it and open the file inside.`,
      )
    : decodeText(file);
}
