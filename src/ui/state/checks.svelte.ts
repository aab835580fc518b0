import { proxy } from 'comlink';
import { SvelteMap, SvelteSet } from 'svelte/reactivity';
import type { CheckEvent } from '../../../workers/session-worker';
import type { CheckRequest, EngineName, Progress, Report, Result } from '../../index';
import { refuse } from '../../source/diagnostic';
import { messageOf } from '../../source/error-message';
import { inSession, type Opened } from '../workers/in-session';
import { checkWorker } from '../workers/workers';

type Request = Opened & CheckRequest & { properties: string[] };

/** `stopped` says why a check ended without a report. */
export interface CheckRun {
  report?: Report;
  stopped?: string;
}

export type Confirmation = { engine: EngineName } & (
  { state: 'waiting' | 'agrees' } | { state: 'disagrees' | 'undecided'; reason: string }
);

const CHECKING: Progress = { activity: 'Checking' };
const CANCELLED = 'The check was cancelled.';
/** Engines keep their own deadline. This ends one that cannot, such as a compiler at work. */
const GRACE_SECONDS = 10;
/** After a key, the old verdicts stay on show this long at most, so that the list does not blink. */
const STALE_MILLISECONDS = 400;
/** Starting a worker again takes longer than a small check does, so an outdated one gets this long to finish. */
const OUTDATED_JOB_MILLISECONDS = 200;
/** Edits that follow each other within this time are one change, as far as "was: fails" goes. */
const BURST_MILLISECONDS = 5000;

/** An `.smv` file answers for its own specifications too, and for none if the typed one cannot be read. */
function about(property: string, run: CheckRun): CheckRun {
  if (!run.report) return run;
  const results = run.report.results.filter(
    ({ subject, line }) => subject === property && line === undefined,
  );
  if (results.length > 0) return { report: { ...run.report, results } };
  return { stopped: run.report.diagnostics.map(({ message }) => message).join(' ') || 'There is no answer.' };
}

/** The verdicts so far. It asks the worker's session for those that are missing, and keeps what comes back. */
export class Checks {
  automatic = $state.raw<CheckRun>();
  /** What the automatic checks have found to fail so far, until they have a report. */
  early = $state.raw<Report>();
  /** By text. */
  readonly properties = new SvelteMap<string, CheckRun>();
  /** By result id. */
  readonly confirmations = new SvelteMap<string, Confirmation>();
  /** The verdicts that an earlier version of the model had, by result id. */
  earlier = $state.raw<ReadonlyMap<string, Result['verdict']>>();
  busy = $state(false);
  progress = $state.raw<Progress>();
  #request?: Request;
  /** Numbers the requests, so that a stale answer is dropped. */
  #round = 0;
  /** Numbers the stops, and the jobs. */
  #shift = 0;
  #job = 0;
  /** The properties whose results are for the text before the last key. `undefined` is the automatic checks. */
  readonly #stale = new SvelteSet<string | undefined>();
  #staleTimer?: ReturnType<typeof setTimeout>;
  #typedAt = -Infinity;

  readonly reports: Report[] = $derived(
    [
      this.automatic?.report ?? this.early,
      ...[...this.properties.values()].map(({ report }) => report),
    ].flatMap((report) => report ?? []),
  );
  readonly results: Result[] = $derived(this.reports.flatMap(({ results }) => results));

  /** The results on show are about to be replaced. */
  get refreshing(): boolean {
    return this.#stale.size > 0;
  }

  get report(): Report | undefined {
    if (this.refreshing) return undefined;
    return this.automatic?.report && { ...this.automatic.report, results: this.results };
  }

  /** `typed`: the source is new because of a key. */
  update(request: Request, typed = false): void {
    const previous = this.#request;
    this.#request = request;
    const keys = ['source', 'settings', 'engine', 'timeoutSeconds', 'memoryMegabytes'] as const;
    if (!previous || keys.some((key) => previous[key] !== request[key])) {
      const inBurst = typed && Date.now() - this.#typedAt < BURST_MILLISECONDS;
      this.#typedAt = typed ? Date.now() : -Infinity;
      if (previous?.source === request.source) this.earlier = undefined;
      else if (this.results.length > 0 && !this.early && !inBurst)
        this.earlier = new SvelteMap(this.results.map(({ id, verdict }) => [id, verdict]));
      return typed ? this.#refresh() : this.restart();
    }
    for (const text of this.properties.keys())
      if (!request.properties.includes(text)) this.properties.delete(text);
    void this.#work();
  }

  /** The verdict that the result had before the model changed, where it differs. A new failure is `new`. */
  changeOf({ id, kind, verdict }: Result): string | undefined {
    const before = this.earlier?.get(id);
    if (before) return before === verdict ? undefined : before;
    return this.earlier && verdict === 'fails' && kind !== 'property' ? 'new' : undefined;
  }

  restart(): void {
    this.stop();
    this.automatic = this.early = undefined;
    this.properties.clear();
    this.confirmations.clear();
    void this.#work();
  }

  cancel(): void {
    this.stop();
    this.automatic ??= { stopped: CANCELLED };
    for (const text of this.#request?.properties ?? []) {
      if (!this.properties.has(text)) this.properties.set(text, { stopped: CANCELLED });
    }
    for (const [id, { engine, state }] of this.confirmations) {
      if (state === 'waiting') this.confirmations.set(id, { engine, state: 'undecided', reason: CANCELLED });
    }
  }

  stop(): void {
    this.#round++;
    this.#shift++;
    this.#dropStale();
    if (this.busy) checkWorker.end(CANCELLED);
    this.busy = false;
    this.progress = undefined;
  }

  confirm(result: Result, engine: EngineName): void {
    this.confirmations.set(result.id, { engine, state: 'waiting' });
    void this.#work();
  }

  #refresh(): void {
    this.#round++;
    this.early = undefined;
    if (!this.refreshing) {
      clearTimeout(this.#staleTimer);
      this.#staleTimer = setTimeout(() => this.#dropStale(), STALE_MILLISECONDS);
    }
    if (this.automatic) this.#stale.add(undefined);
    for (const text of this.properties.keys()) this.#stale.add(text);
    this.confirmations.clear();
    const [job, shift] = [this.#job, this.#shift];
    const abandon = (): unknown => job === this.#job && shift === this.#shift && checkWorker.end(CANCELLED);
    if (this.busy) setTimeout(abandon, OUTDATED_JOB_MILLISECONDS);
    void this.#work();
  }

  #dropStale(): void {
    for (const text of this.#stale) {
      if (text === undefined) this.automatic = undefined;
      else this.properties.delete(text);
    }
    this.#stale.clear();
  }

  #has(property: string | undefined): boolean {
    return (
      !this.#stale.has(property) &&
      (property === undefined ? this.automatic !== undefined : this.properties.has(property))
    );
  }

  async #work(): Promise<void> {
    if (this.busy) return;
    const shift = this.#shift;
    while (shift === this.#shift && this.#request) {
      this.#job++;
      const { source, settings, ...request } = this.#request;
      const properties = request.properties.filter((text) => !this.#has(text));
      const doubted = this.results.find(({ id }) => this.confirmations.get(id)?.state === 'waiting');
      const isMissing = !this.#has(undefined) || properties.length > 0;
      this.busy = isMissing || doubted !== undefined;
      if (isMissing) await this.#subscribe({ source, settings }, { ...request, properties });
      else if (doubted) await this.#confirm({ source, settings }, request, doubted);
      else return void (this.progress = undefined);
    }
  }

  #keep(property: string | undefined, run: CheckRun): void {
    this.#stale.delete(property);
    if (property === undefined && run.report) this.early = undefined;
    if (property === undefined) this.automatic = run;
    else if (this.#request?.properties.includes(property))
      this.properties.set(property, about(property, run));
  }

  async #subscribe(opened: Opened, request: CheckRequest & { properties: string[] }): Promise<void> {
    const round = this.#round;
    const propertiesOnly = this.#has(undefined);
    const awaited = [...(propertiesOnly ? [] : [undefined]), ...request.properties];
    try {
      await this.#listen(
        request,
        (listener) =>
          inSession(checkWorker, opened, (api) => api.check({ ...request, propertiesOnly }, listener)),
        (report) => this.#keep(awaited.shift(), { report }),
      );
    } catch (error) {
      if (round === this.#round && awaited.length > 0) this.#keep(awaited[0], { stopped: messageOf(error) });
    }
  }

  async #confirm(opened: Opened, request: CheckRequest, result: Result): Promise<void> {
    const round = this.#round;
    const { engine } = this.confirmations.get(result.id)!;
    const outcome = await this.#listen(request, (listener) =>
      inSession(checkWorker, opened, (api) => api.confirm(request, result, engine, listener)),
    ).catch((error: unknown) => refuse('not-confirmed', messageOf(error)));
    if (round !== this.#round) return;
    if (outcome.ok) return void this.confirmations.set(result.id, { engine, state: 'agrees' });
    const [{ code, message }] = outcome.diagnostics;
    const state = code === 'engines-disagree' ? 'disagrees' : 'undecided';
    this.confirmations.set(result.id, { engine, state, reason: message });
  }

  /** Shows a job's progress, and ends the worker when it has been silent for well over the time limit. */
  async #listen<T>(
    { timeoutSeconds = 0 }: CheckRequest,
    job: (listener: (event: CheckEvent) => void) => Promise<T>,
    onReport?: (report: Report) => void,
  ): Promise<T> {
    const round = this.#round;
    const arm = (): ReturnType<typeof setTimeout> =>
      setTimeout(
        () => checkWorker.end(`The time limit of ${timeoutSeconds} s was reached.`),
        (timeoutSeconds + GRACE_SECONDS) * 1000,
      );
    let timer: ReturnType<typeof arm> | undefined = arm();
    this.progress = CHECKING;
    try {
      return await job(
        proxy((event) => {
          if (round !== this.#round || timer === undefined) return;
          this.progress = 'progress' in event ? event.progress : CHECKING;
          if ('failures' in event) this.early = event.failures;
          if ('report' in event) onReport?.(event.report);
          clearTimeout(timer);
          timer = arm();
        }),
      );
    } finally {
      clearTimeout(timer);
      timer = undefined;
    }
  }
}
