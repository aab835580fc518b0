import type { InputFile } from '../../formats/input-file';
import type { Diagnostic } from '../../source/diagnostic';
import { modelWorker } from '../workers/workers';
import type { Workspace } from '../state/workspace.svelte';

const PAUSE_MILLISECONDS = 300;

/** One file in the editor. An edit that can be read becomes the model, and any other is kept as a draft. */
export class SourceDraft {
  /** What the editor starts with. It is replaced only when the file changes from outside. */
  content = $state.raw<{ text: string }>();
  problems = $state.raw<Diagnostic[]>([]);
  readonly name: string;
  /** The file that the editor's text comes from, or became. */
  #file?: InputFile;
  #unread?: string;
  #timer?: ReturnType<typeof setTimeout>;
  #round = 0;
  readonly #workspace: Workspace;

  constructor(workspace: Workspace, name: string) {
    this.#workspace = workspace;
    this.name = name;
  }

  async load(file: InputFile): Promise<void> {
    if (file === this.#file) return;
    this.#file = file;
    this.#unread = undefined;
    this.#round++;
    const { draft } = this.#workspace.project;
    if (draft?.name === this.name) {
      this.content = { text: draft.text };
      return this.edit(draft.text);
    }
    const decoded = await modelWorker.call((api) => api.sourceText(file));
    if (file !== this.#file) return;
    this.content = decoded.ok ? { text: decoded.value } : undefined;
    this.problems = decoded.ok ? [] : decoded.diagnostics;
  }

  edit(text: string): void {
    this.#unread = text;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), PAUSE_MILLISECONDS);
  }

  async flush(): Promise<void> {
    const text = this.#unread;
    if (text === undefined) return;
    this.#unread = undefined;
    const round = ++this.#round;
    const { name } = this;
    const { project } = this.#workspace;
    const edited = { name, bytes: new TextEncoder().encode(text) };
    const files = project.files.map((file) => (file.name === name ? edited : file));
    const outcome = await modelWorker.call((api) => api.openFiles(files));
    if (round !== this.#round) return;
    this.problems = outcome.ok ? [] : outcome.diagnostics.filter(({ severity }) => severity === 'error');
    if (!outcome.ok) return this.#workspace.change({ draft: { name, text } });
    this.#file = edited;
    this.#workspace.change({ files, draft: undefined }, outcome);
  }
}
