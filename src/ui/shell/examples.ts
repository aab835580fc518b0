import type { Property } from '../../project/project';

export interface Example {
  id: string;
  title: string;
  description: string;
  notation: string;
  files: string[];
  properties: Property[];
  settings?: unknown;
}

export async function fetchExampleFile(name: string): Promise<Response> {
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Error(`The host has no examples/${name}.`);
  return response;
}

export async function listExamples(): Promise<Example[]> {
  return (await fetchExampleFile('index.json')).json();
}
