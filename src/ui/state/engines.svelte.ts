import type { EngineName, Result, Source } from '../../index';
import { modelWorker } from '../workers/workers';

/** The engines that this host of the page offers. */
class Engines {
  #hostsNusmv = $state(false);
  #asked = false;

  async discover(): Promise<void> {
    if (this.#asked) return;
    this.#asked = true;
    this.#hostsNusmv = await modelWorker.call((api) => api.hostsNusmv(document.baseURI)).catch(() => false);
  }

  /** Those that need no large download come first. */
  for(source: Source): EngineName[] {
    const own: EngineName[] = source.kind === 'smv' ? ['symbolic'] : ['explicit', 'symbolic', 'spin'];
    return this.#hostsNusmv ? [...own, 'nusmv'] : own;
  }

  /** Another engine that can answer the result's question: the next one after that which was asked `last`. */
  secondOpinion(result: Result, source: Source, last?: EngineName): EngineName | undefined {
    const able = this.for(source).filter(
      (engine) => engine !== result.engine && result.confirmableBy?.includes(engine),
    );
    return able.at(last ? (able.indexOf(last) + 1) % able.length : 0);
  }
}

export const engines = new Engines();
