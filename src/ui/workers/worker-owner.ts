import { wrap, type Remote } from 'comlink';
import { nextTask } from './next-task';

interface Running<Api> {
  worker: Worker;
  api: Remote<Api>;
  /** Rejects the calls that have no answer yet. */
  waiting: Set<(reason: Error) => void>;
}

export const WORKER_DIED = 'The worker stopped unexpectedly, perhaps for lack of memory.';

/** Starts a worker when it is needed, and again after it has ended. No call waits for ever on one that is gone. */
export class WorkerOwner<Api> {
  #running?: Running<Api>;
  readonly #start: () => Worker;
  readonly #untilDeath?: (api: Remote<Api>) => Promise<unknown>;

  /** `untilDeath` resolves when the worker is gone: browsers send no event for that. */
  constructor(start: () => Worker, untilDeath?: (api: Remote<Api>) => Promise<unknown>) {
    this.#start = start;
    this.#untilDeath = untilDeath;
  }

  warm(): Running<Api> {
    if (this.#running) return this.#running;
    const worker = this.#start();
    return this.#own({ worker, api: wrap<Api>(worker), waiting: new Set() });
  }

  /** Takes the other's worker in place of starting one, if that has no call to answer. */
  takeOver(other: WorkerOwner<Api>): void {
    const running = other.#running;
    if (this.#running || !running || running.waiting.size > 0) return;
    other.#running = undefined;
    this.#own(running);
  }

  #own(running: Running<Api>): Running<Api> {
    const fail = (reason: string): void => {
      if (this.#running === running) this.end(reason);
    };
    running.worker.addEventListener('error', (event) =>
      fail(event.message ?? 'A part of the page could not be loaded. Check the connection and try again.'),
    );
    void this.#untilDeath?.(running.api).then(() => fail(WORKER_DIED));
    return (this.#running = running);
  }

  /** Copying a large model to or from a worker is slow, so each copy gets a task of its own. */
  call<Answer>(job: (api: Remote<Api>) => Answer): Promise<Awaited<Answer>> {
    const { api, waiting } = this.warm();
    return new Promise((resolve, reject) => {
      waiting.add(reject);
      nextTask()
        .then(() => Promise.resolve(job(api)))
        .finally(nextTask)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  }

  /** Every unanswered call rejects with the reason. */
  end(reason: string): void {
    const running = this.#running;
    this.#running = undefined;
    running?.worker.terminate();
    running?.waiting.forEach((reject) => reject(new Error(reason)));
  }
}
