import type { Remote } from 'comlink';
import type { CheckWorker } from '../../../workers/check';
import type { LayoutWorker } from '../../../workers/layout';
import type { ModelWorker } from '../../../workers/model';
import type { Session } from '../../index';
import { inSession, type Opened } from './in-session';
import { WorkerOwner } from './worker-owner';

/** A worker holds its lock for as long as it lives. Pages served without HTTPS have no locks. */
async function untilLockIsFree(api: Remote<CheckWorker>): Promise<void> {
  if (!navigator.locks) return new Promise(() => {});
  await navigator.locks.request(await api.holdLock(), () => {});
}

/** Reads, translates and simulates: work that is over quickly. */
export const modelWorker = new WorkerOwner<ModelWorker>(
  () =>
    new Worker(new URL('../../../workers/session.ts', import.meta.url), { type: 'module', name: 'model' }),
);

export const layoutWorker = new WorkerOwner<LayoutWorker>(
  () =>
    new Worker(new URL('../../../workers/layout.ts', import.meta.url), { type: 'module', name: 'layout' }),
);

export const checkWorker = new WorkerOwner<CheckWorker>(
  () =>
    new Worker(new URL('../../../workers/session.ts', import.meta.url), { type: 'module', name: 'check' }),
  untilLockIsFree,
);

/** Starts the workers, and what they are sure to load, ahead of need. A failure shows when the need comes. */
export function warmWorkers(): void {
  modelWorker.warm();
  layoutWorker.warm();
  checkWorker.call((api) => api.prepare(document.baseURI)).catch(() => {});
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
