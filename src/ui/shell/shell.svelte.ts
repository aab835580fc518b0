import type { ElementId } from '../../model/element';
import { decodeLink, isLink, linkIn, type Place } from '../../project/link';
import type { Project } from '../../project/project';
import type { Reading } from '../../project/reading';
import type { Cause, Version } from '../../project/versions';
import type { Diagnostic } from '../../source/diagnostic';
import { Autosave } from '../projects/autosave.svelte';
import { findProject, listProjects, renameProject, type StoredProject } from '../projects/project-store';
import { exportProject } from '../projects/saving';
import { shareLink } from '../projects/sharing';
import { Notices } from '../state/notices.svelte';
import { Workspace, type PaneName } from '../state/workspace.svelte';
import { messageOf } from '../../source/error-message';
import { checkWorker, modelWorker, warmElk, warmForOpening } from '../workers/workers';
import { isEmbedded, pageAddress } from './address';
import type { Example } from './examples';
import { loadExample } from './load-example';
import { newModel, sketchCopy } from './new-model';
import { pastedFile, Receiver, type Showing } from './receiver';

/** What an entry of the browser's history remembers, so that a reload comes back to it. */
interface Visit {
  project?: string;
  pane?: PaneName;
  simulating?: boolean;
}

interface Opening extends Showing {
  place?: Place;
  /** The address bar shows it already, so it gets no new entry in the history. */
  routed?: boolean;
}

const SKETCH_LANGUAGES = ['mermaid', 'plantuml'];

/** The page as a whole: it opens whatever arrives, and a refusal leaves the open project as it was. */
export class Shell {
  workspace = $state.raw<Workspace>();
  autosave = $state.raw<Autosave>();
  /** What is being opened. */
  opening = $state<string>();
  readonly embedded = isEmbedded();
  readonly #receiver = new Receiver(this);
  #closed = $state.raw<Autosave[]>([]);
  /** Numbers the requests to open something: only the last one counts. */
  #round = 0;

  constructor(readonly notices = new Notices()) {}

  /** Closed projects whose last changes are not in the store. They stay in memory for as long as the tab lives. */
  get unsaved(): Autosave[] {
    return this.#closed.filter(({ atRisk }) => atRisk);
  }

  get atRisk(): boolean {
    return this.autosave?.atRisk === true || this.unsaved.length > 0;
  }

  /** Shows what the address bar and the history say. */
  route(): Promise<void> {
    const fragment = location.hash.slice(1);
    const { project: id, pane, simulating }: Visit = history.state ?? {};
    if (isLink(fragment)) return this.#openLink(fragment, { routed: true, pane }, id);
    if (id === undefined) return Promise.resolve(this.#close());
    return this.#attempt('the project', async () => {
      const found = await this.#find(id);
      if (!found) return this.#close();
      const workspace = await this.open(found.project, { ...found, routed: true, pane });
      if (simulating) await workspace?.simulator.start();
    });
  }

  /** Notes in the history what is on show. */
  remember(): void {
    const { workspace, autosave } = this;
    if (!workspace || !autosave) return;
    const simulating = workspace.simulator.trace !== undefined;
    const visit: Visit = { project: autosave.id, pane: workspace.pane, simulating };
    // Browsers ration these calls, and this one comes with every key.
    if (JSON.stringify(visit) !== JSON.stringify(history.state)) history.replaceState(visit, '');
  }

  stopOpening(): void {
    modelWorker.end('It was stopped.');
  }

  goHome(): void {
    history.pushState(null, '', pageAddress());
    this.#close();
    // A page that began with a link may not have loaded it yet.
    warmElk();
  }

  openExample(example: Example): Promise<void> {
    return this.#attempt(example.title, async () => this.open(await loadExample(example)));
  }

  openNew(): Promise<void> {
    return this.#attempt('a new model', async () => {
      const taken = (await listProjects().catch(() => [])).map(({ project }) => project.name);
      const workspace = await this.open(newModel(taken));
      if (workspace) workspace.brandNew = true;
    });
  }

  copyAsSketch(machine: ElementId): Promise<void> {
    const { project: original, model } = this.workspace ?? {};
    return this.#attempt('the Mermaid copy', async () => {
      if (!original || !model) return;
      const { project, losses } = await sketchCopy(original, model, machine);
      if (!(await this.open(project))) return;
      const text = `“${original.name}” stays as it is. Try a fix here, then make it in your own tool.`;
      if (losses.length === 0) return this.notices.show({ tone: 'done', title: 'This is a copy', text });
      this.notices.show({
        tone: 'caution',
        title: 'This is a copy, and its verdicts may differ',
        text,
        items: losses,
      });
    });
  }

  removeFile(name: string): Promise<void> {
    const { workspace } = this;
    return this.#attempt(`the model without ${name}`, async () => {
      if (!workspace) return;
      const files = workspace.project.files.filter((file) => file.name !== name);
      const reading = await this.#read({ ...workspace.project, files });
      if (!reading || workspace !== this.workspace) return;
      workspace.replace({ files, draft: undefined }, 'files', reading);
      this.notices.show({
        tone: 'done',
        title: `${name} was removed`,
        text: 'It is kept in the earlier versions.',
      });
    });
  }

  async rename(name: string): Promise<void> {
    const { workspace, autosave } = this;
    await autosave?.settled;
    if (autosave?.id) await renameProject(autosave.id, name);
    workspace?.change({ name });
  }

  openStored({ id, project }: StoredProject): Promise<void> {
    return this.#attempt(project.name, async () => {
      const found = await this.#find(id);
      await this.open(found?.project ?? project, found);
    });
  }

  download(project: Project): void {
    exportProject(project);
  }

  reopen(autosave: Autosave): Promise<void> {
    return this.#attempt(autosave.project.name, () => this.open(autosave.project, { autosave }));
  }

  receiveFiles(files: File[]): Promise<void> {
    const names = files.map(({ name }) => name).join(', ');
    return this.#attempt(names, (current) => this.#receiver.receive(files, current));
  }

  receiveText(text: string): Promise<void> {
    const fragment = linkIn(text);
    return fragment ? this.#openLink(fragment, {}) : this.receiveFiles([pastedFile(text)]);
  }

  restore({ project }: Version): Promise<void> {
    const { workspace } = this;
    return this.#attempt('the earlier version', async () => {
      const reading = await this.#read(project);
      if (!reading || !workspace || workspace !== this.workspace) return;
      const whole = { draft: undefined, simulation: undefined, ...project, name: workspace.project.name };
      workspace.replace(whole, 'restore', reading);
      this.notices.clear();
      const text = 'What it replaced is now among the earlier versions.';
      this.notices.show({ tone: 'done', title: 'Version restored', text });
    });
  }

  async share(): Promise<void> {
    const { workspace } = this;
    if (!workspace) return;
    await workspace.drafts.read();
    this.notices.show(await shareLink(workspace, this.notices));
  }

  refuse(diagnostics: Diagnostic[]): void {
    this.notices.show({ tone: 'error', title: `Could not open ${this.opening ?? 'it'}`, diagnostics });
  }

  async open(project: Project, opening: Opening = {}): Promise<Workspace | undefined> {
    const reading = await this.#read(project);
    return reading && this.show(project, reading, opening);
  }

  show(project: Project, reading: Reading, opening: Opening = {}): Workspace {
    const { record, place, routed, pane } = opening;
    this.#close();
    if (!routed) history.pushState(null, '', pageAddress());
    const autosave = this.embedded ? undefined : (opening.autosave ?? this.#autosaveFor(project, record));
    this.#closed = this.#closed.filter((other) => other !== autosave);
    this.autosave = autosave;
    const workspace = new Workspace(project, reading, (changed: Project, cause?: Cause) => {
      if (!autosave) return;
      // A link in the address bar describes the project as it was.
      if (location.hash) history.replaceState(history.state, '', pageAddress());
      autosave.save(changed, cause);
    });
    this.workspace = workspace;
    // A sketch is there to be typed in. A link and a reload show what was on show.
    const sketch = reading.files.every(({ format }) => SKETCH_LANGUAGES.includes(format?.language ?? ''));
    workspace.pane ??= sketch && !routed && !place ? 'source' : pane;
    if (place) void workspace.goTo(place);
    workspace.charts.drawAhead();
    return workspace;
  }

  /** Changes that could not be stored are newer than the record. */
  async #find(id: string): Promise<(Showing & { project: Project }) | undefined> {
    const known = [...this.#closed, this.autosave].find((autosave) => autosave?.id === id);
    await known?.settled;
    if (known?.atRisk) return { project: known.project, autosave: known };
    const record = await findProject(id);
    return record && { project: record.project, record };
  }

  /** `id` is the project that the link was made from, or became. It is opened in place of the link's trimmed files. */
  #openLink(fragment: string, opening: Opening, id?: string): Promise<void> {
    return this.#attempt('the link', async () => {
      const link = await decodeLink(fragment);
      if (link.ok) {
        if (!link.value.place.plans) warmElk();
        // The model worker will be needed to play the run.
        if (link.value.place.run) checkWorker.warm();
        const own = id === undefined ? undefined : await this.#find(id).catch(() => undefined);
        const { project, place } = link.value;
        return this.open(own?.project ?? project, { ...opening, ...own, place });
      }
      this.refuse(link.diagnostics);
      if (!this.workspace) return undefined;
      history.replaceState(null, '', pageAddress());
      return this.remember();
    });
  }

  async #attempt(what: string, work: (current: () => boolean) => Promise<unknown>): Promise<void> {
    const round = ++this.#round;
    this.opening = what;
    warmForOpening();
    try {
      await work(() => round === this.#round);
    } catch (error) {
      this.notices.show({ tone: 'error', title: `Could not open ${what}`, text: messageOf(error) });
    }
    if (round === this.#round) this.opening = undefined;
  }

  async #read({ files }: Project): Promise<Reading | undefined> {
    const round = this.#round;
    const outcome = await modelWorker.call((api) => api.openFiles(files));
    if (round !== this.#round) return undefined;
    if (!outcome.ok) this.refuse(outcome.diagnostics);
    return outcome.ok ? outcome : undefined;
  }

  #autosaveFor(project: Project, record: StoredProject | undefined): Autosave {
    const autosave: Autosave = new Autosave(project, record, {
      saved: ({ project: stored }, copied) => {
        if (autosave !== this.autosave) return;
        this.workspace?.adopt(stored);
        if (!copied) return;
        const text = `Both versions are kept: this one is now “${stored.name}”.`;
        this.notices.show({ tone: 'caution', title: 'Another tab changed this project', text });
      },
      failed: (error) =>
        this.notices.show({
          tone: 'caution',
          title: 'The browser could not save this project',
          text: `Its storage may be full or switched off (${messageOf(error)}). Your work stays in this tab until you close it.`,
          actions: [{ label: 'Download the project', run: () => exportProject(autosave.project) }],
        }),
    });
    return autosave;
  }

  #close(): void {
    this.workspace?.close();
    this.#closed = [...this.unsaved, ...(this.autosave?.atRisk ? [this.autosave] : [])];
    this.workspace = undefined;
    this.autosave = undefined;
    this.notices.clear();
  }
}
