import type { StateMachine } from '../../model/state-machine';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { not, read, TRUE } from '../../system/term';
import { describeTransition, type Configuration } from '../chart/configuration';
import type { StateTimers } from '../chart/state-timers';
import {
  contains,
  parentOf,
  type PseudoNode,
  type RegionNode,
  type StateNode,
  type TransitionNode,
} from '../chart/tree';
import { compileActions } from '../data/actions';
import { initialValue } from '../data/initial-values';
import type { SystemBuilder } from '../emit/builder';
import type { ObjectInstance } from '../objects/instance';
import type { Mailbox } from '../objects/mailbox';
import { doneEvents } from './done-events';
import type { Invocations } from './invocations';
import type { Sending } from './sending';

/** What runs when a chart's states are entered and left, and when its transitions are taken. */
export class ChartContent {
  private readonly builder: SystemBuilder;

  constructor(
    private readonly instance: ObjectInstance,
    private readonly machine: StateMachine,
    private readonly configuration: Configuration,
    private readonly internalQueue: Mailbox,
    private readonly sending: Sending,
    private readonly invocations: Invocations,
    private readonly timers: StateTimers,
  ) {
    this.builder = instance.builder;
  }

  /** Marks a transition as fired, and runs its effect. */
  take(transition: TransitionNode): Statement {
    return this.builder.call(
      `content ${this.instance.name} ${transition.order}`,
      describeTransition(transition),
      () => [{ kind: 'mark', mark: this.configuration.firedMark(transition) }, ...this.effectOf(transition)],
    );
  }

  effectOf({ element, order }: TransitionNode): Statement[] {
    const { instance } = this;
    const events = element.triggers.length > 0 ? instance.facts.eventsMatching(order).items() : undefined;
    return compileActions(element.effect, { instance, events });
  }

  enterByDefault(region: RegionNode): Statement[] {
    const transition = region.pseudostates.find(({ element }) => element.kind === 'initial')?.outgoing[0];
    const targets =
      transition?.targets.filter((target) => target !== region.parent && contains(region.parent, target)) ??
      [];
    if (transition && targets.length > 0)
      return [this.take(transition), ...this.configuration.enterRegion(region, targets)];
    if (transition)
      this.builder.readAs(
        'initial-outside',
        transition.element,
        `The initial state of ${region.parent.name} is not inside it, so its first child is entered.`,
      );
    return region.states.length > 0 ? this.configuration.enterRegion(region, [region.states[0]]) : [];
  }

  enterHistory(history: PseudoNode): Statement[] {
    const parent = parentOf(history)!;
    const [transition] = history.outgoing;
    const targets =
      transition?.targets.filter(
        (target) => target.kind === 'state' && target !== parent && contains(parent, target),
      ) ?? [];
    if (targets.length > 0)
      return this.configuration.restore(history, [
        this.take(transition),
        ...this.configuration.enterInside(parent, targets),
      ]);
    const startsHere = history.incoming.some(({ source }) => source.element.kind === 'initial');
    return this.configuration.restore(
      history,
      this.configuration.enterInside(parent, startsHere ? parent.regions[0].states.slice(0, 1) : []),
    );
  }

  onEntry(state: StateNode): Statement[] {
    const { instance } = this;
    return [
      ...this.bindLateData(state),
      ...this.invocations.onEntry(state),
      ...compileActions(state.element.entry, { instance }),
      ...this.timers.start(state),
      ...(state.element.kind === 'final' ? this.onFinal(state) : []),
    ];
  }

  onExit(state: StateNode): Statement[] {
    return [
      ...compileActions(state.element.exit, { instance: this.instance }),
      ...this.invocations.onExit(state),
      ...this.timers.stop(state),
    ];
  }

  private bindLateData(state: StateNode): Statement[] {
    const { instance, machine } = this;
    const late = machine.attributes.filter(({ id }) => machine.lateBinding?.[id] === state.element.id);
    if (late.length === 0) return [];
    const bound = this.builder.flag(instance.name, `data of ${state.name} bound`);
    return when(not(read(bound)), [
      assign(bound, TRUE),
      ...late.flatMap((attribute) => initialValue(instance, attribute)),
    ]);
  }

  private onFinal(state: StateNode): Statement[] {
    const { instance } = this;
    const done = doneEvents(instance, this.sending, state);
    if (parentOf(parentOf(state)!)) return done;
    return [
      ...this.onExit(state),
      ...done,
      this.sending.stop(),
      ...this.internalQueue.clear(),
      ...instance.mailbox.clear(),
    ];
  }
}
