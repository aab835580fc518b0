/**
 * Bounds how long an inbox can get. Local states and waiting messages get weights, such that each send to that inbox
 * lowers their sum by one and no step raises it. So the sum is at least the number of sends that can follow.
 */
import type { Budget } from '../../budget';
import type { Configuration, Transitions } from './configurations';
import { HALTED, stepsOnCycles, type LocalStep } from './network';

/** Weights grow for ever along a loop that sends, so beyond this they count as infinite. */
const MOST_COUNTED = 64;

/** By process, and then by local state or by message. */
interface Weights {
  ofStates: Float64Array[];
  ofMessages: Float64Array[];
}

export class Pressure {
  private readonly whileStill: Weights[] = [];
  private repeatableTakes?: Set<LocalStep>;

  constructor(
    private readonly transitions: Transitions,
    private readonly budget: Budget,
  ) {}

  /** For as long as the owner of the inbox stands still. */
  on(owner: number, from: Configuration): number {
    const { steps, processes } = this.transitions.network;
    const weights = (this.whileStill[owner] ??= this.weigh(
      owner,
      steps.filter(({ process }) => process !== owner),
      processes[owner].capacity,
    ));
    return this.bound(owner, weights, from);
  }

  /** No more than so many messages are ever sent to the inbox, whatever the capacities. */
  total(owner: number, starts: Configuration[]): number {
    const { steps, processes } = this.transitions.network;
    const weights = this.weigh(owner, steps, Math.max(MOST_COUNTED, processes[owner].capacity));
    return Math.max(0, ...starts.map((start) => this.bound(owner, weights, start)));
  }

  private bound(owner: number, { ofStates, ofMessages }: Weights, from: Configuration): number {
    const { lengths, heads, rests } = this.transitions;
    let sum = lengths[from[2 * owner + 1]];
    for (let process = 0; process < ofStates.length; process++) {
      sum += ofStates[process][from[2 * process]];
      for (let contents = from[2 * process + 1]; lengths[contents] > 0; contents = rests[contents])
        sum += ofMessages[process][heads[contents]];
    }
    return sum;
  }

  /** Raises weights until no step gains. A take that can repeat is paid for by its message, and others by their state. */
  private weigh(owner: number, steps: LocalStep[], most: number): Weights {
    const { processes, messageCount } = this.transitions.network;
    const repeatable = (this.repeatableTakes ??= new Set(
      processes.flatMap((each) => stepsOnCycles(each, each.steps, this.budget)).filter(({ takes }) => takes),
    ));
    const ofStates = processes.map(({ states }) => new Float64Array(states.length));
    const ofMessages = processes.map(() => new Float64Array(messageCount));
    const [repeating, single] = [true, false].map((is) =>
      steps.filter((step) => repeatable.has(step) === is).reverse(),
    );

    const raise = (step: LocalStep): boolean => {
      const { process, source, head, target, takes, sends, overflow } = step;
      const before = ofStates[process][source] + (takes ? ofMessages[process][head] : 0);
      let after = target === HALTED ? Number(overflow?.to === owner) : ofStates[process][target];
      for (const { to, message } of sends) after += ofMessages[to][message] + Number(to === owner);
      if (after <= before) return false;
      const [weights, at] = repeatable.has(step) ? [ofMessages[process], head] : [ofStates[process], source];
      weights[at] += after - before;
      if (weights[at] > most) weights[at] = Infinity;
      return true;
    };
    const sweep = (some: LocalStep[]): boolean => {
      this.budget.spend(some.length / 8);
      return some.filter(raise).length > 0;
    };
    while (sweep(repeating) || sweep(single));
    return { ofStates, ofMessages };
  }
}
