import { proxy } from 'comlink';
import { SvelteMap } from 'svelte/reactivity';
import type { Report, Result } from '../../check/report';
import type { CheckRequest } from '../../check/request';
import type { EngineName, Progress } from '../../engines/engine';
import { messageOf } from '../workers/worker-owner';
import { checkWorker } from '../workers/workers';

/** `stopped` says why a check ended without a report. */
export interface Run {
  report?: Report;
  stopped?: string;
}

export type Confirmation = { engine: EngineName } & (
  { state: 'waiting' | 'agrees' } | { state: 'disagrees' | 'undecided'; reason: string }
);

const CANCELLED = 'The check was cancelled.';
/** Engines keep their own deadline. This ends one that cannot, such as a compiler at work. */
const GRACE_SECONDS = 10;

/** An `.smv` file answers for its own specifications too, and for none if the typed one cannot be read. */
function about(property: string, run: Run): Run {
  if (!run.report) return run;
  const results = run.report.results.filter(
    ({ subject, line }) => subject === property && line === undefined,
  );
  if (results.length > 0) return { report: { ...run.report, results } };
  return { stopped: run.report.diagnostics.map(({ message }) => message).join(' ') || 'There is no answer.' };
}

/** Keeps the verdicts up to date: the automatic checks first, then each property, one job at a time. */
export class Checks {
  automatic = $state.raw<Run>();
  /** By text. */
  readonly properties = new SvelteMap<string, Run>();
  /** By result id. */
  readonly confirmations = new SvelteMap<string, Confirmation>();
  /** The verdicts that an earlier version of the model had, by result id. */
  earlier = $state.raw<ReadonlyMap<string, Result['verdict']>>();
  busy = $state(false);
  progress = $state.raw<Progress>();
  #request?: CheckRequest;
  /** Numbers the requests, so that a stale answer is dropped. */
  #round = 0;

  readonly results: Result[] = $derived(
    [this.automatic, ...this.properties.values()].flatMap((run) => run?.report?.results ?? []),
  );

  get report(): Report | undefined {
    return this.automatic?.report && { ...this.automatic.report, results: this.results };
  }

  update(request: CheckRequest): void {
    const previous = this.#request;
    this.#request = request;
    const keys = ['source', 'settings', 'engine', 'timeoutSeconds', 'memoryMegabytes'] as const;
    if (!previous || keys.some((key) => previous[key] !== request[key])) {
      if (previous?.source === request.source) this.earlier = undefined;
      else if (this.results.length > 0)
        this.earlier = new SvelteMap(this.results.map(({ id, verdict }) => [id, verdict]));
      this.restart();
      return;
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
    this.automatic = undefined;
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
    if (this.busy) checkWorker.end(CANCELLED);
    this.busy = false;
    this.progress = undefined;
  }

  confirm(result: Result, engine: EngineName): void {
    this.confirmations.set(result.id, { engine, state: 'waiting' });
    void this.#work();
  }

  async #work(): Promise<void> {
    if (this.busy) return;
    const round = this.#round;
    for (let job = this.#nextJob(); job; job = this.#nextJob()) {
      this.busy = true;
      const keep = await job();
      if (round !== this.#round) return;
      keep();
    }
    this.busy = false;
    this.progress = undefined;
  }

  /** A job ends with the function that stores its answer. */
  #nextJob(): (() => Promise<() => void>) | undefined {
    const request = this.#request;
    if (!request) return undefined;
    if (!this.automatic) {
      return async () => {
        const run = await this.#check({ ...request, properties: [] });
        return () => (this.automatic = run);
      };
    }
    const text = request.properties.find((text) => !this.properties.has(text));
    if (text !== undefined) {
      return async () => {
        const run = await this.#check({ ...request, properties: [text], propertiesOnly: true });
        return () => this.#request?.properties.includes(text) && this.properties.set(text, about(text, run));
      };
    }
    const result = this.results.find(({ id }) => this.confirmations.get(id)?.state === 'waiting');
    const engine = result && this.confirmations.get(result.id)?.engine;
    if (!result || !engine) return undefined;
    return async () => {
      const confirmation = await this.#confirm(request, result, engine);
      return () => this.confirmations.set(result.id, confirmation);
    };
  }

  async #check(request: CheckRequest): Promise<Run> {
    try {
      return {
        report: await this.#watch(request, (onProgress) =>
          checkWorker.call((api) => api.check(request, document.baseURI, onProgress)),
        ),
      };
    } catch (error) {
      return { stopped: messageOf(error) };
    }
  }

  async #confirm(request: CheckRequest, result: Result, engine: EngineName): Promise<Confirmation> {
    try {
      const outcome = await this.#watch(request, (onProgress) =>
        checkWorker.call((api) => api.confirm(request, result, engine, document.baseURI, onProgress)),
      );
      if (outcome.ok) return { engine, state: 'agrees' };
      const [{ code, message }] = outcome.diagnostics;
      return { engine, state: code === 'engines-disagree' ? 'disagrees' : 'undecided', reason: message };
    } catch (error) {
      return { engine, state: 'undecided', reason: messageOf(error) };
    }
  }

  /** Shows a job's progress, and ends the worker when it has been silent for well over the time limit. */
  async #watch<T>(
    { timeoutSeconds = 0 }: CheckRequest,
    job: (onProgress: (progress: Progress) => void) => Promise<T>,
  ): Promise<T> {
    const round = this.#round;
    const arm = (): ReturnType<typeof setTimeout> =>
      setTimeout(
        () => checkWorker.end(`The time limit of ${timeoutSeconds} s was reached.`),
        (timeoutSeconds + GRACE_SECONDS) * 1000,
      );
    let timer: ReturnType<typeof arm> | undefined = arm();
    this.progress = { activity: 'Checking' };
    try {
      return await job(
        proxy((progress) => {
          if (round !== this.#round || timer === undefined) return;
          this.progress = progress;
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
