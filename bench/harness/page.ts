import type { Job, Measurement } from '../jobs';

export type Reply = Measurement | { error: string };

/** Each job gets a new worker, so that nothing is left from the one before. */
function runInWorker(job: Job): Promise<Reply> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  worker.postMessage({ job, page: location.href });
  return new Promise<Reply>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve({ error: message });
  }).finally(() => worker.terminate());
}

export interface HarnessWindow {
  runInWorker: typeof runInWorker;
}

Object.assign(window, { runInWorker });
