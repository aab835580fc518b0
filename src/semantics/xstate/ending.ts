// How a machine comes to its end: in a final state, by a failure, or because its parent stops it.
import { builtInEvent } from '../../model/xstate';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { compare, constant, FALSE, isFalse, not, or, read, TRUE, type Term } from '../../system/term';
import type { StateTimers } from '../chart/state-timers';
import { isActive } from '../chart/tree';
import { UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import type { Invocation } from '../scxml/invocations';
import type { Actions } from './actions';
import type { Completion } from './completion';
import type { Dialect } from './dialect';
import type { Messages } from './messages';
import type { Services } from './services';
import type { Throws } from './throws';

interface Parts {
  actions: Actions;
  completion: Completion;
  messages: Messages;
  services: Services;
  throws: Throws;
  timers: StateTimers;
}

export class Ending {
  private readonly failed?: number;

  constructor(
    private readonly dialect: Dialect,
    private readonly parts: Parts,
  ) {
    if (parts.services.failuresStop || parts.throws.happen)
      this.failed = dialect.builder.flag(dialect.instance.name, 'has failed');
  }

  private ofParent(): Ending | undefined {
    return (this.dialect.instance.parent?.translator as { ending?: Ending } | undefined)?.ending;
  }

  private invocation(): Invocation | undefined {
    return this.ofParent()?.parts.services.invocations.all.find(
      ({ child }) => child === this.dialect.instance,
    );
  }

  hasEnded(): Term {
    return or(
      this.parts.completion.isDone(this.dialect.top),
      this.failed === undefined ? FALSE : read(this.failed),
    );
  }

  /** A child that is about to start is not finished, and keeps what it is sent. */
  finished(): Term {
    const invocation = this.invocation();
    return or(
      invocation ? or(not(isActive(invocation.state)), this.ofParent()!.hasEnded()) : FALSE,
      this.hasEnded(),
    );
  }

  /** What follows the entries of a step: `done` events, and the end of the machine. */
  conclusion(): Statement {
    const { builder, instance, top } = this.dialect;
    const { actions, completion } = this.parts;
    return builder.callLater(`conclude ${instance.name}`, `${instance.name} looks for final states`, () => [
      ...completion.afterEntries(),
      ...when(completion.isDone(top), [
        ...this.leftOverAssumed(),
        ...completion.inEachState(({ element }) => actions.block(element.exit)),
        ...this.result(),
        ...this.shutDown(),
      ]),
    ]);
  }

  private leftOverAssumed(): Statement[] {
    const { completion, messages } = this.parts;
    const leftOver = compare('>', messages.olderEvents(), constant(0));
    if (isFalse(leftOver)) return [];
    const text =
      'XState 4 may go on with raised events after the machine is done. They are taken to be dropped.';
    return when(
      leftOver,
      completion.inEachState(({ outgoing, element }) =>
        outgoing.length > 0 ? [this.dialect.assume(text, element)] : [],
      ),
    );
  }

  private tellParent(eventFor: (service: string) => string, data: () => SymbolicValue): Statement[] {
    const { parent } = this.dialect.instance;
    const event = eventFor(this.invocation()?.id ?? '');
    return parent?.translator.handles(event) ? this.parts.messages.post(parent, event, data()) : [];
  }

  /** Tells the parent that the machine is done. */
  result(): Statement[] {
    const { top } = this.dialect;
    const { completion } = this.parts;
    if (top.element.parallel) return this.tellParent(builtInEvent.serviceDone, () => UNKNOWN_VALUE);
    return completion.inEachState((state) =>
      state === top ? [] : this.tellParent(builtInEvent.serviceDone, () => completion.dataOf(state)),
    );
  }

  failure(): Statement[] {
    if (this.failed === undefined) return [];
    return [
      ...this.tellParent(builtInEvent.serviceError, () => UNKNOWN_VALUE),
      assign(this.failed, TRUE),
      ...this.shutDown(),
    ];
  }

  private shutDown(): Statement[] {
    const { builder, chart, instance } = this.dialect;
    const { messages, services, timers } = this.parts;
    return [
      builder.callLater(`shut down ${instance.name}`, `${instance.name} stops`, () => [
        ...chart.states.flatMap((state) => [...services.onExit(state), ...timers.stop(state)]),
        ...messages.internalQueue.clear(),
        ...instance.mailbox.clear(),
      ]),
      messages.delayed.cancel(),
    ];
  }
}
