import type { Budget } from '../budget';
import { findComponents, spreadBackwards, type Components } from './components';
import type { Graph } from './graph';

/** Finds the states from which a label is out of reach, for 32 labels in one pass. */
export class Recovery {
  private components?: Components;
  private readonly byWord = new Map<number, (number | undefined)[]>();

  constructor(
    private readonly graph: Graph,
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
    const { graph, budget } = this;
    const components = (this.components ??= findComponents(graph, {}, budget));
    const inReach = new Int32Array(components.count);
    for (let state = 0; state < graph.size; state++)
      inReach[components.of[state]] |= this.labelsOf(state, word);
    spreadBackwards(graph, components, inReach, budget);
    const firstLost: (number | undefined)[] = [];
    for (let state = 0, neverLost = -1; state < graph.size; state++) {
      const lost = neverLost & ~inReach[components.of[state]];
      if (lost === 0) continue;
      for (let bit = 0; bit < 32; bit++) if (lost & (1 << bit)) firstLost[bit] = state;
      neverLost &= ~lost;
    }
    return firstLost;
  }
}
