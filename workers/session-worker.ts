import { proxy, type ProxyMarked } from 'comlink';
import { loadDetector } from '../src/formats/text';
import { trimFiles } from '../src/formats/trim';
import {
  browserHost,
  hostsNusmv,
  openFiles,
  Session,
  type CheckRequest,
  type EngineName,
  type PartReport,
  type Progress,
  type Report,
  type Result,
  type Source,
} from '../src/index';
import type { Settings } from '../src/model/settings';
import type { Outcome } from '../src/source/diagnostic';
import { configuredModels } from '../src/project/config-files';
import { sortFiles } from '../src/project/sort-files';
import { bytesToSave, filesToShare, sourceText } from '../src/project/source-text';

export type CheckEvent = { progress: Progress } | { failures: Report } | PartReport;
type Listener = (event: CheckEvent) => unknown;

/** The model worker and the check worker alike. The page sends a model once, and then asks the session that it holds. */
export class SessionWorker {
  readonly sortFiles = sortFiles;
  readonly configuredModels = configuredModels;
  readonly openFiles = openFiles;
  readonly sourceText = sourceText;
  readonly bytesToSave = bytesToSave;
  readonly filesToShare = filesToShare;
  readonly trimFiles = trimFiles;
  readonly loadDetector = loadDetector;
  readonly hostsNusmv = hostsNusmv;
  #session?: Session & ProxyMarked;

  /** `page` is the page's address, beside which the engines' files are. */
  hold(source: Source, settings: Settings, page: string): void {
    this.#session = proxy(new Session(source, settings, browserHost(page)));
  }

  get session(): Session & ProxyMarked {
    if (!this.#session) throw new Error('No model has been sent to this worker.');
    return this.#session;
  }

  /** Loads the engine that every check begins with. */
  async prepare(page: string): Promise<void> {
    await browserHost(page).loadEngine('explicit');
  }

  /** Tells of the model and then of each property. The listener has had every report when this returns. */
  async check(request: CheckRequest, listener: Listener): Promise<void> {
    const onProgress = (progress: Progress): void => void listener({ progress });
    const onFailures = (failures: Report): void => void listener({ failures });
    for await (const part of this.session.checkEach({ ...request, onProgress, onFailures }))
      await listener(part);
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
