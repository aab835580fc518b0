import type { Activity } from '../../model/activity';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import {
  allOf,
  and,
  anyOf,
  constant,
  equals,
  FALSE,
  isFalse,
  isTrue,
  not,
  TRUE,
  type Term,
} from '../../system/term';
import type { Scope } from '../data/scope';
import type { CodeSite } from '../facts/solver';
import type { ObjectInstance } from '../objects/instance';
import type { Reaction } from '../objects/translator';
import { Acceptance } from './acceptors';
import { branchConditions, branchesOf } from './branches';
import { Coverage } from './coverage';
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
import { calleeOf, mergeAgainstUml, ownVariables } from './readings';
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
  private readonly finals: FlowNode[];
  private readonly sequential: boolean;
  /** Which activity final ended it, for the activity that is the object's own. */
  private readonly ending?: number;

  /** `callers` are the activities that this copy runs inside. */
  constructor(
    private readonly host: ActivityHost,
    activity: Activity,
    private readonly afterMove: Statement[] = [],
    private readonly callers: Activity[] = [],
  ) {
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
      ({ source, target }) => source.forks && !target.joins && needsOwnStep(target),
    )) {
      this.offers.set(edge, this.tokens.spot(`way to ${edge.target.name}`));
      this.coverage.occupiedWhen(edge, this.offers.get(edge)!.held);
    }
    for (const node of flow.starts.filter((start) => flow.starts.length > 1 && this.beginsWithWork(start))) {
      this.offers.set(node, this.tokens.spot(`way to ${node.name}`));
    }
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
      const spot = tokens.spot(`${node.name} from ${edge.source.name}`);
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
        const callee = new Execution(this.host, called, [], callers);
        this.callees.push(callee);
        return {
          spot: tokens.spot(`${node.name} calling`),
          call: { callee, running: tokens.spot(`${node.name} running`) },
        };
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
        ...(listens ? [this.coverage.entered(node), this.pacing(node)] : spot.take()),
        ...this.runFrom(node, index + 1),
        ...this.afterMove,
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

  private pacing(listener: FlowNode): Statement {
    return this.instance.builder.assume(this.instance.name, {
      id: `listener ${listener.node.id}`,
      kind: 'listener',
      text: `"${listener.name}" listens all the time, and takes its next event when the last has left its branch.`,
      element: listener.node.id,
      position: listener.node.position,
    });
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
          outgoing.map(({ edge }) => edge.guard),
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
    return [
      ...fresh,
      ...this.flow.starts.flatMap((node) => this.offers.get(node)?.put() ?? this.arrive(node)),
    ];
  }

  stop(): Statement[] {
    return [
      ...this.tokens.clear(),
      ...this.acceptances.flatMap((acceptance) => acceptance.stopTimers()),
      ...this.callees.flatMap((callee) => callee.stop()),
    ];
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
    const rest = this.inputs.get(edge) ?? this.offers.get(edge);
    return [this.coverage.fired(edge), ...(rest?.put() ?? this.arrive(edge.target))];
  }

  private move(node: FlowNode, name: string, guard: Term, body: Statement[]): void {
    const { instance } = this;
    instance.command(
      name,
      and(guard, instance.translator.ready()),
      [...body, ...this.afterMove],
      { cause: 'free' },
      this.fairness(node),
    );
  }

  build(): void {
    for (const [node, { pauses, done }] of this.stations) {
      if (node.joins) this.buildJoin(node);
      pauses.forEach((pause, index) => pause && this.buildPause(node, index, pause));
      if (done) this.buildExits(node, done);
    }
    for (const [part, spot] of this.offers) {
      const node = 'target' in part ? part.target : part;
      this.move(node, `${node.name} begins`, spot.held, [...spot.take(), ...this.arrive(node)]);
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
  }

  private buildExits(node: FlowNode, done: Spot): void {
    const { scope } = this;
    const exits = regularExits(node);
    const guards = exits.map(({ edge }) => edge.guard);
    const leave = (name: string, open: Term, body: Statement[]): void =>
      this.move(node, name, and(done.held, open), [...done.take(), ...body]);
    for (const edge of node.outgoing.filter((one) => !exits.includes(one))) {
      leave(`${node.name} fails`, TRUE, this.follow(edge));
    }
    if (node.forks) {
      const conditions = branchConditions(guards, scope, { at: node.node.id });
      const flags = conditions.map(({ value }) =>
        isTrue(value) ? undefined : this.instance.builder.flag(this.instance.name, 'edge is open', 'scratch'),
      );
      // Every guard is read before the first target's body runs.
      const reading = conditions.flatMap(({ prepare, value }, index) => [
        ...prepare,
        ...(flags[index] === undefined ? [] : [assign(flags[index], value)]),
      ]);
      const open = flags.map((flag) => (flag === undefined ? TRUE : equals(flag, 1)));
      return leave(`${node.name} forks`, TRUE, [
        ...reading,
        ...exits.flatMap((edge, index) => when(open[index], this.follow(edge))),
      ]);
    }
    if (exits.length === 0 && node.node.kind !== 'decision') return leave(`${node.name} ends`, TRUE, []);
    const branches = branchesOf(guards, scope, node.node.id, true);
    exits.forEach((edge, index) => {
      const { open, take } = branches[index];
      leave(`${node.name} → ${edge.target.name}`, open, [...take, ...this.follow(edge)]);
    });
    if (branchesOf(guards, scope, node.node.id, false).some(({ open }) => isTrue(open))) return;
    const marks = exits.map((edge) => this.coverage.firedMark(edge));
    this.watch(
      node,
      exits.length > 0 ? 'the guards of its edges stay false' : 'no edge leaves it',
      done.held,
      marks,
    );
  }
}
