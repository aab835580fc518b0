import { IDLE, type Move, type Run, type System, type Timer } from '../../../system/system';
import type { Budget } from '../../budget';
import { NO_STATE, NO_TIMER, wordsFor } from '../compile/layout';
import { GraphBuilder, IntList, type Graph } from '../graph/graph';
import { Runs } from '../search/runs';
import { StateStore, type TimerBits } from '../search/state-store';
import type { WatchList } from '../search/watch-list';

/** What time can do in a state. Clock 0 is always 0, and clock `i + 1` is the age of `clocks[i].timer`. */
export interface Pace {
  index: number;
  urgent: boolean;
  clocks: { timer: number; binding: boolean }[];
}

/** The group of the outcomes of `start`. */
export const START = 0;
const UNLISTED = -1;

/**
 * A System's states without their clocks, and the steps between them. A state has a group of steps for each of its
 * clocks: those that fire that timer, and for clock 0 those that fire none. The compiled search lists a group only when
 * some zone can take it, so every state, step and passed mark here is possible in time.
 */
export class TimedStates {
  readonly store: StateStore;
  readonly timers: Timer[];
  /** By step. `started` is an index of `timerSets`. */
  readonly steps = {
    group: new IntList(),
    command: new IntList(),
    target: new IntList(),
    started: new IntList(),
  };
  /** By group: its state, and its steps from `first` up to `end`, of which there are none until it is listed. */
  readonly groups = { state: new IntList(), first: new IntList(), end: new IntList() };
  readonly timerSets: number[][] = [];
  private readonly labels = new IntList();
  private readonly labelWords: number;
  /** By state, once its first group is listed. */
  private readonly firstGroups = new IntList();
  private readonly paceIndices = new IntList();
  private readonly paces: Pace[] = [];
  private readonly pacesByKey = new Map<string, Pace>();
  private readonly timerSetIndices = new Map<TimerBits, number>();
  private readonly runs: Runs;
  private listing = START;

  constructor(
    readonly system: System,
    watches: WatchList,
    private readonly budget: Budget,
  ) {
    this.timers = system.timers ?? [];
    this.labelWords = wordsFor(watches.labels.length);
    this.store = new StateStore(system, { ...watches, timers: this.timers });
    this.store.onBatch = (size) => this.record(size);
    this.runs = new Runs(system, this.store);
    this.addGroup(NO_STATE);
    this.makeRoom();
    this.store.emitSteps(NO_STATE);
    this.closeGroup(START, 0);
  }

  get size(): number {
    return this.store.size;
  }

  /** The lists may be twice as long as their contents. */
  get usedBytes(): number {
    const words =
      4 * this.steps.target.length + 3 * this.groups.state.length + this.labels.length + 2 * this.size;
    return this.store.usedBytes + 6 * words;
  }

  /** The group of a state's clock 0, which the groups of its other clocks follow. It is listed on first use. */
  firstGroup(state: number): number {
    if (!this.isDescribed(state)) this.describe(state);
    return this.firstGroups.items[state];
  }

  paceOf(state: number): Pace {
    this.firstGroup(state);
    return this.paces[this.paceIndices.items[state]];
  }

  isDescribed(state: number): boolean {
    return this.firstGroups.items[state] !== UNLISTED;
  }

  isListed(group: number): boolean {
    return this.groups.first.items[group] !== UNLISTED;
  }

  list(group: number, timer: number): void {
    const state = this.groups.state.items[group];
    const first = this.steps.target.length;
    this.listing = group;
    this.store.emitStepsFiring(state, timer);
    this.closeGroup(group, first);
    for (let word = 0; word < this.labelWords; word++)
      this.labels.items[group * this.labelWords + word] = this.store.labelsOf(state, word);
  }

  /** As a state's labels, but only the group's own steps count. */
  labelsOf(group: number, word: number): number {
    return this.labels.items[group * this.labelWords + word];
  }

  /** The run of these steps, of which the first is an outcome of `start`. */
  runOf(steps: number[]): Run {
    const [start, ...moves] = steps.map((step) => this.moveOf(step));
    return { startChoices: start.choices, moves };
  }

  /** Once the search is complete: the graph of the states, with the step of each edge. Not every path is possible in time. */
  graph(): { graph: Graph; steps: Int32Array } {
    const { first, end } = this.groups;
    const { command, target } = this.steps;
    const [builder, steps] = [new GraphBuilder(), new IntList()];
    for (let state = 0; state < this.size; state++) {
      const firstGroup = this.firstGroup(state);
      for (let group = firstGroup; group <= firstGroup + this.paceOf(state).clocks.length; group++) {
        for (let step = first.items[group]; step < end.items[group]; step++) {
          builder.addEdge(state, command.items[step] + 1, target.items[step]);
          steps.push(step);
        }
      }
    }
    const initialCount = new Set(target.items.subarray(0, end.items[START])).size;
    return { graph: builder.finish(this.size, initialCount), steps: steps.view() };
  }

  private moveOf(step: number): Move {
    const group = this.steps.group.items[step];
    const commands = this.steps.command.items;
    let firstOutcome = step;
    while (firstOutcome > this.groups.first.items[group] && commands[firstOutcome - 1] === commands[step])
      firstOutcome--;
    const command = group === START ? IDLE : commands[step];
    return {
      command,
      choices: this.runs.choicesOf(this.groups.state.items[group], command, step - firstOutcome),
    };
  }

  private describe(state: number): void {
    const group = this.addGroup(state);
    this.list(group, NO_TIMER);
    const { urgent, running, binding } = this.store.pace();
    const key = `${urgent} ${running} ${binding}`;
    let pace = this.pacesByKey.get(key);
    if (!pace) {
      const [timers, bound] = [this.timersIn(running), this.timersIn(binding)];
      if (!bound.every((timer) => timers.includes(timer)))
        throw new Error('The System fires a timer that is not running.');
      pace = {
        index: this.paces.length,
        urgent,
        clocks: timers.map((timer) => ({ timer, binding: bound.includes(timer) })),
      };
      this.paces.push(pace);
      this.pacesByKey.set(key, pace);
    }
    for (let clock = 0; clock < pace.clocks.length; clock++) this.addGroup(state);
    this.firstGroups.items[state] = group;
    this.paceIndices.items[state] = pace.index;
  }

  private addGroup(state: number): number {
    this.groups.state.push(state);
    this.groups.first.push(UNLISTED);
    this.groups.end.push(UNLISTED);
    for (let word = 0; word < this.labelWords; word++) this.labels.push(0);
    return this.groups.state.length - 1;
  }

  private closeGroup(group: number, first: number): void {
    this.groups.first.items[group] = first;
    this.groups.end.items[group] = this.steps.target.length;
  }

  private timersIn(bits: TimerBits): number[] {
    return [...this.timers.keys()].filter((timer) => (BigInt(bits) >> BigInt(timer)) & 1n);
  }

  private record(size: number): void {
    const { store, steps, timerSetIndices } = this;
    for (let step = 0; step < size; step++) {
      const started = store.timersStartedBy(step);
      if (!timerSetIndices.has(started))
        timerSetIndices.set(started, this.timerSets.push(this.timersIn(started)) - 1);
      steps.group.push(this.listing);
      steps.command.push(store.commandOf(step));
      steps.target.push(store.targetOf(step));
      steps.started.push(timerSetIndices.get(started)!);
    }
    while (this.firstGroups.length < store.size) {
      this.firstGroups.push(UNLISTED);
      this.paceIndices.push(UNLISTED);
    }
    this.budget.spend(size);
    this.makeRoom();
  }

  private makeRoom(): void {
    this.store.makeRoom(this.budget.memoryBytes);
  }
}
