/**
 * Looks for a run of a network that ends with one of some steps. It takes stubborn sets of the processes that the goal
 * seems to need, and goes on from where the goal seems nearest. So as not to be trapped by a wrong estimate, it puts off a configuration
 * that shows no new pair of processes' places (best-first width search, Lipovetzky and Geffner 2017).
 */
import FlatQueue from 'flatqueue';
import { LimitReached, type Budget } from '../../budget';
import { ConfigurationSet, Transitions, type Configuration } from '../network/configurations';
import type { LocalStep, Network, Start } from '../network/network';
import { Pressure } from '../network/pressure';
import { keepingOverflows } from '../network/provisos';
import { StubbornSets } from '../network/stubborn-sets';
import { Relaxation } from './relaxation';

/** One more message in the inbox that is to overflow outweighs any distance to the next send. */
const PER_FREE_PLACE = 1e3;
const NOTHING_NEW = 1e6;
/** Pairs are remembered by their hash alone. A collision only puts a configuration off. */
const PAIR_BITS = 20;
const BYTES_PER_STATE = 120;

export interface Witness {
  start: Start;
  steps: LocalStep[];
}

class Novelty {
  private readonly seen = new Uint8Array(2 ** PAIR_BITS);

  constructor(private readonly transitions: Transitions) {}

  /** Whether a process that the step has touched has a local state and a head that are new beside some other's. */
  isNew({ process, sends }: LocalStep, at: Configuration, among: Set<number>, level: number): boolean {
    const { heads } = this.transitions;
    const hashOf = (each: number): number =>
      Math.imul(
        Math.imul(Math.imul(each + 1, 0x9e3779b1) ^ at[2 * each], 0x85ebca6b) ^ heads[at[2 * each + 1]],
        0xc2b2ae35,
      );
    let isNew = false;
    for (const touched of [process, ...sends.map(({ to }) => to)].filter((each) => among.has(each))) {
      for (const other of among) {
        const pair = Math.imul(hashOf(touched) + hashOf(other) + level, 0x27d4eb2f) >>> (32 - PAIR_BITS);
        isNew ||= this.seen[pair] === 0;
        this.seen[pair] = 1;
      }
    }
    return isNew;
  }
}

/** Searches for one goal after another. Each also goes on from the runs that were found before. */
export class WitnessSearch {
  private readonly transitions: Transitions;
  private readonly sets: StubbornSets;
  private readonly states: ConfigurationSet;
  private readonly arrivals: (Start | { from: number; step: LocalStep })[] = [];
  private readonly landmarks = new Set<number>();

  constructor(
    readonly network: Network,
    private readonly budget: Budget,
  ) {
    this.transitions = new Transitions(network);
    this.sets = new StubbornSets(this.transitions, new Pressure(this.transitions, budget));
    this.states = new ConfigurationSet(2 * network.processes.length);
    for (const start of network.starts)
      if (start.places) this.landmarks.add(this.add(this.transitions.configurationOf(start.places), start));
  }

  /** The goals all overflow one inbox, or none of them overflows. */
  find(goals: Set<LocalStep>, mostStates: number): Witness | 'large' | undefined {
    const { network, transitions, states, budget } = this;
    const owner = [...goals][0].overflow?.to;
    const fills = ({ sends }: LocalStep): boolean => sends.some(({ to }) => to === owner);
    const relaxation = new Relaxation(transitions, new Set([...goals, ...network.steps.filter(fills)]));
    const room = (at: Configuration): number =>
      owner === undefined ? 0 : network.processes[owner].capacity - transitions.lengths[at[2 * owner + 1]];
    const [open, novelty, movers, seen] = [
      new FlatQueue<number>(),
      new Novelty(transitions),
      new Set<number>(),
      new Set(this.landmarks),
    ];
    const provisos = keepingOverflows((each) => each === owner);
    for (const state of seen) open.push(state, 0);

    for (let left = mostStates + seen.size; open.length > 0 && left > 0; left--) {
      const state = open.pop()!;
      const from = states.read(state);
      budget.spend(relaxation.size / 4 + from.length);
      if (states.neededBytes + transitions.usedBytes + BYTES_PER_STATE * states.size > budget.memoryBytes)
        throw new LimitReached('memory');
      const plan = relaxation.planFrom(from);
      if (!plan) continue;
      for (const mover of plan.movers) movers.add(mover);
      const possible = this.possibleFor(movers, from, owner);
      const last = possible.find((step) => goals.has(step));
      if (last) return this.witnessBy(state, last);
      for (const step of this.sets.choose(
        from,
        possible.filter(({ advances }) => advances),
        provisos,
      )) {
        const to = transitions.perform(step, from.slice());
        const target = this.add(to, { from: state, step });
        if (seen.has(target)) continue;
        const delay = novelty.isNew(step, to, movers, room(to)) ? 0 : NOTHING_NEW;
        // Of two that seem as near, the later has come further.
        open.push(target, delay + PER_FREE_PLACE * room(to) + plan.length + 1 / seen.add(target).size);
      }
    }
    return open.length > 0 ? 'large' : undefined;
  }

  /** The owner of an inbox that holds up a mover becomes one too, unless that inbox is the one to `fill`. */
  private possibleFor(movers: Set<number>, from: Configuration, fill?: number): LocalStep[] {
    const { transitions } = this;
    const possible: LocalStep[] = [];
    for (const mover of movers) {
      for (const step of transitions.stepsOf(mover, from)) {
        if (transitions.isPossible(step, from)) possible.push(step);
        for (const send of step.sends)
          if (!transitions.fits(send, from) && send.to !== fill) movers.add(send.to);
      }
    }
    return possible;
  }

  private add(at: Configuration, arrival: WitnessSearch['arrivals'][number]): number {
    const state = this.states.add(at);
    this.arrivals[state] ??= arrival;
    return state;
  }

  private witnessBy(state: number, last: LocalStep): Witness {
    const steps = [last];
    let arrival = this.arrivals[state];
    for (this.landmarks.add(state); 'step' in arrival; arrival = this.arrivals[arrival.from]) {
      steps.push(arrival.step);
      this.landmarks.add(arrival.from);
    }
    return { start: arrival, steps: steps.reverse() };
  }
}
