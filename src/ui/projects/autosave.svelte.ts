import type { Project } from '../../project/project';
import { addProject, findTwin, saveProject, type StoredProject } from './project-store';

/** Keeps one open project in the browser's store. Saves run one after another. */
export class Autosave {
  status = $state<'saving' | 'saved' | 'failed'>('saving');
  #record?: StoredProject;
  #queue: Promise<void> = Promise.resolve();
  #latest?: Project;
  readonly #onSaved: (record: StoredProject, copied: boolean) => void;
  readonly #onFailed: (error: unknown) => void;

  constructor(
    record: StoredProject | undefined,
    onSaved: (record: StoredProject, copied: boolean) => void,
    onFailed: (error: unknown) => void,
  ) {
    this.#record = record;
    this.#onSaved = onSaved;
    this.#onFailed = onFailed;
    if (record) this.status = 'saved';
  }

  get id(): string | undefined {
    return this.#record?.id;
  }

  save(project: Project): Promise<void> {
    this.#latest = project;
    if (this.status === 'saved') this.status = 'saving';
    this.#queue = this.#queue.then(() => (project === this.#latest ? this.#write(project) : undefined));
    return this.#queue;
  }

  async #write(project: Project): Promise<void> {
    const base = this.#record;
    try {
      this.#record = base
        ? await saveProject(base, project)
        : ((await findTwin(project)) ?? (await addProject(project)));
      this.status = project === this.#latest ? 'saved' : 'saving';
      this.#onSaved(this.#record, base !== undefined && base.id !== this.#record.id);
    } catch (error) {
      if (this.status !== 'failed') this.#onFailed(error);
      this.status = 'failed';
    }
  }
}
