import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { refuse, type Outcome } from '../source/diagnostic';
import { projectEntries, type Project } from './project';
import { savedRunSchema } from './saved-run';

const PROJECT_FORMAT = 'counterplay-project';

export function isProjectFile(text: string): boolean {
  return text.trimStart().startsWith('{') && text.includes(`"${PROJECT_FORMAT}"`);
}

const markSchema = v.looseObject({
  format: v.literal(PROJECT_FORMAT),
  version: v.literal(1, 'it comes from a newer Counterplay'),
});
const contentSchema = v.object({
  ...projectEntries,
  files: v.pipe(
    v.array(
      v.object({
        name: v.string(),
        base64: v.pipe(v.string(), v.base64()),
        encoding: v.optional(v.string()),
      }),
    ),
    v.nonEmpty(),
  ),
  draft: v.optional(v.object({ name: v.string(), text: v.string() })),
  simulation: v.optional(savedRunSchema),
});

export function writeProjectFile(project: Project): string {
  const files = project.files.map(({ name, bytes, encoding }) => ({
    name,
    encoding,
    base64: toBase64(bytes),
  }));
  return `${JSON.stringify({ format: PROJECT_FORMAT, version: 1, ...project, files }, null, 2)}\n`;
}

export function readProjectFile(text: string, fileName: string): Outcome<Project> {
  try {
    const { files, ...rest } = v.parse(contentSchema, v.parse(markSchema, JSON.parse(text)));
    const contents = files.map(({ base64, ...file }) => ({ ...file, bytes: fromBase64(base64) }));
    return { ok: true, value: { ...rest, files: contents }, diagnostics: [] };
  } catch (error) {
    const cause = v.isValiError(error)
      ? `at ${v.getDotPath(error.issues[0])}, ${error.message}`
      : String(error);
    return refuse('bad-project-file', `${fileName} cannot be read as a project: ${cause}. Export it again.`);
  }
}
