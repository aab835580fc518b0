/** Evaluates one guard, effect or other piece of code, for the facts that it adds. */
export type CodeSite = () => void;

/** The sites that have read a fact since it last grew. */
export type Readers = Set<CodeSite>;

/** A worklist solver. Facts only grow, and a site is evaluated again only when a fact that it read has grown. */
export class Solver {
  private readonly worklist = new Set<CodeSite>();
  private current?: CodeSite;
  private frozen = false;

  /** Returns when no site has anything to add. Sites of earlier calls still take part. */
  solve(sites: CodeSite[]): void {
    for (const site of sites) this.worklist.add(site);
    for (const site of this.worklist) {
      this.worklist.delete(site);
      this.current = site;
      site();
    }
    this.current = undefined;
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
    for (const site of readers) this.worklist.add(site);
    readers.clear();
  }
}
