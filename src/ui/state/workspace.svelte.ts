import type { ModelSummary, Result, Source, Trace } from '../../index';
import type { Diagnostic } from '../../source/diagnostic';
import type { Span } from '../../source/span';
import type { ElementId } from '../../model/element';
import type { Model } from '../../model/model';
import { Playback } from './playback.svelte';
import { Simulator } from './simulator.svelte';
import { Watches } from './watches.svelte';
import { judgedById, type Judged } from '../../project/expectations';
import type { Place } from '../../project/link';
import type { Project, Property } from '../../project/project';
import type { Reading } from '../../project/reading';
import type { Cause } from '../../project/versions';
import { Drafts } from './drafts.svelte';
import { distinct } from './distinct';
import { Checks } from './checks.svelte';
import { inSession, type Opened } from '../workers/in-session';
import { askSession, checkWorker, keepReaderForChecks } from '../workers/workers';
import { Charts } from './charts.svelte';

/** The survey says which objects run each diagram. When it takes longer than this, they are drawn without. */
const SURVEY_PATIENCE_MILLISECONDS = 500;

export type PaneName = 'sequence' | 'table' | 'formula' | 'source' | 'promela' | 'smv' | 'text';

/** `cause` is given where the project as it was must be kept, whatever the change. */
type OnChange = (project: Project, cause?: Cause) => void;

/** A trace that belongs to no result: one from a dropped file, or the way to a state. */
export interface Imported {
  kind: string;
  name: string;
  trace: Trace;
  remarks?: { title: string; sentences: string[] };
}

/** One open project, with everything that its panels share. */
export class Workspace {
  project: Project;
  reading: Reading;
  /** An `.smv` file has none. After a change, the old one stays until the new one is ready. */
  survey = $state.raw<ModelSummary>();
  #patient = $state(true);
  #closed = false;
  /** The id of the result or warning that is open. */
  chosen = $state<string>();
  imported = $state.raw<Imported>();
  selectedElement = $state<ElementId>();
  /** Where the source pane should go. */
  sourceTarget = $state.raw<Span>();
  pane = $state<PaneName>();
  /** Counts the times that the files were changed other than by typing. */
  replacements = $state(0);
  /** It was made just now, to be typed in. */
  brandNew = false;
  /** A link's simulation is on its way. */
  resuming = $state(false);
  /** While this is set, a click on the diagram goes to it. */
  picker = $state.raw<(element: ElementId, object: string | undefined) => void>();

  readonly model: Model | undefined = $derived.by(() => {
    const { source } = this;
    return source.kind === 'model' ? source.model : undefined;
  });
  readonly checks = new Checks();
  readonly drafts: Drafts = new Drafts(this);
  readonly watches = new Watches();
  readonly simulator: Simulator = new Simulator(this);
  readonly charts: Charts = new Charts(
    () => this.model,
    () => this.survey?.objects ?? (this.#patient ? undefined : []),
    () => this.playback,
  );
  readonly playback = new Playback(
    () => this.simulator.trace ?? this.imported?.trace ?? this.result?.trace ?? this.#warning?.trace,
  );
  readonly result: Result | undefined = $derived(this.checks.results.find(({ id }) => id === this.chosen));
  /** The results by id, with what the user has said is intended. */
  readonly judged: ReadonlyMap<string, Judged> = $derived.by(() =>
    judgedById(this.checks.results, this.project),
  );
  readonly #warning = $derived(this.checks.automatic?.report?.warnings.find(({ id }) => id === this.chosen));
  readonly #onChange: OnChange;

  constructor(project: Project, reading: Reading, onChange: OnChange) {
    this.project = $state.raw(project);
    this.reading = $state.raw(reading);
    this.#onChange = onChange;
    if (project.draft) this.pane = 'source';
    keepReaderForChecks();
    void this.#survey(true);
    this.#check();
    void this.drafts.read();
    setTimeout(() => (this.#patient = false), SURVEY_PATIENCE_MILLISECONDS);
  }

  get source(): Source {
    return this.reading.value;
  }

  get opened(): Opened {
    return { source: this.source, settings: this.project.settings };
  }

  /** What reading, lowering and the automatic checks have to say, each thing once. */
  get diagnostics(): Diagnostic[] {
    return distinct([
      ...this.reading.diagnostics,
      // The player shows those of a simulation that is on show.
      ...(this.simulator.trace ? [] : this.simulator.problems),
      ...(this.survey?.diagnostics ?? []),
      ...(this.checks.automatic?.report?.diagnostics ?? []),
    ]);
  }

  get warningMessage(): string | undefined {
    return this.#warning?.message;
  }

  get place(): Place {
    return { chart: this.charts.key, result: this.chosen, step: this.playback.step, ...this.simulator.saved };
  }

  async goTo({ chart, result, step, run, basis, steps, plans }: Place): Promise<void> {
    this.charts.plans = plans;
    this.charts.key = chart;
    this.charts.following = true;
    this.chosen = result;
    this.resuming = run !== undefined;
    if (run) await this.simulator.show({ run, basis, steps });
    this.resuming = false;
    this.playback.goTo(step);
  }

  /** With typed files comes their `reading`. */
  change(changes: Partial<Project>, reading?: Reading): void {
    this.#apply(changes, reading, reading !== undefined);
    this.#onChange(this.project);
  }

  /** A change from outside the editor. The project as it was becomes an earlier version. */
  replace(changes: Partial<Project>, cause: Cause, reading?: Reading): void {
    this.#apply(changes, reading, false);
    this.replacements++;
    this.#onChange(this.project, cause);
    void this.drafts.read();
  }

  /** Takes over what the stored project has and this one lacks: a name from another tab, or its own simulation. */
  adopt({ name, simulation }: Project): void {
    if (name === this.project.name && (this.project.simulation || !simulation)) return;
    this.project = { ...this.project, name, simulation: this.project.simulation ?? simulation };
  }

  /** Adds a property, or puts it in the place of the one with the text `replacing`. */
  putProperty(property: Property, replacing?: string): void {
    const { properties } = this.project;
    const at = properties.findIndex(({ text }) => text === (replacing ?? property.text));
    const kept = {
      ...properties[at],
      ...property,
      name: property.name || (!replacing && properties[at]?.name) || '',
    };
    const next = at < 0 ? [...properties, kept] : properties.with(at, kept);
    this.change({ properties: next.filter((other) => other === kept || other.text !== kept.text) });
  }

  removeProperty(text: string): void {
    this.change({ properties: this.project.properties.filter((property) => property.text !== text) });
  }

  choose(id: string | undefined): void {
    this.#dropOwnTraces();
    this.chosen = id;
    this.charts.following = true;
    this.playback.goTo(0);
    const subject = this.result ?? this.#warning;
    this.select(subject?.element, subject?.object);
    // In a trace, a selected state would pass for an active one.
    if (subject?.trace) this.selectedElement = undefined;
  }

  select(element: ElementId | undefined, object?: string): void {
    this.selectedElement = element;
    this.sourceTarget = undefined;
    this.charts.reveal({ element, object });
  }

  /** Shows the place that a message speaks of: on the diagram and in the source. */
  locate({ element, position }: { element?: ElementId; position?: Span }): void {
    const drawn = element !== undefined && this.charts.all.some(({ elements }) => elements.has(element));
    if (drawn) this.select(element);
    this.sourceTarget = position && { ...position };
    if (position) this.pane = 'source';
  }

  /** Sends clicks on the diagram to `picker`, until the returned function is called. */
  pickWith(picker: Workspace['picker']): () => void {
    this.picker = picker;
    return () => (this.picker = undefined);
  }

  showImported(imported: Imported): void {
    this.choose(undefined);
    this.imported = imported;
  }

  close(): void {
    this.#closed = true;
    this.playback.pause();
    this.drafts.close();
    this.checks.stop();
  }

  #apply(changes: Partial<Project>, reading: Reading | undefined, typed: boolean): void {
    this.project = { ...this.project, ...changes };
    this.brandNew = false;
    if (reading) this.reading = reading;
    if (reading || changes.settings) {
      this.#dropOwnTraces();
      void this.#survey();
    }
    this.#check(typed);
  }

  #dropOwnTraces(): void {
    this.simulator.stop();
    this.imported = undefined;
  }

  #check(typed = false): void {
    const { settings, properties, engine, timeoutSeconds, memoryMegabytes } = this.project;
    const texts = properties.map(({ text }) => text);
    const { source } = this;
    this.checks.update(
      { source, settings, properties: texts, engine, timeoutSeconds, memoryMegabytes },
      typed,
    );
  }

  /** The `first` survey goes ahead of the first check in its worker, so that they share a lowering. */
  async #survey(first = false): Promise<void> {
    const { model, opened } = this;
    if (!model) return;
    const survey = await (first
      ? inSession(checkWorker, opened, (api) => api.session.summary()).catch(() => undefined)
      : askSession(opened, (session) => session.summary()));
    if (this.#closed || model !== this.model || opened.settings !== this.project.settings) return;
    // Cancelling a check ends its worker.
    if (!survey) return this.#survey();
    this.survey = survey;
  }
}
