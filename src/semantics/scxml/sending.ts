import type { SendAction } from '../../model/action';
import type { Code } from '../../model/element';
import { didYouMean } from '../../source/suggestion';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { unreadable } from '../data/assignment';
import { compileBlock } from '../data/block';
import { sendIdOf, type Scope } from '../data/scope';
import { textValue, UNDEFINED_VALUE, type SymbolicValue } from '../data/value';
import type { CodeSite } from '../facts/solver';
import { ENVIRONMENT } from '../lowered';
import { parseDelay } from '../objects/delay';
import type { ObjectInstance } from '../objects/instance';
import type { Mailbox } from '../objects/mailbox';
import { deliver, sentMark } from '../objects/signals';
import { addressOf, PROCESSOR, withEventFields, type EventFields } from './current-event';
import { payloadOf } from './payload';
import { isForHost, textsOf } from './send-errors';
import { DelayedEvents } from './delayed-events';
import type { Invocations } from './invocations';

function unfollowed(scope: Scope, code: Code): Statement[] {
  return compileBlock(scope, code, (frame) => unreadable(frame, code.text, []));
}

/** A chart's `<raise>`, `<send>` and `<cancel>`. */
export class Sending {
  private readonly delayed: DelayedEvents;

  constructor(
    private readonly instance: ObjectInstance,
    private readonly internalQueue: Mailbox,
    private readonly invocations: Invocations,
  ) {
    this.delayed = new DelayedEvents(instance, (...sent) => this.dispatch(...sent));
  }

  /** An event that the chart ignores is not queued, unless it `matters` that taking it is a step. */
  raise(
    event: string,
    payload: SymbolicValue = UNDEFINED_VALUE,
    fields: EventFields = {},
    matters = false,
  ): Statement[] {
    const { instance } = this;
    const data = withEventFields([instance], payload, { type: this.text('internal'), ...fields });
    if (!instance.translator.handles(event) && !matters) return [sentMark(instance, event, ENVIRONMENT, [])];
    instance.facts.sentEvents.add(event);
    return [
      sentMark(instance, event, instance.name, []),
      ...this.internalQueue.post({ event, origin: 'own' }, data),
    ];
  }

  send(action: SendAction, scope: Scope): Statement[] {
    const payload = payloadOf(action.payload, scope);
    const id = sendIdOf(action);
    return this.forEachText(action.type, scope, (type) =>
      this.forEachText(action.event, scope, (event) =>
        this.forEachText(action.target, scope, (target) => {
          const toHost = isForHost(type);
          if (event === undefined)
            return toHost ? [] : this.unreadable(action, scope, 'an event whose name is not known');
          if (target === '#_internal' || target === '_internal')
            return this.raise(event, payload, { sendid: this.idOf(action) });
          const receivers = toHost ? [] : this.receivers(event, target);
          const doubt = this.doubt(action, scope, event, target, toHost);
          const data = this.withOrigin(payload, action, receivers);
          const sent = this.forEachText(action.delay, scope, (text) => {
            const delay = parseDelay(text === '' ? '0' : (text ?? '?'));
            const unseen = receivers.length === 0 && !this.instance.context.mentions.has(event);
            return delay?.latest === 0 || unseen
              ? this.dispatch(event, receivers, data)
              : this.delayed.schedule(
                  { event, id, idLocation: action.id ? undefined : action.idLocation, receivers, delay },
                  data,
                );
          });
          return [...doubt, ...sent];
        }),
      ),
    );
  }

  cancel(sendId: string | Code, scope: Scope): Statement[] {
    return this.forEachText(sendId, scope, (id) =>
      id === undefined
        ? unfollowed(scope, { ...(sendId as Code), text: `cancel ${(sendId as Code).text}` })
        : [this.delayed.cancel(id, typeof sendId === 'string' ? undefined : sendId.text)],
    );
  }

  /** Withdraws all the delayed events. */
  stop(): Statement {
    return this.delayed.cancel();
  }

  expirySite(): CodeSite {
    return this.delayed.expirySite();
  }

  addCommands(): void {
    this.delayed.addCommands();
  }

  private text(text: string): SymbolicValue {
    return textValue(this.instance.context.symbols, text);
  }

  private idOf(action: SendAction): SymbolicValue | undefined {
    const id = sendIdOf(action);
    return id ? this.text(id) : undefined;
  }

  private withOrigin(payload: SymbolicValue, action: SendAction, receivers: ObjectInstance[]): SymbolicValue {
    const { name, parent } = this.instance;
    return withEventFields(receivers, payload, {
      type: this.text('external'),
      sendid: this.idOf(action),
      origin: this.text(addressOf(name)),
      origintype: this.text(PROCESSOR),
      invokeid:
        parent && receivers.includes(parent)
          ? this.text(parent.translator.invocationOf?.(name) ?? '')
          : undefined,
    });
  }

  private dispatch(event: string, receivers: ObjectInstance[], data: SymbolicValue): Statement[] {
    const { instance } = this;
    if (receivers.length === 0) return [sentMark(instance, event, ENVIRONMENT, [])];
    return receivers.flatMap((receiver) => {
      const sender = receiver !== instance && receiver.family === instance.family ? instance.name : undefined;
      return [
        sentMark(instance, event, receiver.name, []),
        ...deliver(instance, receiver, { event, sender }, data),
      ];
    });
  }

  /** An event that names no chart, and that its sender ignores, goes to the other charts that wait for it. */
  private receivers(event: string, target: string | undefined): ObjectInstance[] {
    const { instance } = this;
    const accepting = (chart: ObjectInstance | undefined): ObjectInstance[] =>
      chart?.translator.handles(event) ? [chart] : [];
    if (target === '#_parent')
      return instance.parent && instance.plan.invoker?.invoke.finalize.length
        ? [instance.parent]
        : accepting(instance.parent);
    const name = target?.replace(/^#_(scxml_)?/, '');
    const named =
      name === undefined ? undefined : (this.invocations.children().get(name) ?? instance.peers.get(name));
    if (named) return accepting(named);
    if (target === '' && instance.translator.handles(event)) return [instance];
    if (target?.startsWith('#_') && !target.startsWith('#_scxml_')) return [];
    return instance.peers
      .receiversOf(event)
      .filter((other) => other.family !== instance.family && !other.parent);
  }

  /** What is assumed of a send that may not go where its author meant it to. */
  private doubt(
    action: SendAction,
    scope: Scope,
    event: string,
    target: string | undefined,
    toHost: boolean,
  ): Statement[] {
    const { translator, builder } = this.instance;
    if (target === undefined)
      return translator.handles(event)
        ? this.unreadable(action, scope, `${event} to a target that is not known`)
        : [];
    if (toHost || !target.startsWith('#') || target.startsWith('#_scxml_')) return [];
    const sessions = [
      'internal',
      'parent',
      ...this.invocations.all.map(({ id }) => id),
      ...this.instance.peers.keys(),
    ];
    const known = sessions.map((session) => `#_${session}`);
    if (known.includes(target)) return [];
    const { position } = action;
    const message = `No chart is called "${target}".${didYouMean(target, known)}`;
    builder.report({ severity: 'warning', code: 'unknown-target', message, position });
    return [];
  }

  private unreadable(action: SendAction, scope: Scope, what: string): Statement[] {
    return unfollowed(scope, { text: `send ${what}`, position: action.position });
  }

  /** Runs `then` for each text that an attribute can have: empty when it is absent, and undefined when unknown. */
  private forEachText(
    attribute: string | Code | undefined,
    scope: Scope,
    then: (text: string | undefined) => Statement[],
  ): Statement[] {
    return textsOf(attribute, scope).flatMap(({ when: applies, text }) => when(applies, then(text)));
  }
}
