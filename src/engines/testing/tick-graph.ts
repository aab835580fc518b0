/** Time by counting, straight from the interpreter's steps. It shares no code with zones, replay or the exports' ticks. */
import { evaluate, initialSteps, isEnabled, nextSteps, stateKey, type Step } from '../../system/interpreter';
import type { Run, System } from '../../system/system';
import type { ReferenceEdge, ReferenceGraph } from './reference-graph';

/** Each state has an age for each timer, and each edge is a wait of some ticks and then a step. */
export function tickGraph(system: System, tick: number, maxStates: number): ReferenceGraph | undefined {
  const timers = system.timers ?? [];
  const oldest = timers.map(({ earliest, latest }) => (latest < Infinity ? latest : earliest));
  const graph: ReferenceGraph = { states: [], indexOf: () => undefined, depths: [], starts: [], edges: [] };
  const indices = new Map<string, number>();
  const agesOf: number[][] = [];
  const edgeOf = ({ move, state, marks }: Step, before: number[], depth: number): ReferenceEdge => {
    const passed = marks.map(({ mark }) => mark);
    const ages = timers.map(({ running, started }, timer) =>
      evaluate(system, running, state) && !passed.includes(started) ? before[timer] : 0,
    );
    const key = `${stateKey(system, state)} ${ages}`;
    if (!indices.has(key)) {
      indices.set(key, graph.states.push(state) - 1);
      agesOf.push(ages);
      graph.depths.push(depth);
    }
    return { command: move.command, target: indices.get(key)!, marks: passed };
  };
  graph.starts = [...initialSteps(system)].map((step) =>
    edgeOf(
      step,
      timers.map(() => 0),
      0,
    ),
  );
  for (let node = 0; node < graph.states.length; node++) {
    if (node > maxStates) return undefined;
    const state = graph.states[node];
    const steps = [...nextSteps(system, state)];
    const enabled = system.commands.filter((_, command) => isEnabled(system, command, state));
    const edges = new Map<string, ReferenceEdge>();
    for (let ages = agesOf[node]; ;) {
      for (const step of steps) {
        const timer = system.commands[step.move.command]?.timer;
        if (timer !== undefined && ages[timer] < timers[timer].earliest) continue;
        const edge = edgeOf(step, ages, graph.depths[node] + 1);
        edges.set(JSON.stringify(edge), edge);
      }
      const mustMove = enabled.some(
        ({ urgent, timer }) => urgent || (timer !== undefined && ages[timer] >= timers[timer].latest),
      );
      const older = ages.map((age, timer) =>
        evaluate(system, timers[timer].running, state) ? Math.min(oldest[timer], age + tick) : 0,
      );
      if (mustMove || older.join() === ages.join()) break;
      ages = older;
    }
    graph.edges.push([...edges.values()]);
  }
  return graph;
}

/** Whether the graph has a path with these steps, going round the run's loop for ever. */
export function hasPath(system: System, graph: ReferenceGraph, steps: Step[], { loopStart }: Run) {
  const follow = (edges: ReferenceEdge[], { move, state, marks }: Step) =>
    edges.filter(
      (edge) =>
        edge.command === move.command &&
        stateKey(system, graph.states[edge.target]) === stateKey(system, state) &&
        edge.marks.join() === marks.map(({ mark }) => mark).join(),
    );
  const along = (edges: ReferenceEdge[], path: Step[]) =>
    path.reduce((reached, step) => {
      const nodes = [...new Set(reached.map(({ target }) => target))];
      return follow(
        nodes.flatMap((node) => graph.edges[node]),
        step,
      );
    }, edges);
  let reached = along(follow(graph.starts, steps[0]), steps.slice(1));
  for (
    const seen = new Set<string>();
    loopStart !== undefined;
    reached = along(reached, steps.slice(loopStart + 1))
  ) {
    const key = [...new Set(reached.map(({ target }) => target))].sort().join();
    if (seen.has(key)) break;
    seen.add(key);
  }
  return reached.length > 0;
}
