// Where the tokens of a running activity can rest, and what their places say about it.
import { allOf, and, anyOf, FALSE, isFalse, not, TRUE, type Term } from '../../system/term';
import type { Acceptance } from './acceptors';
import { carriesObjects, downstream, isListener, type Flow, type FlowEdge, type FlowNode } from './flow';
import type { Stage } from './stages';
import type { Spot, Tokens } from './tokens';

export interface Wait<Callee> {
  spot: Spot;
  acceptance?: Acceptance;
  call?: { callee: Callee; running: Spot };
}

/** A node, with the spots where its token can rest. */
export interface Station<Callee> {
  stages: Stage[];
  /** For each stage that is no work. */
  waits: (Wait<Callee> | undefined)[];
  /** Absent for a node that keeps no token. */
  done?: Spot;
  spots: Spot[];
}

export class Stations<Callee extends { finished(): Term }> {
  readonly byNode = new Map<FlowNode, Station<Callee>>();
  /** Where tokens wait for the other edges into a join. */
  readonly inputs = new Map<FlowEdge, Spot>();
  /** Where the tokens of a fork, or of several starts, rest until each begins its action in a step of its own. */
  readonly offers = new Map<FlowEdge | FlowNode, Spot>();

  constructor(
    private readonly flow: Flow,
    private readonly tokens: Tokens,
    private readonly sequential: boolean,
  ) {}

  of(node: FlowNode): Station<Callee> {
    return this.byNode.get(node)!;
  }

  /** In the node, and on the way to it. */
  spotsOf(node: FlowNode): Spot[] {
    return [
      ...this.of(node).spots,
      ...[node, ...node.incoming].flatMap((part) => this.offers.get(part) ?? []),
      ...node.incoming.flatMap((edge) => this.inputs.get(edge) ?? []),
    ];
  }

  /** A listener takes its next event when the last has left its own branch; else the outside could flood that. */
  hasHandled(listener: FlowNode): Term {
    const shared = downstream(this.flow.starts.filter((start) => start !== listener));
    const own = [...downstream([listener])].filter((node) => !shared.has(node));
    const spots = own.flatMap((node) => [
      ...this.of(node).spots.slice(node === listener ? 1 : 0),
      ...node.outgoing.flatMap((edge) => this.inputs.get(edge) ?? this.offers.get(edge) ?? []),
    ]);
    return not(anyOf(spots.map(({ held }) => held)));
  }

  /** Every token is at a node where it may rest, listens, or waits for a callee that rests. */
  restOnlyAt(isEnd: (node: FlowNode) => boolean, calleeRests: (callee: Callee) => Term): Term {
    return this.holdOnly((node, spot) => {
      const { spots, waits } = this.of(node);
      if (isEnd(node) || (isListener(node) && spot === spots[0])) return TRUE;
      const callee = waits.find((wait) => wait?.call?.running === spot)?.call?.callee;
      return callee ? and(calleeRests(callee), not(callee.finished())) : FALSE;
    });
  }

  /** No token remains, but for objects that nothing came to use. */
  areEmpty(): Term {
    return this.holdOnly(() => FALSE);
  }

  private holdOnly(allowedAt: (node: FlowNode, spot: Spot) => Term): Term {
    const resting = [...this.byNode].flatMap(([node, { spots }]) =>
      spots.map((spot) => ({ spot, allowed: allowedAt(node, spot) })),
    );
    if (this.sequential && resting.every(({ allowed }) => isFalse(allowed))) return this.tokens.none();
    const joins = this.flow.nodes.filter((node) => node.joins);
    return allOf([
      ...resting.map(({ spot, allowed }) => not(and(spot.held, not(allowed)))),
      ...[...this.offers.values()].map(({ held }) => not(held)),
      ...joins.map((node) => not(anyOf([this.isComplete(node), this.isWaitedAt(node)]))),
    ]);
  }

  isComplete(join: FlowNode): Term {
    return allOf(join.incoming.map((edge) => this.inputs.get(edge)!.held));
  }

  isWaitedAt(join: FlowNode): Term {
    return anyOf(
      join.incoming.filter((edge) => !carriesObjects(edge)).map((edge) => this.inputs.get(edge)!.held),
    );
  }
}
