import type { Diagnostic } from '../source/diagnostic';
import type { OpenedFiles, TextFile } from './format';

function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of path.split(/[/\\]/)) {
    if (segment === '..') segments.pop();
    else if (segment !== '.' && segment !== '') segments.push(segment);
  }
  return segments;
}

/** How many segments two paths share at their ends. */
function agreement(one: string[], other: string[]): number {
  let shared = 0;
  while (shared < one.length && one.at(-1 - shared) === other.at(-1 - shared)) shared++;
  return shared;
}

/** Gives readers the files that were opened together, and records what they make of them. */
export class FileShelf implements OpenedFiles {
  /** For each file that another refers to, the name of the one that does. */
  readonly referrers = new Map<TextFile, string>();
  readonly reasons = new Map<TextFile, Diagnostic>();

  constructor(private readonly files: TextFile[]) {}

  find(address: string, from: string): TextFile | undefined {
    const wanted = segmentsOf(`${from}/../${address}`);
    let [best, most]: [TextFile | undefined, number] = [undefined, 0];
    for (const file of this.files) {
      const shared = agreement(wanted, segmentsOf(file.name));
      if (shared > most) [best, most] = [file, shared];
    }
    if (best && best.name !== from && !this.referrers.has(best)) this.referrers.set(best, from);
    return best;
  }

  setAside(file: TextFile, reason: Diagnostic): void {
    this.reasons.set(file, reason);
  }
}
