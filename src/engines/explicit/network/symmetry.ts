/** Finds processes that can change places: they have the same table, and all others treat them alike. */
import type { Configuration } from './configurations';
import type { LocalStep, Network } from './network';

/** What the questions see of a process. Undefined where one of them tells it from all others. */
export type Appearance = (process: number) => unknown;

function tableOf({ processes, starts }: Network, process: number): unknown {
  const { capacity, steps, states } = processes[process];
  const address = (to?: number): number | undefined => (to === process ? -1 : to);
  return [
    capacity,
    states.length,
    starts[0].places?.[process],
    steps.map(({ source, head, target, takes, readsHead, sends, overflow }) => [
      [source, head, target, takes, readsHead, address(overflow?.to), overflow?.ahead],
      sends.map(({ to, message, ahead }) => [address(to), message, ahead]),
    ]),
  ];
}

function sentTo(receiver: number, { sends }: LocalStep): string {
  return sends.flatMap(({ to, message }) => (to === receiver ? message : [])).join();
}

/** A step that overflows stops half way through its sends, so those are left to `classesBrokenBy`. */
function treatmentOf({ steps }: Network, process: number): unknown {
  return steps
    .filter(
      (step) => step.process !== process && !step.overflow && step.sends.some(({ to }) => to === process),
    )
    .map((step) => [step.id, sentTo(process, step)]);
}

export class Symmetry {
  /** Each has two or more processes. */
  private readonly classes: number[][];
  private readonly classByProcess: number[][];

  constructor(network?: Network, appearance: Appearance = () => undefined) {
    const processes = network?.starts.length === 1 ? network.processes : [];
    const alike = new Map<string, number[]>();
    for (const process of processes.keys()) {
      const seen = appearance(process);
      if (seen === undefined) continue;
      const key = JSON.stringify([seen, tableOf(network!, process), treatmentOf(network!, process)]);
      alike.set(key, [...(alike.get(key) ?? []), process]);
    }
    this.classes = [...alike.values()].filter((members) => members.length > 1);
    this.classByProcess = [];
    for (const members of this.classes) for (const member of members) this.classByProcess[member] = members;
  }

  classOf(process: number): number[] {
    return this.classByProcess[process] ?? [process];
  }

  /** The classes that are false if this step is possible anywhere, since it overflows with only some members served. */
  classesBrokenBy(step: LocalStep): number[][] {
    const { overflow, process } = step;
    if (!overflow) return [];
    const isUneven = (members: number[]): boolean =>
      !members.includes(process) && new Set(members.map((member) => sentTo(member, step))).size > 1;
    return this.classes.filter((members) => members.includes(overflow.to) || isUneven(members));
  }

  /** For each process of the normalised configuration, the one of this configuration that it stands for. */
  originals(configuration: Configuration): number[] {
    const originals = [...Array(configuration.length / 2).keys()];
    for (const members of this.classes) {
      const sorted = members.toSorted(
        (a, b) =>
          configuration[2 * a] - configuration[2 * b] || configuration[2 * a + 1] - configuration[2 * b + 1],
      );
      members.forEach((member, place) => (originals[member] = sorted[place]));
    }
    return originals;
  }

  /** Sorts the members of each class in place, which gives one configuration for all that differ only so. */
  normalise(configuration: Configuration): Configuration {
    for (const members of this.classes) {
      for (let sorted = 1; sorted < members.length; sorted++) {
        const local = configuration[2 * members[sorted]];
        const contents = configuration[2 * members[sorted] + 1];
        let place = sorted;
        for (; place > 0; place--) {
          const before = 2 * members[place - 1];
          if ((configuration[before] - local || configuration[before + 1] - contents) <= 0) break;
          configuration[2 * members[place]] = configuration[before];
          configuration[2 * members[place] + 1] = configuration[before + 1];
        }
        configuration[2 * members[place]] = local;
        configuration[2 * members[place] + 1] = contents;
      }
    }
    return configuration;
  }
}
