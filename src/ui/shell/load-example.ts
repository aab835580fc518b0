import * as v from 'valibot';
import type { InputFile } from '../../formats/input-file';
import { settingsSchema } from '../../model/settings-file';
import { newProject, type Project } from '../../project/project';
import { fetchExampleFile, type Example } from './examples';

export async function loadExample({ title, files, properties, settings }: Example): Promise<Project> {
  const load = async (name: string): Promise<InputFile> => ({
    name: name.slice(name.lastIndexOf('/') + 1),
    bytes: new Uint8Array(await (await fetchExampleFile(name)).arrayBuffer()),
    encoding: 'utf-8',
  });
  return {
    ...newProject(await Promise.all(files.map(load))),
    name: title,
    properties,
    settings: v.parse(settingsSchema, { version: 1, ...(settings ?? {}) }),
  };
}
