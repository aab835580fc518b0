import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, equals, FALSE, read, TRUE, type Term } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import {
  ancestorsOf,
  isActive,
  isHistory,
  regionTowards,
  type Chart,
  type ChartNode,
  type Link,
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
  /** Entering one region may leave the whole state, so the next region must look first. */
  entryMayLeave: boolean;
}

export function describeLink({ source, targets }: Link): string {
  return targets.length > 0
    ? `${source.name} → ${targets.map(({ name }) => name).join(', ')}`
    : `within ${source.name}`;
}

/** The statements that enter and leave states and keep their history. */
export class Configuration {
  private readonly builder: SystemBuilder;
  private readonly object: string;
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
          ? [region, ...region.states.flatMap(({ regions }) => regions.flatMap(within))]
          : [region];
      const memory = this.regionsOf(history)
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
    return this.builder.markOf({
      kind: 'entered',
      object: this.object,
      element: state.element.id,
      name: state.name,
    });
  }

  firedMark(link: Link): number {
    return this.builder.markOf({
      kind: 'fired',
      object: this.object,
      element: link.element.id,
      name: describeLink(link),
    });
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
      ...[...state.points, ...state.regions.flatMap(({ pseudostates }) => pseudostates)]
        .filter(isHistory)
        .flatMap((history) => this.record(history)),
      ...this.exitInside(state),
      ...this.rules.onExit(state),
      this.builder.mark({ kind: 'exited', object: this.object, element: state.element.id, name: state.name }),
      assign(state.region!.variable, constant(0, 'inactive')),
    ]);
  }

  exitInside(state: StateNode): Statement[] {
    return state.regions.toReversed().map((region) => this.exitRegion(region));
  }

  exitRegion(region: RegionNode): Statement {
    return this.builder.call(`exit region ${region.variable}`, `leave ${region.name}`, () =>
      region.states.flatMap((state) => when(isActive(state), [this.exit(state)])),
    );
  }

  /** Enters every region of an active state: towards the targets where one lies in it, and else by default. */
  enterInside(state: StateNode, targets: ChartNode[]): Statement[] {
    const point = state.points.find((candidate) => targets.includes(candidate));
    if (point) return this.rules.arriveAt(point);
    return this.inTurn(state.regions, (region) => {
      const inside = targets.filter((target) => regionTowards(state, target) === region);
      return inside.length > 0 ? this.enterRegion(region, inside) : [this.enterByDefault(region)];
    });
  }

  /** Enters an inactive region towards targets that lie in it. */
  enterRegion(region: RegionNode, targets: ChartNode[]): Statement[] {
    const child = [targets[0], ...ancestorsOf(targets[0])].find((node) => node.region === region)!;
    return child.kind === 'pseudo'
      ? this.rules.arriveAt(child)
      : [this.activate(child), ...this.enterInside(child, targets)];
  }

  enterByDefault(region: RegionNode): Statement {
    return this.builder.call(`default ${region.variable}`, `start ${region.name}`, () =>
      this.rules.enterByDefault(region),
    );
  }

  record(history: PseudoNode): Statement[] {
    return [...this.memories.get(history)!].map(([region, memory]) => assign(memory, read(region.variable)));
  }

  /** Whether the history holds this state. */
  remembers(history: PseudoNode, state: StateNode): Term {
    return equals(this.memories.get(history)!.get(state.region!)!, state.code, state.name);
  }

  /** Returns to what the history remembers, or runs `otherwise`. */
  restore(history: PseudoNode, otherwise: Statement[]): Statement[] {
    const memory = this.memories.get(history)!;
    const remembered = (region: RegionNode): StateNode[] =>
      region.states.filter((state) => this.rules.remembers(state));
    const was = (state: StateNode): Term => this.remembers(history, state);
    const recorded = (region: RegionNode): Term => anyOf(remembered(region).map(was));
    const inner = (region: RegionNode): Statement[] =>
      memory.has(region)
        ? when(recorded(region), reenter(region), [this.enterByDefault(region)])
        : [this.enterByDefault(region)];
    const reenter = (region: RegionNode): Statement[] =>
      remembered(region).flatMap((state) =>
        when(was(state), [this.activate(state), ...this.inTurn(state.regions, inner)]),
      );
    const regions = this.regionsOf(history);
    return when(regions.length > 0 ? recorded(regions[0]) : FALSE, regions.flatMap(reenter), otherwise);
  }

  private regionsOf(history: PseudoNode): RegionNode[] {
    return history.region ? [history.region] : history.owner!.regions;
  }

  private inTurn(regions: RegionNode[], enter: (region: RegionNode) => Statement[]): Statement[] {
    return regions.flatMap((region, index) => {
      const stillDue =
        index > 0 && this.rules.entryMayLeave
          ? and(isActive(region.parent), equals(region.variable, 0, 'inactive'))
          : TRUE;
      return when(stillDue, enter(region));
    });
  }
}
