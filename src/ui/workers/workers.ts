import type { Remote } from 'comlink';
import type { LayoutWorker } from '../../../workers/layout';
import type { SessionWorker } from '../../../workers/session-worker';
import type { Session } from '../../index';
import { inSession, type Opened } from './in-session';
import { WorkerOwner } from './worker-owner';

/** A worker holds its lock for as long as it lives. Pages served without HTTPS have no locks. */
async function untilLockIsFree(api: Remote<SessionWorker>): Promise<void> {
  if (!navigator.locks) return new Promise(() => {});
  await navigator.locks.request(await api.holdLock(), () => {});
}

function startSessionWorker(): Worker {
  return new Worker(new URL('../../../workers/session.ts', import.meta.url), {
    type: 'module',
    name: 'session',
  });
}

/** Reads, translates and simulates: work that is over quickly. */
export const modelWorker = new WorkerOwner<SessionWorker>(startSessionWorker);

export const checkWorker = new WorkerOwner<SessionWorker>(startSessionWorker, untilLockIsFree);

export const layoutWorker = new WorkerOwner<LayoutWorker>(
  () =>
    new Worker(new URL('../../../workers/layout.ts', import.meta.url), { type: 'module', name: 'layout' }),
);

/** How long the first check of a project has the processor before another worker is started. */
export const HEAD_START_MILLISECONDS = 1000;

/** Starts what opening a model needs. A failure shows when the need comes. */
export function warmForOpening(): void {
  // No call, since the worker must be free to be taken over as soon as it has read the model.
  modelWorker
    .warm()
    .api.prepare(document.baseURI)
    .catch(() => {});
  layoutWorker.warm();
}

/** Starts all the workers, while there is nothing else to do. */
export function warmWorkers(): void {
  warmForOpening();
  checkWorker.call((api) => api.prepare(document.baseURI)).catch(() => {});
}

/** Starting a worker takes longer than most checks. So where there is no check worker, the one that read the model goes on to check it. */
export function keepReaderForChecks(): void {
  checkWorker.takeOver(modelWorker);
  setTimeout(() => modelWorker.warm(), HEAD_START_MILLISECONDS);
}

/** For when a file is on its way: it is being dragged or chosen. */
export function warmDetector(): void {
  modelWorker
    .warm()
    .api.loadDetector()
    .catch(() => {});
}

export function warmElk(): void {
  layoutWorker.call((api) => api.prepare()).catch(() => {});
}

/** Asks the model worker's session for this model and these settings. */
export function askSession<Answer>(
  opened: Opened,
  job: (session: Remote<Session>) => Answer,
): Promise<Awaited<Answer>> {
  return inSession(modelWorker, opened, (api) => job(api.session));
}
