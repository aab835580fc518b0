import type { Budget } from '../../budget';
import { findComponents, spreadBackwards, type Components } from './components';
import type { Graph } from './graph';

/** Sweeping is given up when it has cost this many readings of the whole graph. */
const MOST_READINGS = 8;

/** Finds the states from which a label is out of reach, for 32 labels at a time. */
export class Recovery {
  private components?: Components;
  private readonly byWord = new Map<number, (number | undefined)[]>();

  /** Only the first `labelCount` labels are asked about. */
  constructor(
    private readonly graph: Graph,
    private readonly labelCount: number,
    private readonly labelsOf: (state: number, word: number) => number,
    private readonly budget: Budget,
  ) {}

  /** The nearest state with no path to the label. */
  firstLostState(label: number): number | undefined {
    const word = label >>> 5;
    if (!this.byWord.has(word)) this.byWord.set(word, this.firstLostStates(word));
    return this.byWord.get(word)![label & 31];
  }

  private firstLostStates(word: number): (number | undefined)[] {
    const asked = -1 >>> Math.max(0, 32 * (word + 1) - this.labelCount);
    const inReach = new Int32Array(this.graph.size);
    for (let state = 0; state < inReach.length; state++) inReach[state] = this.labelsOf(state, word) | ~asked;
    if (!this.spreadBySweeps(inReach)) this.spreadByComponents(inReach);

    const firstLost: (number | undefined)[] = [];
    for (let state = 0, neverLost = -1; state < inReach.length; state++) {
      const lost = neverLost & ~inReach[state];
      if (lost === 0) continue;
      for (let bit = 0; bit < 32; bit++) if (lost & (1 << bit)) firstLost[bit] = state;
      neverLost &= ~lost;
    }
    return firstLost;
  }

  /**
   * Gives each state in turn what its successors have, back and forth, and tells whether that came to rest. It
   * usually does, and it reads memory in order, which a depth-first search does not.
   */
  private spreadBySweeps(inReach: Int32Array): boolean {
    const { size, firstEdge, targets } = this.graph;
    for (
      let work = 0, fromLast = true;
      work < MOST_READINGS * (size + targets.length);
      fromLast = !fromLast
    ) {
      let changed = false;
      for (let index = 0; index < size; index++) {
        const state = fromLast ? size - 1 - index : index;
        let labels = inReach[state];
        if (labels === -1) continue;
        for (let edge = firstEdge[state]; labels !== -1 && edge < firstEdge[state + 1]; edge++, work++)
          labels |= inReach[targets[edge]];
        changed ||= labels !== inReach[state];
        inReach[state] = labels;
      }
      if (!changed) return true;
      work += size;
      this.budget.spend(size);
    }
    return false;
  }

  private spreadByComponents(inReach: Int32Array): void {
    const components = (this.components ??= findComponents(this.graph, {}, this.budget));
    const shared = new Int32Array(components.count);
    components.of.forEach((component, state) => (shared[component] |= inReach[state]));
    spreadBackwards(this.graph, components, shared, this.budget);
    components.of.forEach((component, state) => (inReach[state] = shared[component]));
  }
}
