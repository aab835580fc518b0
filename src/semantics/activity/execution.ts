import type { Activity } from '../../model/activity';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, constant, equals, FALSE, isFalse, not, TRUE, type Term } from '../../system/term';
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
import {
  carriesObjects,
  downstream,
  isAction,
  isListener,
  regularExits,
  type Flow,
  type FlowEdge,
  type FlowNode,
} from './flow';
import type { ActivityHost } from './host';
import { Interruptions } from './interruptions';
import { calleeOf, mergeAgainstUml, ownVariables, pacing } from './readings';
import { capacityOf, isFinal, isThoroughfare, needsOwnStep } from './shape';
import { stagesOf, type Stage } from './stages';
import { countedTokens, singleToken, type Spot, type Tokens } from './tokens';

interface Pause {
  spot: Spot;
  acceptance?: Acceptance;
  call?: { callee: Execution; running: Spot };
}

/** A node, with the spots where its token can rest. */
interface Station {
  stages: Stage[];
  pauses: (Pause | undefined)[];
  /** Absent for a node that keeps no token. */
  done?: Spot;
  spots: Spot[];
}

/** What runs an activity, where that is not just its object. */
interface Surroundings {
  /** For a `do`: runs at the end of each move. */
  afterMove?: Statement[];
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
  private readonly stations = new Map<FlowNode, Station>();
  /** Where tokens wait for the other edges into a join. */
  private readonly inputs = new Map<FlowEdge, Spot>();
  /** Where the tokens of a fork, or of several starts, rest until each begins its action in a step of its own. */
  private readonly offers = new Map<FlowEdge | FlowNode, Spot>();
  private readonly acceptances: Acceptance[] = [];
  private readonly callees: Execution[] = [];
  private readonly callers: Activity[];
  private readonly interruptions: Interruptions;
  private readonly finals: FlowNode[];
  private readonly sequential: boolean;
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
    this.tokens = capacity
      ? countedTokens(instance, activity, capacity)
      : singleToken(instance, this.isOwn ? 'at' : `${activity.name} at`);
    for (const node of flow.nodes) this.stations.set(node, this.station(node));
    for (const edge of flow.edges.filter(
      ({ source, target, interrupts }) =>
        source.forks && !target.joins && (needsOwnStep(target) || interrupts),
    )) {
      this.offers.set(edge, this.tokens.spot(`way to ${edge.target.name}`));
      this.coverage.occupiedWhen(edge, this.offers.get(edge)!.held);
    }
    const mayBeOvertaken = flow.starts.length > 1 || surroundings.afterMove !== undefined;
    for (const node of flow.starts.filter((start) => mayBeOvertaken && this.beginsWithWork(start))) {
      this.offers.set(node, this.tokens.spot(`way to ${node.name}`));
    }
    this.interruptions = new Interruptions(instance, flow, {
      spotsOf: (node) => [
        ...this.stations.get(node)!.spots,
        ...[node, ...node.incoming].flatMap((part) => this.offers.get(part) ?? []),
        ...node.incoming.flatMap((edge) => this.inputs.get(edge) ?? []),
      ],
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
    return this.stations.get(node)!.stages.at(0)?.kind === 'work';
  }

  private station(node: FlowNode): Station {
    const { instance, flow, tokens, coverage } = this;
    for (const edge of node.joins ? node.incoming : []) {
      const spot = tokens.spot(`${node.name} from ${edge.source.name}`, edge.edge.weight);
      this.inputs.set(edge, spot);
      coverage.occupiedWhen(edge, spot.held);
    }
    const callers = [...this.callers, flow.activity];
    const stages = stagesOf(instance, flow.activity, node.node);
    const pauses = stages.map((stage, index): Pause | undefined => {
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
    const spots = [...pauses.flatMap((pause) => [pause?.spot, pause?.call?.running]), done].filter(
      (spot) => spot !== undefined,
    );
    for (const spot of spots) coverage.occupiedWhen(node, spot.held);
    return { stages, pauses, done, spots };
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
      waiting: () => and(spot.held, this.instance.translator.ready(), listens ? this.handled(node) : TRUE),
      proceed: () => [
        ...(listens ? [this.coverage.entered(node), ...pacing(this.instance, node)] : spot.take()),
        ...this.runFrom(node, index + 1),
        ...this.afterMove(),
      ],
    };
  }

  /** A listener takes its next event when the last has left its own branch; else the outside could flood that. */
  private handled(listener: FlowNode): Term {
    const { flow } = this;
    const shared = downstream(flow.starts.filter((start) => start !== listener));
    const own = [...downstream([listener])].filter((node) => !shared.has(node));
    const spots = own.flatMap((node) => [
      ...this.stations.get(node)!.spots.slice(node === listener ? 1 : 0),
      ...node.outgoing.flatMap((edge) => this.inputs.get(edge) ?? this.offers.get(edge) ?? []),
    ]);
    return not(anyOf(spots.map(({ held }) => held)));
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
    const ofNodes = [...this.stations].flatMap(([{ node, outgoing }, { stages }]) => [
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
        ...(this.offers.get(node)?.put() ?? this.arrive(node)),
      ]),
    ];
  }

  stop(): Statement[] {
    return [...this.tokens.clear(), ...this.flow.nodes.flatMap((node) => this.halt(node))];
  }

  private halt(node: FlowNode): Statement[] {
    const { pauses } = this.stations.get(node)!;
    return pauses.flatMap((pause) => pause?.acceptance?.stop() ?? pause?.call?.callee.stop() ?? []);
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

  /** No token remains, but for objects that nothing came to use. */
  finished(): Term {
    return this.holdsOnly(() => false);
  }

  /** It is finished, only listens, or waits at nodes that are marked as valid ends. */
  mayRest(): Term {
    const { validEnds } = this.instance.context.settings;
    return this.holdsOnly(
      (node, spot) => {
        const isEnd =
          node.node.tags['spin.label']?.startsWith('end') ||
          [node.name, `${this.instance.name}.${node.name}`].some((name) => validEnds.includes(name));
        return isEnd || (isListener(node) && spot === this.stations.get(node)!.spots[0]);
      },
      (callee) => callee.mayRest(),
    );
  }

  private holdsOnly(
    isAllowed: (node: FlowNode, spot: Spot) => boolean,
    calleeRests?: (callee: Execution) => Term,
  ): Term {
    const resting = [...this.stations].flatMap(([node, { spots, pauses }]) =>
      spots.map((spot) => {
        const callee = pauses.find((pause) => pause?.call?.running === spot)?.call?.callee;
        return {
          spot,
          allowed: isAllowed(node, spot)
            ? TRUE
            : callee && calleeRests
              ? and(calleeRests(callee), not(callee.finished()))
              : FALSE,
        };
      }),
    );
    if (this.sequential && resting.every(({ allowed }) => isFalse(allowed))) return this.tokens.none();
    const joins = this.flow.nodes.filter((node) => node.joins);
    return allOf([
      ...resting.map(({ spot, allowed }) => not(and(spot.held, not(allowed)))),
      ...[...this.offers.values()].map(({ held }) => not(held)),
      ...joins.map((node) => not(anyOf([this.complete(node), this.waitingAt(node)]))),
    ]);
  }

  private complete(join: FlowNode): Term {
    return allOf(join.incoming.map((edge) => this.inputs.get(edge)!.held));
  }

  private waitingAt(join: FlowNode): Term {
    return anyOf(
      join.incoming.filter((edge) => !carriesObjects(edge)).map((edge) => this.inputs.get(edge)!.held),
    );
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
      ...(isAction(node) ? [instance.freeGuards.forget()] : []),
      ...this.runFrom(node, 0),
      ...(node.node.kind === 'activityFinal' ? [...this.stop(), ...ending] : []),
    ];
  }

  /** Does a node's work up to its next wait. The token is put down first, so the activity never looks finished. */
  private runFrom(node: FlowNode, index: number): Statement[] {
    const { stages, pauses, done } = this.stations.get(node)!;
    const work: Statement[] = [];
    for (let at = index; at < stages.length; at++) {
      const [stage, pause] = [stages[at], pauses[at]];
      if (stage.kind === 'work') work.push(...stage.compile(this.scope));
      if (!pause) continue;
      if (pause.call && this.sequential)
        return [...pause.call.running.put(), ...work, ...pause.call.callee.start()];
      return [
        ...when(not(pause.spot.held), pause.acceptance?.startTimers() ?? []),
        ...pause.spot.put(),
        ...work,
      ];
    }
    if (done) return [...done.put(), ...work];
    return [...work, ...(isFinal(node) ? [] : node.outgoing.flatMap((edge) => this.follow(edge)))];
  }

  private follow(edge: FlowEdge): Statement[] {
    return [this.coverage.fired(edge), ...(this.offers.get(edge)?.put() ?? this.cross(edge))];
  }

  private cross(edge: FlowEdge): Statement[] {
    const { interruptions } = this;
    const { source, target } = edge;
    const arrival = this.inputs.get(edge)?.put() ?? this.arrive(target);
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
    for (const [node, { pauses, done }] of this.stations) {
      if (node.joins) this.buildJoin(node);
      pauses.forEach((pause, index) => pause && this.buildPause(node, index, pause));
      if (done) this.buildExits(node, done);
    }
    for (const [part, spot] of this.offers) {
      const [node, body] = 'target' in part ? [part.target, this.cross(part)] : [part, this.arrive(part)];
      this.move(node, `${node.name} begins`, spot.held, [...spot.take(), ...body]);
    }
    for (const callee of this.callees) callee.build();
  }

  private buildJoin(node: FlowNode): void {
    const takes = node.incoming.flatMap((edge) => this.inputs.get(edge)!.take());
    this.move(node, node.name, this.complete(node), [...takes, ...this.arrive(node)]);
    this.watch(node, 'not all its incoming edges bring a token', this.waitingAt(node), [
      this.coverage.enteredMark(node),
    ]);
  }

  private watch({ node, name }: FlowNode, obstacle: string, waiting: Term, marks: number[]): void {
    if (!isFalse(waiting))
      this.coverage.waits.push({ element: node.id, name, obstacle, waiting, marks, position: node.position });
  }

  private buildPause(node: FlowNode, index: number, { spot, acceptance, call }: Pause): void {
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
