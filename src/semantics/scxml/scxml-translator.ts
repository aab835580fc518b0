import type { SendAction } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import type { StateMachine } from '../../model/state-machine';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, equals, FALSE, not, or, read, TRUE, type Term } from '../../system/term';
import { Configuration, describeTransition } from '../chart/configuration';
import { outlineOf } from '../chart/outline';
import { StateTimers } from '../chart/state-timers';
import { Chart, isActive, type TransitionNode, type StateNode } from '../chart/tree';
import { isFree, type Condition } from '../data/condition';
import { analyseGuard, compileGuard } from '../data/guards';
import { initialise } from '../data/initial-values';
import type { EventAction, Scope } from '../data/scope';
import { textValue, UNDEFINED_VALUE, UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import type { SystemBuilder } from '../emit/builder';
import type { Message } from '../facts/message';
import type { CodeSite } from '../facts/solver';
import { entryOf } from '../maps';
import { arrivalSite, dequeueCommands, withAnyData } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import { Mailbox } from '../objects/mailbox';
import { type BehaviourTranslator, type Outline, type Reaction } from '../objects/translator';
import { awaitedEvents } from './awaited-events';
import { ChartContent } from './chart-content';
import { CurrentEvent, processorsOf } from './current-event';
import { Descriptors, WILDCARD } from './descriptors';
import { isInFinalState } from './done-events';
import { eventlessCondition } from './eventless';
import { dependsOnEveryEvent, evaluatedOnce, retryQuestion } from './condition-effects';
import { hostEvent } from './host-events';
import { Invocations } from './invocations';
import { microsteps } from './microstep';
import { sendErrors, type SendError } from './send-errors';
import { Sending } from './sending';

/** An object that follows the SCXML Recommendation, one microstep to a command. */
export class ScxmlTranslator implements BehaviourTranslator {
  private readonly builder: SystemBuilder;
  private readonly chart: Chart;
  private readonly configuration: Configuration;
  private readonly internalQueue: Mailbox;
  private readonly sending: Sending;
  private readonly invocations: Invocations;
  private readonly timers: StateTimers;
  private readonly content: ChartContent;
  private readonly event: CurrentEvent;
  private readonly transitions: TransitionNode[];
  private readonly descriptors: Descriptors;
  /** Some eventless transition may be enabled. It only repeats what the state says, to keep guards short. */
  private readonly eventlessDue: Term;
  /** An eventless transition may test `_event` or change the data, so even an event that no transition names can move the chart. */
  private readonly seesEveryEvent: boolean;
  /** This step has tried the eventless transitions, and none was enabled. */
  private readonly noneEnabled: number;
  private readonly reactionsTo = new Map<string, Reaction[]>();
  private readonly selectionFlags = new Map<TransitionNode, number>();

  constructor(
    private readonly instance: ObjectInstance,
    private readonly machine: StateMachine,
  ) {
    const { name, builder } = instance;
    this.builder = builder;
    this.chart = new Chart(instance, machine);
    this.configuration = new Configuration(this.chart, {
      onEntry: (state) => this.content.onEntry(state),
      onExit: (state) => this.content.onExit(state),
      enterByDefault: (region) => this.content.enterByDefault(region),
      arriveAt: (history) => this.content.enterHistory(history),
      remembers: () => true,
      remembersInside: true,
      entryMayLeave: false,
    });
    this.internalQueue = new Mailbox(instance, 'internal queue');
    this.invocations = new Invocations(this.chart);
    this.sending = new Sending(instance, this.internalQueue, this.invocations);
    this.timers = new StateTimers(instance);
    this.content = new ChartContent(
      instance,
      machine,
      this.configuration,
      this.internalQueue,
      this.sending,
      this.invocations,
      this.timers,
    );
    this.transitions = this.chart.transitions.filter(({ source }) => source.kind === 'state');
    for (const { source, element } of this.transitions)
      this.timers.add(source as StateNode, element.triggers);
    this.descriptors = new Descriptors(this.transitions);
    this.seesEveryEvent = dependsOnEveryEvent(instance, machine, this.eventless());
    this.event = new CurrentEvent(instance, this.eventless().length > 0);
    this.noneEnabled = builder.flag(name, 'no eventless transition', 'scratch');
    this.eventlessDue =
      this.eventless().length > 0 ? read(this.builder.flag(name, 'eventless transition due')) : FALSE;
  }

  private eventless(): TransitionNode[] {
    return this.transitions.filter(({ element }) => element.triggers.length === 0);
  }

  ready(): Term {
    return and(not(this.eventlessDue), this.internalQueue.isEmpty(), not(this.invocations.anyDue()));
  }

  finished(): Term {
    const [top] = this.chart.root.regions;
    if (!top) return TRUE;
    const idle = this.instance.parent ? equals(top.variable, 0, 'inactive') : FALSE;
    return or(idle, isInFinalState(this.chart.root));
  }

  start(): Statement[] {
    return this.instance.parent ? [] : this.begin(new Map());
  }

  private begin(given: Map<string, SymbolicValue>): Statement[] {
    return [
      ...this.initialData(given),
      ...this.configuration.enterInside(this.chart.root, []),
      ...this.afterStep(),
    ];
  }

  private initialData(given: Map<string, SymbolicValue>): Statement[] {
    const { instance, machine } = this;
    return [
      ...this.event.unbound(),
      ...initialise(
        instance,
        ({ id, name }) => given.get(name) ?? (machine.lateBinding?.[id] ? UNDEFINED_VALUE : undefined),
        machine.setup,
      ),
    ];
  }

  codeSites(): CodeSite[] {
    const { instance, chart } = this;
    return [
      ...(instance.parent ? [] : [() => this.initialData(new Map())]),
      () =>
        this.invocations.start((child, given) => (child.translator as ScxmlTranslator).initialData(given)),
      ...chart.states.flatMap((state) => [
        () => this.content.onEntry(state),
        () => this.content.onExit(state),
      ]),
      ...chart.transitions.map((transition) => () => this.content.effectOf(transition)),
      ...this.transitions.flatMap((transition) =>
        transition.element.guard ? [() => this.analyseGuards(transition)] : [],
      ),
      arrivalSite(instance, this.internalQueue),
      this.sending.expirySite(),
    ];
  }

  /** A transition's guard, once for each occasion on which it can be read. */
  private analyseGuards(transition: TransitionNode): void {
    const { instance } = this;
    const { triggers, guard } = transition.element;
    if (triggers.length === 0) {
      const arriving = this.seesEveryEvent ? [...instance.facts.arrivingEvents.items()] : [];
      for (const events of [undefined, ...arriving.map((event) => [event])])
        analyseGuard(guard, { instance, events }, { remembered: true });
      return;
    }
    const arriving = instance.facts
      .eventsMatching(transition.order)
      .items()
      .map((event) => [event]);
    const occasions = triggers.some(({ kind }) => kind === 'time') ? [[], ...arriving] : arriving;
    for (const events of occasions) analyseGuard(guard, { instance, events });
  }

  /** Notes that the chart may have to answer the event, as may those that it forwards to. */
  private expect(event: string): void {
    this.instance.facts.arrivingEvents.add(event);
    for (const { order } of this.descriptors.matching(event))
      this.instance.facts.eventsMatching(order).add(event);
    for (const { translator } of this.invocations.forwardees()) (translator as ScxmlTranslator).expect(event);
  }

  raiseError(
    event: string,
    { sendId, isEventless }: { sendId?: SymbolicValue; isEventless: boolean },
  ): Statement[] {
    const type = textValue(this.instance.context.symbols, 'platform');
    const isRetried = isEventless && this.builder.otherReading(retryQuestion(this.instance));
    return this.sending.raise(event, UNKNOWN_VALUE, { type, sendid: sendId }, isRetried);
  }

  awaitsErrors(event = 'error.execution'): boolean {
    return this.descriptors.names(event);
  }

  hearsErrors(): boolean {
    return this.descriptors.matching('error.execution').length > 0;
  }

  sendErrors(action: SendAction, scope: Scope): SendError[] {
    return sendErrors(
      this.instance,
      new Map(this.invocations.all.map(({ id, child }) => [id, child])),
      action,
      scope,
    );
  }

  invocationOf(child: string): string | undefined {
    return this.invocations.all.find((invocation) => invocation.child?.name === child)?.id;
  }

  build(): void {
    const { instance, configuration } = this;
    // Even what never runs is compiled, so that it gets its warnings.
    configuration.compileAll();
    for (const transition of this.chart.transitions) this.content.take(transition);

    for (const { name, guard, body } of this.microsteps('no event', this.eventless(), undefined)) {
      const due = name === undefined ? and(this.eventlessDue, guard) : guard;
      instance.command(
        name ?? 'eventless transition',
        due,
        body([assign(this.noneEnabled, TRUE)]),
        { cause: 'internal' },
        'own steps',
      );
    }
    dequeueCommands(instance, this.internalQueue, not(this.eventlessDue), 'own steps');
    const starts = this.invocations.start((child, given) =>
      (child.translator as ScxmlTranslator).begin(given),
    );
    const settled = and(not(this.eventlessDue), this.internalQueue.isEmpty());
    instance.command(
      'starts its invocations',
      and(this.invocations.anyDue(), settled),
      starts,
      { cause: 'internal' },
      'own steps',
    );
    this.sending.addCommands();
    this.timers.addCommands((state, label) => {
      const transitions = state.outgoing.filter(({ element }) =>
        element.triggers.some((trigger) => triggerLabel(trigger) === label),
      );
      return this.microsteps(`${label} in ${state.name}`, transitions, []);
    });
  }

  handles(event: string): boolean {
    return (
      this.seesEveryEvent ||
      this.descriptors.matching(event).length > 0 ||
      this.invocations.forwardees().some(({ translator }) => translator.handles(event))
    );
  }

  awaited(): string[] {
    const written = [...this.descriptors.all(), ...(this.seesEveryEvent ? [WILDCARD] : [])];
    return awaitedEvents(this.instance, written, this.invocations.forwardees());
  }

  hostEvent(event: string): Term | undefined {
    return hostEvent(this.chart, this.invocations.all, this.descriptors.matching(event), event);
  }

  reactions(event: string): Reaction[] {
    return entryOf(this.reactionsTo, event, () => {
      const own = this.microsteps(event, this.descriptors.matching(event), [event]);
      const unanswered = not(withAnyData(this.instance, anyOf(own.map(({ guard }) => guard))));
      const forwarded = this.invocations.childWouldReact(event);
      const tested = (this.seesEveryEvent ? this.eventless() : []).map((transition) =>
        and(
          isActive(transition.source as StateNode),
          withAnyData(this.instance, this.eventlessGuard(transition, [event]).may),
        ),
      );
      if (this.restsAfter(event)) {
        const rest = when(this.internalQueue.isEmpty(), [assign(this.noneEnabled, TRUE)]);
        const resting = own.map((reaction) => ({
          ...reaction,
          body: (unhandled: Statement[]) => reaction.body([...unhandled, ...rest]),
        }));
        return [...resting, { name: 'no transition', guard: unanswered, body: () => rest }];
      }
      return [
        ...own,
        { name: 'forwarded', guard: and(forwarded, unanswered), body: () => [] },
        {
          name: 'seen by a condition',
          guard: and(anyOf(tested), not(forwarded), unanswered),
          body: () => [],
        },
      ];
    });
  }

  /** Whether the eventless transitions are left alone after an error that fires nothing. */
  private restsAfter(event: string): boolean {
    const { instance } = this;
    if (event !== 'error.execution' || this.seesEveryEvent) return false;
    const isRetried = instance.context.variant.hasOtherReading(retryQuestion(instance).id);
    return !isRetried && this.eventless().some((transition) => this.eventlessGuard(transition).acts);
  }

  wouldReact(event: string): Term {
    return withAnyData(this.instance, anyOf(this.reactions(event).map(({ guard }) => guard)));
  }

  private microsteps(name: string, transitions: TransitionNode[], events: string[] | undefined): Reaction[] {
    const { instance } = this;
    // `<finalize>` may change the data between a command's guard and the selection.
    const finalized = events?.some((event) => instance.facts.finalizedEvents.has(event));
    const candidates = transitions.map((transition) => {
      const guard = events
        ? compileGuard(transition.element.guard, { instance, events })
        : this.eventlessGuard(transition);
      return {
        transition,
        source: transition.source as StateNode,
        guard: evaluatedOnce(instance, transition, finalized ? { ...guard, may: TRUE, must: FALSE } : guard),
        content: this.content.take(transition),
      };
    });
    return microsteps(instance, this.configuration, name, candidates, (transition) =>
      entryOf(this.selectionFlags, transition, () =>
        this.builder.flag(instance.name, `takes ${describeTransition(transition)}`, 'scratch'),
      ),
    );
  }

  private eventlessGuard(transition: TransitionNode, events?: string[]): Condition {
    return eventlessCondition(transition, { instance: this.instance, events });
  }

  beforeEvent(message: Message, mailbox?: Mailbox): Statement[] {
    this.expect(message.event);
    return [
      ...this.event.bind(message.event),
      ...(mailbox === this.internalQueue ? [] : this.invocations.beforeEvent(message)),
    ];
  }

  afterStep(): Statement[] {
    const { instance, eventlessDue } = this;
    if (eventlessDue.kind !== 'variable') return [];
    const settle = this.builder.call(
      `settle ${instance.name}`,
      `${instance.name} looks for eventless transitions`,
      () => {
        const conditions = this.eventless().map((transition) => this.eventlessGuard(transition));
        const guards = this.eventless().map(({ source }, index) =>
          and(isActive(source as StateNode), conditions[index].may),
        );
        const mayRepeat = conditions.some(isFree);
        return [
          assign(eventlessDue.variable, and(mayRepeat ? not(read(this.noneEnabled)) : TRUE, anyOf(guards))),
          ...when(not(eventlessDue), this.event.forget()),
        ];
      },
    );
    return [settle];
  }

  eventVariables(): number[] {
    return this.event.variables();
  }

  eventValue(name: string, scope: Scope): SymbolicValue | undefined {
    const { context, name: session } = this.instance;
    if (name === '_sessionid') return textValue(context.symbols, session);
    if (name === '_x') return UNKNOWN_VALUE;
    if (name === '_ioprocessors') return processorsOf(this.instance);
    if (name === '_name')
      return this.machine.name ? textValue(context.symbols, this.machine.name) : UNKNOWN_VALUE;
    return name === '_event' ? this.event.read(scope) : undefined;
  }

  eventAction(action: EventAction, scope: Scope): Statement[] {
    if (action.kind === 'cancel') return this.sending.cancel(action.sendId, scope);
    if (
      typeof action.event === 'string' &&
      (action.kind === 'raise' || !action.target || action.target === '#_internal')
    ) {
      this.instance.facts.raisedEvents.add(action.event);
    }
    return action.kind === 'raise' ? this.sending.raise(action.event) : this.sending.send(action, scope);
  }

  inState(name: string): Term | undefined {
    const states = this.chart.states.filter(({ element }) => element.name === name);
    return states.length > 0 ? anyOf(states.map(isActive)) : undefined;
  }

  stateNames(): string[] {
    return this.chart.states.map(({ name }) => name);
  }

  outline(): Outline {
    return outlineOf(this.chart, this.configuration, this.finished());
  }
}
