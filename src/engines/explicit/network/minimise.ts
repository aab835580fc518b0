/**
 * Merges the local states, and the messages to one process, that no run can tell apart: the coarsest bisimulation of the
 * tables. So a dead variable, or data that is only passed on and then compared, no longer multiplies the states. Like
 * steps have the same move, so a run of the result is a run of the System as it stands.
 */
import type { Budget } from '../../budget';
import { HALTED, NO_MESSAGE, withSteps, type LocalStep, type Network, type Process } from './network';

/** A long counter takes a round for each of its values, and gains nothing. */
const MOST_STEP_VISITS = 400_000;

/** What the questions see of a local state. */
export type Observation = (process: number, local: number) => string;

/** For each local state and each message of a process, the first that is like it. */
interface Classes {
  ofStates: number[];
  ofMessages: number[];
}

/** Gives each item the first one that has its key. Says whether that changed any. */
function regroup(classes: number[], keyOf: (item: number) => string): boolean {
  const firsts = new Map<string, number>();
  let isChanged = false;
  classes.forEach((before, item) => {
    const key = `${before} ${keyOf(item)}`;
    if (!firsts.has(key)) firsts.set(key, item);
    classes[item] = firsts.get(key)!;
    isChanged ||= classes[item] !== before;
  });
  return isChanged;
}

function numberer(): (key: string) => number {
  const numbers = new Map<string, number>();
  return (key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
}

/** All of a step but its choices, its target and the messages that it sends. */
function effectOf({ move, takes, readsHead, overflow, sends, marks }: LocalStep): string {
  return `${move.command} ${takes} ${readsHead} ${overflow?.to} ${overflow?.ahead} ${sends.map(({ to }) => to)} ${marks}`;
}

function coarsestClasses(network: Network, observe: Observation, budget: Budget): Classes[] | undefined {
  const { processes, steps } = network;
  const labelOf = numberer();
  const labels = steps.map((step) => labelOf(`${effectOf(step)} ${step.move.choices}`));
  const classes = processes.map(({ states, stepsAt }, process): Classes => {
    const ofStates = states.map(() => 0);
    regroup(ofStates, (local) => observe(process, local));
    const firstMessage = stepsAt[0]?.findIndex((some, head) => some && head !== NO_MESSAGE);
    return { ofStates, ofMessages: stepsAt[0]?.map((_, head) => head && firstMessage) ?? [] };
  });
  const senders = processes.map(() => new Set<number>());
  for (const { process, sends } of steps) for (const { to } of sends) senders[to].add(process);

  const signatureOf = ({ id, process, target, sends }: LocalStep): string => {
    let signature = `${labels[id]} ${classes[process].ofStates[target]}`;
    for (const { to, message } of sends) signature += ` ${classes[to].ofMessages[message]}`;
    return signature;
  };
  // Receivers come first where the flow of messages follows the order of the processes.
  const unstable = new Set([...processes.keys()].reverse());
  let visits = 0;
  for (const process of unstable) {
    unstable.delete(process);
    const { stepsAt, steps: own }: Process = processes[process];
    budget.spend(own.length);
    if ((visits += own.length) > MOST_STEP_VISITS) return undefined;
    const cellOf = numberer();
    const cells = stepsAt.map((row) => row.map((some) => cellOf(some.map(signatureOf).join())));
    if (regroup(classes[process].ofStates, (local) => cells[local].join())) unstable.add(process);
    const column = (head: number): string => cells.map((row) => row[head]).join();
    if (regroup(classes[process].ofMessages, column))
      for (const sender of senders[process]) unstable.add(sender);
  }
  return classes;
}

export function minimised(network: Network, observe: Observation, budget: Budget): Network {
  const classes = coarsestClasses(network, observe, budget);
  if (!classes) return network;
  const kept = new Map<string, LocalStep>();
  for (const step of network.steps) {
    const { source, head } = step;
    const { ofStates, ofMessages } = classes[step.process];
    if (ofStates[source] !== source || ofMessages[head] !== head) continue;
    const target = step.target === HALTED ? HALTED : ofStates[step.target];
    const sends = step.sends.map((send) => ({ ...send, message: classes[send.to].ofMessages[send.message] }));
    // Of the choices that now lead to the same, one is enough.
    const key = `${source} ${head} ${target} ${sends.map(({ message }) => message)} ${effectOf(step)}`;
    if (!kept.has(key)) kept.set(key, { ...step, target, sends });
  }
  const starts = network.starts.map((start) => ({
    ...start,
    places: start.places?.map(({ local, messages }, process) => ({
      local: classes[process].ofStates[local],
      messages: messages.map((message) => classes[process].ofMessages[message]),
    })),
  }));
  return withSteps({ ...network, starts }, [...kept.values()]);
}
