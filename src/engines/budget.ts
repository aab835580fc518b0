import type { EngineLimits } from './engine';

const DEFAULT_MEMORY_BYTES = 2 ** 30;
/** Addresses in the compiled search have 32 bits. */
const MOST_MEMORY_BYTES = 3.5 * 2 ** 30;
const WORK_BETWEEN_CLOCK_READS = 8192;
const PROGRESS_INTERVAL_MS = 100;

export class LimitReached extends Error {
  constructor(readonly limit: 'time' | 'memory') {
    super(`The ${limit} limit was reached.`);
  }
}

/** Keeps a check within its time and memory, and reports its progress. */
export class Budget {
  readonly memoryBytes: number;
  activity = 'Searching';
  states = 0;
  private work = 0;
  private lastReport = Date.now();

  constructor(private readonly limits: EngineLimits) {
    this.memoryBytes = Math.min(limits.memoryBytes ?? DEFAULT_MEMORY_BYTES, MOST_MEMORY_BYTES);
  }

  /** Throws once the deadline has passed. A unit of work is about one step. */
  spend(work: number): void {
    this.work += work;
    if (this.work >= WORK_BETWEEN_CLOCK_READS) this.checkClock();
  }

  checkClock(): void {
    this.work = 0;
    const now = Date.now();
    if (now > this.limits.deadline) throw new LimitReached('time');
    if (now - this.lastReport < PROGRESS_INTERVAL_MS) return;
    this.lastReport = now;
    this.limits.onProgress?.({ activity: this.activity, states: this.states });
  }
}

/** Runs an allocation, and treats the machine's refusal like the memory limit. */
export function allocate<Result>(allocation: () => Result): Result {
  try {
    return allocation();
  } catch (error) {
    throw error instanceof RangeError ? new LimitReached('memory') : error;
  }
}
