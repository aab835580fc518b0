import { initialSteps, nextSteps, stateKey, type Step, type Valuation } from '../../system/interpreter';
import type { System } from '../../system/system';

export interface ReferenceEdge {
  command: number;
  target: number;
  marks: number[];
}

export interface ReferenceGraph {
  states: Valuation[];
  indexOf: (state: Valuation) => number | undefined;
  /** The number of steps from the nearest initial state. */
  depths: number[];
  starts: ReferenceEdge[];
  edges: ReferenceEdge[][];
}

/** Every reachable state and step, straight from the interpreter. Undefined when there are too many. */
export function referenceGraph(system: System, maxStates: number): ReferenceGraph | undefined {
  const indices = new Map<string, number>();
  const states: Valuation[] = [];
  const depths: number[] = [];
  const edgesOf = (steps: Iterable<Step>, depth: number) => {
    const edges: ReferenceEdge[] = [];
    for (const { move, state, marks } of steps) {
      const key = stateKey(system, state);
      if (!indices.has(key)) {
        indices.set(key, states.push(state) - 1);
        depths.push(depth);
      }
      edges.push({ command: move.command, target: indices.get(key)!, marks: marks.map(({ mark }) => mark) });
      if (states.length > maxStates || edges.length > maxStates) return undefined;
    }
    return edges;
  };
  const starts = edgesOf(initialSteps(system), 0);
  if (!starts) return undefined;
  const edges: ReferenceEdge[][] = [];
  for (let index = 0; index < states.length; index++) {
    const found = edgesOf(nextSteps(system, states[index]), depths[index] + 1);
    if (!found) return undefined;
    edges.push(found);
  }
  return { states, indexOf: (state) => indices.get(stateKey(system, state)), depths, starts, edges };
}
