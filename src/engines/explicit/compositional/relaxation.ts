/**
 * Estimates how many steps a network needs before one of some goals can be taken, as planners do (the additive heuristic
 * of Bonet and Geffner 2001): as if no step used up its local state or its message, and inboxes had no order.
 */
import FlatQueue from 'flatqueue';
import type { Configuration, Transitions } from '../network/configurations';
import { HALTED, NO_MESSAGE, type LocalStep } from '../network/network';

/** Steps that need and give the same facts are one action. */
interface Action {
  process: number;
  needs: number[];
  gives: number[];
}

export interface Plan {
  length: number;
  /** The processes that take its steps. */
  movers: Set<number>;
}

const GIVEN = -1;

export class Relaxation {
  private readonly firstFacts: number[] = [];
  /** For each fact, the actions that need it. The last fact is the goal. */
  private readonly users: number[][];
  private readonly actions: Action[];
  private readonly costs: Float64Array;
  /** For each fact, the action that gives it most cheaply. */
  private readonly givers: Int32Array;
  private readonly missing: Uint8Array;
  private readonly queue = new FlatQueue<number>();

  constructor(
    private readonly transitions: Transitions,
    goals: Set<LocalStep>,
  ) {
    const { processes, steps, messageCount } = transitions.network;
    let facts = 0;
    for (const { states } of processes) facts += (this.firstFacts.push(facts), messageCount + states.length);
    const actions = new Map<string, Action>();
    for (const step of steps) {
      const { process, source, target, head, sends } = step;
      const needs = [
        this.stateFact(process, source),
        ...(head === NO_MESSAGE ? [] : [this.firstFacts[process] + head]),
      ];
      const gives = goals.has(step)
        ? [facts]
        : target === HALTED
          ? []
          : [
              this.stateFact(process, target),
              ...sends.map(({ to, message }) => this.firstFacts[to] + message),
            ];
      if (gives.some((fact) => !needs.includes(fact)))
        actions.set(`${needs} ${gives}`, { process, needs, gives });
    }
    this.actions = [...actions.values()];
    this.users = Array.from({ length: facts + 1 }, () => []);
    this.actions.forEach(({ needs }, action) => needs.forEach((fact) => this.users[fact].push(action)));
    this.costs = new Float64Array(facts + 1);
    this.givers = new Int32Array(facts + 1);
    this.missing = new Uint8Array(this.actions.length);
  }

  get size(): number {
    return this.actions.length;
  }

  /** Undefined only where no goal can be reached. */
  planFrom(from: Configuration): Plan | undefined {
    const { transitions, costs, missing, queue, actions, users, firstFacts } = this;
    costs.fill(Infinity);
    queue.clear();
    for (let action = 0; action < actions.length; action++) missing[action] = actions[action].needs.length;
    for (let process = 0; process < firstFacts.length; process++) {
      this.reach(this.stateFact(process, from[2 * process]), 0, GIVEN);
      let ahead = 0;
      for (const message of transitions.messagesIn(process, from))
        this.reach(firstFacts[process] + message, ahead++, GIVEN);
    }
    while (queue.length > 0) {
      const [cost, fact] = [queue.peekValue()!, queue.pop()!];
      if (fact === costs.length - 1) return { length: cost, movers: this.moversFor(fact) };
      if (cost > costs[fact]) continue;
      for (const action of users[fact]) {
        if (--missing[action] > 0) continue;
        const { needs, gives } = actions[action];
        const total = 1 + costs[needs[0]] + (needs.length > 1 ? costs[needs[1]] : 0);
        for (const given of gives) this.reach(given, total, action);
      }
    }
    return undefined;
  }

  private moversFor(goal: number): Set<number> {
    const [facts, movers] = [new Set([goal]), new Set<number>()];
    for (const fact of facts) {
      if (this.givers[fact] === GIVEN) continue;
      const { process, needs } = this.actions[this.givers[fact]];
      movers.add(process);
      for (const needed of needs) facts.add(needed);
    }
    return movers;
  }

  private stateFact(process: number, local: number): number {
    return this.firstFacts[process] + this.transitions.network.messageCount + local;
  }

  private reach(fact: number, cost: number, giver: number): void {
    if (cost >= this.costs[fact]) return;
    this.costs[fact] = cost;
    this.givers[fact] = giver;
    this.queue.push(fact, cost);
  }
}
