import * as v from 'valibot';
import { DEFAULT_TIMEOUT_SECONDS, ENGINE_CHOICES } from '../index';
import { settingsSchema } from '../model/settings-file';
import { fileOfText, type InputFile } from '../formats/input-file';
import { defaultSettings } from '../model/settings';
import { acceptanceSchema } from './expectations';
import type { SavedRun } from './saved-run';

export const LIMIT_RANGES = {
  timeoutSeconds: { min: 1, max: 86_400 },
  memoryMegabytes: { min: 16, max: 4000 },
} as const;
const DEFAULT_MEMORY_MEGABYTES = 1024;

function limit(name: keyof typeof LIMIT_RANGES): v.GenericSchema<number> {
  return v.pipe(v.number(), v.minValue(LIMIT_RANGES[name].min), v.maxValue(LIMIT_RANGES[name].max));
}

/** All of a project but its files. Links, project files and the browser's store each keep files in their own way. */
export const projectEntries = {
  name: v.string(),
  properties: v.array(
    v.object({ name: v.string(), text: v.string(), expect: v.optional(v.literal('fails')) }),
  ),
  accept: v.optional(v.array(acceptanceSchema)),
  settings: settingsSchema,
  engine: v.picklist(ENGINE_CHOICES),
  timeoutSeconds: limit('timeoutSeconds'),
  memoryMegabytes: limit('memoryMegabytes'),
};

export type Project = v.InferOutput<v.ObjectSchema<typeof projectEntries, undefined>> & {
  /** The last files that could be read. */
  files: InputFile[];
  /** An edit of one file that has not been read yet, or cannot be. */
  draft?: { name: string; text: string };
  /** The run that the user last made by hand. */
  simulation?: SavedRun;
};

export type Property = Project['properties'][number];

export function newProject(files: InputFile[]): Project {
  return {
    name: files[0].name.replace(/(?<=.)\.[^.]*$/, ''),
    files,
    properties: [],
    settings: defaultSettings(),
    engine: 'auto',
    timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
    memoryMegabytes: DEFAULT_MEMORY_MEGABYTES,
  };
}

/** With the draft in the place of its file. */
export function filesAsTyped({ files, draft }: Project): InputFile[] {
  return files.map((file) => (file.name === draft?.name ? fileOfText(draft.name, draft.text) : file));
}

export function sameBytes(first: Uint8Array, second: Uint8Array): boolean {
  return (
    first === second || (first.length === second.length && first.every((byte, at) => byte === second[at]))
  );
}

export function sameFiles(first: InputFile[], second: InputFile[]): boolean {
  return (
    first.length === second.length &&
    first.every(({ name, bytes }, at) => name === second[at].name && sameBytes(bytes, second[at].bytes))
  );
}

/** Whether `stored` has all that `project` has, but for its name. */
export function sameContent(stored: Project, project: Project): boolean {
  const choices = (one: Project): string =>
    JSON.stringify([
      one.properties.map(({ name, text, expect }) => [name, text, expect]),
      v.parse(projectEntries.accept, one.accept ?? []),
      v.parse(settingsSchema, one.settings),
      one.engine,
      one.timeoutSeconds,
      one.memoryMegabytes,
      one.draft,
      project.simulation && one.simulation?.steps,
    ]);
  return choices(stored) === choices(project) && sameFiles(stored.files, project.files);
}
