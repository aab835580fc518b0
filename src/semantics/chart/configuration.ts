import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, equals, FALSE, not, read, TRUE, type Term } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { entryOf } from '../maps';
import { MAX_NESTING } from '../threads/nesting';
import { newProcedure } from '../threads/workspace';
import { concurrently } from './regions';
import {
  isActive,
  isHistory,
  regionTowards,
  vertexIn,
  type Chart,
  type ChartNode,
  type TransitionNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from './tree';

/** What UML and SCXML do differently when states are entered and left. */
export interface ConfigurationRules {
  onEntry(state: StateNode): Statement[];
  onExit(state: StateNode): Statement[];
  enterByDefault(region: RegionNode): Statement[];
  /** Goes on from a pseudostate whose ancestors have been entered. */
  arriveAt(pseudostate: PseudoNode): Statement[];
  /** Whether history returns to this state. */
  remembers(state: StateNode): boolean;
  /** A deep history that returns to a state always knows the states inside it too. */
  remembersInside?: boolean;
  /** Entering one region may leave the whole state, so the next region must look first. */
  entryMayLeave: boolean;
  /** False once entering one region has ended the object. */
  alive?: Term;
  /** False for a history that is never come to. */
  isUsed?(history: PseudoNode): boolean;
  /** As in UML: regions go in any order, and one may be between states when its state is left. */
  concurrent?: boolean;
}

/** For a target, what runs in its region before anything is entered there. */
export type Prefixes = Map<ChartNode, Statement[]>;

export function describeTransition({ source, targets }: TransitionNode): string {
  return targets.length > 0
    ? `${source.name} → ${targets.map(({ name }) => name).join(', ')}`
    : `within ${source.name}`;
}

/** The statements that enter and leave states and keep their history. */
export class Configuration {
  private readonly builder: SystemBuilder;
  private readonly object: string;
  private readonly marks = new Map<StateNode | TransitionNode, number>();
  private readonly memories = new Map<PseudoNode, Map<RegionNode, number>>();

  constructor(
    private readonly chart: Chart,
    private readonly rules: ConfigurationRules,
  ) {
    this.builder = chart.instance.builder;
    this.object = chart.instance.name;
    for (const history of chart.pseudostates.filter(isHistory)) {
      const within = (region: RegionNode): RegionNode[] =>
        history.element.kind === 'deepHistory'
          ? chart.regions.filter(
              (inner) => inner === region || regionTowards(region.parent, inner.parent) === region,
            )
          : [region];
      const memory = (rules.isUsed?.(history) === false ? [] : this.regionsOf(history))
        .flatMap(within)
        .map((region) => {
          const { max, labels } = this.builder.variables[region.variable];
          return [
            region,
            this.builder.variable(this.object, `history of ${region.name}`, { max, labels }),
          ] as const;
        });
      this.memories.set(history, new Map(memory));
    }
  }

  /** Compiles the entry and exit of every state, whether or not a transition leads there. */
  compileAll(): void {
    for (const state of this.chart.states) {
      this.activate(state);
      this.exit(state);
    }
  }

  enteredMark(state: StateNode): number {
    return entryOf(this.marks, state, () =>
      this.builder.markOf({
        kind: 'entered',
        object: this.object,
        element: state.element.id,
        name: state.name,
      }),
    );
  }

  firedMark(transition: TransitionNode): number {
    return entryOf(this.marks, transition, () =>
      this.builder.markOf({
        kind: 'fired',
        object: this.object,
        element: transition.element.id,
        name: describeTransition(transition),
      }),
    );
  }

  /** Enters the state alone, and none of its regions. */
  activate(state: StateNode): Statement {
    return this.builder.call(`enter ${this.object} ${state.order}`, `enter ${state.name}`, () => [
      assign(state.region!.variable, constant(state.code, state.name)),
      { kind: 'mark', mark: this.enteredMark(state) },
      ...this.rules.onEntry(state),
    ]);
  }

  /** Leaves an active state and all inside it, innermost and last first. */
  exit(state: StateNode): Statement {
    return this.builder.call(`exit ${this.object} ${state.order}`, `exit ${state.name}`, () => [
      ...this.recordAll(state),
      ...(state.height > MAX_NESTING
        ? this.exitParts(state)
        : [...this.exitInside(state), ...this.deactivate(state)]),
    ]);
  }

  private recordAll(state: StateNode): Statement[] {
    return [...state.points, ...state.regions.flatMap(({ pseudostates }) => pseudostates)]
      .filter(isHistory)
      .flatMap((history) => this.record(history));
  }

  private deactivate(state: StateNode): Statement[] {
    return [
      ...this.rules.onExit(state),
      this.builder.mark({ kind: 'exited', object: this.object, element: state.element.id, name: state.name }),
      assign(state.region!.variable, constant(0, 'inactive')),
    ];
  }

  private exitParts(state: StateNode): [inside: Statement, own: Statement] {
    const { builder, object } = this;
    return [
      builder.call(`empty ${object} ${state.order}`, `empty ${state.name}`, () => this.exitInside(state)),
      builder.call(`end ${object} ${state.order}`, `end ${state.name}`, () => this.deactivate(state)),
    ];
  }

  /**
   * Nothing is active inside an inactive state, so leaving its inside needs no test. In a deep nest that puts the
   * levels one after another, and not inside one another.
   */
  private exitIfActive(state: StateNode): Statement[] {
    if (state.height <= MAX_NESTING) return when(isActive(state), [this.exit(state)]);
    const [inside, own] = this.exitParts(state);
    const body = [...when(isActive(state), this.recordAll(state)), inside, ...when(isActive(state), [own])];
    return [newProcedure(this.builder, `leave ${state.name}`, body)];
  }

  exitInside(state: StateNode): Statement[] {
    return this.across(state.regions.toReversed(), (region) => [this.exitRegion(region)]);
  }

  exitRegion(region: RegionNode): Statement {
    return this.builder.call(`exit region ${region.variable}`, `leave ${region.name}`, () =>
      this.oneOf(region.states.flatMap((state) => this.exitIfActive(state))),
    );
  }

  /** Enters every region of an active state: towards the targets where one lies in it, and else by default. */
  enterInside(state: StateNode, targets: ChartNode[], prefixes?: Prefixes): Statement[] {
    const point = state.points.find((candidate) => targets.includes(candidate));
    if (point) return this.rules.arriveAt(point);
    return this.inTurn(state.regions, (region) => {
      const inside = targets.filter((target) => regionTowards(state, target) === region);
      if (inside.length === 0) return [this.enterByDefault(region)];
      return inside.length > 1
        ? this.enterRegion(region, inside, prefixes)
        : [...(prefixes?.get(inside[0]) ?? []), ...this.enterRegion(region, inside)];
    });
  }

  /** Enters an inactive region towards targets that lie in it. */
  enterRegion(region: RegionNode, targets: ChartNode[], prefixes?: Prefixes): Statement[] {
    const child = vertexIn(region, targets[0])!;
    return child.kind === 'pseudo'
      ? this.rules.arriveAt(child)
      : [this.activate(child), ...this.enterInside(child, targets, prefixes)];
  }

  enterByDefault(region: RegionNode): Statement {
    return this.builder.call(`default ${region.variable}`, `start ${region.name}`, () =>
      this.rules.enterByDefault(region),
    );
  }

  record(history: PseudoNode): Statement[] {
    const memories = this.memories.get(history)!;
    // A region that is between states was recorded before it was left, with all inside it.
    const isBetween = (region: RegionNode): Term => {
      const cases: Term[] = [];
      for (
        let outer = this.rules.concurrent ? region : undefined;
        outer && memories.has(outer);
        outer = outer.parent.region
      )
        cases.push(and(isActive(outer.parent), equals(outer.variable, 0, 'inactive')));
      return anyOf(cases);
    };
    return [...memories].flatMap(([region, memory]) =>
      when(not(isBetween(region)), [assign(memory, read(region.variable))]),
    );
  }

  /** Whether the history holds this state. */
  remembers(history: PseudoNode, state: StateNode): Term {
    return equals(this.memories.get(history)!.get(state.region!)!, state.code, state.name);
  }

  /** Returns to what the history remembers, or runs `otherwise`. */
  restore(history: PseudoNode, otherwise: Statement[]): Statement[] {
    const memory = this.memories.get(history)!;
    if (memory.size === 0) return otherwise;
    const remembered = (region: RegionNode): StateNode[] =>
      region.states.filter((state) => this.rules.remembers(state));
    const was = (state: StateNode): Term => this.remembers(history, state);
    const recorded = (region: RegionNode): Term => anyOf(remembered(region).map(was));
    const inner = (region: RegionNode): Statement[] => {
      if (!memory.has(region)) return [this.enterByDefault(region)];
      if (this.rules.remembersInside && region.states.length > 0) return reenter(region);
      return when(recorded(region), reenter(region), [this.enterByDefault(region)]);
    };
    const reenter = (region: RegionNode): Statement[] =>
      this.oneOf(
        remembered(region).flatMap((state) =>
          when(was(state), [this.activate(state), ...this.inTurn(state.regions, inner)]),
        ),
      );
    const regions = this.regionsOf(history);
    return when(regions.length > 0 ? recorded(regions[0]) : FALSE, regions.flatMap(reenter), otherwise);
  }

  private regionsOf(history: PseudoNode): RegionNode[] {
    return history.region ? [history.region] : history.owner!.regions;
  }

  private inTurn(regions: RegionNode[], enter: (region: RegionNode) => Statement[]): Statement[] {
    const { concurrent, entryMayLeave, alive = TRUE } = this.rules;
    return this.across(regions, (region) => {
      const mayFollow = concurrent ? regions.length > 1 : region !== regions[0];
      const stillDue = and(alive, isActive(region.parent), equals(region.variable, 0, 'inactive'));
      return when(mayFollow && entryMayLeave ? stillDue : TRUE, enter(region));
    });
  }

  private across(regions: RegionNode[], bodyOf: (region: RegionNode) => Statement[]): Statement[] {
    const within = (region: RegionNode): Statement[] =>
      this.builder.nesting.deeper(`in ${region.name}`, () => bodyOf(region));
    if (!this.rules.concurrent) return regions.flatMap(within);
    const threads = regions.map((region) => ({ region: region.variable, body: within(region) }));
    return concurrently(this.chart.instance, threads);
  }

  private oneOf(alternatives: Statement[]): Statement[] {
    return this.rules.concurrent
      ? this.builder.concurrency.oneOf('one of the states', alternatives)
      : alternatives;
  }
}
