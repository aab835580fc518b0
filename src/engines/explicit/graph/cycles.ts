import type { Budget } from '../../budget';
import { findComponents, hasCycle } from './components';
import type { Graph, NodeSet, Path } from './graph';
import { PathFinder } from './path-finder';

/** Finds cycles that use only certain commands. */
export class Cycles {
  /** The states on a cycle of any of the commands that will be asked about. Usually there is none. */
  private suspects?: NodeSet;

  constructor(
    private readonly graph: Graph,
    private readonly commandCount: number,
    private readonly allAskedAbout: number[],
    private readonly budget: Budget,
  ) {}

  /** A shortest loop through the nearest state that lies on one. */
  nearestLoop(commands: number[]): Path | undefined {
    this.suspects ??= this.statesOnCycles(this.actionsOf(this.allAskedAbout));
    if (!this.suspects.includes(1)) return undefined;
    const actions = this.actionsOf(commands);
    const start = this.statesOnCycles(actions, this.suspects).indexOf(1);
    if (start < 0) return undefined;
    const { graph } = this;
    const loop = new PathFinder(graph, this.budget).throughEdge(
      [start],
      (edge) => graph.targets[edge] === start,
      (edge) => actions[graph.actions[edge]] === 1,
    );
    return { ...loop, loopStart: 0 };
  }

  private actionsOf(commands: number[]): Uint8Array {
    const actions = new Uint8Array(this.commandCount + 1);
    for (const command of commands) actions[command + 1] = 1;
    return actions;
  }

  private statesOnCycles(actions: Uint8Array, nodes?: NodeSet): NodeSet {
    const components = findComponents(this.graph, { nodes, actions }, this.budget);
    const onCycle = new Uint8Array(this.graph.size);
    components.of.forEach((component, state) => {
      if (component >= 0 && hasCycle(this.graph, components, component, actions)) onCycle[state] = 1;
    });
    return onCycle;
  }
}
