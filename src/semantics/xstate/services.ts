// `invoke`: services of the host, and machines that run as children.
import { builtInEvent } from '../../model/xstate';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, FALSE, not, read, TRUE, type Term } from '../../system/term';
import { isActive, type StateNode } from '../chart/tree';
import { Invocations, type Invocation } from '../scxml/invocations';
import type { Descriptors } from './descriptors';
import type { Dialect } from './dialect';

export class Services {
  readonly invocations: Invocations;
  /** A service whose failure no transition takes does fail, and stops the machine. */
  readonly failuresStop: boolean;
  /** For a service that may end while its state stays active. */
  private readonly ended = new Map<Invocation, number>();

  constructor(
    private readonly dialect: Dialect,
    private readonly descriptors: Descriptors,
  ) {
    const { builder, chart, instance, version } = dialect;
    this.invocations = new Invocations(chart);
    for (const service of this.hosted()) {
      if (this.endings(service).some((event) => descriptors.matching(event).length > 0))
        this.ended.set(service, builder.flag(instance.name, `${service.id} has ended`));
    }
    const unguarded = this.invocations.all.find((service) => this.mayFailUnheard(service));
    this.failuresStop =
      version === 5 &&
      unguarded !== undefined &&
      builder.otherReading({
        id: 'services fail',
        kind: 'service-failure',
        text: `A service with no "onError", such as ${unguarded.id}, is taken never to fail. If it does, the machine stops.`,
        element: unguarded.state.element.id,
        position: unguarded.invoke.position,
      });
  }

  private hosted(): Invocation[] {
    return this.invocations.all.filter(({ child }) => !child);
  }

  private endings({ id }: Invocation): string[] {
    return [builtInEvent.serviceDone(id), builtInEvent.serviceError(id)];
  }

  private mayFailUnheard({ id, state }: Invocation): boolean {
    return !this.descriptors
      .matching(builtInEvent.serviceError(id))
      .some(({ source, element }) => source === state && !this.dialect.guardOf(element));
  }

  events(): string[] {
    return this.hosted().flatMap((service) => this.endings(service));
  }

  /** Whether the event stops the machine unless a transition takes it. */
  mayStop(event: string): boolean {
    return this.failuresStop && this.isFailure(event);
  }

  private isFailure(event: string): boolean {
    return this.invocations.all.some(({ id }) => builtInEvent.serviceError(id) === event);
  }

  /** When the host may send one of XState's own events. Undefined for any other. */
  hostEvent(event: string): Term | undefined {
    if (/^(done\.state|xstate\.after)\./.test(event)) return FALSE;
    const named = this.invocations.all.filter((service) =>
      [...this.endings(service), builtInEvent.snapshot(service.id)].includes(event),
    );
    if (named.length === 0) return undefined;
    const possible = named.filter(
      ({ child, invoke, id }) => !child && !(invoke.neverFinishes && event === builtInEvent.serviceDone(id)),
    );
    const runs = (service: Invocation): Term =>
      and(isActive(service.state), this.ended.has(service) ? not(read(this.ended.get(service)!)) : TRUE);
    return and(anyOf(possible.map(runs)), this.isFailure(event) ? this.failureIsHeard() : TRUE);
  }

  /** XState 4 gives the machine a failure only while some active state waits for one. */
  private failureIsHeard(): Term {
    if (this.dialect.version === 5) return TRUE;
    const waiting = this.dialect.chart.transitions.filter(({ element }) =>
      element.triggers.some(
        (trigger) => trigger.kind === 'event' && trigger.name.startsWith('error.platform'),
      ),
    );
    return anyOf(waiting.map(({ source }) => isActive(source as StateNode)));
  }

  onEntry(state: StateNode): Statement[] {
    return this.invocations.onEntry(state);
  }

  onExit(state: StateNode): Statement[] {
    const own = this.invocations.all.filter((service) => service.state === state);
    const unread = own.flatMap(({ child, id }) => {
      const text = `${id} is stopped in the step that sends it an event. It is taken not to get the event.`;
      return child && child.mailbox.messages.length > 0
        ? when(not(child.mailbox.isEmpty()), [this.dialect.assume(text, state.element)])
        : [];
    });
    const resets = own.flatMap((service) =>
      this.ended.has(service) ? [assign(this.ended.get(service)!, FALSE)] : [],
    );
    return [...unread, ...resets, ...this.invocations.onExit(state)];
  }

  beforeEvent(event: string): Statement[] {
    return [...this.ended].flatMap(([service, ended]) =>
      this.endings(service).includes(event) ? when(isActive(service.state), [assign(ended, TRUE)]) : [],
    );
  }
}
