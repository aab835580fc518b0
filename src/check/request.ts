import type { Engine, EngineLimits, EngineName, Progress } from '../engines/engine';
import type { SmvOutcome } from '../smv/checker/result';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import type { Report } from './report';

/** What a set of files turned out to be. */
export type Source = { kind: 'model'; model: Model } | { kind: 'smv'; name: string; text: string };

export type EngineChoice = 'auto' | EngineName;
export const ENGINE_CHOICES = ['auto', 'explicit', 'symbolic', 'spin', 'nusmv'] as const;

export const DEFAULT_TIMEOUT_SECONDS = 60;

export interface CheckRequest {
  source: Source;
  settings: Settings;
  /** Property texts. One that cannot be read gets an `unknown` result and an error diagnostic. */
  properties: string[];
  engine: EngineChoice;
  /** For the whole request. */
  timeoutSeconds?: number;
  memoryMegabytes?: number;
  /** Leaves out the automatic checks, for when they are known already. */
  propertiesOnly?: boolean;
}

/** What differs between a worker and Node. */
export interface CheckHost {
  /** Called only when the engine is needed. It rejects with a sentence for the user when there is none. */
  loadEngine(name: EngineName): Promise<Engine>;
  /** For `.smv` files, where the host has a NuSMV. */
  checkSmvWithNusmv?: (text: string, limits: EngineLimits) => Promise<SmvOutcome>;
  onProgress?: (progress: Progress) => void;
  /** Everything known so far: first the automatic results, then with each further batch of properties. */
  onPartial?: (report: Report) => void;
}
