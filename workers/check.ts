import { expose } from 'comlink';
import { check, confirm } from '../src/check/check';
import type { Report, Result } from '../src/check/report';
import type { CheckRequest } from '../src/check/request';
import type { EngineName, Progress } from '../src/engines/engine';
import type { Outcome } from '../src/source/diagnostic';
import { browserHost } from './browser-host';

type OnProgress = (progress: Progress) => void;

const api = {
  check: (request: CheckRequest, page: string, onProgress: OnProgress): Promise<Report> =>
    check(request, browserHost(page, onProgress)),

  confirm: (
    request: CheckRequest,
    result: Result,
    engine: EngineName,
    page: string,
    onProgress: OnProgress,
  ): Promise<Outcome<Result>> => confirm(request, result, engine, browserHost(page, onProgress)),

  /** Takes a lock and never lets go, so that whoever waits for it learns when this worker is gone. */
  holdLock: (): Promise<string> =>
    new Promise((resolve) => {
      const name = crypto.randomUUID();
      void navigator.locks.request(name, () => new Promise(() => resolve(name)));
    }),
};
export type CheckWorker = typeof api;

expose(api);
