/**
 * Looks for failures where there are too many states to visit. It only chooses which stored state is expanded next:
 * the compiled search notes the failures, as always, and nothing is ever concluded from finding none.
 *
 * It prefers states that come nearer than any before to a condition that was never true, and then those in which a
 * variable has a new value. Between these it makes random dives, in each of which some objects are much the slower.
 */
import type { Valuation } from '../../../system/interpreter';
import type { System } from '../../../system/system';
import { not, variablesIn, type Term } from '../../../system/term';
import type { Budget } from '../../budget';
import { NO_STATE } from '../compile/layout';
import type { StateStore } from '../search/state-store';
import { conditionsOf, distanceTo } from './distance';

/** A small System gets its shortest runs, also where a busy machine has cut the full search short. */
const BREADTH_FIRST_STATES = 2000;
/** So many states are expanded in one way before the other has its turn. */
const TURN = 32;
/** A step of a dive rates no successors, and is much the cheaper. */
const DIVING_TURN = 256;
const SHORTEST_DIVE = 16;
const STEPS_BETWEEN_RATINGS = 16;
const LONGEST_DIVE = 2048;
/** Within a dive, one object may be so many times as likely to move as another. */
const SPEED_RANGE = 1000;
const SLOWEST = 1e-6;

interface Target {
  term: Term;
  nearest: number;
}

export class DirectedSearch {
  /** For each variable, the conditions that read it. */
  private readonly targets: Target[][];
  private readonly seenValues: Set<number>[];
  private readonly nearer: number[] = [];
  private readonly novel: number[] = [];
  private readonly taken = new Set<number>();
  /** The states that were ever in one of the two lists, or that followed a command taken for the first time. */
  private readonly landmarks: number[] = [];
  private readonly expanded = new Set<number>();
  private steps: { command: number; target: number }[] = [];
  private dive = {
    state: NO_STATE,
    stepsLeft: 0,
    speeds: new Map<unknown, number>(),
    isByOwner: false,
    count: 0,
  };
  private seed = 1;

  constructor(
    private readonly system: System,
    private readonly store: StateStore,
    invariants: Term[],
    private readonly budget: Budget,
  ) {
    this.targets = system.variables.map(() => []);
    this.seenValues = system.variables.map(() => new Set());
    for (const term of [...invariants.map(not), ...conditionsOf(system)]) {
      const target = { term, nearest: Infinity };
      for (const variable of variablesIn(term)) this.targets[variable].push(target);
    }
  }

  /** Ends when `isDone` says so or no state is left, or with the limit that the budget throws. */
  run(isDone: () => boolean): void {
    const { store, budget, nearer, novel } = this;
    store.onBatch = (size) => {
      for (let step = 0; step < size; step++)
        this.steps.push({ command: store.commandOf(step), target: store.targetOf(step) });
      budget.states = store.size;
      budget.spend(8 * size);
      store.makeRoom(budget.memoryBytes);
    };
    store.makeRoom(budget.memoryBytes);
    this.survey(NO_STATE);
    const starts = this.steps.map(({ target }) => target);
    while (store.size < BREADTH_FIRST_STATES) if (!store.advance()) return;
    // This flushes the steps that are left in the batch.
    this.expand(starts[0]);
    while (!isDone()) {
      budget.spend(this.system.variables.length);
      for (let turn = 0; turn < TURN && nearer.length + novel.length > 0; turn++) {
        const state = (nearer.shift() ?? novel.shift())!;
        if (!this.expanded.has(state)) this.survey(state);
      }
      for (let turn = 0; turn < DIVING_TURN; turn++) {
        if (this.dive.stepsLeft === 0) this.beginDive(starts);
        this.diveOn();
      }
    }
  }

  /** The same numbers each time, so that a check repeats. */
  private random(): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return this.seed / 2 ** 32;
  }

  private expand(state: number): void {
    this.steps = [];
    this.store.emitSteps(state);
    for (const { command, target } of this.steps) {
      if (!this.taken.has(command)) this.landmarks.push(target);
      this.taken.add(command);
    }
  }

  /** Expands a state, and rates each successor. */
  private survey(state: number): void {
    this.expanded.add(state);
    this.expand(state);
    const before = state === NO_STATE ? [] : this.store.valuationOf(state);
    for (const { target } of this.steps) if (!this.expanded.has(target)) this.rate(target, before);
  }

  private rate(state: number, before: Valuation): void {
    const values = this.store.valuationOf(state);
    const affected = new Set<Target>();
    let [isNearer, isNovel] = [false, false];
    values.forEach((value, variable) => {
      if (value === before[variable]) return;
      isNovel ||= !this.seenValues[variable].has(value);
      this.seenValues[variable].add(value);
      for (const target of this.targets[variable]) if (target.nearest > 0) affected.add(target);
    });
    this.budget.spend(values.length / 4 + 8 * affected.size);
    for (const target of affected) {
      const distance = distanceTo(this.system, target.term, values);
      if (distance < target.nearest) [target.nearest, isNearer] = [distance, true];
    }
    if (!isNearer && !isNovel) return;
    (isNearer ? this.nearer : this.novel).push(state);
    this.landmarks.push(state);
  }

  /** Lengths follow the ruler sequence, so that each gets the same share of the time. */
  private beginDive(starts: number[]): void {
    const count = this.dive.count + 1;
    const origins = this.random() < 0.5 && this.landmarks.length > 0 ? this.landmarks : starts;
    // The latest landmarks are the likeliest to have something new beyond them.
    const state = origins.at(-Math.ceil(origins.length ** this.random() - this.random()))!;
    const stepsLeft = Math.min(
      LONGEST_DIVE,
      Math.max(SHORTEST_DIVE, this.system.commands.length) * (count & -count),
    );
    this.dive = { state, stepsLeft, speeds: new Map(), isByOwner: this.random() < 0.5, count };
  }

  /** Every second dive gives speeds to single commands, and slows each down as it is taken, so as to leave loops. */
  private diveOn(): void {
    const { dive } = this;
    const { state, speeds, isByOwner } = dive;
    this.expand(state);
    let total = 0;
    let chosen: unknown;
    for (const { command, target } of this.steps) {
      if (target === state) continue;
      const mover = (isByOwner && this.system.commands[command]?.owner) || command;
      if (!speeds.has(mover)) speeds.set(mover, SPEED_RANGE ** this.random());
      total += speeds.get(mover)!;
      if (this.random() * total < speeds.get(mover)!) [dive.state, chosen] = [target, mover];
    }
    if (!isByOwner) speeds.set(chosen, Math.max(SLOWEST, speeds.get(chosen)! / SPEED_RANGE));
    dive.stepsLeft = dive.state === state ? 0 : dive.stepsLeft - 1;
    if (dive.stepsLeft % STEPS_BETWEEN_RATINGS === 0) this.rate(dive.state, []);
  }
}
