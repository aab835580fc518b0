import { readFileSync } from 'node:fs';
import { sourceOf, textFile } from './pipeline';

/** The model of these files in the folder `fixtures/timed`. `edit` changes their text. */
export function timedModel(names, edit = (text) => text) {
  const read = (name) => readFileSync(new URL(`../fixtures/timed/${name}`, import.meta.url), 'utf8');
  return sourceOf(...names.map((name) => textFile(name, edit(read(name)))));
}

/** Mermaid state diagrams, each given as its object's name and its lines. */
export function machines(diagrams) {
  return sourceOf(
    ...Object.entries(diagrams).map(([name, lines]) =>
      textFile(`${name}.mmd`, `stateDiagram-v2\n%% @object ${name}\n${lines}\n`),
    ),
  );
}
