/** Evaluates one guard, effect or other piece of code, for the facts that it adds. */
export type CodeSite = () => void;

/** The sites that have read a fact since it last grew. */
export type Readers = Set<CodeSite>;

/** A worklist solver. Facts only grow, and a site is evaluated again only when a fact that it read has grown. */
export class Solver {
  private readonly worklist = new Set<CodeSite>();
  /** Sites that added nothing when they last ran, as most guards never do. They wait until the others have settled. */
  private readonly idle = new Set<CodeSite>();
  private readonly waiting = new Set<CodeSite>();
  private current?: CodeSite;
  private hasGrown = false;
  private frozen = false;

  /** Returns when no site has anything to add. Sites of earlier calls still take part. */
  solve(sites: CodeSite[]): void {
    for (const site of sites) this.worklist.add(site);
    while (this.worklist.size + this.waiting.size > 0) {
      this.drainWorklist();
      for (const site of this.waiting) this.worklist.add(site);
      this.waiting.clear();
    }
    this.current = undefined;
  }

  private drainWorklist(): void {
    for (const site of this.worklist) {
      this.worklist.delete(site);
      this.idle.delete(site);
      this.current = site;
      this.hasGrown = false;
      site();
      if (!this.hasGrown) this.idle.add(site);
    }
  }

  /** From now on a new fact is a fault in the analysis: the System would be built without it. */
  freeze(): void {
    this.frozen = true;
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
    this.hasGrown = true;
    if (readers.size === 0) return;
    for (const site of readers)
      (this.idle.has(site) && !this.worklist.has(site) ? this.waiting : this.worklist).add(site);
    readers.clear();
  }
}
