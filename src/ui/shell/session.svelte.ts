import type { InputFile } from '../../formats/input-file';
import { limits, megabytes } from '../../formats/limits';
import type { Diagnostic } from '../../source/diagnostic';
import { Autosave } from '../projects/autosave.svelte';
import { decodeLink, isLink, type Place } from '../../project/link';
import { newProject, type Project } from '../../project/project';
import { findProject, type StoredProject } from '../projects/project-store';

import { exportProject } from '../projects/saving';
import { shareLink } from '../projects/sharing';
import { messageOf } from '../../source/error-message';
import { askSession, checkWorker, layoutWorker, modelWorker } from '../workers/workers';
import { isNewVersion } from '../state/chart-list';
import { Workspace, type Reading } from '../state/workspace.svelte';
import { loadExample, type Example } from './examples';
import { Notices } from '../state/notices.svelte';
import { companionsOf, pastedFile } from './receiving';

interface Opening {
  record?: StoredProject;
  place?: Place;
  /** The address bar shows it already, so it gets no new entry in the history. */
  routed?: boolean;
}

/** The page as a whole: it opens whatever arrives, and a refusal leaves the open project as it was. */
export class Session {
  workspace = $state.raw<Workspace>();
  autosave = $state.raw<Autosave>();
  /** What is being opened. */
  opening = $state<string>();
  readonly notices = new Notices();
  readonly embedded = /[?&]embed\b/.test(location.search);
  /** Numbers the requests to open something: only the last one counts. */
  #round = 0;

  /** Starts the workers ahead of need. */
  warm(): void {
    for (const worker of [modelWorker, layoutWorker, checkWorker]) worker.warm();
  }

  /** Shows what the address bar and the history say. */
  route(): Promise<void> {
    const fragment = location.hash.slice(1);
    const id: unknown = history.state?.project;
    if (isLink(fragment)) return this.#openLink(fragment, true);
    if (typeof id !== 'string') return Promise.resolve(this.#close());
    return this.#attempt('the project', async () => {
      const record = await findProject(id);
      if (record) await this.#open(record.project, { record, routed: true });
      else this.#close();
    });
  }

  stopOpening(): void {
    modelWorker.end('It was stopped.');
  }

  goHome(): void {
    history.pushState(null, '', location.pathname + location.search);
    this.#close();
  }

  openExample(example: Example): Promise<void> {
    return this.#attempt(example.title, async () => this.#open(await loadExample(example)));
  }

  openStored({ id, project }: StoredProject): Promise<void> {
    return this.#attempt(project.name, async () => {
      const record = await findProject(id);
      await this.#open(record?.project ?? project, { record });
    });
  }

  receiveFiles(files: File[]): Promise<void> {
    return this.#attempt(files.map(({ name }) => name).join(', '), async () => {
      const large = files.find(({ size }) => size > limits.fileBytes);
      if (large) {
        throw new Error(
          `${large.name} has ${megabytes(large.size)}. The limit is ${megabytes(limits.fileBytes)}.`,
        );
      }
      const read = async (file: File): Promise<InputFile> => ({
        name: file.name,
        bytes: new Uint8Array(await file.arrayBuffer()),
      });
      await this.#receive(await Promise.all(files.map(read)));
    });
  }

  receiveText(text: string): Promise<void> {
    const fragment = /^https?:\S*?#(\S+)$/.exec(text.trim())?.[1];
    return fragment && isLink(fragment)
      ? this.#openLink(fragment, false)
      : this.receiveFiles([pastedFile(text)]);
  }

  async share(): Promise<void> {
    if (!this.workspace) return;
    const { project, place } = this.workspace;
    this.notices.show(await shareLink({ project, place }));
  }

  #openLink(fragment: string, routed: boolean): Promise<void> {
    return this.#attempt('the link', async () => {
      const link = await decodeLink(fragment);
      if (link.ok) return this.#open(link.value.project, { place: link.value.place, routed });
      this.#refuse(link.diagnostics);
      if (this.workspace)
        history.replaceState({ project: this.autosave?.id }, '', location.pathname + location.search);
    });
  }

  async #attempt(what: string, work: () => Promise<void>): Promise<void> {
    const round = ++this.#round;
    this.opening = what;
    this.warm();
    try {
      await work();
    } catch (error) {
      this.notices.show({ tone: 'error', title: `Could not open ${what}`, text: messageOf(error) });
    }
    if (round === this.#round) this.opening = undefined;
  }

  #refuse(diagnostics: Diagnostic[]): void {
    this.notices.show({ tone: 'error', title: `Could not open ${this.opening ?? 'it'}`, diagnostics });
  }

  async #read(files: InputFile[]): Promise<Reading | undefined> {
    const round = this.#round;
    const outcome = await modelWorker.call((api) => api.openFiles(files));
    if (round !== this.#round) return undefined;
    if (!outcome.ok) this.#refuse(outcome.diagnostics);
    return outcome.ok ? outcome : undefined;
  }

  async #receive(files: InputFile[]): Promise<void> {
    const sorted = await modelWorker.call((api) => api.sortFiles(files));
    if (!sorted.ok) return this.#refuse(sorted.diagnostics);
    const { project, settings, trace, modelFiles } = sorted.value;
    if (project) return this.#open(project);
    if (modelFiles.length > 0) await this.#receiveModel(modelFiles, settings);
    else if (!this.workspace)
      throw new Error('It belongs with a model. Open the model first, or drop both together.');
    else if (settings) {
      this.workspace.change({ settings });
      this.notices.clear();
      this.notices.show({ tone: 'done', title: 'Settings applied' });
    }
    if (trace && this.workspace) await this.#playTrace(this.workspace, trace);
  }

  async #receiveModel(dropped: InputFile[], settings?: Project['settings']): Promise<void> {
    const open = this.workspace;
    const files = [
      ...(open ? companionsOf(dropped, open.project.files, open.reading.diagnostics) : []),
      ...dropped,
    ];
    const fresh = { ...newProject(files), ...(settings && { settings }) };
    const reading = await this.#read(files);
    if (!reading) return;
    if (!open || (files.length === dropped.length && !continues(open, reading)))
      return this.#show(fresh, reading);

    const before = { project: open.project, reading: open.reading };
    open.change({ files, draft: undefined, settings: settings ?? open.project.settings }, reading);
    this.notices.clear();
    this.notices.show({
      tone: 'done',
      title: 'Model updated',
      text: 'Your properties and settings are kept.',
      action: {
        label: 'Open separately instead',
        run: () => {
          open.change(before.project, before.reading);
          this.#show(fresh, reading);
        },
      },
    });
  }

  async #playTrace(workspace: Workspace, { name, text }: { name: string; text: string }): Promise<void> {
    const texts = workspace.project.properties.map((property) => property.text);
    const outcome = await askSession(workspace.opened, (session) => session.importTrace(texts, text, name));
    if (!outcome.ok) return this.#refuse(outcome.diagnostics);
    this.notices.clear();
    workspace.showImported(name, outcome.value);
  }

  async #open(project: Project, opening: Opening = {}): Promise<void> {
    const reading = await this.#read(project.files);
    if (reading) this.#show(project, reading, opening);
  }

  #show(project: Project, reading: Reading, { record, place, routed }: Opening = {}): void {
    this.#close();
    if (!routed) history.pushState({ project: record?.id }, '', location.pathname + location.search);
    const autosave = this.embedded ? undefined : this.#autosaveFor(record);
    this.autosave = autosave;
    this.workspace = new Workspace(project, reading, (changed) => {
      // A link in the address bar describes the project as it was.
      if (location.hash) history.replaceState(history.state, '', location.pathname + location.search);
      void autosave?.save(changed);
    });
    if (!record) void autosave?.save(project);
    if (place) void this.workspace.goTo(place);
    // An embedded page has no list of results, so with no trace chosen its player runs the simulator.
    if (this.embedded && !place?.result && !place?.run) void this.workspace.simulator.start();
  }

  #autosaveFor(record: StoredProject | undefined): Autosave {
    const autosave: Autosave = new Autosave(
      record,
      ({ id, project }, copied) => {
        if (autosave !== this.autosave || !this.workspace) return;
        history.replaceState({ project: id }, '');
        this.workspace.project = { ...this.workspace.project, name: project.name };
        if (!copied) return;
        const text = `Both versions are kept: this one is now “${project.name}”.`;
        this.notices.show({ tone: 'caution', title: 'Another tab changed this project', text });
      },
      (error) =>
        this.notices.show({
          tone: 'caution',
          title: 'The browser could not save this project',
          text: `Its storage may be full or switched off (${messageOf(error)}). Your work is still open here.`,
          action: {
            label: 'Download the project',
            run: () => this.workspace && exportProject(this.workspace.project),
          },
        }),
    );
    return autosave;
  }

  #close(): void {
    this.workspace?.close();
    this.workspace = undefined;
    this.autosave = undefined;
    this.notices.clear();
  }
}

function continues(open: Workspace, { value: source }: Reading): boolean {
  const previous = open.source;
  if (previous.kind === 'model') return source.kind === 'model' && isNewVersion(previous.model, source.model);
  return source.kind === 'smv' && source.name === previous.name;
}
