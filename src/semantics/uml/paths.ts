// Compound transitions (UML 2.5.1, 14.2.3.8.4): the way from a state through pseudostates to the next states.
import type { StateMachine } from '../../model/state-machine';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { FALSE, not, TRUE, type Term } from '../../system/term';
import {
  Configuration,
  describeTransition,
  type ConfigurationRules,
  type Prefixes,
} from '../chart/configuration';
import { concurrently } from '../chart/regions';
import {
  ancestorsOf,
  commonRegion,
  contains,
  isHistory,
  parentOf,
  regionTowards,
  vertexIn,
  type Chart,
  type ChartNode,
  type PseudoNode,
  type RegionNode,
  type StateNode,
  type TransitionNode,
} from '../chart/tree';
import type { SystemBuilder } from '../emit/builder';
import type { CodeSite } from '../facts/solver';
import type { ObjectInstance } from '../objects/instance';
import { branchOrder } from './branch-order';
import { Decisions } from './decisions';
import { DefaultEntry, impliedHistories, type EntryPaths } from './default-entry';
import { loopHeadsOf } from './loop-heads';
import { Meetings } from './meetings';
import { forkedSegments, isFork, mayTerminate } from './pseudostates';

export interface PathRules extends Pick<ConfigurationRules, 'onEntry' | 'onExit'> {
  /** The transition's own code. */
  effectOf(transition: TransitionNode): Statement[];
  /** Ends the object's life. */
  terminate(): Statement[];
  /** False once it has. */
  alive: Term;
}

function leavesItsState({ source, targets }: TransitionNode): boolean {
  const parent = source.kind === 'pseudo' ? source.region?.parent : undefined;
  return (
    !!parent && targets.some((target) => !contains(parent, target) || target.element.kind === 'exitPoint')
  );
}

export class Paths implements EntryPaths {
  readonly configuration: Configuration;
  readonly decisions: Decisions;
  /** A step that comes to one of these pseudostates stops, and a further command goes on from there. */
  readonly loopHeads = new Map<PseudoNode, number>();
  /** Entering a state may lead out of a state around it. */
  readonly entryMayLeave: boolean;
  private readonly instance: ObjectInstance;
  private readonly builder: SystemBuilder;
  private readonly defaultEntry: DefaultEntry;
  private readonly meetings: Meetings;

  constructor(
    private readonly chart: Chart,
    machine: StateMachine,
    private readonly rules: PathRules,
  ) {
    const instance = (this.instance = chart.instance);
    const builder = (this.builder = instance.builder);
    const implied = impliedHistories(chart, machine);
    this.meetings = new Meetings(chart);
    this.decisions = new Decisions(instance, this.loopHeads);
    this.defaultEntry = new DefaultEntry(chart, this, implied);
    this.entryMayLeave = chart.transitions.some(leavesItsState) || chart.pseudostates.some(mayTerminate);
    this.configuration = new Configuration(chart, {
      onEntry: rules.onEntry,
      onExit: (state) => [...this.meetings.forget(state), ...rules.onExit(state)],
      enterByDefault: (region) => this.defaultEntry.enter(region),
      arriveAt: (node) => (node.element.kind === 'exitPoint' ? this.passThrough(node) : this.arriveAt(node)),
      remembers: ({ element }) => element.kind !== 'final',
      isUsed: (history) => history.incoming.length > 0 || implied.has(history),
      entryMayLeave: this.entryMayLeave,
      alive: rules.alive,
      concurrent: true,
    });
    for (const node of loopHeadsOf(chart))
      this.loopHeads.set(node, builder.flag(instance.name, `is at ${node.name}`));
  }

  /** The effects of all transitions, and the guards of those that leave a pseudostate. */
  codeSites(): CodeSite[] {
    return this.chart.transitions.map((transition) => () => {
      this.rules.effectOf(transition);
      if (transition.source.kind === 'pseudo') this.decisions.guardOf(transition, transition.source);
    });
  }

  /** Marks a transition as fired and runs its effect. */
  effect(transition: TransitionNode): Statement {
    const name = describeTransition(transition);
    return this.builder.call(`effect ${this.instance.name} ${transition.order}`, name, () => [
      { kind: 'mark', mark: this.configuration.firedMark(transition) },
      ...this.builder.concurrency.atom(name, this.rules.effectOf(transition)),
    ]);
  }

  enter(state: StateNode): Statement[] {
    return this.configuration.enterRegion(state.region!, [state]);
  }

  behavioursOf(part: TransitionNode | StateNode): Statement[] {
    if ('kind' in part) return [this.configuration.activate(part)];
    const origin = vertexIn(commonRegion([part.source, ...part.targets]), part.source);
    return [...(origin?.kind === 'state' ? [this.configuration.exit(origin)] : []), this.effect(part)];
  }

  /** Leaves the sources, runs the effects and enters the targets. */
  travel(
    sources: ChartNode[],
    effects: Statement[],
    targets: ChartNode[],
    { local, prefixes }: { local?: boolean; prefixes?: Prefixes } = {},
  ): Statement[] {
    const { configuration, chart } = this;
    const [[source], [target]] = [sources, targets];
    // A transition from an entry point is local, whatever its kind says.
    const entered =
      source.kind === 'pseudo' && source.element.kind === 'entryPoint' ? source.owner : undefined;
    if (entered && targets.every((node) => contains(entered, node))) {
      const inside = targets.filter((node) => node !== entered);
      return [...effects, ...configuration.enterInside(entered, inside, prefixes)];
    }
    const remember = this.remember(source, target);
    if (this.isWayOut(source, target)) {
      const inner = vertexIn(regionTowards(target.owner, source), source);
      const leave = inner?.kind === 'state' ? [configuration.exit(inner)] : [];
      return [...remember, ...leave, ...effects, ...this.comeToExit(target, inner?.region)];
    }
    if (local && source.kind === 'state') {
      const region = contains(source, target) ? regionTowards(source, target) : undefined;
      if (region)
        return [
          ...remember,
          configuration.exitRegion(region),
          ...effects,
          ...configuration.enterRegion(region, targets),
        ];
      if (target.kind === 'state' && contains(target, source))
        return [...configuration.exitInside(target), ...effects, ...configuration.enterInside(target, [])];
    }
    const region = commonRegion([...sources, ...targets]);
    if (!region)
      return [
        ...configuration.exitInside(chart.root),
        ...effects,
        ...configuration.enterInside(chart.root, targets, prefixes),
      ];
    // At an exit point its state has been left already.
    const isLeft = source.element.kind === 'exitPoint' && parentOf(source)?.region === region;
    const origin = isLeft ? source : vertexIn(region, source)!;
    const leave =
      origin.kind === 'state' && !this.sparesExit(origin, target) ? [configuration.exit(origin)] : [];
    const onward = [
      ...remember,
      ...leave,
      ...effects,
      ...configuration.enterRegion(region, targets, prefixes),
    ];
    const branch = this.meetings.branchOf(source, target);
    if (branch?.kind !== 'state') return onward;
    const histories = this.historiesAround([source]).flatMap((history) => configuration.record(history));
    return this.meetings.arrive(target, branch.region!, onward, [
      ...histories,
      configuration.exit(branch),
      ...effects,
    ]);
  }

  /** The segments into a join or an exit point, each with its effect, and the effects that follow them all. */
  join(
    branches: { source: StateNode; effect: Statement[] }[],
    rest: Statement[],
    target: ChartNode,
  ): Statement[] {
    const { configuration, instance } = this;
    const sources = branches.map(({ source }) => source);
    const leaveAlone = (source: StateNode): Statement => {
      const own = [source, ...ancestorsOf(source)].filter((state) =>
        sources.every((other) => other === source || !contains(state, other)),
      );
      return configuration.exit(own.at(-1)!);
    };
    const inBranches = (
      body: (branch: (typeof branches)[number], index: number) => Statement[],
    ): Statement[] =>
      concurrently(
        instance,
        branches.map((branch, index) => ({ body: body(branch, index) })),
      );
    const histories = (): Statement[] =>
      this.historiesAround(sources).flatMap((node) => configuration.record(node));
    if (this.isWayOut(sources[0], target)) {
      const arrive = inBranches(({ source, effect }) => [leaveAlone(source), ...effect]);
      return [...histories(), ...arrive, ...rest, ...this.comeToExit(target)];
    }
    const origin = vertexIn(commonRegion([...sources, target]), sources[0]);
    const leave =
      origin?.kind === 'state' ? [configuration.exit(origin)] : configuration.exitInside(this.chart.root);
    const effects = branches.map(({ effect }) => effect);
    const { choose, outside } = branchOrder(instance, target, effects, leave);
    const early = inBranches(({ source, effect }, index) =>
      outside[index] === TRUE ? [] : when(not(outside[index]), [leaveAlone(source), ...effect]),
    );
    const late = inBranches(({ effect }, index) => when(outside[index], effect));
    return [
      ...choose,
      ...(early.length > 0 ? histories() : []),
      ...early,
      ...this.travel(sources, [...late, ...rest], [target]),
    ];
  }

  private isWayOut(source: ChartNode, target: ChartNode): target is PseudoNode & { owner: StateNode } {
    return (
      target.kind === 'pseudo' &&
      target.element.kind === 'exitPoint' &&
      !!target.owner &&
      contains(target.owner, source)
    );
  }

  /** PSSM leaves the source of a transition to a terminate node as any other. UML 2.5.1 says that no state is left. */
  private sparesExit(origin: StateNode, target: ChartNode): boolean {
    const { kind, id, position } = target.element;
    if (kind !== 'terminate') return false;
    const hasExit = this.chart.states.some(
      (state) => contains(origin, state) && state.element.exit.length > 0,
    );
    const text = `The exit behaviours of ${origin.name} run on the way to ${target.name}, as PSSM says.`;
    return (
      hasExit &&
      this.builder.otherReading({
        id: `terminate ${id} ${origin.element.id}`,
        kind: 'exit-before-terminate',
        text,
        element: id,
        position,
      })
    );
  }

  private historiesAround(nodes: ChartNode[]): PseudoNode[] {
    const states = new Set(
      nodes.flatMap((node) => [node, ...ancestorsOf(node)]).filter((node) => node.kind === 'state'),
    );
    return [...states].flatMap(({ regions }) =>
      regions.flatMap(({ pseudostates }) => pseudostates.filter(isHistory)),
    );
  }

  /** A step may come to a history, or leave its state, when the last state of its region has been left already. */
  private remember(source: ChartNode, target: ChartNode): Statement[] {
    const histories = target.kind === 'pseudo' ? this.historiesAround([source]) : [];
    if (histories.length === 0) return [];
    const ahead = new Set([target]);
    for (const node of ahead)
      if (node.kind === 'pseudo' && !isHistory(node))
        for (const { targets } of node.outgoing) targets.forEach((next) => ahead.add(next));
    const isNeeded = (history: PseudoNode): boolean => {
      const { parent } = history.region!;
      const isOutside = (node: ChartNode): boolean => regionTowards(parent, node) !== history.region;
      return contains(parent, target) && [...ahead].some((node) => node === history || isOutside(node));
    };
    return histories.filter(isNeeded).flatMap((history) => this.configuration.record(history));
  }

  /** `from` is the region that has come to the point, where others may be yet to. */
  private comeToExit(point: PseudoNode, from?: RegionNode): Statement[] {
    const owner = point.owner!;
    const onward = owner.region
      ? [this.configuration.exit(owner), ...this.arriveAt(point)]
      : this.rules.terminate();
    return from ? this.meetings.arrive(point, from, onward, []) : onward;
  }

  /** A state is entered only to be left by its exit point. PSSM would start its regions meanwhile. */
  private passThrough(point: PseudoNode): Statement[] {
    const owner = point.owner!;
    const { id, position } = point.element;
    const text = `On the way straight to ${point.name}, nothing inside ${owner.name} is entered.`;
    const startsRegions =
      owner.regions.length > 0 &&
      this.builder.otherReading({
        id: `bypass ${id}`,
        kind: 'bypassed-regions',
        text,
        element: id,
        position,
      });
    return [...(startsRegions ? this.configuration.enterInside(owner, []) : []), ...this.comeToExit(point)];
  }

  arriveAt(node: PseudoNode): Statement[] {
    const head = this.loopHeads.get(node);
    return head === undefined ? this.leave(node) : [assign(head, TRUE)];
  }

  leave(node: PseudoNode): Statement[] {
    const key = `leave ${this.instance.name} ${node.order}`;
    return [this.builder.call(key, `from ${node.name}`, () => this.onward(node))];
  }

  private onward(node: PseudoNode): Statement[] {
    const { configuration } = this;
    if (node.element.kind === 'terminate') return this.rules.terminate();
    if (isHistory(node)) {
      const region = node.region ?? node.owner!.regions.at(0);
      const otherwise =
        node.outgoing.length > 0
          ? this.branch(node)
          : region
            ? this.defaultEntry.fromInitial(region, node)
            : [];
      return configuration.restore(node, otherwise);
    }
    if (node.element.kind === 'entryPoint' && node.outgoing.length === 0 && node.owner)
      return configuration.enterInside(node.owner, []);
    return isFork(node) ? this.fork(node) : this.branch(node);
  }

  private fork(node: PseudoNode): Statement[] {
    const { decisions, instance } = this;
    const segments = forkedSegments(node);
    const targets = segments.map((transition) => transition.targets[0]);
    const effects = segments.map((transition) => [this.effect(transition)]);
    const toJoins = node.outgoing
      .filter((transition) => !segments.includes(transition))
      .map((transition) => this.effect(transition));
    // At an entry point the state has been entered, and each effect belongs to its region.
    const { choose, outside } =
      node.element.kind === 'entryPoint'
        ? { choose: [], outside: segments.map(() => FALSE) }
        : branchOrder(instance, node, effects, this.travel([node], [], targets));
    const early = concurrently(
      instance,
      effects.map((effect, index) => ({ body: when(outside[index], effect) })),
    );
    const prefixes = new Map(
      targets.map((target, index) => [target, when(not(outside[index]), effects[index])]),
    );
    return [
      ...(decisions.decidesEarly(node) ? [] : decisions.at(node).condition.prepare),
      ...choose,
      ...this.travel([node], [...early, ...toJoins], targets, { prefixes }),
    ];
  }

  private branch(node: PseudoNode): Statement[] {
    const { condition, taken } = this.decisions.at(node);
    const { element, name } = node;
    const ways = node.outgoing.filter(({ targets }) => targets.length > 0);
    // A chain, because a way may come by here again and decide anew.
    const go = ways.reduceRight<Statement[]>(
      (otherwise, transition) =>
        when(
          taken(transition),
          this.travel([node], [this.effect(transition)], transition.targets),
          otherwise,
        ),
      [],
    );
    if (this.decisions.decidesEarly(node) || condition.value === TRUE) return go;
    if (condition.must === TRUE) return [...condition.prepare, ...go];
    const failure = this.builder.mark({
      kind: 'assertion',
      object: this.instance.name,
      code: 'no-way-out',
      subject: `There is always a way out of ${name}`,
      element: element.id,
      position: element.position,
    });
    return [...condition.prepare, ...when(condition.value, go, [failure, ...this.rules.terminate()])];
  }
}
