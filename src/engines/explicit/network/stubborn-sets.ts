/**
 * Stubborn sets (Valmari 1990), of whole processes. Whatever the processes outside a set do, those inside gain and lose
 * no step, and their steps commute with it. So taking the steps inside first loses no step and no deadlock.
 */
import type { Configuration, Transitions } from './configurations';
import { NO_MESSAGE, statesLeadingTo, type LocalStep, type Process } from './network';
import type { Pressure } from './pressure';

/** What the questions need kept, beyond the steps. */
export interface Provisos {
  /** Whether it is still open if the inbox of this process can overflow. A take that comes early could hide that. */
  watchesOverflow(owner: number): boolean;
  /** Whether a set may rest on this step, which shows that no deadlock lies ahead while it is not taken. */
  isKey(step: LocalStep): boolean;
  /** The processes that some condition reads together, and whether a step changes what it reads. */
  observed: number[];
  isVisible(step: LocalStep): boolean;
}

interface Sender {
  process: number;
  /** 1 for each local state from which it can come to send. */
  maySend: Uint8Array;
}

function sendersOf(processes: Process[]): Sender[][] {
  const senders = processes.map((): Sender[] => []);
  processes.forEach(({ states, steps }, process) => {
    const sending = new Map<number, Set<number>>();
    for (const { source, sends, overflow } of steps) {
      for (const { to } of overflow ? [...sends, overflow] : sends)
        sending.set(to, (sending.get(to) ?? new Set<number>()).add(source));
    }
    for (const [to, sources] of sending) {
      const locals = statesLeadingTo(sources, steps);
      senders[to].push({
        process,
        maySend: Uint8Array.from(states, (_, local) => Number(locals.has(local))),
      });
    }
  });
  return senders;
}

export class StubbornSets {
  private readonly senders: Sender[][];
  /** For each process, 1 for the local states in which what it can do depends on its inbox. */
  private readonly listening: Uint8Array[];
  /** Whether a process has a step that the arrival of a message can disable. */
  private readonly wantsSilence: boolean[];
  // Scratch space for `choose`, by process. A stamp says for which configuration, or for which set, an entry holds.
  private readonly needs: number[][];
  private readonly needStamps: Float64Array;
  private readonly memberStamps: Float64Array;
  private readonly seedStamps: Float64Array;
  private readonly counts: Int32Array;
  private readonly members: Int32Array;
  private stamp = 0;

  constructor(
    private readonly transitions: Transitions,
    private readonly pressure: Pressure,
  ) {
    const { processes } = transitions.network;
    const reading = processes.map(({ steps }) => steps.filter(({ readsHead }) => readsHead));
    this.senders = sendersOf(processes);
    this.listening = processes.map(({ states }) => new Uint8Array(states.length));
    for (const { process, source } of reading.flat()) this.listening[process][source] = 1;
    this.wantsSilence = reading.map((steps) => steps.some(({ head }) => head === NO_MESSAGE));
    this.needs = processes.map(() => []);
    [this.needStamps, this.memberStamps, this.seedStamps] = [0, 0, 0].map(
      () => new Float64Array(processes.length),
    );
    [this.counts, this.members] = [0, 0].map(() => new Int32Array(processes.length));
  }

  /** Of the possible steps that advance, those of the smallest set that is found. */
  choose(from: Configuration, advancing: LocalStep[], provisos: Provisos): LocalStep[] {
    const { counts, members, needs, needStamps, memberStamps } = this;
    counts.fill(0);
    for (const { process } of advancing) counts[process]++;
    const now = ++this.stamp;
    let best = advancing;
    let tried = -1;
    for (const step of advancing) {
      if (step.process === tried || counts[step.process] >= best.length || !provisos.isKey(step)) continue;
      const set = ++this.stamp;
      memberStamps[(members[0] = tried = step.process)] = set;
      let count = counts[tried];
      for (let at = 0, size = 1; at < size && count < best.length; at++) {
        const member = members[at];
        if (needStamps[member] !== now) this.listNeeds(member, from, provisos);
        needStamps[member] = now;
        for (const needed of needs[member]) {
          if (memberStamps[needed] === set) continue;
          memberStamps[(members[size++] = needed)] = set;
          // A set that has the seed of an earlier one has all of that, and is no smaller.
          count += this.seedStamps[needed] === now ? best.length : counts[needed];
        }
      }
      this.seedStamps[tried] = now;
      if (count < best.length) best = advancing.filter(({ process }) => memberStamps[process] === set);
    }
    return best;
  }

  /** The one step by which a process can advance, where that alone is a stubborn set. */
  soleStep(process: number, from: Configuration, provisos: Provisos): LocalStep | undefined {
    let sole: LocalStep | undefined;
    for (const step of this.transitions.stepsOf(process, from)) {
      if (step.advances && sole) return undefined;
      if (step.advances) sole = step;
    }
    if (!sole || !provisos.isKey(sole) || !this.transitions.isPossible(sole, from)) return undefined;
    return this.listNeeds(process, from, provisos).length === 0 ? sole : undefined;
  }

  /** The other processes that a set with this one must have, perhaps with repeats. */
  private listNeeds(process: number, from: Configuration, provisos: Provisos): number[] {
    const { transitions } = this;
    const needed = this.needs[process];
    needed.length = 0;
    let takes = false;
    for (const step of transitions.stepsOf(process, from)) {
      for (const send of step.sends) {
        this.addSenders(send.to, process, from, needed);
        const awaitsOwner = this.wantsSilence[send.to] || !transitions.fits(send, from);
        if (awaitsOwner && send.to !== process) needed.push(send.to);
      }
      if (step.overflow) this.addSenders(step.overflow.to, process, from, needed);
      if (provisos.isVisible(step)) needed.push(...provisos.observed);
      takes ||= step.takes;
    }
    const { capacity } = transitions.network.processes[process];
    const isWaiting =
      transitions.lengths[from[2 * process + 1]] === 0 && this.listening[process][from[2 * process]] === 1;
    if (
      isWaiting ||
      (takes && provisos.watchesOverflow(process) && this.pressure.on(process, from) > capacity)
    )
      this.addSenders(process, process, from, needed);
    return needed;
  }

  private addSenders(to: number, except: number, from: Configuration, needed: number[]): void {
    for (const { process, maySend } of this.senders[to])
      if (process !== except && maySend[from[2 * process]]) needed.push(process);
  }
}
