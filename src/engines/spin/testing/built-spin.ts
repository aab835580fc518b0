import { BUILT_SPIN, builtManifest } from '../../../../wasm/spin/folder';
import { createSpinEngine } from '../engine';
import { openLocalFile } from '../local-file';

/** Tests that need SPIN report a skip when it could not be built. */
export const hasSpin = builtManifest().available;

export const spin = createSpinEngine(BUILT_SPIN, openLocalFile);
