import { existsSync, readFileSync } from 'node:fs';
import { MANIFEST, type Manifest } from '../../src/engines/spin/manifest';

/** Where `npm run build:spin` puts SPIN and its compiler, ready to be served. */
export const BUILT_SPIN = new URL('../build/spin/', import.meta.url);

export function builtManifest(): Manifest {
  const path = new URL(MANIFEST, BUILT_SPIN);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : { available: false };
}
