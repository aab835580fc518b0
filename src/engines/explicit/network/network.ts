/**
 * A System as communicating finite-state machines. Each process is tabulated by itself, under every message that may
 * reach it in any order, so its table holds all its real steps and perhaps some more.
 */
import { initialSteps, type Step, type Valuation } from '../../../system/interpreter';
import type { Move, System } from '../../../system/system';
import type { Budget } from '../../budget';
import { findComponents } from '../graph/components';
import { GraphBuilder } from '../graph/graph';
import { LocalExecution, type Outcome, type Place } from './local-execution';
import { NotReducible, partition, type Part, type Partition } from './partition';

const MOST_STARTS = 256;
/** Tables that are larger come from data, which the reductions do nothing about. */
const MOST_STEPS = 40_000;
const MOST_TRIALS = 1_000_000;

/** The head of an empty inbox. */
export const NO_MESSAGE = 0;
/** The target of a step after which nothing more happens. */
export const HALTED = -1;

export interface LocalStep extends Pick<Outcome, 'takes' | 'overflow' | 'marks'> {
  /** Its number in the network, and in its process. */
  id: number;
  index: number;
  process: number;
  move: Move;
  source: number;
  /** Whether it is possible only with this `head`. If not, it stands under every head. */
  readsHead: boolean;
  head: number;
  target: number;
  sends: (Place & { message: number })[];
  /** It neither halts nor leaves all as it was. */
  advances: boolean;
}

export interface Process extends Part {
  capacity: number;
  /** For each local state, the values of the variables. */
  states: number[][];
  steps: LocalStep[];
  /** By local state and head. */
  stepsAt: LocalStep[][][];
}

export interface Start extends Step {
  /** For each process, its local state and the messages in its inbox. Undefined when `start` halts. */
  places?: { local: number; messages: number[] }[];
}

export interface Network extends Omit<Partition, 'parts'> {
  system: System;
  processes: Process[];
  starts: Start[];
  /** By their ids. */
  steps: LocalStep[];
  messageCount: number;
  /** The constants have their values, and the halting flag is clear. */
  base: Valuation;
}

function advances({
  source,
  target,
  takes,
  sends,
}: Pick<LocalStep, 'source' | 'target' | 'takes' | 'sends'>): boolean {
  return target !== HALTED && (target !== source || takes || sends.length > 0);
}

/** Numbers lists of values in the order in which they are met. */
class Numbering {
  private readonly numbers = new Map<string, number>();

  constructor(readonly items: number[][] = []) {}

  of(item: number[]): number {
    const key = item.join();
    if (!this.numbers.has(key)) this.numbers.set(key, this.items.push(item) - 1);
    return this.numbers.get(key)!;
  }
}

class Tabulation {
  readonly processes: Process[];
  readonly messages = new Numbering([[]]);
  readonly steps: LocalStep[] = [];
  private trials = 0;
  private readonly locals: Numbering[];
  private readonly executions: LocalExecution[];
  private readonly heads: Set<number>[];
  /** By process and local state: the commands that look at the inbox there. */
  private readonly listening: number[][][];

  constructor(system: System, split: Partition, base: Valuation) {
    this.locals = split.parts.map(() => new Numbering());
    this.heads = split.parts.map(() => new Set([NO_MESSAGE]));
    this.listening = split.parts.map(() => []);
    this.executions = split.parts.map((_, process) => new LocalExecution(system, split, process, base));
    this.processes = split.parts.map((part, process) => ({
      ...part,
      capacity: part.inbox?.slots.length ?? 0,
      states: this.locals[process].items,
      steps: [],
      stepsAt: [],
    }));
  }

  placesIn(state: Valuation): Start['places'] {
    const valuesOf = (variables: number[]): number[] => variables.map((variable) => state[variable]);
    return this.processes.map(({ variables, inbox }, process) => ({
      local: this.locals[process].of(valuesOf(variables)),
      messages:
        inbox?.slots.slice(0, state[inbox.length]).map((slot) => this.post(process, valuesOf(slot))) ?? [],
    }));
  }

  /** A message counts from the round after it was first sent, so that like processes get like numbers. */
  complete(budget: Budget): void {
    const known = (): number => this.heads.reduce((sum, { size }) => sum + size, 0);
    for (let before = 0; before < known();) {
      before = known();
      const offered = this.heads.map((heads) => [...heads]);
      this.processes.forEach(({ states, stepsAt }, process) => {
        for (let local = 0; local < states.length; local++) {
          for (const head of offered[process])
            (stepsAt[local] ??= [])[head] ??= this.stepsFrom(process, local, head, budget);
        }
      });
    }
  }

  private post(to: number, entry: number[]): number {
    const message = this.messages.of(entry);
    this.heads[to].add(message);
    return message;
  }

  /** The empty inbox comes first, and tells which commands are worth trying under the other heads. */
  private stepsFrom(process: number, source: number, head: number, budget: Budget): LocalStep[] {
    const { states, steps, stepsAt } = this.processes[process];
    const listening = (this.listening[process][source] ??= []);
    const commands = head === NO_MESSAGE ? this.processes[process].commands : listening;
    const entry = head === NO_MESSAGE ? undefined : this.messages.items[head];
    const first = steps.length;
    budget.spend(10 * commands.length);
    if ((this.trials += commands.length) > MOST_TRIALS) throw new NotReducible();
    for (const command of commands) {
      const execution = this.executions[process];
      const outcomes = execution.outcomes(command, states[source], entry, MOST_STEPS - this.steps.length);
      const readsHead = head !== NO_MESSAGE || execution.hasReadHead;
      if (readsHead && head === NO_MESSAGE) listening.push(command);
      for (const outcome of outcomes) {
        const { choices, after, takes, overflow, marks } = outcome;
        const target = after ? this.locals[process].of(after) : HALTED;
        const sends = outcome.sends.map(({ to, ahead, entry }) => ({
          to,
          ahead,
          message: this.post(to, entry),
        }));
        steps.push({
          id: this.steps.length,
          index: steps.length,
          process,
          move: { command, choices },
          source,
          head,
          target,
          takes,
          readsHead,
          sends,
          overflow,
          marks,
          advances: advances({ source, target, takes, sends }),
        });
        this.steps.push(steps.at(-1)!);
      }
    }
    const deaf = head === NO_MESSAGE ? [] : stepsAt[source][NO_MESSAGE].filter(({ readsHead }) => !readsHead);
    return [...steps.slice(first), ...deaf];
  }
}

/** The outcomes of `start`, and the processes. */
export function splitOf(system: System): { first: Step[]; split: Partition } {
  const first: Step[] = [];
  for (const step of initialSteps(system)) if (first.push(step) > MOST_STARTS) throw new NotReducible();
  const states = first.map(({ state }) => state);
  return { first, split: partition(system, states) };
}

/** Throws NotReducible where the System is no such network. */
export function networkOf(system: System, budget: Budget): Network {
  const { first, split } = splitOf(system);
  const { halt, constants } = split;
  const base = first[0].state.map((value, variable) => (constants.has(variable) ? value : 0));
  const tables = new Tabulation(system, split, base);
  const starts = first.map((step) =>
    halt !== undefined && step.state[halt] ? step : { ...step, places: tables.placesIn(step.state) },
  );
  tables.complete(budget);
  const { processes, steps, messages } = tables;
  return { system, processes, starts, halt, constants, base, steps, messageCount: messages.items.length };
}

/** The network with these steps in its tables instead. They are numbered afresh, in their order. */
export function withSteps(network: Network, given: LocalStep[]): Network {
  const heads = network.processes.map(() => new Set([NO_MESSAGE]));
  for (const { places = [] } of network.starts)
    places.forEach(({ messages }, process) => messages.forEach((message) => heads[process].add(message)));
  for (const { sends } of given) for (const { to, message } of sends) heads[to].add(message);
  const processes = network.processes.map((each): Process => ({
    ...each,
    steps: [],
    stepsAt: each.states.map(() => []),
  }));
  const steps = given.map((original, id) => {
    const { steps: own, stepsAt } = processes[original.process];
    const step = { ...original, id, index: own.length, advances: advances(original) };
    own.push(step);
    for (const head of step.readsHead ? [step.head] : heads[step.process])
      (stepsAt[step.source][head] ??= []).push(step);
    return step;
  });
  return { ...network, processes, steps };
}

/** The local states from which some steps of one process lead to one of these, which are among them. */
export function statesLeadingTo(locals: Iterable<number>, steps: LocalStep[]): Set<number> {
  const sources: number[][] = [];
  for (const { source, target } of steps) if (target !== HALTED) (sources[target] ??= []).push(source);
  const leading = new Set(locals);
  for (const local of leading) for (const source of sources[local] ?? []) leading.add(source);
  return leading;
}

/** Those of some steps of a process that lie on a cycle of such steps. */
export function stepsOnCycles({ states }: Process, steps: LocalStep[], budget: Budget): LocalStep[] {
  const edges = steps.filter(({ target }) => target !== HALTED).sort((a, b) => a.source - b.source);
  const builder = new GraphBuilder();
  for (const { source, target } of edges) builder.addEdge(source, 0, target);
  const { of } = findComponents(builder.finish(states.length, 0), {}, budget);
  return edges.filter(({ source, target }) => of[source] === of[target]);
}
