import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Real files that belong to others. They stay beside the project, and tests skip when they are absent. */
export const corpusFolder =
  process.env.COUNTERPLAY_CORPUS ?? fileURLToPath(new URL('../../../../shared/corpus/', import.meta.url));
export const hasCorpus = existsSync(corpusFolder);

export function corpusFile(path) {
  return { name: basename(path), bytes: new Uint8Array(readFileSync(join(corpusFolder, path))) };
}

/** A manifest's entries, or none without the corpus. */
export function corpusManifest(path) {
  return hasCorpus ? JSON.parse(readFileSync(join(corpusFolder, path), 'utf8')) : [];
}
