import type { Move } from '../../../system/system';
import { LimitReached, type Budget } from '../../budget';
import { findComponents } from '../graph/components';
import { GraphBuilder, IntList } from '../graph/graph';
import { ConfigurationSet, type Configuration, type Transitions } from './configurations';
import type { LocalStep } from './network';
import type { Provisos, StubbornSets } from './stubborn-sets';
import type { Symmetry } from './symmetry';

const NONE = -1;
/** For the lists beside the set of states, and for finding the components. */
const BYTES_PER_STATE = 64;
const BYTES_PER_EDGE = 24;

export interface Reduction {
  transitions: Transitions;
  sets: StubbornSets;
  symmetry: Symmetry;
  provisos: Provisos;
  budget: Budget;
}

export interface Observer {
  /** Called when a step is first seen to be possible. */
  onStep(step: LocalStep, state: number): void;
  onState?(configuration: Configuration, possible: LocalStep[], state: number): void;
  isDone(): boolean;
}

/** A path that the search took for one process of a class, told of another. */
export interface Retelling {
  of: number;
  as: number;
  /** The index of a further step of that process. */
  last?: number;
}

/**
 * Searches breadth first through stubborn sets. No process is put off for ever: from every state, one with all its
 * steps expanded can be reached. So every step that is possible anywhere is seen, and every reachable configuration
 * has a path to one of those visited.
 */
export class ReducedSearch {
  private readonly states: ConfigurationSet;
  private readonly parents = new IntList();
  /** For each expanded state, the part of `targets` that has its successors. */
  private readonly edgesFrom = new IntList();
  private readonly edgesTo = new IntList();
  private readonly targets = new IntList();
  /** For each expanded state, one of its successors, or NONE where nothing was left out. */
  private readonly onward = new IntList();
  private readonly isSeen: Uint8Array;
  private readonly current: Configuration;
  private readonly next: Configuration;

  constructor(
    private readonly reduction: Reduction,
    private readonly starts: Configuration[],
  ) {
    const { processes, stepCount } = reduction.transitions.network;
    this.current = new Int32Array(2 * processes.length);
    this.next = this.current.slice();
    this.states = new ConfigurationSet(this.current.length);
    this.isSeen = new Uint8Array(stepCount);
    for (const start of starts) this.add(start.slice(), NONE);
  }

  get size(): number {
    return this.states.size;
  }

  configurationOf(state: number): Configuration {
    return this.states.read(state);
  }

  /** Says whether it got through, which it does not once the observer is done. */
  run(observer: Observer): boolean {
    for (let first = 0; first < this.size;) {
      for (let state = first; state < this.size; state++) {
        if (observer.isDone()) return false;
        for (const list of [this.edgesFrom, this.edgesTo, this.onward]) list.push(NONE);
        this.expand(state, observer);
      }
      const end = this.size;
      for (const state of this.cyclesOnward(first, end)) this.expand(state);
      first = end;
    }
    return true;
  }

  /** The first state of each strongly connected component that no step leaves, nearest first. */
  terminalStates(): number[] {
    const builder = new GraphBuilder();
    for (let state = 0; state < this.size; state++) {
      for (let edge = this.edgesFrom.items[state]; edge < this.edgesTo.items[state]; edge++)
        builder.addEdge(state, 0, this.targets.items[edge]);
    }
    const graph = builder.finish(this.size, 0);
    const { of, count } = findComponents(graph, {}, this.reduction.budget);
    const isOut = new Uint8Array(count);
    of.forEach((component, state) => {
      for (let edge = graph.firstEdge[state]; edge < graph.firstEdge[state + 1]; edge++)
        if (of[graph.targets[edge]] !== component) isOut[component] = 1;
    });
    const terminal: number[] = [];
    of.forEach((component, state) => {
      if (!isOut[component]) terminal.push(state);
      isOut[component] = 1;
    });
    return terminal;
  }

  /** The number of a start, and the moves from there to the state or to one that is symmetric to it. */
  pathTo(state: number, { of, as, last }: Retelling = { of: 0, as: 0 }): { start: number; moves: Move[] } {
    const { transitions, symmetry } = this.reduction;
    const line: Configuration[] = [];
    for (let at = state; at !== NONE; at = this.parents.items[at]) line.push(this.states.read(at));
    const standsFor = (stored: Configuration, real: Configuration): boolean =>
      symmetry.normalise(real.slice()).every((word, at) => word === stored[at]);
    const origin = line.pop()!;
    const start = this.starts.findIndex((each) => standsFor(origin, each));
    let real = this.starts[start];
    const steps = line.reverse().map((stored) => {
      const step = transitions
        .possibleSteps(real)
        .find((each) => each.advances && standsFor(stored, transitions.after(each, real)))!;
      real = transitions.after(step, real);
      return step;
    });
    const end = line.at(-1) ?? origin;
    const actor = symmetry
      .classOf(of)
      .find((member) => real[2 * member] === end[2 * of] && real[2 * member + 1] === end[2 * of + 1])!;
    const { processes } = transitions.network;
    const swapped = (process: number): number => (process === actor ? as : process === as ? actor : process);
    const moves = steps.map(({ process, index }) => processes[swapped(process)].steps[index].move);
    return { start, moves: last === undefined ? moves : [...moves, processes[as].steps[last].move] };
  }

  private add(configuration: Configuration, parent: number): number {
    const state = this.states.add(this.reduction.symmetry.normalise(configuration));
    if (state === this.parents.length) this.parents.push(parent);
    return state;
  }

  /** Without an observer it expands again, and leaves out nothing. */
  private expand(state: number, observer?: Observer): void {
    const { transitions, sets, provisos, budget } = this.reduction;
    const from = this.states.read(state, this.current);
    const possible: LocalStep[] = [];
    for (let process = 0; 2 * process < from.length; process++) {
      for (const step of transitions.stepsOf(process, from)) {
        if (!transitions.isPossible(step, from)) continue;
        possible.push(step);
        if (!this.isSeen[step.id]) observer?.onStep(step, state);
        this.isSeen[step.id] = 1;
      }
    }
    observer?.onState?.(from, possible, state);
    const advancing = possible.filter(({ advances }) => advances);
    const chosen = observer ? sets.choose(from, advancing, provisos) : advancing;
    let latest = NONE;
    this.edgesFrom.items[state] = this.targets.length;
    for (const step of chosen) {
      const target = this.add(transitions.after(step, from, this.next), state);
      this.targets.push(target);
      latest = Math.max(latest, target);
    }
    this.edgesTo.items[state] = this.targets.length;
    this.onward.items[state] = chosen.length < advancing.length ? latest : NONE;
    budget.spend(from.length + chosen.length);
    const listed = BYTES_PER_STATE * this.size + BYTES_PER_EDGE * this.targets.length;
    if (this.states.neededBytes + transitions.usedBytes + listed > budget.memoryBytes)
      throw new LimitReached('memory');
  }

  /** A state of each cycle that `onward` forms among these. The states before them lead to a full expansion already. */
  private cyclesOnward(first: number, end: number): number[] {
    const walkOf = new Int32Array(end - first).fill(NONE);
    const cycles: number[] = [];
    for (let walk = first; walk < end; walk++) {
      let state = walk;
      for (; state >= first && walkOf[state - first] === NONE; state = this.onward.items[state])
        walkOf[state - first] = walk;
      if (state >= first && walkOf[state - first] === walk) cycles.push(state);
    }
    return cycles;
  }
}
