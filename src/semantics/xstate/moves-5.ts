// XState 5 follows SCXML, but a transition's domain may be its own source or a parallel state.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { anyOf, FALSE, not, or } from '../../system/term';
import type { Configuration } from '../chart/configuration';
import {
  ancestorsOf,
  areOrthogonal,
  contains,
  isHistory,
  parentOf,
  regionTowards,
  type ChartNode,
  type TransitionNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import type { Selected } from '../scxml/selection';
import type { Dialect } from './dialect';
import { assumeWrittenOrder, initialLink, simultaneous, type ConfigurationChange, type Moves } from './moves';
import { dependOnOrder } from './written-actions';

export class Moves5 implements Moves {
  constructor(
    private readonly dialect: Dialect,
    private readonly configuration: Configuration,
    /** Marks a transition as fired, and runs its actions. */
    private readonly content: (transition: TransitionNode) => Statement,
  ) {}

  /** getTransitionDomain. Undefined if the transition leaves and enters nothing. */
  private domainOf({ source: from, targets, element }: TransitionNode): StateNode | undefined {
    const [source, reenters] = [from as StateNode, element.xstate?.reenters === true];
    if (targets.length === 0) return undefined;
    if (!reenters && targets.every((target) => contains(source, target)))
      return source.regions.length > 0 ? source : undefined;
    const common = ancestorsOf(source).find((state) =>
      targets.every((target) => target !== state && contains(state, target)),
    )!;
    return common === this.dialect.chart.root && !reenters ? this.dialect.top : common;
  }

  of(transition: TransitionNode): ConfigurationChange {
    const { configuration } = this;
    const [source, domain] = [transition.source as StateNode, this.domainOf(transition)];
    if (!domain) return { within: [], exit: [], enter: [] };
    const outermost = [source, ...ancestorsOf(source)].find((state) => state.region?.parent === domain);
    const leave =
      outermost && domain.regions.length === 1
        ? [configuration.exit(outermost)]
        : configuration.exitInside(domain);
    // The root is entered again, though it was never left.
    const again =
      domain !== source && transition.targets.includes(domain) ? this.enterRootAgain(domain) : undefined;
    return {
      within: [domain],
      exit: this.exitFor(transition, leave),
      enter: again ?? this.enterInside(domain, transition.targets),
    };
  }

  /** From inside a history's parent, the domain depends on what the history holds. */
  private exitFor({ source: from, targets, element }: TransitionNode, leave: Statement[]): Statement[] {
    const { configuration } = this;
    const source = from as StateNode;
    const history = targets.find(
      (target) => isHistory(target) && parentOf(target) !== source && contains(parentOf(target)!, source),
    );
    if (history?.kind !== 'pseudo') return leave;
    const fallback = history.region && (history.outgoing[0] ?? initialLink(history.region))?.targets;
    if (
      history.element.kind === 'deepHistory' ||
      targets.length > 1 ||
      fallback?.[0].region !== history.region ||
      !fallback
    ) {
      const text = `${source.name} leads to the history of a state around it. All inside that state is taken to be left and entered again.`;
      return [this.dialect.assume(text, element), ...leave];
    }
    if (source.region !== history.region || element.xstate?.reenters) return leave;
    const isEmpty = not(
      anyOf(history.region!.states.map((state) => configuration.remembers(history, state))),
    );
    const returns = or(configuration.remembers(history, source), fallback[0] === source ? isEmpty : FALSE);
    return when(returns, [...this.startsTwice(source), ...configuration.exitInside(source)], leave);
  }

  /** For a state that is entered again though it was never left. */
  private startsTwice({ element, outgoing, name }: StateNode): Statement[] {
    const runsMore =
      element.invokes?.length || outgoing.some((way) => way.element.triggers[0]?.kind === 'time');
    const text = `${name} is entered without being left, which starts its services and timers a second time. Only one of each is taken to run.`;
    return runsMore ? [this.dialect.assume(text, element)] : [];
  }

  private enterRootAgain(root: StateNode): Statement[] {
    return [
      ...this.startsTwice(root),
      this.configuration.activate(root),
      ...this.initialActions(root),
      ...this.enterInside(root, [root]),
    ];
  }

  /** XState runs them only for a target, and for the states that are entered as its initial ones. */
  private initialActions({ regions }: StateNode): Statement[] {
    const transition = regions.length === 1 ? initialLink(regions[0]) : undefined;
    return transition ? [this.content(transition)] : [];
  }

  private enterInside(state: StateNode, targets: ChartNode[]): Statement[] {
    const { configuration } = this;
    const history = state.points.find((point) => targets.includes(point));
    if (history) return this.enterHistory(history);
    return state.regions.flatMap((region) => {
      const inside = targets.filter((target) => target !== state && regionTowards(state, target) === region);
      if (inside.length > 0) return this.enterTowards(region, inside);
      if (targets.includes(state) || !state.element.parallel) return [configuration.enterByDefault(region)];
      const [beside] = region.states;
      return [
        configuration.activate(beside),
        ...beside.regions.map((inner) => configuration.enterByDefault(inner)),
      ];
    });
  }

  private enterTowards(region: RegionNode, targets: ChartNode[]): Statement[] {
    const child = [targets[0], ...ancestorsOf(targets[0])].find((node) => node.region === region)!;
    if (child.kind === 'pseudo') return this.enterHistory(child);
    const initial = targets.includes(child) ? this.initialActions(child) : [];
    return [this.configuration.activate(child), ...initial, ...this.enterInside(child, targets)];
  }

  enterByDefault(region: RegionNode): Statement[] {
    return this.enterTowards(region, initialLink(region)?.targets ?? region.states.slice(0, 1));
  }

  enterHistory(history: PseudoNode): Statement[] {
    const { chart } = this.dialect;
    const parent = parentOf(history)!;
    const written =
      history.outgoing[0]?.targets ?? (history.region && initialLink(history.region)?.targets) ?? [];
    const targets = written.filter(
      (target) => target.kind === 'state' && target !== parent && contains(parent, target),
    );
    const fallback = targets.length > 0 ? targets : parent.regions.map(({ states }) => states[0]);
    const hasInitialActions = chart.transitions.some(
      ({ source, element }) =>
        source.element.kind === 'initial' && contains(parent, source) && element.effect.length > 0,
    );
    const text = `The actions of "initial" are taken to run as usual when ${parent.name} is entered through its history.`;
    const unusual = hasInitialActions || targets.length < written.length;
    return [
      ...(unusual
        ? [
            this.dialect.assume(
              hasInitialActions
                ? text
                : `The default of ${history.name} is taken to be inside ${parent.name}.`,
              history.element,
            ),
          ]
        : []),
      ...this.configuration.restore(history, this.enterInside(parent, fallback)),
    ];
  }

  /** removeConflictingTransitions. Of two whose exit sets meet, the inner wins, and else the earlier. */
  settleConflicts(selected: Selected[], flagOf: (transition: TransitionNode) => number): Statement[] {
    const domains = new Map(selected.map((one) => [one, this.domainOf(one.transition)]));
    const conflict = (one: Selected, other: Selected): boolean => {
      const [first, second] = [domains.get(one), domains.get(other)];
      return !!first && !!second && (contains(first, second) || contains(second, first));
    };
    const pairs = simultaneous(selected);
    // A history that leads back to the source narrows the domain, and that may end a conflict.
    const mayStay = ({ transition, source }: Selected): boolean =>
      transition.targets.some((target) => isHistory(target) && target.region === source.region);
    const isDoubtful = ([one, other]: [Selected, Selected]): boolean => {
      // XState goes through the `always` of regions in the order in which their states were last entered.
      const isEventless = one.transition.element.triggers.length === 0;
      if (!conflict(one, other))
        return isEventless && dependOnOrder(one.transition.element.effect, other.transition.element.effect);
      return (isEventless && areOrthogonal(one.source, other.source)) || mayStay(one) || mayStay(other);
    };
    return [
      ...assumeWrittenOrder(this.dialect, pairs.filter(isDoubtful)),
      ...pairs.flatMap(([earlier, later]) =>
        conflict(earlier, later) ? when(earlier.when, [assign(flagOf(later.transition), FALSE)]) : [],
      ),
    ];
  }
}
