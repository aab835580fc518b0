import { readFileSync } from 'node:fs';
import { read } from './models';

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

/** Those that its files state, then those of the index. */
export function exampleProperties(id) {
  const { checks = [] } = read(...exampleFiles(id));
  return [...checks.map(({ formula }) => formula.text), ...example(id).properties.map(({ text }) => text)];
}
