import type { Model } from '../model/model';

/** What a set of files turned out to be. */
export type Source = { kind: 'model'; model: Model } | { kind: 'smv'; name: string; text: string };
