/**
 * Bounds how long an inbox can get while its owner stands still. Local states and waiting messages get weights whose
 * sum no step of another process raises, and each message in that inbox weighs 1. So the sum is such a bound.
 */
import type { Budget } from '../../budget';
import type { Configuration, Transitions } from './configurations';
import { HALTED, stepsOnCycles, type LocalStep } from './network';

/** By process, and then by local state or by message. */
interface Weights {
  ofStates: Float64Array[];
  ofMessages: Float64Array[];
}

export class Pressure {
  private readonly weights: Weights[] = [];
  private repeatableTakes?: Set<LocalStep>;

  constructor(
    private readonly transitions: Transitions,
    private readonly budget: Budget,
  ) {}

  on(owner: number, from: Configuration): number {
    const { ofStates, ofMessages } = (this.weights[owner] ??= this.weigh(owner));
    const { lengths, heads, rests } = this.transitions;
    let sum = 0;
    for (let process = 0; process < ofStates.length; process++) {
      sum += ofStates[process][from[2 * process]];
      for (let contents = from[2 * process + 1]; lengths[contents] > 0; contents = rests[contents])
        sum += ofMessages[process][heads[contents]];
    }
    return sum;
  }

  /** Raises weights until no step gains. A take that can repeat is paid for by its message, and others by their state. */
  private weigh(owner: number): Weights {
    const { processes, messageCount } = this.transitions.network;
    const repeatable = (this.repeatableTakes ??= new Set(
      processes.flatMap((each) => stepsOnCycles(each, each.steps, this.budget)).filter(({ takes }) => takes),
    ));
    const ofStates = processes.map(({ states }) => new Float64Array(states.length));
    const ofMessages = processes.map((_, to) => new Float64Array(messageCount).fill(to === owner ? 1 : 0));
    const others = processes
      .flatMap(({ steps }) => steps.toReversed())
      .filter((step) => step.process !== owner);
    const [repeating, single] = [true, false].map((is) =>
      others.filter((step) => repeatable.has(step) === is),
    );

    const raise = (step: LocalStep): boolean => {
      const { process, source, head, target, takes, sends, overflow } = step;
      const before = ofStates[process][source] + (takes ? ofMessages[process][head] : 0);
      let after = target === HALTED ? Number(overflow?.to === owner) : ofStates[process][target];
      for (const { to, message } of sends) after += ofMessages[to][message];
      if (after <= before) return false;
      const [weights, at] = repeatable.has(step) ? [ofMessages[process], head] : [ofStates[process], source];
      weights[at] += after - before;
      if (weights[at] > processes[owner].capacity) weights[at] = Infinity;
      return true;
    };
    const sweep = (steps: LocalStep[]): boolean => {
      this.budget.spend(steps.length);
      return steps.filter(raise).length > 0;
    };
    while (sweep(repeating) || sweep(single));
    return { ofStates, ofMessages };
  }
}
