import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, read, TRUE, type Term } from '../../system/term';
import type { EmbeddedActivities } from '../activity/embedded';
import { isActive, type Chart, type RegionNode, type StateNode } from '../chart/tree';
import { DoBehaviours } from './do-behaviours';

/** When states are complete (UML 2.5.1, 14.2.3.8.3): their `do` has ended and their regions are in final states. */
export class Completion {
  readonly doBehaviours: DoBehaviours;
  /** The active state of the region has completed, and its completion event has not been handled. */
  private readonly pending = new Map<RegionNode, number>();

  /** `awaited` are the states with a transition that has no trigger. In a sketch those are free moves, with no event. */
  constructor(
    chart: Chart,
    private readonly awaited: Set<StateNode>,
    private readonly sketch: boolean,
    activities: EmbeddedActivities,
  ) {
    const { builder, name } = chart.instance;
    for (const { region } of chart.states.filter((state) => !sketch && awaited.has(state))) {
      if (!this.pending.has(region!))
        this.pending.set(region!, builder.flag(name, `${region!.name} completed`));
    }
    this.doBehaviours = new DoBehaviours(chart, activities, {
      isAwaited: (state) => awaited.has(state),
      raisesCompletion: !sketch,
      onFinish: (state) => this.announce(state),
    });
  }

  anyPending(): Term {
    return anyOf([...this.pending.values()].map(read));
  }

  isPending(state: StateNode): Term {
    return and(isActive(state), read(this.pending.get(state.region!)!));
  }

  withdraw(state: StateNode): Statement[] {
    return !this.sketch && this.awaited.has(state) ? [assign(this.pending.get(state.region!)!, FALSE)] : [];
  }

  /** Raises the completion event if the state is complete. */
  announce(state: StateNode): Statement[] {
    return !this.sketch && this.awaited.has(state)
      ? when(this.isComplete(state), [assign(this.pending.get(state.region!)!, TRUE)])
      : [];
  }

  /** The branches of a fork with no frame around them end their region when they all end. */
  hasEnded(region: RegionNode): Term {
    const ends = (state: StateNode): Term =>
      state.element.kind === 'final'
        ? TRUE
        : state.element.implicit
          ? allOf(state.regions.map((branch) => this.hasEnded(branch)))
          : FALSE;
    return anyOf(region.states.map((state) => and(isActive(state), ends(state))));
  }

  /** A sketch waits only for the regions that have a final state. */
  isComplete(state: StateNode): Term {
    const regions = state.regions
      .map((region) => this.hasEnded(region))
      .filter((ended) => !this.sketch || ended !== FALSE);
    return and(this.doBehaviours.isOver(state), allOf(regions));
  }

  onEntry(state: StateNode): Statement[] {
    if (this.doBehaviours.has(state)) return this.doBehaviours.start(state);
    return state.regions.length > 0 ? [] : this.announce(state);
  }

  onExit(state: StateNode): Statement[] {
    return [...this.withdraw(state), ...this.doBehaviours.abort(state)];
  }
}
