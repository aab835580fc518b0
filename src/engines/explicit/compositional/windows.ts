/**
 * A window is a few processes of a network, with all the others replaced by chaos: whatever those may send can be at the
 * head of an inbox at any time. An inbox keeps only the messages between members, in their order. So every run of the
 * network is, as far as the members go, a run of the window, and a step that the window never takes is impossible.
 */
import type { Budget } from '../../budget';
import type { Conditions, Invariant } from '../network/conditions';
import { Transitions, type Configuration } from '../network/configurations';
import {
  HALTED,
  NO_MESSAGE,
  statesLeadingTo,
  withSteps,
  type LocalStep,
  type Network,
} from '../network/network';
import { Pressure } from '../network/pressure';
import { provisosFor } from '../network/provisos';
import { ReducedSearch, type Reduction } from '../network/reduced-search';
import { StubbornSets } from '../network/stubborn-sets';
import { Symmetry } from '../network/symmetry';

/** Where more copies of a message wait, the chaos is probably causing them, and they are left to it. */
const MOST_COPIES = 3;

export interface Window {
  members: Set<number>;
  /** The search is of no use once it has seen all these steps of one member, or has broken this invariant. */
  suspects?: LocalStep[];
  invariant?: Invariant;
  mostStates: number;
}

/** The steps that are impossible; or that the window proves nothing, or that it has too many states. */
export type Sighting = Set<LocalStep> | 'useless' | 'large';

export class Windows {
  constructor(
    private readonly network: Network,
    /** The steps that are not yet known to be impossible, by process. */
    private readonly live: LocalStep[][],
    private readonly conditions: Conditions,
    private readonly budget: Budget,
  ) {}

  /** The processes that can send to one of these, and these themselves. */
  widened(members: Set<number>): Set<number> {
    const reaches = ({ sends }: LocalStep): boolean => sends.some(({ to }) => members.has(to));
    return new Set(
      [...this.live.keys()].filter((each) => members.has(each) || this.live[each].some(reaches)),
    );
  }

  search(window: Window): Sighting {
    const untracked = this.network.processes.map(() => new Set<number>());
    for (;;) {
      const outcome = this.searchWithout(untracked, window);
      if (outcome) return outcome;
    }
  }

  /** The window as a network, and for each of its steps the one that it stands for. */
  private networkOf(untracked: Set<number>[], { members }: Window): [Network, LocalStep[]] {
    const { network, live } = this;
    const chaotic = untracked.map((messages) => new Set(messages));
    live.forEach((steps, process) => {
      for (const { sends } of members.has(process) ? [] : steps)
        for (const { to, message } of sends) chaotic[to].add(message);
    });
    const isTracked = (to: number, message: number): boolean =>
      members.has(to) && !untracked[to].has(message);
    const restated = (step: LocalStep): LocalStep => {
      const sends: LocalStep['sends'] = [];
      for (const { to, message } of step.sends.filter((send) => isTracked(send.to, send.message))) {
        const ahead =
          sends.filter((send) => send.to === to).length - Number(to === step.process && step.takes);
        sends.push({ to, message, ahead });
      }
      // An inbox is longer than the window shows, so it may overflow at any time.
      return { ...step, sends, overflow: undefined };
    };
    const [steps, originals]: LocalStep[][] = [[], []];
    for (const step of [...members].flatMap((member) => live[member])) {
      const { process, head } = step;
      const variants = [
        ...(isTracked(process, head) ? [step] : []),
        ...(chaotic[process].has(head)
          ? [{ ...step, head: NO_MESSAGE, readsHead: false, takes: false }]
          : []),
      ];
      for (const variant of variants) steps.push(restated(variant));
      originals.push(...variants.map(() => step));
    }
    const starts = network.starts.map((start) => ({
      ...start,
      places: start.places?.map(({ local, messages }, process) => ({
        local: members.has(process) ? local : 0,
        messages: messages.filter((message) => isTracked(process, message)),
      })),
    }));
    return [withSteps({ ...network, starts }, steps), originals];
  }

  /** Tells the configurations after which none of the suspects can come. Undefined if there are none such. */
  private beyond(suspects: LocalStep[]): Reduction['isBeyond'] {
    const [{ process }] = suspects;
    const own = this.live[process];
    const locals = statesLeadingTo(
      suspects.map(({ source }) => source),
      own,
    );
    if (own.every(({ target }) => target === HALTED || locals.has(target))) return undefined;
    return (at) => !locals.has(at[2 * process]);
  }

  /** Undefined where it has added to `untracked`, and must begin again. */
  private searchWithout(untracked: Set<number>[], window: Window): Sighting | undefined {
    const { conditions, budget } = this;
    const { members, suspects, invariant, mostStates } = window;
    const [network, originals] = this.networkOf(untracked, window);
    budget.spend(8 * this.network.steps.length);
    const transitions = new Transitions(network);
    const provisos = provisosFor(network, conditions, invariant ? [invariant] : [], () => false);
    const sets = new StubbornSets(transitions, new Pressure(transitions, budget));
    const origins = network.starts.flatMap(({ places }) =>
      places ? [transitions.configurationOf(places)] : [],
    );
    const isBeyond = suspects && this.beyond(suspects);
    const search = new ReducedSearch(
      { transitions, sets, symmetry: new Symmetry(), provisos, budget, isBeyond },
      origins,
    );

    const [seen, unseen] = [new Set<LocalStep>(), new Set(suspects)];
    // With every process in the window there is no chaos to blame.
    const mayUntrack = members.size < network.processes.length;
    let [isBroken, isCrowded] = [false, false];
    const untrackCrowd = (member: number, at: Configuration): void => {
      const copies = new Map<number, number>();
      for (const message of transitions.messagesIn(member, at)) {
        copies.set(message, (copies.get(message) ?? 0) + 1);
        if (copies.get(message)! <= MOST_COPIES) continue;
        untracked[member].add(message);
        isCrowded = true;
      }
    };
    const isUseless = (): boolean => (invariant ? isBroken : suspects !== undefined && unseen.size === 0);
    const isComplete = search.run({
      onStep({ id }) {
        seen.add(originals[id]);
        unseen.delete(originals[id]);
      },
      onState(at, possible) {
        isBroken ||= invariant !== undefined && conditions.isBroken(invariant, at, possible);
        for (const member of mayUntrack ? members : [])
          if (transitions.lengths[at[2 * member + 1]] > MOST_COPIES) untrackCrowd(member, at);
      },
      isDone: () => isUseless() || isCrowded || search.size > mostStates,
    });
    if (isUseless()) return 'useless';
    // Where the search has ended early, it speaks only for the suspects.
    const covered = isBeyond ? suspects : [...members].flatMap((member) => this.live[member]);
    if (isComplete) return new Set(covered.filter((step) => !seen.has(step)));
    return isCrowded ? undefined : 'large';
  }
}
