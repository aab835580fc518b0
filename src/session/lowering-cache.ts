import type { Subject } from '../checks/subject';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { lower } from '../semantics/lower';
import type { Lowered, LoweringOptions } from '../semantics/lowered';

/** Each property and each open question can give another lowering, so only the most recently used are kept. */
const MAX_LOWERINGS = 16;

function keyOf({ mentions = [], ...rest }: LoweringOptions): string {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  return JSON.stringify([mentions, given.sort(([a], [b]) => a.localeCompare(b))]);
}

/** The one place where a model is lowered. Callers share what it gives, and must not change it. */
export class LoweringCache implements Subject {
  readonly #lowerings = new Map<string, Lowered>();

  constructor(
    readonly model: Model,
    readonly settings: Settings,
  ) {}

  lower(options: LoweringOptions = {}): Lowered {
    const key = keyOf(options);
    const lowered = this.#lowerings.get(key) ?? lower(this.model, this.settings, options);
    this.#lowerings.delete(key);
    this.#lowerings.set(key, lowered);
    const [oldest] = this.#lowerings.keys();
    if (this.#lowerings.size > MAX_LOWERINGS) this.#lowerings.delete(oldest);
    return lowered;
  }

  withSettings(settings: Settings): Subject {
    return new LoweringCache(this.model, settings);
  }
}
