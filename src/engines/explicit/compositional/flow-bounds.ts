/**
 * Bounds inboxes and counters by counting, as for a Petri net. Local states, waiting messages and counters are its places.
 * If they have weights whose sum no step raises, then the sum at the start bounds every place that weighs at least 1.
 * Linear programming proposes the weights, and they are checked in whole numbers.
 */
import { solve } from 'yalps';
import type { Budget } from '../../budget';
import { HALTED, NO_MESSAGE, type LocalStep, type Network, type Start } from '../network/network';
import type { WithoutCounters } from './counters';

/** The simplex method cannot be interrupted, and takes about a second at this size. */
const LARGEST_TABLEAU = 1_500_000;
const MOST_PIVOTS = 2000;
const LARGEST_DENOMINATOR = 5040;
const GOAL = 'goal';

/** Tokens by place. */
type Marking = Map<string, number>;

/** An inbox, or one side of a counter, holds at least so much when a step halts. */
interface Need {
  holder: string;
  amount: number;
}

function add(marking: Marking, place: string, tokens: number): void {
  marking.set(place, (marking.get(place) ?? 0) + tokens);
}

function distinct(markings: Marking[]): Marking[] {
  return [...new Map(markings.map((marking) => [[...marking].join(), marking])).values()];
}

/** The least factor that makes these nearly whole. */
function commonDenominator(fractions: number[]): number {
  const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < 1e-4;
  let factor = 1;
  while (factor < LARGEST_DENOMINATOR && !fractions.every((fraction) => isWhole(factor * fraction))) factor++;
  return factor;
}

const statePlace = (process: number, local: number): string => `state ${process}:${local}`;
const inboxOf = (process: number): string => `inbox ${process}`;
const messagePlace = (process: number, message: number): string => `${inboxOf(process)}:${message}`;
/** A counter is two places: how far it is above its least value, and how far below its greatest. */
const above = (variable: number): string => `above ${variable}`;
const below = (variable: number): string => `below ${variable}`;
const holderOf = (place: string): string => place.split(':')[0];

export class FlowBounds {
  private readonly flows: Marking[];
  private readonly starts: Marking[];

  /** No step is possible but the `live` ones. */
  constructor(
    private readonly network: Network,
    live: LocalStep[],
    private readonly abstraction: WithoutCounters,
    private readonly budget: Budget,
  ) {
    this.flows = distinct(live.filter(({ target }) => target !== HALTED).map((step) => this.flowOf(step)));
    this.starts = distinct(
      network.starts.filter(({ places }) => places).map((start) => this.markingAt(start)),
    );
  }

  /** Of the steps that halt at a bound, those that can never be taken; and by owner, the bounds found for inboxes. */
  atBounds(steps: LocalStep[]): { impossible: LocalStep[]; lengths: Map<number, number> } {
    const groups = new Map<string, [LocalStep, Need][]>();
    for (const step of steps) {
      const need = this.needOf(step);
      if (need) groups.set(need.holder, [...(groups.get(need.holder) ?? []), [step, need]]);
    }
    const lengths = new Map<number, number>();
    const impossible = [...groups].flatMap(([holder, group]) => {
      // Each is counted as if it put one more there, so that reaching the bound is told from passing it.
      const bound = this.boundOn(
        holder,
        group.map(([step]) => this.flowOf(step).set(`${holder}:excess`, 1)),
      );
      const { overflow } = group[0][0];
      if (overflow) lengths.set(overflow.to, bound);
      return group.flatMap(([step, { amount }]) => (bound <= amount ? [step] : []));
    });
    return { impossible, lengths };
  }

  /** Whether there are never the tokens for any of these steps. */
  rulesOut(steps: LocalStep[]): boolean {
    const claims = steps.map(({ process, source, head }): Marking => {
      const claim = new Map([
        [statePlace(process, source), -1],
        [GOAL, 1],
      ]);
      return head === NO_MESSAGE ? claim : claim.set(messagePlace(process, head), -1);
    });
    return this.boundOn(GOAL, claims) === 0;
  }

  private needOf({ process, target, overflow, takes, sends, marks }: LocalStep): Need | undefined {
    if (target !== HALTED) return undefined;
    if (overflow) {
      const { to, ahead } = overflow;
      const gained = sends.filter((send) => send.to === to).length - Number(takes && to === process);
      return { holder: inboxOf(to), amount: this.network.processes[to].capacity - ahead + gained };
    }
    const last = marks.flatMap((mark) => this.abstraction.notes.get(mark) ?? []).at(-1);
    if (last?.kind !== 'atLeast' && last?.kind !== 'atMost') return undefined;
    const { variable, kind, value } = last;
    const { min, max, lifetime } = this.network.system.variables[variable];
    if (lifetime !== 'state') return undefined;
    return kind === 'atLeast'
      ? { holder: above(variable), amount: value! - min }
      : { holder: below(variable), amount: max - value! };
  }

  /** At most what the marks add to the counters' places. */
  private addCounts(marks: number[], into: Marking): void {
    for (const { variable, kind, value } of marks.flatMap((mark) => this.abstraction.notes.get(mark) ?? [])) {
      const { min, max, lifetime } = this.network.system.variables[variable];
      if (lifetime !== 'state') continue;
      if (kind === 'add') {
        add(into, above(variable), value!);
        add(into, below(variable), -value!);
      } else if (kind === 'set') {
        into.set(above(variable), (value ?? max) - min).set(below(variable), max - (value ?? min));
      }
    }
  }

  /** What a step adds to each place, up to where it halts. */
  private flowOf({ process, source, target, head, takes, sends, marks }: LocalStep): Marking {
    const flow: Marking = new Map([[statePlace(process, source), -1]]);
    if (target !== HALTED) add(flow, statePlace(process, target), 1);
    if (takes) add(flow, messagePlace(process, head), -1);
    for (const { to, message } of sends) add(flow, messagePlace(to, message), 1);
    this.addCounts(marks, flow);
    return flow;
  }

  private markingAt({ places, marks }: Start): Marking {
    const marking: Marking = new Map();
    for (const variable of this.abstraction.counters) {
      const { min, max, initial, lifetime } = this.network.system.variables[variable];
      if (lifetime === 'state')
        marking.set(above(variable), initial - min).set(below(variable), max - initial);
    }
    this.addCounts(
      marks.map(({ mark }) => mark),
      marking,
    );
    places!.forEach(({ local, messages }, process) => {
      add(marking, statePlace(process, local), 1);
      for (const message of messages) add(marking, messagePlace(process, message), 1);
    });
    return marking;
  }

  /** No more tokens than this are ever in the holder's places together, even after one of the `further` flows. */
  private boundOn(holder: string, further: Marking[]): number {
    const { starts } = this;
    const flows = [...this.flows, ...distinct(further)];
    const least = (place: string): number => Number(holderOf(place) === holder);
    const weigh = (marking: Marking, weightOf: (place: string) => number): number =>
      [...marking].reduce((sum, [place, tokens]) => sum + tokens * weightOf(place), 0);

    // The unknowns are what each weight has beyond its least.
    const columns = new Map<string, Map<number | 'start', number>>();
    const columnOf = (place: string): Map<number | 'start', number> =>
      columns.get(place) ?? columns.set(place, new Map()).get(place)!;
    flows.forEach((flow, row) => flow.forEach((tokens, place) => columnOf(place).set(row, tokens)));
    for (const start of starts) start.forEach((tokens, place) => columnOf(place).set('start', tokens));
    if (columns.size * flows.length > LARGEST_TABLEAU) return Infinity;
    this.budget.checkClock();
    const { status, variables } = solve<string, number | 'start'>(
      {
        direction: 'minimize',
        objective: 'start',
        constraints: flows.map((flow, row) => [row, { max: -weigh(flow, least) }] as const),
        variables: columns,
      },
      { maxPivots: MOST_PIVOTS },
    );
    if (status !== 'optimal') return Infinity;

    const extras = new Map(variables);
    const scale = commonDenominator([...extras.values()]);
    const scaled = (place: string): number =>
      scale * least(place) + Math.max(0, Math.round(scale * (extras.get(place) ?? 0)));
    const sums = [...flows, ...starts].map((marking) => weigh(marking, scaled));
    if (!sums.every(Number.isSafeInteger) || sums.slice(0, flows.length).some((gain) => gain > 0))
      return Infinity;
    return Math.floor(Math.max(0, ...sums.slice(flows.length)) / scale);
  }
}
