import { filesAsTyped, type Project } from '../../project/project';
import { wasRead, type Reading } from '../../project/reading';
import type { Diagnostic } from '../../source/diagnostic';
import { modelWorker } from '../workers/workers';

/** The parts of the workspace that typing changes. */
interface Edited {
  readonly project: Project;
  readonly reading: Reading;
  change(changes: Partial<Project>, reading?: Reading): void;
}

/** The pause after a key grows with the time that the file took to read, so that a large one is read less often. */
const PAUSE_MILLISECONDS = { min: 40, max: 600 };
/** For a line that is plainly half typed, and before an error is shown: most lines pass through one. */
const PATIENCE_MILLISECONDS = 800;

function errorsIn({ diagnostics }: Pick<Reading, 'diagnostics'>): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === 'error');
}

/** Each key is kept at once, as the project's draft. A draft that can be read then becomes the model. */
export class Drafts {
  /** Why the draft cannot be read. While there are any, the model and the verdicts are those of older text. */
  problems = $state.raw<Diagnostic[]>([]);
  #pause = PAUSE_MILLISECONDS.min;
  #timer?: ReturnType<typeof setTimeout>;
  #closed = false;
  readonly #edited: Edited;

  constructor(edited: Edited) {
    this.#edited = edited;
  }

  type(name: string, text: string, halfTyped = false): void {
    this.#edited.change({ draft: { name, text } });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.read(true), halfTyped ? PATIENCE_MILLISECONDS : this.#pause);
  }

  async read(patient = false): Promise<void> {
    clearTimeout(this.#timer);
    const { project } = this.#edited;
    const { draft } = project;
    if (!draft) return void (this.problems = []);
    const files = filesAsTyped(project);
    const began = performance.now();
    const reading = await modelWorker.call((api) => api.openFiles(files));
    const { min, max } = PAUSE_MILLISECONDS;
    this.#pause = Math.min(Math.max(performance.now() - began, min), max);
    if (this.#closed || draft !== this.#edited.project.draft) return;
    const errors = errorsIn(reading);
    // A sketch is read in spite of its broken lines. One that it came with does not hold up other edits.
    const worse = errors.length > errorsIn(this.#edited.reading).length;
    if (reading.ok && !worse && wasRead(reading, draft.name)) {
      this.problems = [];
      this.#edited.change({ files, draft: undefined }, reading);
    } else {
      // Beside other files, one that is no longer recognised draws only a warning.
      const own = reading.diagnostics.filter(({ position }) => position?.file === draft.name);
      const problems = [errors, own, reading.diagnostics].find(({ length }) => length > 0) ?? [];
      if (!patient || this.problems.length > 0) this.problems = problems;
      else this.#timer = setTimeout(() => (this.problems = problems), PATIENCE_MILLISECONDS);
    }
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }
}
