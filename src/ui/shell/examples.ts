import * as v from 'valibot';
import { settingsSchema } from '../../model/settings-file';
import type { InputFile } from '../../formats/input-file';
import { newProject, type Project, type Property } from '../../project/project';

export interface Example {
  id: string;
  title: string;
  description: string;
  notation: string;
  files: string[];
  properties: Property[];
  settings?: unknown;
}

async function fetchExampleFile(name: string): Promise<Response> {
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Error(`The host has no examples/${name}.`);
  return response;
}

export async function listExamples(): Promise<Example[]> {
  return (await fetchExampleFile('index.json')).json();
}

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
