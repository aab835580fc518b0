import type { CheckHost } from '../src/check/request';
import type { Engine, EngineName, Progress } from '../src/engines/engine';
import { hostedRunner, isHosted } from '../src/engines/nusmv/hosted-runner';

/** Engines live as long as their worker, so that SPIN's compiler stays warm. */
const loaded = new Map<EngineName, Promise<Engine>>();

export function nusmvAddress(page: string): URL {
  return new URL('engines/nusmv.js', page);
}

async function createEngine(name: EngineName, page: string): Promise<Engine> {
  switch (name) {
    case 'explicit':
      return (await import('../src/engines/explicit/explicit-engine')).explicitEngine;
    case 'symbolic':
      return (await import('../src/engines/symbolic/symbolic-engine')).symbolicEngine;
    case 'spin':
      return (await import('../src/engines/spin/engine')).createSpinEngine(new URL('spin/', page));
    case 'nusmv':
      return (await import('../src/engines/nusmv/engine')).createNusmvEngine(await nusmvRunner(page));
  }
}

async function nusmvRunner(page: string): Promise<ReturnType<typeof hostedRunner>> {
  if (!(await isHosted(nusmvAddress(page))))
    throw new Error('This host has no NuSMV. Choose another engine.');
  return hostedRunner(nusmvAddress(page));
}

/** `page` is the page's address, beside which the engines' files are. */
export function browserHost(page: string, onProgress?: (progress: Progress) => void): CheckHost {
  return {
    onProgress,
    loadEngine(name): Promise<Engine> {
      const engine = loaded.get(name) ?? createEngine(name, page);
      loaded.set(name, engine);
      engine.catch(() => loaded.delete(name));
      return engine;
    },
    async checkSmvWithNusmv(text, limits) {
      const { checkSmvWithNusmv } = await import('../src/engines/nusmv/smv-file');
      return checkSmvWithNusmv(await nusmvRunner(page), text, limits);
    },
  };
}
