import type { CheckHost } from '../check/request';
import type { Engine, EngineName } from '../engines/engine';

async function createEngine(name: EngineName, spinFolder: URL): Promise<Engine> {
  switch (name) {
    case 'explicit':
      return (await import('../engines/explicit/explicit-engine')).explicitEngine;
    case 'symbolic':
      return (await import('../engines/symbolic/symbolic-engine')).symbolicEngine;
    case 'spin': {
      const { createSpinEngine } = await import('../engines/spin/engine');
      const { openLocalFile } = await import('../engines/spin/local-file');
      return createSpinEngine(spinFolder, openLocalFile);
    }
    case 'nusmv': {
      const { createNusmvEngine } = await import('../engines/nusmv/engine');
      const { processRunner } = await import('../engines/nusmv/process-runner');
      return createNusmvEngine(processRunner());
    }
  }
}

/** The engines as they run in Node. Each is made once, on first use. */
export function nodeHost(spinFolder: URL): CheckHost {
  const engines: Partial<Record<EngineName, Promise<Engine>>> = {};
  return {
    loadEngine: (name) => (engines[name] ??= createEngine(name, spinFolder)),
    async checkSmvWithNusmv(text, limits) {
      const { checkSmvWithNusmv } = await import('../engines/nusmv/smv-file');
      const { processRunner } = await import('../engines/nusmv/process-runner');
      return checkSmvWithNusmv(processRunner(), text, limits);
    },
  };
}
