import type { EngineHost } from '../host';
import type { Engine, EngineName } from '../engine';
import { hostedRunner, isHosted } from '../nusmv/hosted-runner';

/** Engines live as long as their worker, so that SPIN's compiler stays warm. */
const loaded = new Map<string, Promise<Engine>>();

function nusmvAddress(page: string): URL {
  return new URL('engines/nusmv.js', page);
}

export function hostsNusmv(page: string): Promise<boolean> {
  return isHosted(nusmvAddress(page));
}

async function createEngine(name: EngineName, page: string): Promise<Engine> {
  switch (name) {
    case 'explicit':
      return (await import('../explicit/explicit-engine')).explicitEngine;
    case 'symbolic':
      return (await import('../symbolic/symbolic-engine')).symbolicEngine;
    case 'spin':
      return (await import('../spin/engine')).createSpinEngine(new URL('spin/', page));
    case 'nusmv':
      return (await import('../nusmv/engine')).createNusmvEngine(await nusmvRunner(page));
  }
}

async function nusmvRunner(page: string): Promise<ReturnType<typeof hostedRunner>> {
  if (!(await hostsNusmv(page))) throw new Error('This host has no NuSMV. Choose another engine.');
  return hostedRunner(nusmvAddress(page));
}

/** `page` is the page's address, beside which the engines' files are. */
export function browserHost(page: string): EngineHost {
  return {
    loadEngine(name): Promise<Engine> {
      const key = `${name} ${page}`;
      const engine = loaded.get(key) ?? createEngine(name, page);
      loaded.set(key, engine);
      engine.catch(() => loaded.delete(key));
      return engine;
    },
    async checkSmvWithNusmv(text, limits) {
      const { checkSmvWithNusmv } = await import('../nusmv/smv-file');
      return checkSmvWithNusmv(await nusmvRunner(page), text, limits);
    },
  };
}
