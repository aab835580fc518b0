import { triggerLabel } from '../../model/labels';
import type { StateMachine } from '../../model/state-machine';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, isFalse, not, or, read, TRUE, type Term } from '../../system/term';
import type { EmbeddedActivities } from '../activity/embedded';
import { outlineOf } from '../chart/outline';
import { StateTimers } from '../chart/state-timers';
import { ancestorsOf, Chart, isActive, parentOf, type StateNode, type TransitionNode } from '../chart/tree';
import { compileActions } from '../data/actions';
import { isFree } from '../data/condition';
import type { Scope } from '../data/scope';
import type { SymbolicValue } from '../data/value';
import type { CodeSite } from '../facts/solver';
import { addTo, entryOf } from '../maps';
import { answerEvent, withAnyData } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import type { BehaviourTranslator, HeldView, Outline, Reaction } from '../objects/translator';
import { NO_PORT } from '../objects/triggers';
import { Changes } from './changes';
import { Completion } from './completion';
import { compoundsOf, type Compound } from './compounds';
import { Deferral } from './deferral';
import { Firing } from './firing';
import { Parameters } from './parameters';
import { Paths } from './paths';
import { mayTerminate } from './pseudostates';
import { reactionsOf, type Occasion } from './selection';
import { ShownStates } from './shown-states';
import { Triggering } from './triggering';

/** An object that follows a UML state machine, one run-to-completion step to a command. */
export class UmlTranslator implements BehaviourTranslator {
  private readonly chart: Chart;
  private readonly sketch: boolean;
  private readonly compounds: Compound[];
  private readonly untriggered = new Map<StateNode, Compound[]>();
  private readonly triggering: Triggering;
  private readonly deferral: Deferral;
  private readonly timers: StateTimers;
  private readonly changes: Changes;
  private readonly parameters: Parameters;
  private readonly completion: Completion;
  private readonly paths: Paths;
  private readonly firing: Firing;
  private readonly shown: ShownStates;
  private readonly terminated: number;
  private readonly ended: Term;
  /** By event and port. */
  private readonly reactionsTo = new Map<string, Reaction[]>();

  constructor(
    private readonly instance: ObjectInstance,
    machine: StateMachine,
    private readonly activities: EmbeddedActivities,
  ) {
    const chart = (this.chart = new Chart(instance, machine));
    const compounds = (this.compounds = compoundsOf(chart));
    this.sketch = machine.semantics === 'sketch';
    this.timers = new StateTimers(instance);
    this.changes = new Changes(instance, (event) => this.deferral.holdsBackChange(event));
    this.terminated = instance.builder.flag(instance.name, 'terminated');
    for (const compound of compounds) {
      const { sources, triggers } = compound;
      if (triggers.length === 0) for (const source of sources) addTo(this.untriggered, source, compound);
      this.timers.add(sources[0], triggers);
      this.changes.add(sources[0], triggers);
    }
    this.triggering = new Triggering(chart, compounds, (event) => this.changes.has(event));
    this.deferral = new Deferral(this.triggering, (some) =>
      anyOf(this.firing.options(some).map(({ enabled }) => enabled.may)),
    );
    this.parameters = new Parameters(
      instance,
      compounds.flatMap(({ triggers }) => triggers),
    );
    this.completion = new Completion(chart, new Set(this.untriggered.keys()), this.sketch, activities);
    const terminated = chart.pseudostates.some(mayTerminate) ? read(this.terminated) : FALSE;
    this.ended = or(allOf(chart.root.regions.map((region) => this.completion.hasEnded(region))), terminated);
    this.paths = new Paths(chart, machine, {
      onEntry: (state) => this.onEntry(state),
      onExit: (state) => this.onExit(state),
      effectOf: (transition) => this.effectOf(transition),
      terminate: () => [this.terminate()],
      alive: not(terminated),
    });
    this.firing = new Firing(instance, compounds, this.paths, this.completion, this.parameters, this.sketch);
    this.shown = new ShownStates(chart, this.looping());
  }

  /** A step has stopped at the head of a loop of pseudostates. */
  private looping(): Term {
    return anyOf([...this.paths.loopHeads.values()].map(read));
  }

  private settled(): Term {
    return and(not(this.completion.anyPending()), not(this.looping()));
  }

  /** A change event goes before events that come later, and before or after those that are queued. */
  ready(): Term {
    const changed = this.changes.anyPending();
    return and(this.settled(), isFalse(changed) ? TRUE : not(and(changed, this.instance.mailbox.isEmpty())));
  }

  finished(): Term {
    return this.ended;
  }

  codeSites(): CodeSite[] {
    const { instance } = this;
    return [
      ...this.chart.states.flatMap(({ element }) =>
        [element.entry, element.exit]
          .filter(({ length }) => length > 0)
          .map((actions) => () => compileActions(actions, { instance })),
      ),
      ...this.completion.doBehaviours.codeSites(),
      ...this.paths.codeSites(),
      ...this.compounds.map((compound) => this.firing.guardSite(compound)),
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
    for (const transition of chart.transitions) paths.effect(transition);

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
    for (const state of chart.states.filter(({ insideMissing }) => insideMissing)) this.unknownExits(state);
    const mayBeInCall = instance.facts.callees.items().length > 0 ? TRUE : FALSE;
    this.changes.addCommands(
      this.settled(),
      or(not(this.settled()), not(instance.mailbox.isEmpty()), mayBeInCall),
    );
    this.timers.addCommands((state, label) => {
      const timed = this.compounds.filter(
        ({ sources, triggers }) =>
          sources[0] === state && triggers.some((trigger) => triggerLabel(trigger) === label),
      );
      return this.react({ name: label }, timed);
    });
  }

  /** A state whose inside is not at hand may be left by any of its exit points. */
  private unknownExits(state: StateNode): void {
    const { instance, paths } = this;
    for (const point of state.points) {
      if (point.element.kind !== 'exitPoint' || point.outgoing.length === 0) continue;
      const open = paths.decisions.passable(point);
      const body = [
        instance.freeGuards.forget(),
        ...open.prepare,
        ...when(open.value, paths.travel([state], [], [point])),
      ];
      const guard = and(isActive(state), open.may, instance.quiet());
      instance.command(`${state.name} ends at ${point.name}`, guard, body, { cause: 'environment' });
    }
  }

  private completionEvent(state: StateNode, compounds: Compound[]): void {
    const reactions = this.react(
      { name: `when ${state.name} completes`, branchPoint: compounds.length > 1 },
      compounds,
    );
    const guard = and(this.completion.isPending(state), not(this.looping()));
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
    const options = this.firing.options(compounds);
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
    return this.triggering.handles(event) || this.activities.accepted.handles(event);
  }

  awaited(): string[] {
    const own = this.triggering
      .awaited()
      .filter((event) => !this.changes.has(event) || !isFalse(this.hostEvent(event)!));
    return [...new Set([...own, ...this.activities.accepted.awaited()])];
  }

  portsOf(event: string): string[] {
    return [...new Set([...this.triggering.portsOf(event), ...this.activities.accepted.portsOf(event)])];
  }

  /** The ports that an event with no given port may come through. */
  private everyPort(event: string): string[] {
    return [...this.portsOf(event), NO_PORT];
  }

  reactions(event: string, port?: string): Reaction[] {
    const ports = port === undefined ? this.everyPort(event) : [port];
    return ports.flatMap((one) => {
      const { transitions, accepts } = this.reactionsAt(event, one);
      // The queue and the environment hold back an event only if nothing at all may take it.
      const deferred =
        ports.length > 1 || accepts.length > 0
          ? withAnyData(this.instance, not(this.deferral.holdsBack(event, one)))
          : TRUE;
      return [
        ...transitions.map((reaction) => ({ ...reaction, guard: and(reaction.guard, deferred) })),
        ...accepts,
      ];
    });
  }

  private reactionsAt(event: string, port: string): { transitions: Reaction[]; accepts: Reaction[] } {
    const { triggering } = this;
    const transitions = entryOf(this.reactionsTo, `${event}\n${port}`, () =>
      this.react(
        { name: `on ${event}`, deferring: triggering.deferring(event, port) },
        triggering.triggeredBy(event, port),
      ),
    );
    return { transitions, accepts: this.activities.reactions(event, port) };
  }

  mayDefer(event: string): Term {
    return this.deferral.mayDefer(event);
  }

  defersUnlessGuarded(event: string): Term {
    return this.deferral.dependsOnGuards(event);
  }

  /** In PSSM a `do` that waits for the event takes it all the same. */
  defersOccurrence(event: string, port?: string): Term {
    if (isFalse(this.mayDefer(event))) return FALSE;
    const defersAt = (one: string): Term =>
      and(
        this.deferral.holdsBack(event, one),
        not(anyOf(this.activities.reactions(event, one).map(({ guard }) => guard))),
      );
    return allOf((port === undefined ? this.everyPort(event) : [port]).map(defersAt));
  }

  defers(event: string, port?: string): Term {
    return not(withAnyData(this.instance, not(this.defersOccurrence(event, port))));
  }

  private react(occasion: Occasion, compounds: Compound[]): Reaction[] {
    const { entryMayLeave } = this.paths;
    return reactionsOf(this.instance, { ...occasion, entryMayLeave }, this.firing.options(compounds));
  }

  private effectOf({ source, element }: TransitionNode): Statement[] {
    const { parameters } = this;
    if (source.kind !== 'state') return compileActions(element.effect, { instance: this.instance });
    const stored = parameters.storeArguments(element);
    if (element.effect.length === 0) return stored;
    return [...stored, ...compileActions(element.effect, parameters.scopeFor(element.triggers))];
  }

  private onEntry(state: StateNode): Statement[] {
    const { instance } = this;
    const { concurrency } = instance.builder;
    const entry = concurrency.atom(
      `entry of ${state.name}`,
      compileActions(state.element.entry, { instance }),
    );
    const started = [...entry, ...this.timers.start(state), ...this.completion.onEntry(state)];
    if (state.element.kind !== 'final') return started;
    const parent = ancestorsOf(state).find(({ element }) => !element.implicit)!;
    const ending = parent.region
      ? this.completion.announce(parent)
      : when(this.finished(), concurrency.atom('empty the queue', instance.mailbox.clear()));
    return [...started, ...ending];
  }

  private onExit(state: StateNode): Statement[] {
    const { instance } = this;
    return [
      ...this.completion.onExit(state),
      ...this.timers.stop(state),
      ...this.firing.onExit(state),
      ...instance.builder.concurrency.atom(
        `exit of ${state.name}`,
        compileActions(state.element.exit, { instance }),
      ),
    ];
  }

  /** No further exit behaviour runs: the object is simply gone. Its attributes keep their values. */
  private terminate(): Statement {
    const { builder, name, mailbox } = this.instance;
    return builder.callLater(`terminate ${name}`, `${name} terminates`, () =>
      builder.concurrency.atom('end', [
        ...builder.variables.flatMap(({ owner, role, lifetime }, variable) =>
          owner === name && role === 'control' && lifetime === 'state' ? [assign(variable, FALSE)] : [],
        ),
        ...mailbox.clear(),
        assign(this.terminated, TRUE),
      ]),
    );
  }

  afterStep(): Statement[] {
    return this.shown.afterStep();
  }

  viewDuring(waiting: Term): HeldView {
    return this.shown.during(waiting);
  }

  eventValue(name: string, scope: Scope): SymbolicValue | undefined {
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
    const isShown = (state: StateNode): Term => this.shown.isShown(state);
    return this.activities.extend(outlineOf(this.chart, this.paths.configuration, this.finished(), isShown));
  }
}
