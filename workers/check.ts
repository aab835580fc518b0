import {
  browserHost,
  type CheckRequest,
  type EngineName,
  type PartReport,
  type Progress,
  type Result,
} from '../src/index';
import type { Outcome } from '../src/source/diagnostic';
import { SessionHolder } from './session-holder';

export type CheckEvent = { progress: Progress } | PartReport;
type Listener = (event: CheckEvent) => unknown;

export class CheckWorker extends SessionHolder {
  /** Loads the engine that every check begins with. */
  async prepare(page: string): Promise<void> {
    await browserHost(page).loadEngine('explicit');
  }

  /** Tells of the model and then of each property. The listener has had every report when this returns. */
  async check(request: CheckRequest, listener: Listener): Promise<void> {
    const onProgress = (progress: Progress): void => void listener({ progress });
    for await (const part of this.session.checkEach({ ...request, onProgress })) await listener(part);
  }

  confirm(
    request: CheckRequest,
    result: Result,
    engine: EngineName,
    listener: Listener,
  ): Promise<Outcome<Result>> {
    return this.session.confirm(result, engine, {
      ...request,
      onProgress: (progress) => listener({ progress }),
    });
  }

  /** Takes a lock and never lets go, so that whoever waits for it learns when this worker is gone. */
  holdLock(): Promise<string> {
    return new Promise((resolve) => {
      const name = crypto.randomUUID();
      void navigator.locks.request(name, () => new Promise(() => resolve(name)));
    });
  }
}
