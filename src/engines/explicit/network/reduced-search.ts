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
const BYTES_PER_ARRIVAL = 12;
/** Steps that follow without a choice may go round for ever. */
const LONGEST_EDGE = 64;

export interface Reduction {
  transitions: Transitions;
  sets: StubbornSets;
  symmetry: Symmetry;
  provisos: Provisos;
  /** Whether nothing that the observer looks for can follow a configuration. The search ends there. */
  isBeyond?: (at: Configuration) => boolean;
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
  /** The ids of the steps from each state's parent to it, and where those of each state end. */
  private readonly arrivals = new IntList();
  private readonly arrivalEnds = new IntList();
  /** For each state that has no parent, the number of a start. */
  private readonly origins: number[] = [];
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
    const { processes, steps } = reduction.transitions.network;
    this.current = new Int32Array(2 * processes.length);
    this.next = this.current.slice();
    this.states = new ConfigurationSet(this.current.length);
    this.isSeen = new Uint8Array(steps.length);
    starts.forEach((start, index) => (this.origins[this.add(start.slice(), NONE)] = index));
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
  pathTo(state: number, retelling?: Retelling): { start: number; moves: Move[] } {
    const { transitions, symmetry } = this.reduction;
    const { processes, steps: byId } = transitions.network;
    const line: number[] = [];
    let root = state;
    for (; this.parents.items[root] !== NONE; root = this.parents.items[root]) line.push(root);
    const start = this.origins[root];
    const real = this.starts[start].slice();
    const steps = line.reverse().flatMap((reached) => {
      const originals = symmetry.originals(real);
      const ids = this.arrivals.items.subarray(
        this.arrivalEnds.items[reached - 1],
        this.arrivalEnds.items[reached],
      );
      const taken = Array.from(ids, (id) => processes[originals[byId[id].process]].steps[byId[id].index]);
      for (const step of taken) transitions.perform(step, real);
      return taken;
    });
    if (!retelling) return { start, moves: steps.map(({ move }) => move) };
    const { of, as, last } = retelling;
    const actor = symmetry.originals(real)[of];
    const swapped = (process: number): number => (process === actor ? as : process === as ? actor : process);
    const moves = steps.map(({ process, index }) => processes[swapped(process)].steps[index].move);
    return { start, moves: last === undefined ? moves : [...moves, processes[as].steps[last].move] };
  }

  private add(configuration: Configuration, parent: number): number {
    const state = this.states.add(this.reduction.symmetry.normalise(configuration));
    if (state === this.parents.length) {
      this.parents.push(parent);
      this.arrivalEnds.push(this.arrivals.length);
    }
    this.arrivals.length = this.arrivalEnds.items[this.size - 1];
    return state;
  }

  /** Takes a step, and then those that it leads to and that leave no choice. The states between need no storing. */
  private follow(first: LocalStep, at: Configuration): Configuration {
    const { transitions, sets, provisos, budget } = this.reduction;
    const stirred: number[] = [];
    let length = 0;
    for (let step: LocalStep | undefined = first; step;) {
      transitions.perform(step, at);
      this.arrivals.push(step.id);
      if (++length === LONGEST_EDGE) break;
      for (const { to } of step.sends) if (stirred.at(-1) !== to) stirred.push(to);
      stirred.push(step.process);
      for (step = undefined; !step && stirred.length > 0;) {
        step = sets.soleStep(stirred.pop()!, at, provisos);
        if (step && this.hasUnseenStep(step.process, at)) step = undefined;
      }
    }
    budget.spend(length);
    return at;
  }

  /** If not, the observer has met the process in this local state already. */
  private hasUnseenStep(process: number, at: Configuration): boolean {
    const { transitions } = this.reduction;
    for (const step of transitions.stepsOf(process, at))
      if (!this.isSeen[step.id] && transitions.isPossible(step, at)) return true;
    return false;
  }

  /** Without an observer it expands again, and leaves out nothing. */
  private expand(state: number, observer?: Observer): void {
    const { transitions, sets, provisos, budget, isBeyond } = this.reduction;
    const from = this.states.read(state, this.current);
    const possible = transitions.possibleSteps(from);
    for (const step of possible) {
      if (!this.isSeen[step.id]) observer?.onStep(step, state);
      this.isSeen[step.id] = 1;
    }
    observer?.onState?.(from, possible, state);
    const advancing = isBeyond?.(from) ? [] : possible.filter(({ advances }) => advances);
    const chosen = observer ? sets.choose(from, advancing, provisos) : advancing;
    let latest = NONE;
    this.edgesFrom.items[state] = this.targets.length;
    for (const step of chosen) {
      this.next.set(from);
      const target = this.add(this.follow(step, this.next), state);
      this.targets.push(target);
      latest = Math.max(latest, target);
    }
    this.edgesTo.items[state] = this.targets.length;
    this.onward.items[state] = chosen.length < advancing.length ? latest : NONE;
    budget.spend(from.length + chosen.length);
    const listed =
      BYTES_PER_STATE * this.size +
      BYTES_PER_EDGE * this.targets.length +
      BYTES_PER_ARRIVAL * this.arrivals.length;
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
