import type { EngineHost } from '../host';
import type { Engine, EngineName } from '../engine';

async function createEngine(name: EngineName, spinFolder: URL): Promise<Engine> {
  switch (name) {
    case 'explicit':
      return (await import('../explicit/explicit-engine')).explicitEngine;
    case 'symbolic':
      return (await import('../symbolic/symbolic-engine')).symbolicEngine;
    case 'spin': {
      const { createSpinEngine } = await import('../spin/engine');
      const { openLocalFile } = await import('../spin/local-file');
      return createSpinEngine(spinFolder, openLocalFile);
    }
    case 'nusmv': {
      const { createNusmvEngine } = await import('../nusmv/engine');
      const { processRunner } = await import('../nusmv/process-runner');
      return createNusmvEngine(processRunner());
    }
  }
}

/** The engines as they run in Node. Each is made once, on first use. */
export function nodeHost(spinFolder: URL): EngineHost {
  const engines: Partial<Record<EngineName, Promise<Engine>>> = {};
  return {
    loadEngine: (name) => (engines[name] ??= createEngine(name, spinFolder)),
    async checkSmvWithNusmv(text, limits) {
      const { checkSmvWithNusmv } = await import('../nusmv/smv-file');
      const { processRunner } = await import('../nusmv/process-runner');
      return checkSmvWithNusmv(processRunner(), text, limits);
    },
  };
}
