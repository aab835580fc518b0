import { proxy, type ProxyMarked } from 'comlink';
import { browserHost, Session, type Source } from '../src/index';
import type { Settings } from '../src/model/settings';

/** The page sends a model once, and then asks the session that the worker holds. */
export class SessionHolder {
  #session?: Session & ProxyMarked;

  /** `page` is the page's address, beside which the engines' files are. */
  hold(source: Source, settings: Settings, page: string): void {
    this.#session = proxy(new Session(source, settings, browserHost(page)));
  }

  get session(): Session & ProxyMarked {
    if (!this.#session) throw new Error('No model has been sent to this worker.');
    return this.#session;
  }
}
