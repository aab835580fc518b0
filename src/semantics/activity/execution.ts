import type { Activity } from '../../model/activity';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, equals, isFalse, not, TRUE, type Term } from '../../system/term';
import type { Scope } from '../data/scope';
import type { CodeSite } from '../facts/solver';
import type { ObjectInstance } from '../objects/instance';
import { blockingAll } from '../objects/synchronous-calls';
import type { Reaction } from '../objects/translator';
import { Acceptance } from './acceptors';
import { branchConditions } from './branches';
import { Coverage } from './coverage';
import { handOver, uncaught, unseenException } from './exceptions';
import { exitsOf, type Exit } from './exits';
import { isAction, isListener, regularExits, type Flow, type FlowEdge, type FlowNode } from './flow';
import type { ActivityHost } from './host';
import { Interruptions } from './interruptions';
import {
  absorbingActions,
  calleeOf,
  mergeAgainstUml,
  ownVariables,
  pacing,
  uninterrupted,
} from './assumptions';
import { capacityOf, isFinal, isThoroughfare, needsOwnStep } from './shape';
import { stagesOf } from './stages';
import { Stations, type Station, type Wait } from './stations';
import { countedTokens, singleToken, type Spot, type Tokens } from './tokens';

/** What runs an activity, where that is not just its object. */
interface Surroundings {
  /** For a `do`: runs at the end of each move. */
  afterMove?: Statement[];
  /** It is a `do`, or is called from one or from an interruptible region. */
  abortable?: boolean;
  /** The activities that it runs inside. */
  callers?: Activity[];
  /** Passes an exception on to the caller. */
  raise?(types: string[]): Statement[];
}

/** One running copy of an activity, as a token game. Each move of a token is a command. */
export class Execution {
  private readonly instance: ObjectInstance;
  private readonly flow: Flow;
  private readonly tokens: Tokens;
  private readonly coverage: Coverage;
  private readonly scope: Scope;
  private readonly stations: Stations<Execution>;
  private readonly acceptances: Acceptance[] = [];
  private readonly callees: Execution[] = [];
  private readonly callers: Activity[];
  private readonly interruptions: Interruptions;
  private readonly finals: FlowNode[];
  private readonly sequential: boolean;
  private readonly absorbing: Set<FlowNode>;
  /** Which activity final ended it, for the activity that is the object's own. */
  private readonly ending?: number;

  constructor(
    private readonly host: ActivityHost,
    activity: Activity,
    private readonly surroundings: Surroundings = {},
  ) {
    this.callers = surroundings.callers ?? [];
    const instance = (this.instance = host.instance);
    const flow = (this.flow = host.flows.of(activity));
    this.scope = { instance };
    this.coverage = host.coverage;
    this.coverage.include(flow, true);
    const { queues } = instance.context.settings;
    const needed = capacityOf(flow);
    const capacity =
      needed && Math.max(needed, Object.hasOwn(queues, instance.name) ? queues[instance.name] : 0);
    this.sequential = capacity === undefined;
    this.absorbing = (capacity ?? 1) > 1 ? absorbingActions(instance, flow) : new Set();
    this.tokens = capacity
      ? countedTokens(instance, activity, capacity)
      : singleToken(instance, this.isOwn ? 'at' : `${activity.name} at`);
    this.stations = new Stations(flow, this.tokens, this.sequential);
    const { byNode, offers } = this.stations;
    for (const node of flow.nodes) byNode.set(node, this.station(node));
    for (const edge of flow.edges.filter(
      ({ source, target, interrupts }) =>
        source.forks && !target.joins && (needsOwnStep(target) || interrupts),
    )) {
      offers.set(edge, this.tokens.spot(`way to ${edge.target.name}`));
      this.coverage.occupiedWhen(edge, offers.get(edge)!.held);
    }
    const mayBeOvertaken = flow.starts.length > 1 || surroundings.afterMove !== undefined;
    for (const node of flow.starts.filter((start) => mayBeOvertaken && this.beginsWithWork(start))) {
      offers.set(node, this.tokens.spot(`way to ${node.name}`));
    }
    this.interruptions = new Interruptions(instance, flow, {
      spotsOf: (node) => this.stations.spotsOf(node),
      halt: (node) => this.halt(node),
      arrive: (node) => this.arrive(node),
    });
    this.finals = flow.nodes.filter(({ node }) => node.kind === 'activityFinal');
    if (this.isOwn && this.finals.length > 0) {
      const ending = (this.ending = instance.builder.variable(instance.name, 'ended at', {
        max: this.finals.length,
      }));
      this.finals.forEach((node, index) => this.coverage.occupiedWhen(node, equals(ending, index + 1)));
    }
  }

  private get isOwn(): boolean {
    return this.callers.length === 0 && this.flow.activity === this.instance.plan.behaviour;
  }

  private beginsWithWork(node: FlowNode): boolean {
    return this.stations.of(node).stages.at(0)?.kind === 'work';
  }

  private station(node: FlowNode): Station<Execution> {
    const { instance, flow, tokens, coverage } = this;
    for (const edge of node.joins ? node.incoming : []) {
      const spot = tokens.spot(`${node.name} from ${edge.source.name}`, edge.edge.weight);
      this.stations.inputs.set(edge, spot);
      coverage.occupiedWhen(edge, spot.held);
    }
    const callers = [...this.callers, flow.activity];
    const stages = stagesOf(instance, flow.activity, node.node);
    const waits = stages.map((stage, index): Wait<Execution> | undefined => {
      if (stage.kind === 'work') return undefined;
      coverage.waitsAt(node, stage);
      if (stage.kind === 'call') {
        const called = calleeOf(instance, node, stage.callee, callers);
        if (called.kind === 'work') {
          stages[index] = called;
          return undefined;
        }
        const callee = new Execution(this.host, called, {
          callers,
          abortable: this.mayBeAborted(node),
          raise: (types) => [...running.take(), ...this.raise(node, types), ...this.afterMove()],
        });
        this.callees.push(callee);
        const [spot, running] = ['calling', 'running'].map((phase) => tokens.spot(`${node.name} ${phase}`));
        return { spot, call: { callee, running } };
      }
      const spot = tokens.spot(`${node.name} waiting`);
      if (stage.kind === 'channel') {
        this.host.channels.connect({ ...this.waiter(node, index, spot), instance, use: stage });
        return { spot };
      }
      const acceptance = new Acceptance(
        instance,
        { ...this.waiter(node, index, spot), held: spot.held },
        stage.triggers,
      );
      this.acceptances.push(acceptance);
      return { spot, acceptance };
    });
    const keepsToken = !isFinal(node) && (this.sequential || stages.length > 0 || !isThoroughfare(node));
    const done = keepsToken ? tokens.spot(node.name) : undefined;
    const spots = [...waits.flatMap((wait) => [wait?.spot, wait?.call?.running]), done].filter(
      (spot) => spot !== undefined,
    );
    for (const spot of spots) coverage.occupiedWhen(node, spot.held);
    return { stages, waits, done, spots };
  }

  private listens(node: FlowNode, index: number): boolean {
    return index === 0 && isListener(node);
  }

  private waiter(
    node: FlowNode,
    index: number,
    spot: Spot,
  ): { name: string; waiting(): Term; proceed(): Statement[]; fairness: string } {
    const listens = this.listens(node, index);
    return {
      name: node.name,
      fairness: this.fairness(node),
      waiting: () =>
        and(spot.held, this.instance.translator.ready(), listens ? this.stations.hasHandled(node) : TRUE),
      proceed: () => [
        ...(listens ? [this.coverage.entered(node), ...pacing(this.instance, node)] : spot.take()),
        ...this.runFrom(node, index + 1),
        ...this.afterMove(),
      ],
    };
  }

  /** One token is one thread. With several, a token must not be starved wherever it rests. */
  private fairness(node: FlowNode): string {
    const path = [...this.callers, this.flow.activity].map(({ name }) => name).join(' in ');
    return this.sequential
      ? `goes on in ${path}`
      : `goes on at ${node.name} (${this.flow.nodes.indexOf(node) + 1}) in ${path}`;
  }

  codeSites(): CodeSite[] {
    const { instance, scope } = this;
    const ofNodes = [...this.stations.byNode].flatMap(([{ node, outgoing }, { stages }]) => [
      ...stages.flatMap((stage) => (stage.kind === 'work' ? [() => stage.compile(scope)] : [])),
      () =>
        branchConditions(
          outgoing.map(({ guard }) => guard),
          scope,
          { at: node.id },
        ),
    ]);
    return [
      ...(this.isOwn ? [] : [() => ownVariables(instance, this.flow.activity)]),
      ...ofNodes,
      ...[...this.acceptances, ...this.callees].flatMap((part) => part.codeSites()),
    ];
  }

  start(): Statement[] {
    const fresh = this.isOwn ? [] : ownVariables(this.instance, this.flow.activity);
    const { starts, regions } = this.flow;
    const awake = starts.filter((node) => !regions.some(({ listeners }) => listeners.includes(node)));
    return [
      ...fresh,
      ...awake.flatMap((node) => [
        ...this.interruptions.enter(node),
        ...(this.stations.offers.get(node)?.put() ?? this.arrive(node)),
      ]),
    ];
  }

  stop(): Statement[] {
    return [...this.tokens.clear(), ...this.flow.nodes.flatMap((node) => this.halt(node))];
  }

  private mayBeAborted(node: FlowNode): boolean {
    return !!this.surroundings.abortable || this.flow.regions.some(({ nodes }) => nodes.has(node));
  }

  private halt(node: FlowNode): Statement[] {
    const { waits } = this.stations.of(node);
    return waits.flatMap((wait) => wait?.acceptance?.stop() ?? wait?.call?.callee.stop() ?? []);
  }

  private afterMove(): Statement[] {
    return [...this.interruptions.stopIdleListeners(), ...(this.surroundings.afterMove ?? [])];
  }

  private raise(node: FlowNode, types: string[]): Statement[] {
    const { instance, flow, isOwn } = this;
    const passOn = (): Statement[] => [
      ...this.stop(),
      ...(this.surroundings.raise?.(types) ?? uncaught(instance, flow.activity, isOwn)),
    ];
    return handOver(instance, node, types, (edge) => this.follow(edge), passOn);
  }

  private mayRaise(): boolean {
    return (
      this.flow.nodes.some(({ node }) => node.raises) || this.callees.some((callee) => callee.mayRaise())
    );
  }

  finished(): Term {
    return this.stations.areEmpty();
  }

  /** It is finished, only listens, or waits at nodes that are marked as valid ends. */
  mayRest(): Term {
    const { validEnds } = this.instance.context.settings;
    const isEnd = ({ node, name }: FlowNode): boolean =>
      node.tags['spin.label']?.startsWith('end') ||
      [name, `${this.instance.name}.${name}`].some((one) => validEnds.includes(one));
    return this.stations.restOnlyAt(isEnd, (callee) => callee.mayRest());
  }

  reactions(event: string, port?: string): Reaction[] {
    return [...this.acceptances, ...this.callees].flatMap((part) => part.reactions(event, port));
  }

  private arrive(node: FlowNode): Statement[] {
    const { instance } = this;
    const ending =
      this.ending === undefined ? [] : [assign(this.ending, constant(this.finals.indexOf(node) + 1))];
    return [
      this.coverage.entered(node),
      ...mergeAgainstUml(instance, node),
      ...(this.mayBeAborted(node) ? uninterrupted(instance, node) : []),
      ...(isAction(node) ? [instance.freeGuards.forget()] : []),
      ...this.runFrom(node, 0),
      ...(node.node.kind === 'activityFinal' ? [...this.stop(), ...ending] : []),
    ];
  }

  /** Does a node's work up to its next wait. The token is put down first, so the activity never looks finished. */
  private runFrom(node: FlowNode, index: number): Statement[] {
    const { stages, waits, done } = this.stations.of(node);
    const work: Statement[] = [];
    for (let at = index; at < stages.length; at++) {
      const [stage, wait] = [stages[at], waits[at]];
      if (stage.kind === 'work') work.push(...stage.compile(this.scope));
      if (!wait) continue;
      if (wait.call && this.sequential)
        return [...wait.call.running.put(), ...work, ...wait.call.callee.start()];
      return [
        ...when(not(wait.spot.held), wait.acceptance?.startTimers() ?? []),
        ...wait.spot.put(),
        ...work,
      ];
    }
    if (done) return [...done.put(), ...work];
    return [...work, ...(isFinal(node) ? [] : node.outgoing.flatMap((edge) => this.follow(edge)))];
  }

  private follow(edge: FlowEdge): Statement[] {
    return [this.coverage.fired(edge), ...(this.stations.offers.get(edge)?.put() ?? this.cross(edge))];
  }

  private cross(edge: FlowEdge): Statement[] {
    const { interruptions } = this;
    const { source, target } = edge;
    const absorbed = anyOf(
      this.absorbing.has(target) ? this.stations.of(target).spots.map(({ held }) => held) : [],
    );
    const arrival = this.stations.inputs.get(edge)?.put() ?? when(not(absorbed), this.arrive(target));
    return [...interruptions.interrupt(edge), ...interruptions.enter(target, source), ...arrival];
  }

  private move(node: FlowNode, name: string, guard: Term, body: Statement[], optional = false): void {
    const { instance } = this;
    const isAlone = this.sequential && this.isOwn;
    instance.command(
      name,
      and(guard, instance.translator.ready()),
      [...(isAlone ? [] : blockingAll(instance, this.flow.activity, body)), ...body, ...this.afterMove()],
      { cause: optional ? 'environment' : 'free' },
      optional ? undefined : this.fairness(node),
    );
  }

  build(): void {
    for (const [node, { waits, done }] of this.stations.byNode) {
      if (node.joins) this.buildJoin(node);
      waits.forEach((wait, index) => wait && this.buildWait(node, index, wait));
      if (done) this.buildExits(node, done);
    }
    for (const [part, spot] of this.stations.offers) {
      const [node, body] = 'target' in part ? [part.target, this.cross(part)] : [part, this.arrive(part)];
      this.move(node, `${node.name} begins`, spot.held, [...spot.take(), ...body]);
    }
    for (const callee of this.callees) callee.build();
  }

  private buildJoin(node: FlowNode): void {
    const takes = node.incoming.flatMap((edge) => this.stations.inputs.get(edge)!.take());
    this.move(node, node.name, this.stations.isComplete(node), [...takes, ...this.arrive(node)]);
    this.watch(node, 'not all its incoming edges bring a token', this.stations.isWaitedAt(node), [
      this.coverage.enteredMark(node),
    ]);
  }

  private watch({ node, name }: FlowNode, obstacle: string, waiting: Term, marks: number[]): void {
    if (!isFalse(waiting))
      this.coverage.waits.push({ element: node.id, name, obstacle, waiting, marks, position: node.position });
  }

  private buildWait(node: FlowNode, index: number, { spot, acceptance, call }: Wait<Execution>): void {
    acceptance?.build();
    if (!call) return;
    const { callee, running } = call;
    // Tokens that reach a call together take turns.
    if (!this.sequential)
      this.move(node, `${node.name} calls`, and(spot.held, not(running.held)), [
        ...spot.take(),
        ...running.put(),
        ...callee.start(),
      ]);
    const returning = [...callee.stop(), ...running.take(), ...this.runFrom(node, index + 1)];
    this.move(node, `${node.name} returns`, and(running.held, callee.finished()), returning);
    for (const edge of callee.mayRaise() ? [] : node.outgoing.filter(({ edge }) => edge.catches)) {
      const failing = [
        unseenException(this.instance, node),
        ...callee.stop(),
        ...running.take(),
        ...this.follow(edge),
      ];
      this.move(node, `${node.name} fails`, running.held, failing);
    }
  }

  private buildExits(node: FlowNode, done: Spot): void {
    const leave = ({ name, open, body, optional }: Exit): void =>
      this.move(node, name, and(done.held, open), [...done.take(), ...body], optional);
    const { raises, callee } = node.node;
    if (raises) return leave({ name: `${node.name} raises`, open: TRUE, body: this.raise(node, raises) });
    // A sketch's exception edge is a way out like any other. A call's handlers are entered while it runs.
    for (const edge of node.outgoing.filter(
      ({ edge }) => edge.kind === 'exception' && !(edge.catches && callee),
    )) {
      const unseen = edge.edge.catches ? [unseenException(this.instance, node)] : [];
      leave({ name: `${node.name} fails`, open: TRUE, body: [...unseen, ...this.follow(edge)] });
    }
    const { moves, obstacle } = exitsOf(node, this.scope, (edge) => this.follow(edge));
    moves.forEach(leave);
    const marks = regularExits(node).map((edge) => this.coverage.firedMark(edge));
    if (obstacle) this.watch(node, obstacle, done.held, marks);
  }
}
