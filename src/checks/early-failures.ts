import type { DraftResult } from './draft';
import { isOpenCounter } from './open-counters';
import { publish } from './publish';
import { emptyReport, type Report } from './report';
import type { Subject } from './subject';

/** A check that ends sooner than this shows all its results at once. */
const PATIENCE_MILLISECONDS = 400;

/** Tells of the failures that have a run while the automatic checks go on. */
export class EarlyFailures {
  readonly #began = Date.now();
  readonly #found = new Map<string, DraftResult>();
  #told = 0;

  constructor(
    private readonly subject: Subject,
    private readonly listener: (report: Report) => void,
  ) {}

  add(results: DraftResult[]): void {
    for (const result of results) {
      // A remedy is offered only once it has been tried.
      if (
        result.verdict === 'fails' &&
        result.trace &&
        !this.#found.has(result.id) &&
        !isOpenCounter(this.subject, result)
      )
        this.#found.set(result.id, { ...result, remedy: undefined });
    }
    if (!this.isDue || this.#found.size === this.#told) return;
    this.#told = this.#found.size;
    this.listener({ ...emptyReport([]), ...publish([...this.#found.values()], [], this.subject.settings) });
  }

  get isDue(): boolean {
    return Date.now() - this.#began >= PATIENCE_MILLISECONDS;
  }
}
