// XState 4 works out the next configuration first, and then leaves and enters only the states that differ.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, equals, FALSE, not, read, TRUE, type Term } from '../../system/term';
import type { Configuration } from '../chart/configuration';
import {
  ancestorsOf,
  areOrthogonal,
  contains,
  isActive,
  isHistory,
  parentOf,
  type ChartNode,
  type TransitionNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import { eitherOr } from '../emit/choice';
import { entryOf } from '../maps';
import type { Selected } from '../scxml/selection';
import type { Dialect } from './dialect';
import { assumeWrittenOrder, initialLink, simultaneous, type ConfigurationChange, type Moves } from './moves';
import { dependOnOrder } from './written-actions';

/** Where a transition leads. A region with no goal keeps its state if it has one. */
interface Plan {
  source: StateNode;
  goals: Map<RegionNode, StateNode>;
  histories: Map<StateNode, PseudoNode>;
  /** States that are left and entered again even if they stay active. */
  renewed: Set<StateNode>;
}

export class Moves4 implements Moves {
  private readonly moves = new Map<TransitionNode, ConfigurationChange>();
  private readonly copies = new Map<RegionNode, number>();
  /** Set by the first transition, after which the default of a history is ignored. */
  private readonly hasMoved?: number;

  constructor(
    private readonly dialect: Dialect,
    private readonly configuration: Configuration,
  ) {
    if (dialect.chart.pseudostates.some((node) => isHistory(node) && node.outgoing.length > 0))
      this.hasMoved = dialect.builder.flag(dialect.instance.name, 'has taken a transition');
  }

  private planOf({ source: from, targets, element }: TransitionNode): Plan {
    const source = from as StateNode;
    const plan: Plan = { source, goals: new Map(), histories: new Map(), renewed: new Set() };
    const aim = (node: ChartNode): void => {
      for (const state of [node, ...ancestorsOf(node)])
        if (state.kind === 'state' && state.region && !plan.goals.has(state.region))
          plan.goals.set(state.region, state);
    };
    const aimInside = (state: StateNode): void => {
      for (const region of state.regions) {
        const child = this.initialOf(region);
        aim(child);
        aimInside(child);
      }
    };
    for (const target of targets) {
      aim(target);
      if (target.kind === 'pseudo') plan.histories.set(parentOf(target)!, target);
      else aimInside(target);
      if (!(element.xstate?.reenters ?? !element.xstate?.relative)) continue;
      if (target.kind === 'state' && contains(target, source)) plan.renewed.add(target);
      else if (this.comesBefore(source, target)) plan.renewed.add(source);
    }
    // The way to a source that stays active must be followed to renew it.
    if (plan.renewed.has(source)) aim(source);
    return plan;
  }

  /** The chart lists the histories of a parallel state before its regions, wherever they are written. */
  private comesBefore(source: StateNode, target: ChartNode): boolean {
    const [from, to] = [source.element.position, target.element.position];
    const isPoint = target.kind === 'pseudo' && target.owner && contains(target.owner, source);
    return isPoint && from && to ? from.from < to.from : source.order < target.order;
  }

  private initialOf(region: RegionNode): StateNode {
    const target = initialLink(region)?.targets[0];
    return target?.kind === 'state' && target.region === region ? target : region.states[0];
  }

  of(transition: TransitionNode): ConfigurationChange {
    return entryOf(this.moves, transition, () => {
      const moved = this.hasMoved === undefined ? [] : [assign(this.hasMoved, TRUE)];
      if (transition.targets.length === 0) return { within: [], exit: [], enter: moved };
      const [plan, { root }] = [this.planOf(transition), this.dialect.chart];
      const within = this.changedIn(root, plan);
      return {
        within,
        exit: [...this.firstMoveAssumed(plan), ...this.trim(root, plan)],
        enter: [...this.fill(root, plan, 'active'), ...moved],
      };
    });
  }

  private firstMoveAssumed({ histories }: Plan): Statement[] {
    return [...histories].flatMap(([parent, history]) => {
      if (history.outgoing.length === 0) return [];
      const text = `The target of ${history.name} is taken not to apply while ${parent.name} is active.`;
      return when(and(not(read(this.hasMoved!)), isActive(parent)), [
        this.dialect.assume(text, history.element),
      ]);
    });
  }

  /** Whether a child of an active state is active, as far as the source tells. */
  private isActive(child: StateNode, { source }: Plan): Term {
    const { parent } = child.region!;
    if (contains(child, source) || parent.element.parallel) return TRUE;
    return parent !== source && contains(parent, source) ? FALSE : isActive(child);
  }

  private changedIn(state: StateNode, plan: Plan): StateNode[] {
    if (plan.histories.has(state)) return [state];
    return state.regions.flatMap((region) => {
      const goal = plan.goals.get(region);
      if (!goal) return [];
      if (this.isActive(goal, plan) !== TRUE) return [state];
      return plan.renewed.has(goal) ? [goal] : this.changedIn(goal, plan);
    });
  }

  /** Leaves what must be left inside an active state. */
  private trim(state: StateNode, plan: Plan): Statement[] {
    const { configuration } = this;
    return state.regions.toReversed().flatMap((region) => {
      const goal = plan.goals.get(region);
      if (!goal) return [];
      const known = region.states.find((child) => contains(child, plan.source));
      const leave = known ? configuration.exit(known) : configuration.exitRegion(region);
      const stays = this.isActive(goal, plan);
      if (stays === FALSE) return [leave];
      const inside = plan.renewed.has(goal)
        ? [...this.save(goal, plan), configuration.exit(goal)]
        : this.trim(goal, plan);
      return when(stays, inside, [leave]);
    });
  }

  private copyOf(region: RegionNode): number {
    const { builder, instance } = this.dialect;
    const traits = { max: region.states.length, lifetime: 'scratch' } as const;
    return entryOf(this.copies, region, () =>
      builder.variable(instance.name, `${region.name} before`, traits),
    );
  }

  /** Notes the states to return to inside one that is renewed. */
  private save(state: StateNode, plan?: Plan): Statement[] {
    return state.regions.flatMap((region) => {
      const goal = plan?.goals.get(region);
      if (goal) return this.save(goal, plan);
      return [
        assign(this.copyOf(region), read(region.variable)),
        ...region.states.flatMap((child) => this.save(child)),
      ];
    });
  }

  private returnTo(region: RegionNode): Statement[] {
    return region.states.flatMap((child) =>
      when(equals(this.copyOf(region), child.code), [
        this.configuration.activate(child),
        ...child.regions.flatMap((inner) => this.returnTo(inner)),
      ]),
    );
  }

  /** Enters what must be entered inside a state that has stayed active, is new, or has been renewed. */
  private fill(state: StateNode, plan: Plan, kind: 'active' | 'new' | 'renewed'): Statement[] {
    const { configuration } = this;
    const history = plan.histories.get(state);
    const wasActive = (region: RegionNode): Term =>
      kind === 'renewed' ? not(equals(this.copyOf(region), 0)) : FALSE;
    if (history && kind !== 'active' && state.regions.every((region) => !plan.goals.has(region))) {
      const kept = kind === 'renewed' ? state.regions.flatMap((region) => this.returnTo(region)) : [];
      return when(wasActive(state.regions[0]), kept, this.enterHistory(history));
    }
    return state.regions.flatMap((region) => {
      const goal = plan.goals.get(region);
      if (!goal) {
        if (kind === 'active') return [];
        return when(wasActive(region), kind === 'renewed' ? this.returnTo(region) : [], [
          configuration.enterByDefault(region),
        ]);
      }
      const enter = (inner: 'new' | 'renewed'): Statement[] => [
        configuration.activate(goal),
        ...this.fill(goal, plan, inner),
      ];
      if (kind !== 'active') return enter(kind);
      const stays = this.isActive(goal, plan);
      if (stays === FALSE) return enter('new');
      if (plan.renewed.has(goal)) return enter('renewed');
      return when(stays, this.fill(goal, plan, 'active'), stays === TRUE ? [] : enter('new'));
    });
  }

  enterByDefault(region: RegionNode): Statement[] {
    const [transition, child] = [initialLink(region), this.initialOf(region)];
    const text = `XState 4 cannot start ${region.parent.name} as its "initial" says. It is taken to start in ${child.name}.`;
    const unusual = transition && (transition.targets[0] !== child || transition.element.effect.length > 0);
    return [
      ...(unusual ? [this.dialect.assume(text, transition.element)] : []),
      ...this.configuration.enterRegion(region, [child]),
    ];
  }

  enterHistory(history: PseudoNode): Statement[] {
    const { configuration } = this;
    const parent = parentOf(history)!;
    const targets = history.outgoing[0]?.targets.filter(
      (target) => target.kind === 'state' && target !== parent && contains(parent, target),
    );
    const usual = configuration.restore(history, configuration.enterInside(parent, []));
    return targets ? when(read(this.hasMoved!), usual, configuration.enterInside(parent, targets)) : usual;
  }

  /** XState 4 takes them all, and what comes of that follows no rule. */
  settleConflicts(selected: Selected[], flagOf: (transition: TransitionNode) => number): Statement[] {
    const { instance } = this.dialect;
    const disturbs = (one: Selected, other: Selected): boolean => {
      const { within } = this.of(one.transition);
      const theirs = [other.source, ...this.of(other.transition).within];
      const isAway = (state: StateNode): boolean => areOrthogonal(state, one.source);
      return within.some((state) => isAway(state) || theirs.some((their) => !areOrthogonal(state, their)));
    };
    const pairs = simultaneous(selected).filter(([one, other]) => areOrthogonal(one.source, other.source));
    const drops = pairs.flatMap(([one, other]) => {
      if (!disturbs(one, other) && !disturbs(other, one)) return [];
      const text =
        'Transitions of two regions conflict, and XState 4 has no rule for that. Either is taken, and the other is dropped.';
      const [first, second] = [one, other].map(({ transition }) => [assign(flagOf(transition), FALSE)]);
      return when(and(one.when, other.when), [
        this.dialect.assume(text, one.transition.element),
        ...eitherOr(
          instance,
          `transition ${one.transition.order} to ${other.transition.order}`,
          second,
          first,
        ),
      ]);
    });
    // The region that moved last is asked first.
    const unordered = pairs.filter(([one, other]) =>
      dependOnOrder(one.transition.element.effect, other.transition.element.effect),
    );
    return [...assumeWrittenOrder(this.dialect, unordered), ...drops];
  }
}
