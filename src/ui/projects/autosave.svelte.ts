import { sameContent, type Project } from '../../project/project';
import { isDue, lossBetween, withVersion, type Cause, type Version } from '../../project/versions';
import {
  addProject,
  changeVersions,
  listProjects,
  listVersions,
  saveProject,
  type StoredProject,
} from './project-store';

export interface SaveListener {
  /** `copied`: another tab had changed the project, so this one was saved beside it. */
  saved(record: StoredProject, copied: boolean): void;
  failed(error: unknown): void;
}

async function findTwin(project: Project): Promise<StoredProject | undefined> {
  return (await listProjects()).find((record) => sameContent(record.project, project));
}

/** Keeps one project in the browser's store, and a version of whatever a change takes from it. */
export class Autosave {
  status = $state<'saving' | 'saved' | 'failed'>('saving');
  /** As it is now, saved or not. */
  project: Project;
  #record = $state.raw<StoredProject>();
  #changed = $state(false);
  /** Saves run one after another. */
  #queue: Promise<void> = Promise.resolve();
  #unwritten: Version[] = [];
  #lastVersion?: Version;
  readonly #listener: SaveListener;

  /** A project with no `record` is saved at once. */
  constructor(project: Project, record: StoredProject | undefined, listener: SaveListener) {
    this.project = $state.raw(project);
    this.#record = record;
    this.#listener = listener;
    if (record) this.status = 'saved';
    else this.#enqueue();
  }

  get id(): string | undefined {
    return this.#record?.id;
  }

  /** Whether closing the tab would lose something that the user did here. */
  get atRisk(): boolean {
    return this.#changed && this.status !== 'saved';
  }

  /** Resolves when the saves so far have succeeded or failed. */
  get settled(): Promise<void> {
    return this.#queue;
  }

  save(project: Project, cause: Cause | undefined = lossBetween(this.project, project)): void {
    const at = Date.now();
    if (cause && isDue(cause, at, this.#lastVersion)) {
      this.#lastVersion = { at, cause, project: this.project };
      this.#unwritten.push(this.#lastVersion);
    }
    this.project = project;
    this.#changed = true;
    if (this.status === 'saved') this.status = 'saving';
    this.#enqueue();
  }

  /** Newest first. */
  async versions(): Promise<Version[]> {
    await this.#queue;
    const stored = this.id ? await listVersions(this.id).catch(() => []) : [];
    return [...stored, ...this.#unwritten].reverse();
  }

  #enqueue(): void {
    const { project } = this;
    const first = !this.#record && !this.#changed;
    this.#queue = this.#queue.then(() =>
      first || project === this.project ? this.#write(project) : undefined,
    );
  }

  async #write(project: Project): Promise<void> {
    const base = this.#record;
    try {
      const record = base ?? (await findTwin(project)) ?? (await addProject(project));
      this.#record = record;
      // The way back is written before what it leads back to is overwritten.
      const versions = [...this.#unwritten];
      if (versions.length > 0) await changeVersions(record.id, (kept) => versions.reduce(withVersion, kept));
      this.#unwritten.splice(0, versions.length);
      if (base) this.#record = await saveProject(base, project);
      this.status = project === this.project ? 'saved' : 'saving';
      this.#listener.saved(this.#record, record.id !== this.#record.id);
    } catch (error) {
      if (this.status !== 'failed') this.#listener.failed(error);
      this.status = 'failed';
    }
  }
}
