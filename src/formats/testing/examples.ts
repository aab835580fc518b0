import { readFileSync } from 'node:fs';

const folder = new URL('../../../static/examples/', import.meta.url);

export const examples = JSON.parse(readFileSync(new URL('index.json', folder), 'utf8'));

export function example(id) {
  return examples.find((entry) => entry.id === id);
}

export function exampleFiles(id) {
  return example(id).files.map((name) => ({
    name,
    bytes: new Uint8Array(readFileSync(new URL(name, folder))),
  }));
}
