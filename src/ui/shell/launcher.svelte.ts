import type { LiveLink } from '../live/live-link.svelte';
import { Notices } from '../state/notices.svelte';
import { warmElk, warmForOpening, warmWorkers } from '../workers/workers';
import { isEmbedded } from './address';
import type { Shell } from './shell.svelte';

type Loaded = Omit<typeof import('./workbench'), 'Shell' | 'LiveLink'> & { shell: Shell; live: LiveLink };

/** Stands in for the shell on the first screen, and loads it when it is needed. */
export class Launcher {
  loaded = $state.raw<Loaded>();
  /** The address or the history names a project, so the first screen would only flash by. */
  arriving = $state(location.hash !== '' || history.state?.project !== undefined);
  readonly notices = new Notices();
  readonly embedded = isEmbedded();
  #waiting = $state(false);
  #loading?: Promise<Loaded>;

  /** What is being opened. */
  get opening(): string | undefined {
    return this.#waiting ? 'the model' : this.loaded?.shell.opening;
  }

  async start(): Promise<void> {
    // An app that has opened or framed this page waits for its greeting.
    if (window.opener || window.parent !== window) this.#load().catch(() => {});
    if (this.arriving) await this.use((shell) => shell.route()).finally(() => (this.arriving = false));
  }

  /** Loads ahead of need. A failure shows when the need comes. */
  prepare(): void {
    if (this.#loading) return;
    this.#load().catch(() => {});
    warmWorkers();
    warmElk();
  }

  async use(job: (shell: Shell) => unknown): Promise<void> {
    const loaded = this.loaded ?? (await this.#waitForShell());
    if (loaded) await job(loaded.shell);
  }

  async #waitForShell(): Promise<Loaded | undefined> {
    this.#waiting = true;
    warmForOpening();
    // A link may bring its layout with it.
    if (!location.hash) warmElk();
    try {
      return await this.#load();
    } catch {
      const title = 'A part of the page could not be loaded';
      return void this.notices.show({ tone: 'error', title, text: 'Check the connection and reload.' });
    } finally {
      this.#waiting = false;
    }
  }

  #load(): Promise<Loaded> {
    this.#loading ??= import('./workbench').then(
      ({ Shell, LiveLink, ...views }) => {
        const shell = new Shell(this.notices);
        const live = new LiveLink((file) => shell.receiveFiles([file]));
        live.listen();
        return (this.loaded = { ...views, shell, live });
      },
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    );
    return this.#loading;
  }
}
