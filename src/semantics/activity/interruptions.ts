// Interruptible regions (UML 2.5.1, 15.6.3.2).
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { anyOf, not } from '../../system/term';
import type { Owner } from '../emit/owner';
import { isListener, type Flow, type FlowEdge, type FlowNode, type FlowRegion } from './flow';
import type { Spot } from './tokens';

/** Where the tokens of a running activity are. */
export interface TokenPlaces {
  /** Those in the node, and those that wait on the edges into it. A listener listens at the first. */
  spotsOf(node: FlowNode): Spot[];
  /** Stops the node's timers and what it has called. */
  halt(node: FlowNode): Statement[];
  arrive(node: FlowNode): Statement[];
}

export class Interruptions {
  constructor(
    private readonly owner: Owner,
    private readonly flow: Flow,
    private readonly places: TokenPlaces,
  ) {}

  /** Empties the region that the edge interrupts. */
  interrupt({ interrupts }: FlowEdge): Statement[] {
    const { places } = this;
    return [...(interrupts?.nodes ?? [])].flatMap((node) => [
      ...places.spotsOf(node).flatMap((spot) => spot.clear()),
      ...places.halt(node),
    ]);
  }

  /** A token that enters a region, or starts in it, enables the listeners there. */
  enter(target: FlowNode, source?: FlowNode): Statement[] {
    const entered = this.flow.regions.filter(
      ({ nodes }) => nodes.has(target) && !(source && nodes.has(source)),
    );
    return entered
      .flatMap(({ listeners }) => listeners)
      .flatMap((listener) => when(not(this.places.spotsOf(listener)[0].held), this.places.arrive(listener)));
  }

  /** Runs at the end of each move. */
  stopIdleListeners(): Statement[] {
    return this.flow.regions
      .filter((region) => this.stopsListening(region))
      .flatMap(({ nodes, listeners }) => {
        const { places } = this;
        const busy = [...nodes].flatMap((node) => places.spotsOf(node).slice(isListener(node) ? 1 : 0));
        const stop = listeners.flatMap((listener) => [
          ...places.spotsOf(listener)[0].clear(),
          ...places.halt(listener),
        ]);
        return when(not(anyOf(busy.map(({ held }) => held))), stop);
      });
  }

  /** UML says when such a listener is enabled, and not whether the last token's leaving disables it. */
  private stopsListening({ region, listeners }: FlowRegion): boolean {
    if (listeners.length === 0) return false;
    const { id, position } = region;
    const text = `"${listeners[0].name}" stops listening when the last token has left its interruptible region.`;
    return !this.owner.builder.otherReading({ id: `region ${id}`, kind: 'region-listener', text, position });
  }
}
