import type { Trigger } from '../../../model/action';
import type { XmiNode } from '../graph';
import { parseTrigger } from '../label';
import { describe, type XmiReading } from '../reading';
import { withoutStereotype } from '../annotations';
import { authorsName, valueOf } from './code';

export function triggersOf(reading: XmiReading, owner: XmiNode, feature: string): Trigger[] {
  const found = reading.follow(owner, feature, 'an event of unknown name stands in for it');
  const triggers = found.flatMap((trigger) => triggerOf(reading, trigger, owner) ?? []);
  // Without a stand-in the transition would fire by itself.
  const lost = owner.unresolved(feature).map(({ id }): Trigger => ({ kind: 'event', name: id }));
  return [...triggers, ...lost];
}

/** The one event that Papyrus-RT's own library sends to a capsule. */
function isTimeout(trigger: XmiNode): boolean {
  return trigger.unresolved('event').some(({ address }) => address.includes('UMLRT-RTS'));
}

function triggerOf(reading: XmiReading, trigger: XmiNode, owner: XmiNode): Trigger | undefined {
  // Some tools refer straight to the event.
  const event = trigger.type.endsWith('Event')
    ? trigger
    : isTimeout(trigger)
      ? undefined
      : reading.follow(trigger, 'event', 'its name is a guess')[0];
  const read = (event && eventOf(reading, event, trigger)) ?? eventByName(trigger, event, owner);
  if (!read)
    reading.leaveOut(
      'empty-trigger',
      `A trigger of ${describe(owner)} has no event and no name, so it is left out.`,
      trigger,
      owner.id,
    );
  const ports = reading.follow(trigger, 'port', 'any port will do').map(({ name }) => name);
  return (read?.kind === 'event' || read?.kind === 'any') && ports.length > 0 ? { ...read, ports } : read;
}

function eventOf(reading: XmiReading, event: XmiNode, trigger: XmiNode): Trigger | undefined {
  const { position } = event;
  const name = authorsName(event) || authorsName(trigger) || event.name;
  switch (event.type) {
    case 'AnyReceiveEvent':
      return { kind: 'any' };
    case 'TimeEvent': {
      const when = event.one('when');
      const isRelative = event.is('isRelative');
      const delay = valueOf(when) ?? { text: authorsName(when) || name || 'some time', position };
      const parsed = parseTrigger(delay.text, position);
      if (parsed.kind === 'time') return parsed;
      return when && !isRelative ? { kind: 'time', delay, absolute: true } : { kind: 'time', delay };
    }
    case 'ChangeEvent': {
      const expression = event.one('changeExpression');
      const condition = valueOf(expression) ?? {
        text: authorsName(expression) || name || 'something changes',
        position,
      };
      const parsed = parseTrigger(condition.text, position);
      return parsed.kind === 'change' ? parsed : { kind: 'change', condition };
    }
    default: {
      const [cause] = ['signal', 'operation'].flatMap((feature) =>
        reading.follow(event, feature, "the event's own name is used"),
      );
      return cause?.name ? parseTrigger(withoutStereotype(cause.name), position) : undefined;
    }
  }
}

function eventByName(trigger: XmiNode, event: XmiNode | undefined, owner: XmiNode): Trigger | undefined {
  const [lost] = trigger.unresolved('event');
  if (isTimeout(trigger)) return { kind: 'event', name: 'timeout' };
  const ownersName = owner.type === 'State' ? '' : authorsName(owner);
  const name =
    authorsName(event) ||
    authorsName(trigger) ||
    ownersName ||
    event?.name ||
    trigger.name ||
    lost?.id ||
    event?.id;
  return name ? parseTrigger(name, trigger.position) : undefined;
}
