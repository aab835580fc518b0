import * as v from 'valibot';
import { DEFAULT_TIMEOUT_SECONDS, ENGINE_CHOICES } from '../index';
import { settingsSchema } from '../model/settings-file';
import type { InputFile } from '../formats/input-file';
import { defaultSettings } from '../model/settings';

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
  properties: v.array(v.object({ name: v.string(), text: v.string() })),
  settings: settingsSchema,
  engine: v.picklist(ENGINE_CHOICES),
  timeoutSeconds: limit('timeoutSeconds'),
  memoryMegabytes: limit('memoryMegabytes'),
};

export type Project = v.InferOutput<v.ObjectSchema<typeof projectEntries, undefined>> & {
  /** The last files that could be read. */
  files: InputFile[];
  /** An edit of one file that cannot be read yet. */
  draft?: { name: string; text: string };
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

/** Whether two projects differ in nothing but their names. */
export function sameContent(first: Project, second: Project): boolean {
  const choices = (project: Project): string =>
    JSON.stringify([
      project.properties.map(({ name, text }) => [name, text]),
      v.parse(settingsSchema, project.settings),
      project.engine,
      project.timeoutSeconds,
      project.memoryMegabytes,
      project.draft,
      project.files.map(({ name, bytes }) => [name, bytes.length]),
    ]);
  return (
    choices(first) === choices(second) &&
    first.files.every(({ bytes }, file) => bytes.every((byte, at) => byte === second.files[file].bytes[at]))
  );
}
