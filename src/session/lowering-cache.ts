import type { Subject } from '../checks/subject';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { Lowering } from '../semantics/lower';
import type { Lowered, LoweringOptions } from '../semantics/lowered';

/** Each property and each open question can give another lowering, so only the most recently used are kept. */
const MAX_LOWERINGS = 16;

/** A smaller model is always lowered, so that its results are listed even when there is no time to decide them. */
const POLLS_PER_CLOCK_READ = 1000;

class OutOfTime extends Error {}

function keyOf({ mentions = [], ...rest }: LoweringOptions): string {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  return JSON.stringify([mentions, given.sort(([a], [b]) => a.localeCompare(b))]);
}

/** The one place where a model is lowered. Callers share what it gives, and must not change it. */
export class LoweringCache implements Subject {
  readonly #lowerings = new Map<string, Lowered>();
  #lowering?: Lowering;

  constructor(
    readonly model: Model,
    readonly settings: Settings,
  ) {}

  lower(options: LoweringOptions = {}, poll?: () => void): Lowered {
    const key = keyOf(options);
    const lowered =
      this.#lowerings.get(key) ??
      (this.#lowering ??= new Lowering(this.model, this.settings)).lower(options, poll);
    this.#lowerings.delete(key);
    this.#lowerings.set(key, lowered);
    const [oldest] = this.#lowerings.keys();
    if (this.#lowerings.size > MAX_LOWERINGS) this.#lowerings.delete(oldest);
    return lowered;
  }

  lowerBy(deadline: number, options?: LoweringOptions): Lowered | undefined {
    let polls = 0;
    try {
      return this.lower(options, () => {
        if (++polls % POLLS_PER_CLOCK_READ === 0 && Date.now() > deadline) throw new OutOfTime();
      });
    } catch (error) {
      if (error instanceof OutOfTime) return undefined;
      throw error;
    }
  }

  withSettings(settings: Settings): Subject {
    return new LoweringCache(this.model, settings);
  }
}
