import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, not, read, TRUE, type Term } from '../../system/term';
import type { DoActivity, EmbeddedActivities } from '../activity/embedded';
import { isActive, type Chart, type RegionNode, type StateNode } from '../chart/tree';
import { compileActions } from '../data/actions';
import type { CodeSite } from '../facts/solver';
import { entryOf } from '../maps';
import type { ObjectInstance } from '../objects/instance';

/** When states are complete (UML 2.5.1, 14.2.3.8.3): their `do` has ended and their regions are in final states. */
export class Completion {
  private readonly instance: ObjectInstance;
  /** The active state of the region has completed, and its completion event has not been handled. */
  private readonly pending = new Map<RegionNode, number>();
  /** The `do` of the state, or an inside that is not at hand, is still running. */
  private readonly busy = new Map<StateNode, number>();
  private readonly doActivities = new Map<StateNode, DoActivity>();
  private readonly works = new Map<StateNode, { start: Statement[]; stop: Statement[] }>();

  /** `awaited` are the states with a transition that has no trigger. In a sketch those are free moves, with no event. */
  constructor(
    chart: Chart,
    private readonly awaited: Set<StateNode>,
    private readonly sketch: boolean,
    activities: EmbeddedActivities,
  ) {
    const instance = (this.instance = chart.instance);
    const { builder } = instance;
    for (const state of chart.states) {
      const { region, element, insideMissing, name } = state;
      if (!sketch && awaited.has(state) && !this.pending.has(region!))
        this.pending.set(region!, builder.flag(instance.name, `${region!.name} completed`));
      if (element.doActivity.length > 0 || (insideMissing && awaited.has(state)))
        this.busy.set(state, builder.flag(instance.name, `${name} is busy`));
      const [first, ...others] = element.doActivity;
      const running =
        first?.kind === 'activity' &&
        others.length === 0 &&
        activities.doActivity(first.activity, () => this.onFinish(state));
      if (running) this.doActivities.set(state, running);
    }
  }

  codeSites(): CodeSite[] {
    const { instance } = this;
    return [...this.busy.keys()].flatMap(
      (state) =>
        this.doActivities.get(state)?.execution.codeSites() ?? [
          () => compileActions(state.element.doActivity, { instance }),
        ],
    );
  }

  private onFinish(state: StateNode): Statement[] {
    return [assign(this.busy.get(state)!, FALSE), ...this.announce(state)];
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
    return and(this.busy.has(state) ? not(read(this.busy.get(state)!)) : TRUE, allOf(regions));
  }

  onEntry(state: StateNode): Statement[] {
    const busy = this.busy.get(state);
    return busy === undefined
      ? state.regions.length > 0
        ? []
        : this.announce(state)
      : this.work(state, busy).start;
  }

  onExit(state: StateNode): Statement[] {
    const busy = this.busy.get(state);
    return [
      ...this.withdraw(state),
      ...(busy === undefined ? [] : [assign(busy, FALSE), ...this.work(state, busy).stop]),
    ];
  }

  private work(state: StateNode, busy: number): { start: Statement[]; stop: Statement[] } {
    const { instance } = this;
    return entryOf(this.works, state, () => {
      const running = this.doActivities.get(state);
      if (running) {
        const { execution, ending } = running;
        execution.build();
        return { start: [assign(busy, TRUE), ...execution.start(), ending], stop: execution.stop() };
      }
      const body = compileActions(state.element.doActivity, { instance });
      // Work that changes nothing, and that nothing waits for, needs no step of its own.
      const idle = body.every(
        (statement) => statement.kind === 'mark' || statement === instance.freeGuards.forget(),
      );
      if (idle && !state.insideMissing && (this.sketch || !this.awaited.has(state)))
        return { start: body, stop: [] };
      const guard = and(read(busy), instance.translator.ready());
      const cause = state.insideMissing ? 'environment' : 'free';
      instance.command(
        `${state.name} finishes its work`,
        guard,
        [instance.freeGuards.forget(), ...body, ...this.onFinish(state)],
        { cause },
        state.insideMissing ? undefined : `work in ${state.name}`,
      );
      return { start: [assign(busy, TRUE)], stop: [] };
    });
  }
}
