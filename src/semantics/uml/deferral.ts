// When an event stays in the queue (UML 2.5.1, 14.2.3.4.4). Only a transition from the state that defers, or from
// inside it, overrides the deferral.
import { and, anyOf, not, type Term } from '../../system/term';
import { isActive, type StateNode } from '../chart/tree';
import { entryOf } from '../maps';
import type { Compound } from './compounds';
import { startsIn } from './selection';
import type { Triggering } from './triggering';

export class Deferral {
  /** By event and port. */
  private readonly known = new Map<string, Term>();

  constructor(
    private readonly triggering: Triggering,
    private readonly someIsEnabled: (compounds: Compound[]) => Term,
  ) {}

  mayDefer(event: string): Term {
    return anyOf(this.triggering.deferring(event).map(isActive));
  }

  /** A state is active in which guards decide whether the event is deferred. */
  dependsOnGuards(event: string): Term {
    const isGuarded = ({ segments, target }: Compound): boolean =>
      target?.kind === 'pseudo' || segments.some(({ element }) => element.guard);
    const states = this.triggering
      .deferring(event)
      .filter((state) => this.overriding(state, event).some(isGuarded));
    return anyOf(states.map(isActive));
  }

  holdsBack(event: string, port: string): Term {
    return entryOf(this.known, `${event}\n${port}`, () => this.unless(this.someIsEnabled, event, port));
  }

  /** It reads no guard, since guards ask whether the object is ready. */
  holdsBackChange(event: string): Term {
    return this.unless((compounds) => anyOf(compounds.map(({ sources }) => isActive(sources[0]))), event);
  }

  private unless(overrides: (compounds: Compound[]) => Term, event: string, port?: string): Term {
    const holds = (state: StateNode): Term =>
      and(isActive(state), not(overrides(this.overriding(state, event, port))));
    return anyOf(this.triggering.deferring(event, port).map(holds));
  }

  private overriding(state: StateNode, event: string, port?: string): Compound[] {
    return this.triggering.triggeredBy(event, port).filter((compound) => startsIn(state, compound));
  }
}
