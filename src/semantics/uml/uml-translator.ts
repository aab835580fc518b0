import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import type { StateMachine } from '../../model/state-machine';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, equals, FALSE, isFalse, not, or, read, TRUE, type Term } from '../../system/term';
import type { EmbeddedActivities } from '../activity/embedded';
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
import { compileActions } from '../data/actions';
import { certain, conjunction, disjunction, isFree, negation, type Condition } from '../data/condition';
import { compileGuard, isElse } from '../data/guards';
import type { Scope } from '../data/scope';
import type { Value } from '../data/value';
import type { SystemBuilder } from '../emit/builder';
import type { CodeSite } from '../facts/solver';
import { addTo, entryOf } from '../maps';
import { answerEvent, withAnyData } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import { OTHER_EVENT, type BehaviourTranslator, type Outline, type Reaction } from '../objects/translator';
import { Changes } from './changes';
import { Completion } from './completion';
import { compoundsOf, type Compound } from './compounds';
import { Parameters } from './parameters';
import { Paths } from './paths';
import { reactionsOf, type Occasion, type Option } from './selection';

/** A change event goes by its label, such as `when x > 0`. */
function eventOf(trigger: Trigger): string | undefined {
  if (trigger.kind === 'time') return undefined;
  return trigger.kind === 'event'
    ? trigger.name
    : trigger.kind === 'any'
      ? OTHER_EVENT
      : triggerLabel(trigger);
}

/** A terminate node and the machine's own exit point end the object, and so does a branch with no way out. */
function mayTerminate({ element, owner, outgoing }: PseudoNode): boolean {
  if (element.kind === 'terminate' || (element.kind === 'exitPoint' && !owner?.region)) return true;
  const isOpen = ({ element: { guard, triggers }, targets }: Link): boolean =>
    (!guard || isElse(guard)) &&
    triggers.length === 0 &&
    targets.length > 0 &&
    targets.every(({ kind }) => kind === 'state');
  return !outgoing.some(isOpen);
}

/** An object that follows a UML state machine, one run-to-completion step to a command. */
export class UmlTranslator implements BehaviourTranslator {
  private readonly builder: SystemBuilder;
  private readonly chart: Chart;
  private readonly sketch: boolean;
  private readonly paths: Paths;
  private readonly completion: Completion;
  private readonly timers: StateTimers;
  private readonly parameters: Parameters;
  private readonly compounds: Compound[];
  private readonly byEvent = new Map<string, Compound[]>();
  private readonly untriggered = new Map<StateNode, Compound[]>();
  private readonly deferring = new Map<string, StateNode[]>();
  private readonly changes: Changes;
  /** The segments into joins whose events have come. */
  private readonly arrivals = new Map<Link, number>();
  /** While a step goes on in further commands, properties read these copies of the last whole configuration. */
  private readonly shown = new Map<RegionNode, number>();
  private readonly terminated: number;
  private readonly ended: Term;
  private readonly reactionsTo = new Map<string, Reaction[]>();
  private readonly deferrals = new Map<string, Term>();

  constructor(
    private readonly instance: ObjectInstance,
    machine: StateMachine,
    private readonly activities: EmbeddedActivities,
  ) {
    const builder = (this.builder = instance.builder);
    const chart = (this.chart = new Chart(instance, machine));
    this.sketch = machine.semantics === 'sketch';
    this.compounds = compoundsOf(chart);
    this.timers = new StateTimers(instance);
    this.changes = new Changes(instance);
    this.terminated = builder.flag(instance.name, 'terminated');
    for (const compound of this.compounds) this.index(compound);
    for (const state of chart.states) {
      for (const event of state.element.deferred.flatMap((trigger) => eventOf(trigger) ?? []))
        addTo(this.deferring, event, state);
    }
    this.parameters = new Parameters(
      instance,
      this.compounds.flatMap(({ triggers }) => triggers),
    );
    this.completion = new Completion(chart, new Set(this.untriggered.keys()), this.sketch, activities);
    const ended = allOf(chart.root.regions.map((region) => this.completion.hasEnded(region)));
    this.ended = chart.pseudostates.some(mayTerminate) ? or(ended, read(this.terminated)) : ended;
    this.paths = new Paths(chart, {
      onEntry: (state) => this.onEntry(state),
      onExit: (state) => this.onExit(state),
      scopeOf: (link) => this.parameters.scopeFor(link.source.kind === 'state' ? link.element.triggers : []),
      terminate: () => [this.terminate()],
    });
    for (const region of this.paths.loopHeads.size > 0 ? chart.regions : []) {
      this.shown.set(
        region,
        builder.variable(instance.name, '', {
          ...builder.variables[region.variable],
          name: `shown ${region.name}`,
        }),
      );
    }
  }

  private index(compound: Compound): void {
    const { sources, triggers, arrival } = compound;
    if (arrival)
      this.arrivals.set(arrival, this.builder.flag(this.instance.name, `${compound.name} has arrived`));
    if (triggers.length === 0) for (const source of sources) addTo(this.untriggered, source, compound);
    this.timers.add(sources[0], triggers);
    this.changes.add(sources[0], triggers);
    for (const trigger of triggers) {
      const event = eventOf(trigger);
      if (event !== undefined) addTo(this.byEvent, event, compound);
    }
  }

  private suspended(): Term {
    return anyOf([...this.paths.loopHeads.values()].map(read));
  }

  private settled(): Term {
    return and(not(this.completion.anyPending()), not(this.suspended()));
  }

  ready(): Term {
    return and(this.settled(), not(this.changes.anyPending()));
  }

  finished(): Term {
    return this.ended;
  }

  codeSites(): CodeSite[] {
    const { instance } = this;
    return [
      ...this.chart.states.flatMap(({ element }) =>
        [element.entry, element.exit].map((actions) => () => compileActions(actions, { instance })),
      ),
      ...this.completion.codeSites(),
      ...this.paths.codeSites(),
      ...this.compounds.map((compound) => () => this.guardOf(compound)),
      ...this.changes.codeSites(),
    ];
  }

  arityOf(event: string): number {
    return this.parameters.arityOf(event);
  }

  start(): Statement[] {
    return [...this.paths.configuration.enterInside(this.chart.root, []), ...this.afterStep()];
  }

  build(): void {
    const { instance, paths, chart } = this;
    // Even what never runs is compiled, so that it gets its warnings.
    paths.configuration.compileAll();
    for (const link of chart.links) paths.effect(link);

    for (const [state, compounds] of this.untriggered) {
      if (this.sketch)
        this.freeMoves(
          state,
          compounds.filter(({ sources }) => sources[0] === state),
        );
      else this.completionEvent(state, compounds);
    }
    for (const [node, flag] of paths.loopHeads) {
      const stillInside = isActive(
        node.element.kind === 'exitPoint' ? (parentOf(parentOf(node)!) ?? chart.root) : parentOf(node)!,
      );
      instance.command(
        `goes on from ${node.name}`,
        read(flag),
        [assign(flag, FALSE), ...when(stillInside, paths.leave(node))],
        { cause: 'internal' },
        'own steps',
      );
    }
    for (const state of chart.states.filter(({ insideMissing }) => insideMissing)) {
      for (const point of state.points.filter(
        ({ element, outgoing }) => element.kind === 'exitPoint' && outgoing.length > 0,
      )) {
        const open = paths.passable(point);
        const body = [
          instance.freeGuards.forget(),
          ...open.prepare,
          ...when(open.value, paths.travel([state], [], [point])),
        ];
        instance.command(
          `${state.name} ends at ${point.name}`,
          and(isActive(state), open.may, instance.quiet()),
          body,
          { cause: 'environment' },
        );
      }
    }
    this.changes.addCommands(this.settled());
    this.timers.addCommands((state, label) => {
      const timed = this.compounds.filter(
        ({ sources, triggers }) =>
          sources[0] === state && triggers.some((trigger) => triggerLabel(trigger) === label),
      );
      return this.react({ name: label }, timed);
    });
  }

  private completionEvent(state: StateNode, compounds: Compound[]): void {
    const reactions = this.react(
      { name: `when ${state.name} completes`, branchPoint: compounds.length > 1 },
      compounds,
    );
    const guard = and(this.completion.isPending(state), not(this.suspended()));
    const event = {
      name: `${state.name} completes`,
      guard,
      prelude: this.completion.withdraw(state),
      reactions,
      unhandled: [],
    };
    answerEvent(this.instance, event, { cause: 'internal' }, `region ${state.region!.name}`);
  }

  private freeMoves(state: StateNode, compounds: Compound[]): void {
    const { instance } = this;
    const options = this.options(compounds);
    // A lone unreadable guard waits for the outside world, which may never make it true.
    const waits = options.length === 1 && isFree(options[0].enabled);
    for (const { name, guard, body } of reactionsOf(
      instance,
      { name: `in ${state.name}`, branchPoint: true, choiceIntended: true },
      options,
    )) {
      const title = name ?? `leaves ${state.name}`;
      if (waits)
        instance.command(title, and(guard, this.ready()), [instance.freeGuards.forget(), ...body([])], {
          cause: 'environment',
        });
      else
        instance.command(
          title,
          and(withAnyData(instance, guard), this.ready()),
          // In a freehand sketch an arrow with no label has only left out its cause.
          [...(instance.freehand ? [instance.freeGuards.forget()] : []), ...body([])],
          { cause: 'free' },
          `region ${state.region!.name}`,
        );
    }
  }

  hostEvent(event: string): Term | undefined {
    return this.changes.fromOutside(event);
  }

  handles(event: string): boolean {
    const isSignal = (): boolean =>
      this.instance.context.model.signals.some(({ name }) => name === event) ||
      this.instance.context.mentions.has(event);
    return (
      this.byEvent.has(event) ||
      this.activities.events.includes(event) ||
      this.deferring.has(event) ||
      (this.byEvent.has(OTHER_EVENT) && isSignal())
    );
  }

  awaited(): string[] {
    const own = [...this.byEvent.keys()].filter(
      (event) => !this.changes.has(event) || !isFalse(this.hostEvent(event)!),
    );
    return [...new Set([...own, ...this.activities.events])];
  }

  /** `all` takes the events for which its source has no transition of its own. */
  private triggeredBy(event: string): Compound[] {
    const named = this.byEvent.get(event) ?? [];
    const others = this.changes.has(event) ? [] : (this.byEvent.get(OTHER_EVENT) ?? []);
    return [
      ...named,
      ...others.filter(({ sources }) => !named.some((compound) => compound.sources[0] === sources[0])),
    ];
  }

  reactions(event: string): Reaction[] {
    return entryOf(this.reactionsTo, event, () => [
      ...this.react({ name: `on ${event}` }, this.triggeredBy(event)),
      ...this.activities.reactions(event),
    ]);
  }

  mayDefer(event: string): Term {
    return anyOf((this.deferring.get(event) ?? []).map(isActive));
  }

  /** A transition overrides a deferral, unless it belongs to a state around the one that defers. */
  defers(event: string): Term {
    const states = this.deferring.get(event);
    if (!states) return FALSE;
    return entryOf(this.deferrals, event, () => {
      const options = this.options(this.triggeredBy(event));
      const overrides = (state: StateNode): Term[] =>
        options
          .filter(({ compound }) =>
            compound.sources.some((source) => source === state || !contains(source, state)),
          )
          .map(({ enabled }) => withAnyData(this.instance, enabled.may));
      return anyOf(states.map((state) => and(isActive(state), not(anyOf(overrides(state))))));
    });
  }

  private react(occasion: Occasion, compounds: Compound[]): Reaction[] {
    return reactionsOf(this.instance, occasion, this.options(compounds));
  }

  private options(compounds: Compound[]): Option[] {
    const hasElse = ({ links }: Compound): boolean => links.length === 1 && isElse(links[0].element.guard);
    const guardOf = (compound: Compound): Condition => {
      if (hasElse(compound)) {
        const siblings = compounds.filter(
          (other) => other.sources[0] === compound.sources[0] && !hasElse(other),
        );
        return negation(disjunction(siblings.map(guardOf)));
      }
      return this.guardOf(compound);
    };
    return compounds.map((compound) => ({
      compound,
      enabled: conjunction([
        certain(this.isPoised(compound)),
        guardOf(compound),
        this.paths.passable(compound.target),
      ]),
      fire: this.fire(compound),
    }));
  }

  private guardOf(compound: Compound): Condition {
    const scope = this.parameters.scopeFor(compound.triggers);
    const use = { kept: compound.triggers.length === 0, at: `${compound.sources[0].order}` };
    return conjunction(
      this.segmentsOf(compound).map(({ element }) => compileGuard(element.guard, scope, use)),
    );
  }

  /** A segment that has arrived at a join has had its guard read and its effect run. */
  private segmentsOf({ links, arrival, between = [] }: Compound): Link[] {
    return [...links.filter((link) => arrival || !this.arrivals.has(link)), ...between];
  }

  private isPoised({ sources, links, triggers, arrival }: Compound): Term {
    if (arrival) return and(isActive(sources[0]), not(read(this.arrivals.get(arrival)!)));
    const mustBeComplete = links.length > 1 || (this.sketch && triggers.length === 0);
    return allOf(
      sources.map((source, index) => {
        const arrived = this.arrivals.get(links[index]);
        return and(
          isActive(source),
          arrived !== undefined ? read(arrived) : mustBeComplete ? this.completion.isComplete(source) : TRUE,
        );
      }),
    );
  }

  private fire(compound: Compound): Statement[] {
    const { sources, target, arrival, links } = compound;
    const effects = this.segmentsOf(compound).map((link) => this.paths.effect(link));
    if (arrival)
      return [...effects, assign(this.arrivals.get(arrival)!, TRUE), ...this.completion.announce(sources[0])];
    return target
      ? this.paths.travel(sources, effects, [target], links[0].element.kind === 'local')
      : effects;
  }

  private onEntry(state: StateNode): Statement[] {
    const entry = compileActions(state.element.entry, { instance: this.instance });
    const started = [...entry, ...this.timers.start(state), ...this.completion.onEntry(state)];
    if (state.element.kind !== 'final') return started;
    const parent = ancestorsOf(state).find(({ element }) => !element.implicit)!;
    return [
      ...started,
      ...(parent.region
        ? this.completion.announce(parent)
        : when(this.finished(), this.instance.mailbox.clear())),
    ];
  }

  private onExit(state: StateNode): Statement[] {
    const arrivals = state.outgoing.flatMap((link) =>
      this.arrivals.has(link) ? [assign(this.arrivals.get(link)!, FALSE)] : [],
    );
    return [
      ...this.completion.onExit(state),
      ...this.timers.stop(state),
      ...arrivals,
      ...compileActions(state.element.exit, { instance: this.instance }),
    ];
  }

  /** No exit behaviour runs: the object is simply gone. Its attributes keep their values. */
  private terminate(): Statement {
    const { builder, instance } = this;
    return builder.callLater(`terminate ${instance.name}`, `${instance.name} terminates`, () => [
      ...builder.variables.flatMap(({ owner, role, lifetime }, variable) =>
        owner === instance.name && role === 'control' && lifetime === 'state'
          ? [assign(variable, FALSE)]
          : [],
      ),
      ...instance.mailbox.clear(),
      assign(this.terminated, TRUE),
    ]);
  }

  afterStep(): Statement[] {
    if (this.shown.size === 0) return [];
    const copy = [...this.shown].map(([region, shown]) => assign(shown, read(region.variable)));
    return [
      this.builder.call(`show ${this.instance.name}`, `${this.instance.name} shows its states`, () =>
        when(not(this.suspended()), copy),
      ),
    ];
  }

  eventValue(name: string, scope: Scope): Value | undefined {
    return this.parameters.valueOf(name, scope);
  }

  inState(name: string): Term | undefined {
    const states = this.chart.statesNamed(name);
    return states.length > 0 ? anyOf(states.map(isActive)) : this.activities.coverage.inNode(name);
  }

  stateNames(): string[] {
    return [...this.chart.states.map(({ name }) => name), ...this.activities.coverage.nodeNames()];
  }

  outline(): Outline {
    const shown = (state: StateNode): Term =>
      equals(this.shown.get(state.region!) ?? state.region!.variable, state.code, state.name);
    return this.activities.extend(outlineOf(this.chart, this.paths.configuration, this.finished(), shown));
  }
}
