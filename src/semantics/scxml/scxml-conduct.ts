import { triggerLabel } from '../../model/labels';
import type { StateMachine } from '../../model/state-machine';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, equals, FALSE, not, or, read, TRUE, type Term } from '../../system/term';
import { Configuration, describeLink } from '../chart/configuration';
import { outlineOf } from '../chart/outline';
import { StateTimers } from '../chart/state-timers';
import {
  ancestorsOf,
  Chart,
  contains,
  isActive,
  parentOf,
  type Link,
  type PseudoNode,
  type RegionNode,
  type StateNode,
} from '../chart/tree';
import type { SystemBuilder } from '../core/builder';
import { compileActions, type EventAction } from '../data/actions';
import type { Scope } from '../data/evaluation';
import { certain, disjunction, isFree, type Condition, type GuardUse } from '../data/guards';
import { textValue, UNDEFINED_VALUE, UNKNOWN_VALUE, type Value } from '../data/value';
import type { Actor } from '../objects/actor';
import { OTHER_EVENT, type Conduct, type Outline, type Reaction } from '../objects/conduct';
import { dequeueCommands, withAnyData } from '../objects/dispatch';
import { Mailbox, type Message } from '../objects/mailbox';
import { deliver, sentMark } from '../objects/signals';
import { CurrentEvent } from './current-event';
import { covers, Descriptors, descriptorsOf, WILDCARD } from './descriptors';
import { hostEvent } from './host-events';
import { Invocations } from './invocations';
import { microsteps } from './microstep';
import { payloadOf, Sending } from './sending';

/** An object that follows the SCXML Recommendation, one microstep to a command. */
export class ScxmlConduct implements Conduct {
  private readonly builder: SystemBuilder;
  private readonly chart: Chart;
  private readonly configuration: Configuration;
  private readonly internalQueue: Mailbox;
  private readonly sending: Sending;
  private readonly invocations: Invocations;
  private readonly timers: StateTimers;
  private readonly event: CurrentEvent;
  private readonly transitions: Link[];
  private readonly descriptors: Descriptors;
  /** Some eventless transition may be enabled. It only repeats what the state says, to keep guards short. */
  private readonly restless: Term;

  constructor(
    private readonly actor: Actor,
    private readonly machine: StateMachine,
  ) {
    const { name, world } = actor;
    this.builder = world.builder;
    this.chart = new Chart(actor, machine);
    this.configuration = new Configuration(this.chart, {
      onEntry: (state) => this.onEntry(state),
      onExit: (state) => this.onExit(state),
      enterByDefault: (region) => this.enterByDefault(region),
      arriveAt: (history) => this.enterHistory(history),
      remembers: () => true,
      entryMayLeave: false,
    });
    this.internalQueue = new Mailbox(actor, 'internal queue');
    this.invocations = new Invocations(this.chart);
    this.sending = new Sending(actor, this.internalQueue, this.invocations);
    this.timers = new StateTimers(actor);
    this.transitions = this.chart.links.filter(({ source }) => source.kind === 'state');
    for (const { source, element } of this.transitions)
      this.timers.add(source as StateNode, element.triggers);
    this.descriptors = new Descriptors(this.transitions);
    this.event = new CurrentEvent(actor, this.eventless().length > 0);
    this.restless =
      this.eventless().length > 0 ? read(this.builder.flag(name, 'eventless transition due')) : FALSE;
  }

  private eventless(): Link[] {
    return this.transitions.filter(({ element }) => element.triggers.length === 0);
  }

  ready(): Term {
    return and(not(this.restless), this.internalQueue.isEmpty(), not(this.invocations.anyDue()));
  }

  finished(): Term {
    const [top] = this.chart.root.regions;
    if (!top) return TRUE;
    const idle = this.actor.parent ? equals(top.variable, 0, 'inactive') : FALSE;
    return or(idle, this.isInFinalState(this.chart.root));
  }

  start(): Statement[] {
    return this.actor.parent ? [] : this.begin(new Map());
  }

  private begin(given: Map<string, Value>): Statement[] {
    const { actor, machine } = this;
    return [
      ...this.errorsLeftOut(),
      ...this.event.unbound(),
      ...actor.store.initialise(
        ({ id, name }) => given.get(name) ?? (machine.lateBinding?.[id] ? UNDEFINED_VALUE : undefined),
      ),
      ...compileActions(machine.setup ?? [], { actor, quiet: true }),
      ...this.configuration.enterInside(this.chart.root, []),
      ...this.afterStep(),
    ];
  }

  private errorsLeftOut(): Statement[] {
    const link = this.descriptors.errorHandler();
    if (!link) return [];
    const assumed = this.builder.assume(this.actor.name, {
      id: 'error events',
      effect: 'hides-runs',
      text: 'The chart waits for error events. Those that a failing expression or send would raise are left out.',
      element: link.element.id,
      position: link.element.position,
    });
    return [this.builder.mark(assumed)];
  }

  build(): void {
    const { actor, configuration } = this;
    // Even what never runs is compiled, so that every timer and every event sent is known.
    configuration.compileAll();
    for (const link of this.chart.links) this.content(link);

    for (const { name, guard, body } of this.microsteps('no event', this.eventless(), undefined)) {
      actor.command(name ?? 'eventless transition', guard, body([]), { cause: 'internal' }, 'own steps');
    }
    dequeueCommands(actor, this.internalQueue, not(this.restless), 'own steps');
    const starts = this.invocations.start((child, given) => (child.conduct as ScxmlConduct).begin(given));
    const settled = and(not(this.restless), this.internalQueue.isEmpty());
    actor.command(
      'starts its invocations',
      and(this.invocations.anyDue(), settled),
      starts,
      { cause: 'internal' },
      'own steps',
    );
    this.sending.addCommands();
    this.timers.addCommands((state, label) => {
      const links = state.outgoing.filter(({ element }) =>
        element.triggers.some((trigger) => triggerLabel(trigger) === label),
      );
      return this.microsteps(`${label} in ${state.name}`, links, []);
    });
  }

  handles(event: string): boolean {
    return (
      this.descriptors.matching(event).length > 0 ||
      this.invocations.forwardees().some(({ conduct }) => conduct.handles(event))
    );
  }

  awaited(): string[] {
    const { world, name, parent } = this.actor;
    const descriptors = this.descriptors
      .all()
      .flatMap((descriptor) => (descriptor !== WILDCARD ? [descriptor] : parent ? [] : [OTHER_EVENT]));
    const named = world.knowledge.facts(`events named by ${name}`).filter((event) => this.handles(event));
    const forwarded = this.invocations.forwardees().flatMap(({ name: child, conduct }) => {
      const own = world.knowledge.facts(`raised by ${child}`);
      return conduct.awaited().filter((event) => !own.includes(event) && !/^(done|error)\b/.test(event));
    });
    return [...new Set([...descriptors, ...named, ...forwarded])];
  }

  hostEvent(event: string): Term | undefined {
    return hostEvent(this.chart, this.invocations.all, this.descriptors.matching(event), event);
  }

  reactions(event: string): Reaction[] {
    return this.builder.once(`reactions ${this.actor.name}\n${event}`, () => {
      this.actor.world.knowledge.learn(`events of ${this.actor.name}`, event);
      const own = this.microsteps(event, this.descriptors.matching(event), [event]);
      const onlyChild = and(
        this.invocations.childWouldReact(event),
        not(withAnyData(this.actor, anyOf(own.map(({ guard }) => guard)))),
      );
      return [...own, { name: 'forwarded', guard: onlyChild, body: () => [] }];
    });
  }

  wouldReact(event: string): Term {
    return withAnyData(this.actor, anyOf(this.reactions(event).map(({ guard }) => guard)));
  }

  private microsteps(name: string, links: Link[], events: string[] | undefined): Reaction[] {
    const { actor } = this;
    // `<finalize>` may change the data between a command's guard and the selection.
    const finalized = events?.some((event) =>
      actor.world.knowledge.knows(`finalized by ${actor.name}`, event),
    );
    const candidates = links.map((link) => {
      const guard = events
        ? actor.guards.compile(link.element.guard, { actor, events })
        : this.eventlessGuard(link);
      return {
        link,
        source: link.source as StateNode,
        guard: finalized ? { ...guard, may: TRUE, must: FALSE } : guard,
        content: this.content(link),
      };
    });
    return microsteps(actor, this.configuration, name, candidates);
  }

  /** A state that only eventless transitions leave is a branch point, whose last unreadable guard is the way out. */
  private eventlessGuard(link: Link): Condition {
    const { actor } = this;
    const compile = ({ element }: Link, use: GuardUse): Condition =>
      actor.guards.compile(element.guard, { actor }, use);
    const guard = compile(link, { remembered: true });
    const { outgoing } = link.source;
    const waits = [link.source, ...ancestorsOf(link.source)].some((state) =>
      state.outgoing.some(({ element }) => element.triggers.length > 0),
    );
    if (waits || outgoing.length < 2 || !isFree(guard)) return guard;
    const fresh = compile(link, {});
    const later = outgoing.slice(outgoing.indexOf(link) + 1).map((other) => compile(other, {}).may);
    return disjunction([guard, certain(and(fresh.may, not(anyOf(later))))]);
  }

  private content(link: Link): Statement {
    const { actor } = this;
    return this.builder.call(`content ${actor.name} ${link.order}`, describeLink(link), () => {
      const { triggers, effect } = link.element;
      const known = (): string[] =>
        actor.world.knowledge
          .facts(`events of ${actor.name}`)
          .filter((event) => descriptorsOf(triggers).some((descriptor) => covers(descriptor, event)));
      const events = triggers.length > 0 && JSON.stringify(effect).includes('_event') ? known() : undefined;
      return [
        { kind: 'mark', mark: this.configuration.firedMark(link) },
        ...compileActions(effect, { actor, events }),
      ];
    });
  }

  beforeEvent(message: Message, mailbox?: Mailbox): Statement[] {
    return [
      ...this.event.bind(message.event),
      ...(mailbox === this.internalQueue ? [] : this.invocations.beforeEvent(message)),
    ];
  }

  afterStep(): Statement[] {
    const { actor, restless } = this;
    if (restless.kind !== 'variable') return [];
    const settle = this.builder.call(
      `settle ${actor.name}`,
      `${actor.name} looks for eventless transitions`,
      () => {
        const guards = this.eventless().map((link) =>
          and(isActive(link.source as StateNode), this.eventlessGuard(link).may),
        );
        return [assign(restless.variable, anyOf(guards)), ...when(not(restless), this.event.forget())];
      },
    );
    return [settle];
  }

  eventVariables(): number[] {
    return this.event.variables();
  }

  eventValue(name: string, { events }: Scope): Value | undefined {
    const { world } = this.actor;
    if (name === '_name')
      return this.machine.name ? textValue(world.symbols, this.machine.name) : UNKNOWN_VALUE;
    return name === '_event' ? this.event.read(events) : undefined;
  }

  eventAction(action: EventAction, scope: Scope): Statement[] {
    if (action.kind === 'cancel') return this.sending.cancel(action.sendId, scope);
    if (
      typeof action.event === 'string' &&
      (action.kind === 'raise' || !action.target || action.target === '#_internal')
    ) {
      this.actor.world.knowledge.learn(`raised by ${this.actor.name}`, action.event);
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

  private enterByDefault(region: RegionNode): Statement[] {
    const link = region.pseudostates.find(({ element }) => element.kind === 'initial')?.outgoing[0];
    const targets =
      link?.targets.filter((target) => target !== region.parent && contains(region.parent, target)) ?? [];
    if (link && targets.length > 0)
      return [this.content(link), ...this.configuration.enterRegion(region, targets)];
    if (link)
      this.builder.readAs(
        'initial-outside',
        link.element,
        `The initial state of ${region.parent.name} is not inside it, so its first child is entered.`,
      );
    return region.states.length > 0 ? this.configuration.enterRegion(region, [region.states[0]]) : [];
  }

  private enterHistory(history: PseudoNode): Statement[] {
    const parent = parentOf(history)!;
    const [link] = history.outgoing;
    const targets =
      link?.targets.filter(
        (target) => target.kind === 'state' && target !== parent && contains(parent, target),
      ) ?? [];
    if (targets.length > 0)
      return this.configuration.restore(history, [
        this.content(link),
        ...this.configuration.enterInside(parent, targets),
      ]);
    const startsHere = history.incoming.some(({ source }) => source.element.kind === 'initial');
    return this.configuration.restore(
      history,
      this.configuration.enterInside(parent, startsHere ? parent.regions[0].states.slice(0, 1) : []),
    );
  }

  private onEntry(state: StateNode): Statement[] {
    const { actor } = this;
    return [
      ...this.bindLateData(state),
      ...this.invocations.onEntry(state),
      ...compileActions(state.element.entry, { actor }),
      ...this.timers.start(state),
      ...(state.element.kind === 'final' ? this.onFinal(state) : []),
    ];
  }

  private onExit(state: StateNode): Statement[] {
    return [
      ...compileActions(state.element.exit, { actor: this.actor }),
      ...this.invocations.onExit(state),
      ...this.timers.stop(state),
    ];
  }

  private bindLateData(state: StateNode): Statement[] {
    const { actor, machine } = this;
    const late = machine.attributes.filter(({ id }) => machine.lateBinding?.[id] === state.element.id);
    if (late.length === 0) return [];
    const bound = this.builder.flag(actor.name, `data of ${state.name} bound`);
    return when(not(read(bound)), [
      assign(bound, TRUE),
      ...late.flatMap((attribute) => actor.store.initialValue(attribute)),
    ]);
  }

  private isInFinalState(state: StateNode): Term {
    if (state.element.parallel)
      return allOf(state.regions.map(({ states }) => this.isInFinalState(states[0])));
    return anyOf(
      (state.regions[0]?.states ?? []).filter(({ element }) => element.kind === 'final').map(isActive),
    );
  }

  private onFinal(state: StateNode): Statement[] {
    const { actor } = this;
    const parent = parentOf(state)!;
    const data = payloadOf(state.element.doneData ?? [], { actor });
    const done = (finished: StateNode, payload?: Value): Statement[] =>
      this.handles(`done.state.${finished.name}`)
        ? this.sending.raise(`done.state.${finished.name}`, payload)
        : [];
    const grandparent = parentOf(parent);
    if (grandparent)
      return [
        ...done(parent, data),
        ...(grandparent.element.parallel ? when(this.isInFinalState(grandparent), done(grandparent)) : []),
      ];

    const invoker = actor.parent?.conduct as ScxmlConduct | undefined;
    const event = `done.invoke.${invoker?.invocations.all.find(({ child }) => child === actor)?.id}`;
    const tellParent = invoker?.handles(event)
      ? [
          sentMark(actor, event, actor.parent!.name, []),
          ...deliver(actor, actor.parent!, { event, sender: actor.name }, data),
        ]
      : [];
    return [
      ...this.onExit(state),
      ...tellParent,
      this.sending.stop(),
      ...this.internalQueue.clear(),
      ...actor.mailbox.clear(),
    ];
  }
}
