import type { Assumption, Bound, Edge, Lowered } from '../semantics/lowered';
import {
  commandSteps,
  initialSteps,
  isEnabled,
  stateKey,
  type Step,
  type Valuation,
} from '../system/interpreter';
import { IDLE, type Move, type System } from '../system/system';
import { paceOf, timersAfter, type Pace } from '../system/time/clocks';
import { valueText } from '../properties/atom';
import { isDeferral, isDrop } from '../trace/drops';

export interface Node {
  id: number;
  state: Valuation;
  /** The steps that need no event from outside. */
  own?: Arc[];
  /** By event. */
  fromOutside?: Map<string, Arc[]>;
  pace?: Pace;
}

/** What a log could say of a step. */
export interface Receipt {
  object: string;
  event: string;
  values: string[];
  isTimer: boolean;
  /** Where the lowering has the log's data: that which this step takes, or null if it takes it as unknown. */
  data?: string | null;
}

export interface Arc {
  move: Move;
  to: Node;
  /** A bit for each transition that it fires, and each assumption that it rests on. */
  passed: bigint;
  receipts: Receipt[];
  /** The event came, and nothing took it. */
  isDrop: boolean;
  /** The timers that run afterwards, each with whether this step has started it. */
  timers: [timer: number, isStarted: boolean][];
}

/** A step that passed a bound, and the state from which it was taken. */
export interface Cut {
  bound: Bound;
  before?: Valuation;
}

/** A log that would have to be followed in more ways than this gets no answer. */
export class TooManyWays extends Error {}

export const MAX_WAYS = 200_000;

/** The part of a model's state space that a log has led to. It is worked out as needed, and can be forgotten. */
export class StateGraph {
  readonly edges: { object: string; edge: Edge; bit: bigint }[];
  readonly assumptions: { assumption: Assumption; bit: bigint }[];
  readonly cuts = new Map<string, Cut>();
  /** What any step has passed, whether or not the log went that way. */
  met = 0n;
  /** How many steps have been cut. */
  cutCount = 0;
  #nodes = new Map<string, Node>();
  readonly #bits = new Map<number, bigint>();
  readonly #own: number[] = [];
  readonly #carriers = new Map<string, number[]>();
  readonly #bounds: Map<number, Bound>;
  #nextId = 0;

  /** `system` is that of `lowered`, with only the timers whose durations count. */
  constructor(
    readonly lowered: Lowered,
    private readonly loggedData: Map<string, string[]>,
    readonly system: System,
  ) {
    let count = 0n;
    const bitFor = (marks: number[]): bigint => {
      const bit = 1n << count++;
      for (const mark of marks) this.#bits.set(mark, (this.#bits.get(mark) ?? 0n) | bit);
      return bit;
    };
    this.edges = lowered.objects.flatMap(({ name, edges }) =>
      edges.filter(({ checked }) => checked).map((edge) => ({ object: name, edge, bit: bitFor(edge.marks) })),
    );
    const assumed = new Map(lowered.assumptions.map(({ id }): [string, number[]] => [id, []]));
    lowered.markMeanings.forEach(
      (meaning, mark) => meaning.kind === 'assumed' && assumed.get(meaning.assumption)?.push(mark),
    );
    this.assumptions = lowered.assumptions.map((assumption) => ({
      assumption,
      bit: bitFor(assumed.get(assumption.id)!),
    }));
    this.#bounds = new Map(lowered.bounds.map((bound) => [bound.mark, bound]));
    lowered.commands.forEach(({ cause, event = '' }, command) => {
      if (cause !== 'environment') this.#own.push(command);
      else this.#carriers.set(event, [...(this.#carriers.get(event) ?? []), command]);
    });
  }

  get size(): number {
    return this.#nodes.size;
  }

  get outsideEvents(): string[] {
    return [...this.#carriers.keys()];
  }

  isOutsideEvent(event: string): boolean {
    return this.#carriers.has(event);
  }

  starts(): Arc[] {
    return this.#arcs(initialSteps(this.system));
  }

  own(node: Node): Arc[] {
    return (node.own ??= this.#arcsBy(this.#own, node));
  }

  fromOutside(node: Node, event: string): Arc[] {
    const arcs =
      (node.fromOutside ??= new Map()).get(event) ?? this.#arcsBy(this.#carriers.get(event) ?? [], node);
    node.fromOutside.set(event, arcs);
    return arcs;
  }

  pace(node: Node): Pace {
    return (node.pace ??= paceOf(this.system, node.state));
  }

  /** Nothing is left to do but wait. */
  isAtRest({ state }: Node): boolean {
    return this.#own.every((command) => {
      const { cause } = this.lowered.commands[command];
      return (cause !== 'internal' && cause !== 'message') || !isEnabled(this.system, command, state);
    });
  }

  /** Lets go of all states but these. */
  forget(kept: Node[]): void {
    // A state that is let go must not keep its successors alive.
    for (const node of [...this.#nodes.values(), ...kept]) node.own = node.fromOutside = undefined;
    this.#nodes = new Map(kept.map((node) => [stateKey(this.system, node.state), node]));
  }

  #arcsBy(commands: number[], { state }: Node): Arc[] {
    const arcs: Arc[] = [];
    for (const command of commands)
      if (isEnabled(this.system, command, state))
        this.#arcs(commandSteps(this.system, command, state), state, arcs);
    return arcs;
  }

  #arcs(steps: Iterable<Step>, before?: Valuation, arcs: Arc[] = []): Arc[] {
    for (const step of steps) {
      const passedBound = step.marks.find(({ mark }) => this.#bounds.has(mark));
      if (passedBound) {
        const bound = this.#bounds.get(passedBound.mark)!;
        this.cuts.set(bound.key, { bound, before });
        this.cutCount++;
      } else if (arcs.push(this.#arcOf(step)) > MAX_WAYS) throw new TooManyWays();
    }
    return arcs;
  }

  #arcOf(step: Step): Arc {
    const receipts: Receipt[] = [];
    let passed = 0n;
    for (const { mark, values } of step.marks) {
      const meaning = this.lowered.markMeanings[mark];
      const object = meaning.lifeline ?? meaning.object;
      const bits = this.#bits.get(mark);
      if (bits) passed |= bits;
      if (meaning.kind === 'timedOut')
        receipts.push({ object, event: meaning.label, values: [], isTimer: true });
      if (meaning.kind === 'received' || isDeferral(meaning)) {
        const texts = values.map((value, index) => valueText(value, meaning.argumentTypes?.[index]));
        receipts.push({
          object: meaning.kind === 'sent' ? meaning.to : object,
          event: meaning.event,
          values: texts,
          isTimer: false,
        });
      }
    }
    this.met |= passed;
    const mover = step.move.command === IDLE ? undefined : this.lowered.commands[step.move.command];
    if (mover?.choosesData && receipts.length > 0)
      receipts[0].data = this.loggedData.get(mover.event!)![step.move.choices[0] - 1] ?? null;
    const [to, timers] = [this.#nodeOf(step.state), timersAfter(this.system, step)];
    return { move: step.move, to, passed, receipts, isDrop: isDrop(this.lowered, step), timers };
  }

  #nodeOf(state: Valuation): Node {
    const key = stateKey(this.system, state);
    const node = this.#nodes.get(key) ?? { id: this.#nextId++, state };
    this.#nodes.set(key, node);
    return node;
  }
}
