import type { SmvOutcome } from '../smv/checker/result';
import type { Question } from '../system/question';
import type { Engine, EngineLimits, EngineName } from './engine';

export type EngineChoice = 'auto' | EngineName;
export const ENGINE_CHOICES = ['auto', 'explicit', 'symbolic', 'spin', 'nusmv'] as const;

/** The engines that take such a question, known without loading them. SPIN has no branching time. */
export function enginesFor({ kind }: Question): EngineName[] {
  const isBranching = kind === 'ctl' || kind === 'recoverable';
  return isBranching ? ['explicit', 'symbolic', 'nusmv'] : ['explicit', 'symbolic', 'spin', 'nusmv'];
}

/** Supplies the engines, which are loaded in one way in a browser and in another in Node. */
export interface EngineHost {
  /** Called only when the engine is needed. It rejects with a sentence for the user when there is none. */
  loadEngine(name: EngineName): Promise<Engine>;
  /** For `.smv` files, where the host has a NuSMV. */
  checkSmvWithNusmv?: (text: string, limits: EngineLimits) => Promise<SmvOutcome>;
}
