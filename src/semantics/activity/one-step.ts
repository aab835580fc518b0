// An activity as an entry, exit, effect or operation body, which runs to completion within one step.
import type { Activity } from '../../model/activity';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import {
  allOf,
  and,
  anyOf,
  arithmetic,
  compare,
  constant,
  equals,
  FALSE,
  isTrue,
  not,
  read,
  TRUE,
  type Term,
} from '../../system/term';
import type { Scope } from '../data/scope';
import { chooseAmong } from '../emit/choice';
import type { ObjectInstance } from '../objects/instance';
import { branchConditions, branchesOf } from './branches';
import { Coverage } from './coverage';
import {
  carriesObjects,
  downstream,
  isAction,
  regularExits,
  type Flow,
  type FlowEdge,
  type FlowNode,
} from './flow';
import type { ActivityHost } from './host';
import { calleeOf, hidingRuns, mergeAgainstUml, ownVariables } from './assumptions';
import { stagesOf } from './stages';

/** A step has no loops, so the nodes are swept in order this many times at most. */
const MAX_ROUNDS = 8;
const MAX_TOKENS = 8;

/** The nodes that a start leads to, each before its successors except around a loop. */
function sweepOrder({ starts }: Flow): FlowNode[] {
  const order: FlowNode[] = [];
  const seen = new Set<FlowNode>();
  const path = [{ rest: [...starts], node: undefined as FlowNode | undefined }];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.rest.pop();
    if (!next) {
      if (top.node) order.push(top.node);
      path.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      path.push({ node: next, rest: next.outgoing.map(({ target }) => target) });
    }
  }
  return order.reverse();
}

export class OneStep {
  private readonly instance: ObjectInstance;
  private readonly flow: Flow;
  private readonly coverage: Coverage;
  private readonly counters = new Map<FlowNode | FlowEdge, number>();
  private readonly order: FlowNode[];
  private readonly concurrent: boolean;

  constructor(
    private readonly host: ActivityHost,
    private readonly scope: Scope,
    private readonly activity: Activity,
    private readonly callers: Activity[] = [],
  ) {
    this.instance = host.instance;
    const { builder, name } = host.instance;
    this.flow = host.flows.of(activity);
    this.coverage = host.coverage;
    this.coverage.include(this.flow, false);
    this.order = sweepOrder(this.flow);
    this.concurrent = this.flow.starts.length > 1 || this.order.some(({ forks }) => forks);
    const traits = { max: this.concurrent ? MAX_TOKENS : 1, lifetime: 'scratch' } as const;
    for (const node of this.order) {
      for (const part of node.joins ? node.incoming : [node]) {
        this.counters.set(part, builder.variable(name, `token for ${node.name}`, traits));
      }
    }
  }

  statements(): Statement[] {
    const { instance, activity, order, flow } = this;
    if (order.length === 0) return [];
    const position = new Map(order.map((node, index) => [node, index]));
    const loops = order.some((node) =>
      node.outgoing.some(({ target }) => position.get(target)! <= position.get(node)!),
    );
    const merges = this.concurrent && order.some(({ joins, incoming }) => !joins && incoming.length > 1);
    const key = `sweep ${[...this.counters.values()][0]}`;
    const sweep = instance.builder.call(key, activity.name, () => order.flatMap((node) => this.visit(node)));
    const unfinished = `${activity.name} runs within one step, and is followed for ${MAX_ROUNDS} rounds of its loops at most.`;
    const interleaved = `${activity.name} runs within one step, so its parallel branches are taken in one order only.`;
    const busy = order.filter(
      ({ node }) => node.body.length > 0 || node.kind === 'sendSignal' || node.callee,
    );
    const finals = order.filter(({ node }) => node.kind === 'activityFinal');
    const mayBeCutShort = (node: FlowNode): boolean => finals.some((final) => !downstream([node]).has(final));
    const isBeyond =
      order.some(({ node }) => node.raises) ||
      flow.edges.some(({ edge }) => edge.weight || edge.interrupts || edge.catches);
    const beyond = `${activity.name} runs within one step, where weights, interruptions and raised exceptions are taken to change nothing.`;
    return [
      ...ownVariables(instance, activity),
      ...(isBeyond ? [hidingRuns(instance, order[0], 'one-step', beyond)] : []),
      ...(this.concurrent && (busy.length > 1 || busy.some(mayBeCutShort))
        ? [hidingRuns(instance, order[0], 'order', interleaved)]
        : []),
      ...flow.starts.flatMap((node) => this.put(node)),
      ...Array<Statement>(loops || merges ? MAX_ROUNDS : 1).fill(sweep),
      ...(loops || merges
        ? when(anyOf(order.map((node) => this.enabled(node))), [
            hidingRuns(instance, order[0], 'rounds', unfinished),
            ...this.clear(),
          ])
        : []),
      ...order.filter(({ joins }) => joins).flatMap((node) => this.reportWait(node)),
      ...this.clear(),
    ];
  }

  private holds(part: FlowNode | FlowEdge): Term {
    return compare('>', read(this.counters.get(part)!), FALSE);
  }

  private enabled(node: FlowNode): Term {
    return node.joins ? allOf(node.incoming.map((edge) => this.holds(edge))) : this.holds(node);
  }

  private put(part: FlowNode | FlowEdge): Statement[] {
    const counter = this.counters.get(part);
    if (counter === undefined) return [];
    if (!this.concurrent) return [assign(counter, TRUE)];
    const { instance, activity } = this;
    const overflow = instance.builder.passBound({
      key: `tokens ${instance.name} ${activity.name}`,
      description: `tokens do not pile up in ${activity.name} (at most ${MAX_TOKENS} in one place)`,
      object: instance.name,
      limit: { kind: 'tokens', capacity: MAX_TOKENS },
    });
    return when(
      compare('<', read(counter), constant(MAX_TOKENS)),
      [assign(counter, arithmetic('+', read(counter), constant(1)))],
      overflow,
    );
  }

  private clear(): Statement[] {
    return [...this.counters.values()].map((counter) => assign(counter, FALSE));
  }

  private assertion({ node }: FlowNode, code: string, subject: string): Statement {
    const { name, builder } = this.instance;
    return builder.mark({
      kind: 'assertion',
      object: name,
      code,
      subject,
      element: node.id,
      position: node.position,
    });
  }

  private reportWait(join: FlowNode): Statement[] {
    const waiting = anyOf(
      join.incoming.filter((edge) => !carriesObjects(edge)).map((edge) => this.holds(edge)),
    );
    return when(waiting, [this.assertion(join, 'endless-wait', `No token waits for ever at "${join.name}"`)]);
  }

  private visit(node: FlowNode): Statement[] {
    const { instance } = this;
    const takes = (node.joins ? node.incoming : [node]).map((part) => {
      const counter = this.counters.get(part)!;
      return assign(counter, this.concurrent ? arithmetic('-', read(counter), constant(1)) : FALSE);
    });
    return when(this.enabled(node), [
      ...takes,
      this.coverage.entered(node),
      ...mergeAgainstUml(instance, node),
      ...(isAction(node) ? [instance.freeGuards.forget()] : []),
      ...this.work(node),
      ...(node.node.kind === 'activityFinal' ? this.clear() : this.leave(node)),
    ]);
  }

  private work(node: FlowNode): Statement[] {
    const { instance, activity, scope } = this;
    const callers = [...this.callers, activity];
    return stagesOf(instance, activity, node.node).flatMap((stage) => {
      const resolved = stage.kind === 'call' ? calleeOf(instance, node, stage.callee, callers) : stage;
      if (resolved.kind === 'work') return resolved.compile(scope);
      if (resolved.kind === 'activity') return new OneStep(this.host, scope, resolved, callers).statements();
      return [
        hidingRuns(
          instance,
          node,
          'wait',
          `${activity.name} runs within one step, so "${node.name}" is passed without waiting.`,
        ),
      ];
    });
  }

  private follow(edge: FlowEdge): Statement[] {
    return [this.coverage.fired(edge), ...this.put(edge.target.joins ? edge : edge.target)];
  }

  private leave(node: FlowNode): Statement[] {
    const exits = node.forks ? regularExits(node) : node.outgoing;
    const guards = exits.map(({ guard }) => guard);
    if (node.forks) {
      const conditions = branchConditions(guards, this.scope, { at: node.node.id });
      return conditions.flatMap(({ prepare, value }, index) => [
        ...prepare,
        ...when(value, this.follow(exits[index])),
      ]);
    }
    if (exits.length === 0 && node.node.kind !== 'decision') return [];
    const branches = branchesOf(guards, this.scope, node.node.id, false);
    if (branches.length === 1 && isTrue(branches[0].open))
      return [...branches[0].take, ...this.follow(exits[0])];
    const { statements, variable } = chooseAmong(
      this.instance,
      node.name,
      branches.map(({ open }) => open),
    );
    const shut = and(...branches.map(({ open }) => not(open)));
    return [
      ...statements,
      ...when(shut, [this.assertion(node, 'no-way-out', `"${node.name}" always has a way out`)]),
      ...branches.flatMap(({ take }, index) =>
        when(equals(variable, index + 1), [...take, ...this.follow(exits[index])]),
      ),
    ];
  }
}
