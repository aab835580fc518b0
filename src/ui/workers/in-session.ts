import type { Remote } from 'comlink';
import type { SessionWorker } from '../../../workers/session-worker';
import type { Source } from '../../index';
import type { Settings } from '../../model/settings';
import type { WorkerOwner } from './worker-owner';

/** What a session is made of. */
export interface Opened {
  source: Source;
  settings: Settings;
}

/** By running worker: one that has been started again holds nothing. */
const held = new WeakMap<object, Opened>();

/** Calls a worker that holds a session for this model and these settings. They are sent only when they are new. */
export function inSession<Answer>(
  owner: WorkerOwner<SessionWorker>,
  { source, settings }: Opened,
  job: (api: Remote<SessionWorker>) => Answer,
): Promise<Awaited<Answer>> {
  return owner.call((api) => {
    const before = held.get(api);
    if (before?.source !== source || before.settings !== settings) {
      held.set(api, { source, settings });
      // Messages keep their order, so the job need not wait, and no other model can come in between.
      void api.hold(source, settings, document.baseURI);
    }
    return job(api);
  });
}
