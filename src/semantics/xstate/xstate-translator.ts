import type { StateMachine } from '../../model/state-machine';
import { STUBS_REPLACED, UNKNOWN_PREFIX } from '../../model/xstate';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, FALSE, isFalse, not, or, TRUE, type Term } from '../../system/term';
import { Configuration, describeTransition } from '../chart/configuration';
import { outlineOf } from '../chart/outline';
import { StateTimers } from '../chart/state-timers';
import { isActive, isHistory, type TransitionNode, type StateNode } from '../chart/tree';
import { initialise } from '../data/initial-values';
import type { Scope } from '../data/scope';
import { booleanValue, UNDEFINED_VALUE, UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import type { Message } from '../facts/message';
import type { CodeSite } from '../facts/solver';
import { entryOf } from '../maps';
import { arrivalSite, dequeueCommands, withAnyData } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import type { Mailbox } from '../objects/mailbox';
import { OTHER_EVENT, type BehaviourTranslator, type Outline, type Reaction } from '../objects/translator';
import { CurrentEvent } from '../scxml/current-event';
import { reactionsOf, type Selected } from '../scxml/selection';
import { payloadOf } from '../scxml/payload';
import { Actions } from './actions';
import { Completion } from './completion';
import { Descriptors, TIMER_EVENT } from './descriptors';
import { Dialect } from './dialect';
import { Ending } from './ending';
import { Eventless } from './eventless';
import { Turns, type Relative } from './family';
import { Messages } from './messages';
import type { Moves } from './moves';
import { Moves4 } from './moves-4';
import { Moves5 } from './moves-5';
import { Services } from './services';
import { Throws } from './throws';

/** An object that follows XState 4 or 5, one microstep to a command. */
export class XStateTranslator implements BehaviourTranslator, Relative {
  readonly turns: Turns;
  readonly ending: Ending;
  private readonly dialect: Dialect;
  private readonly configuration: Configuration;
  private readonly transitions: TransitionNode[];
  private readonly descriptors: Descriptors;
  private readonly services: Services;
  private readonly messages: Messages;
  private readonly actions: Actions;
  private readonly eventless: Eventless;
  private readonly completion: Completion;
  private readonly moves: Moves;
  private readonly throws: Throws;
  private readonly timers: StateTimers;
  private readonly event: CurrentEvent;
  private readonly stirred: TransitionNode[];
  private readonly reactionsTo = new Map<string, Reaction[]>();

  constructor(
    private readonly instance: ObjectInstance,
    machine: StateMachine,
  ) {
    const dialect = (this.dialect = new Dialect(instance, machine));
    this.configuration = new Configuration(dialect.chart, {
      onEntry: (state) => this.onEntry(state),
      onExit: (state) => this.onExit(state),
      enterByDefault: (region) => this.moves.enterByDefault(region),
      arriveAt: (history) => this.moves.enterHistory(history),
      remembers: () => true,
      entryMayLeave: false,
    });
    this.transitions = dialect.chart.transitions.filter(({ source }) => source.kind === 'state');
    this.descriptors = new Descriptors(this.transitions, dialect.version);
    this.services = new Services(dialect, this.descriptors);
    this.turns = new Turns(dialect);
    this.messages = new Messages(dialect, this.services.invocations, this.turns);
    this.actions = new Actions(dialect, this.messages);
    this.eventless = new Eventless(dialect, this.actions, this.transitions);
    this.stirred = this.eventless.stirredByAnyEvent();
    this.completion = new Completion(dialect, this.messages);
    this.moves =
      dialect.version === 4
        ? new Moves4(dialect, this.configuration)
        : new Moves5(dialect, this.configuration, (transition) => this.content(transition));
    this.timers = new StateTimers(instance);
    for (const { source, element } of this.transitions)
      this.timers.add(source as StateNode, element.triggers);
    this.event = new CurrentEvent(instance, this.eventless.transitions.length > 0);
    this.throws = new Throws(dialect);
    const { actions, completion, messages, services, throws, timers } = this;
    this.ending = new Ending(dialect, { actions, completion, messages, services, throws, timers });
  }

  settled(): Term {
    return and(
      not(this.eventless.due),
      this.messages.internalQueue.isEmpty(),
      not(this.services.invocations.anyDue()),
    );
  }

  ready(): Term {
    return and(this.settled(), this.turns.mayTakeMail());
  }

  finished(): Term {
    return this.ending.finished();
  }

  start(): Statement[] {
    return this.instance.parent ? [] : this.begin();
  }

  private begin(): Statement[] {
    const { chart, top, version } = this.dialect;
    const [region] = chart.root.regions;
    const initial =
      version === 5 && top === chart.root
        ? region.pseudostates.flatMap(({ element, outgoing }) => (element.kind === 'initial' ? outgoing : []))
        : [];
    return [
      ...this.initialData(),
      ...initial.map((transition) => this.content(transition)),
      this.configuration.enterByDefault(region),
      ...this.throws.atStart(() => this.ending.failure()),
      this.ending.conclusion(),
      ...this.afterStep(),
    ];
  }

  private initialData(): Statement[] {
    return [
      ...this.bindOwnEvent('xstate.init', UNKNOWN_VALUE),
      ...initialise(this.instance),
      ...this.actions.classes.choose(),
    ];
  }

  /** For an event that comes from no queue and no environment. */
  private bindOwnEvent(event: string, data: SymbolicValue = UNDEFINED_VALUE): Statement[] {
    return [...this.event.bind(event), ...this.instance.eventData.bind(event, data)];
  }

  codeSites(): CodeSite[] {
    const { instance, messages } = this;
    const { chart } = this.dialect;
    const timed = this.transitions.filter(({ element }) => element.triggers[0]?.kind === 'time');
    for (const transition of timed.length > 0 ? [...timed, ...this.descriptors.matching(TIMER_EVENT)] : [])
      instance.facts.eventsMatching(transition.order).add(TIMER_EVENT);
    return [
      () => [this.initialData(), timed.length > 0 && this.bindOwnEvent(TIMER_EVENT), this.beforeRound()],
      ...chart.states.flatMap((state) => [() => this.onEntry(state), () => this.onExit(state)]),
      ...chart.transitions.map((transition) => () => this.effectOf(transition)),
      ...this.eventless.transitions.map((transition) => () => this.eventless.guardOf(transition)),
      ...this.transitions.map(({ element, order }) => () => {
        for (const event of instance.facts.eventsMatching(order).items())
          this.actions.guard(this.dialect.guardOf(element), [event]);
      }),
      () => [this.completion.afterEntries(), this.ending.result(), this.ending.failure()],
      arrivalSite(instance, messages.internalQueue),
      messages.delayed.expirySite(),
    ];
  }

  /** XState 4 takes `always` on an event with no name, and XState 5 on the last one. */
  private beforeRound(): Statement[] {
    return this.dialect.version === 4 && this.eventless.transitions.length > 0 ? this.bindOwnEvent('') : [];
  }

  build(): void {
    const { instance, eventless, messages } = this;
    const { invocations } = this.services;
    const own = { cause: 'internal' } as const;
    // Even what never runs is compiled, so that its timers are known.
    this.configuration.compileAll();
    for (const transition of this.dialect.chart.transitions) this.content(transition);

    for (const { name, guard, body } of this.microsteps('no event', eventless.transitions)) {
      const step = [...this.beforeRound(), ...eventless.round(body([]))];
      instance.command(name ?? 'eventless transition', and(eventless.due, guard), step, own, 'own steps');
    }
    dequeueCommands(instance, messages.internalQueue, not(eventless.due), 'own steps');
    const starts = invocations.start((child) => (child.translator as XStateTranslator).begin());
    const mayStart = and(invocations.anyDue(), not(eventless.due), messages.internalQueue.isEmpty());
    instance.command(
      'starts its invocations',
      mayStart,
      [assign(this.dialect.staysAtRest(), TRUE), ...starts],
      own,
      'own steps',
    );
    messages.delayed.addCommands();
    this.timers.addCommands((state, label) => {
      const prelude = [...this.turns.beforeOutsideEvent(), ...this.bindOwnEvent(TIMER_EVENT)];
      const reactions = this.microsteps(
        `${label} in ${state.order}`,
        this.descriptors.matchingTimer(state, label),
        TIMER_EVENT,
      );
      return this.withStirring(reactions).map((reaction) => ({
        ...reaction,
        body: (unhandled) => [...prelude, ...reaction.body(unhandled)],
      }));
    });
  }

  handles(event: string): boolean {
    return (
      this.stirred.length > 0 ||
      this.descriptors.matching(event).length > 0 ||
      this.services.mayStop(event) ||
      this.services.invocations.forwardees().some(({ translator }) => translator.handles(event))
    );
  }

  awaited(): string[] {
    const { facts } = this.instance;
    const ofChildren = [...this.services.invocations.children().values()].flatMap(({ translator }) =>
      translator.awaited().filter((event) => translator.hostEvent?.(event) === undefined),
    );
    const isForwarded = this.services.invocations.forwardees().length > 0;
    const others = [
      ...this.services.events(),
      ...facts.testedEvents.items(),
      ...ofChildren.filter((event) => isForwarded || this.descriptors.matching(event).length > 0),
      ...(this.stirred.length > 0 ? [OTHER_EVENT] : []),
    ];
    const events = [...this.descriptors.events(), ...others.filter((event) => this.handles(event))];
    // Where the types list every event, a wildcard matches only those.
    const declared = this.dialect.details.events?.filter((event) => !events.includes(event));
    const named = (event: string): string[] =>
      declared && event.endsWith(OTHER_EVENT)
        ? declared.filter((other) => other.startsWith(event.slice(0, -OTHER_EVENT.length)))
        : [event];
    return [...new Set(events.flatMap(named))];
  }

  outsideData(event: string): SymbolicValue[] | undefined {
    const { payloads = {} } = this.dialect.details;
    const valueOf = (text: string): SymbolicValue =>
      payloadOf([{ name: '', value: { text } }], { instance: this.instance, quiet: true });
    return Object.hasOwn(payloads, event) ? payloads[event].map(valueOf) : undefined;
  }

  hostEvent(event: string): Term | undefined {
    return this.services.hostEvent(event);
  }

  reactions(event: string): Reaction[] {
    return entryOf(this.reactionsTo, event, () => {
      const own = this.microsteps(event, this.descriptors.matching(event), event);
      if (!this.services.mayStop(event))
        return this.withStirring(own, this.services.invocations.childWouldReact(event));
      const stops = own.map((reaction) => ({
        ...reaction,
        body: () => reaction.body(this.ending.failure()),
      }));
      return [
        ...stops,
        { name: 'which stops the machine', guard: this.noneOf(own), body: () => this.ending.failure() },
      ];
    });
  }

  private noneOf(reactions: Reaction[]): Term {
    return not(withAnyData(this.instance, anyOf(reactions.map(({ guard }) => guard))));
  }

  /** Adds the case in which an event fires no transition, and still has an effect. */
  private withStirring(own: Reaction[], forwarded: Term = FALSE): Reaction[] {
    const stirs = or(forwarded, anyOf(this.stirred.map(({ source }) => isActive(source as StateNode))));
    return isFalse(stirs)
      ? own
      : [...own, { name: 'taken by no transition', guard: and(stirs, this.noneOf(own)), body: () => [] }];
  }

  wouldReact(event: string): Term {
    return not(this.noneOf(this.reactions(event)));
  }

  private microsteps(name: string, transitions: TransitionNode[], event?: string): Reaction[] {
    const { dialect } = this;
    const candidates = transitions.map((transition) => ({
      transition,
      source: transition.source as StateNode,
      guard:
        event === undefined
          ? this.eventless.guardOf(transition)
          : this.actions.guard(dialect.guardOf(transition.element), [event]),
      content: this.content(transition),
    }));
    const flagOf = (transition: TransitionNode): number =>
      dialect.stepFlag(`takes ${describeTransition(transition)}`, `takes ${transition.order}`);
    const own = reactionsOf(this.instance, name, candidates, {
      eachRegionAsks: event === undefined && dialect.version === 5,
      flagOf,
      fire: (selected) => [
        ...this.moves.settleConflicts(selected, flagOf),
        ...this.messages.aroundStep(() => [...this.fire(selected), this.ending.conclusion()]),
      ],
    });
    return [
      ...own,
      ...this.throws.reactions(
        candidates,
        () => this.noneOf(own),
        () => this.ending.failure(),
      ),
    ];
  }

  private fire(selected: Selected[]): Statement[] {
    const moving = selected
      .map(({ transition, source, when: chosen }) => ({ ...this.moves.of(transition), source, chosen }))
      .sort((one, other) => (one.within[0] ?? one.source).order - (other.within[0] ?? other.source).order);
    return [
      ...moving.toReversed().flatMap(({ chosen, exit }) => when(chosen, exit)),
      ...selected.flatMap(({ when: chosen, content }) => when(chosen, [content])),
      ...moving.flatMap(({ chosen, enter }) => when(chosen, enter)),
    ];
  }

  private content(transition: TransitionNode): Statement {
    return this.dialect.builder.call(
      `content ${this.instance.name} ${transition.order}`,
      describeTransition(transition),
      () => [
        { kind: 'mark', mark: this.configuration.firedMark(transition) },
        ...this.eventless.onFiring(transition),
        ...this.effectOf(transition),
      ],
    );
  }

  private effectOf({ element, order }: TransitionNode): Statement[] {
    return this.actions.block(
      element.effect,
      element.triggers.length > 0 ? this.instance.facts.eventsMatching(order).items() : undefined,
    );
  }

  private onEntry(state: StateNode): Statement[] {
    return [
      ...this.services.onEntry(state),
      ...(state.element.invokes?.length ? this.actions.noteChange() : []),
      ...this.actions.block(state.element.entry),
      ...this.timers.start(state),
      ...this.completion.onEntry(state),
    ];
  }

  private onExit(state: StateNode): Statement[] {
    const keepsHistory = [...state.points, ...state.regions.flatMap(({ pseudostates }) => pseudostates)].some(
      isHistory,
    );
    return [
      ...this.actions.block(state.element.exit),
      ...(keepsHistory ? this.actions.noteChange() : []),
      ...this.services.onExit(state),
      ...this.timers.stop(state),
    ];
  }

  /** Notes that the machine may have to answer the event, as may those that it forwards to. */
  private expect(event: string): void {
    for (const { order } of this.descriptors.matching(event))
      this.instance.facts.eventsMatching(order).add(event);
    for (const { translator } of this.services.invocations.forwardees())
      (translator as XStateTranslator).expect(event);
  }

  beforeEvent(message: Message, mailbox?: Mailbox): Statement[] {
    this.expect(message.event);
    const bound = this.event.bind(message.event);
    if (mailbox === this.messages.internalQueue) return bound;
    return [
      ...bound,
      ...(mailbox ? this.turns.beforeMail() : this.turns.beforeOutsideEvent()),
      ...this.services.beforeEvent(message.event),
      ...this.services.invocations.beforeEvent(message),
    ];
  }

  afterStep(): Statement[] {
    const { instance, eventless } = this;
    if (isFalse(eventless.due)) return [];
    return [
      instance.builder.call(
        `settle ${instance.name}`,
        `${instance.name} looks for eventless transitions`,
        () => [
          ...eventless.settle(not(this.ending.hasEnded())),
          ...when(not(eventless.due), [...this.event.forget(), instance.freeGuards.forget()]),
        ],
      ),
    ];
  }

  raiseError(): Statement[] {
    const text =
      'A guard or an action may read a field of null or undefined, which stops the machine. It is taken to go on.';
    return [this.dialect.assume(text, this.dialect.top.element)];
  }

  eventVariables(): number[] {
    return this.event.variables();
  }

  eventValue(name: string, scope: Scope): SymbolicValue | undefined {
    if (name.startsWith(UNKNOWN_PREFIX)) return UNKNOWN_VALUE;
    if (name === STUBS_REPLACED) return booleanValue(this.dialect.replacesStubs ? TRUE : FALSE);
    return name === '_event' ? this.event.read(scope) : this.actions.classes.valueOf(name);
  }

  inState(name: string): Term | undefined {
    const states = this.dialect.chart.states.filter(
      ({ element }) => (element.alias ?? element.name) === name,
    );
    return states.length > 0 ? anyOf(states.map(isActive)) : undefined;
  }

  stateNames(): string[] {
    return this.dialect.chart.states.map(({ element, name }) => element.alias ?? name);
  }

  outline(): Outline {
    return outlineOf(this.dialect.chart, this.configuration, this.finished());
  }
}
