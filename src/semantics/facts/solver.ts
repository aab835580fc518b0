/** Evaluates one guard, effect or other piece of code, for the facts that it adds. */
export type CodeSite = () => void;

interface Task {
  site: CodeSite;
  /** It added nothing when it last ran, as most guards never do. So it waits until the others have settled. */
  isIdle: boolean;
}

/** The sites that have read a fact since it last grew. */
export type Readers = Set<Task>;

function doNothing(): void {}

/** A worklist solver. Facts only grow, and a site is evaluated again only when a fact that it read has grown. */
export class Solver {
  private readonly tasks: Task[] = [];
  private readonly worklist = new Set<Task>();
  private readonly waiting = new Set<Task>();
  private current?: Task;
  private frozen = false;

  /** Returns when no site has anything to add. Sites of earlier calls still take part. */
  solve(sites: CodeSite[]): void {
    for (const site of sites) {
      const task = { site, isIdle: false };
      this.tasks.push(task);
      this.worklist.add(task);
    }
    while (this.worklist.size > 0) {
      for (const task of this.worklist) {
        this.worklist.delete(task);
        this.current = task;
        task.isIdle = true;
        task.site();
      }
      for (const task of this.waiting) this.worklist.add(task);
      this.waiting.clear();
    }
    this.current = undefined;
  }

  /** From now on a new fact is a fault in the analysis: the System would be built without it. */
  freeze(): void {
    this.frozen = true;
    // The facts are kept for further lowerings, and must not keep the analysis's objects with them.
    for (const task of this.tasks) task.site = doNothing;
  }

  /** False during the analysis, whose terms and statements are dropped. */
  get isSolved(): boolean {
    return this.frozen;
  }

  read(readers: Readers): void {
    if (this.current) readers.add(this.current);
  }

  grow(readers: Readers, topic: string): void {
    if (this.frozen) throw new Error(`The analysis missed a fact about ${topic}.`);
    if (this.current) this.current.isIdle = false;
    if (readers.size === 0) return;
    for (const task of readers)
      (task.isIdle && !this.worklist.has(task) ? this.waiting : this.worklist).add(task);
    readers.clear();
  }
}
