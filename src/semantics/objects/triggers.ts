// Which messages a trigger matches (UML 2.5.1, 13.3.3.2).
import type { Trigger } from '../../model/action';
import type { ModelIndex } from '../instances/model-index';

/** The port of a message that came through none which the receiver's triggers name. */
export const NO_PORT = '';

/** The event, and the signals that it specialises. */
export function withGenerals(index: ModelIndex, event: string): string[] {
  return [event, ...(index.signalNamed(event)?.generals ?? [])];
}

/** Whether the trigger takes the message, leaving aside that `all` gives way to others. */
export function matches(index: ModelIndex, trigger: Trigger, event: string, port = NO_PORT): boolean {
  if (trigger.kind !== 'event' && trigger.kind !== 'any') return false;
  const isNamed = trigger.kind === 'any' || withGenerals(index, event).includes(trigger.name);
  return isNamed && (trigger.ports?.includes(port) ?? true);
}

/** The ports that these triggers tell apart for the event. */
export function portsIn(index: ModelIndex, triggers: Trigger[], event: string): string[] {
  const ports = triggers.flatMap((trigger) =>
    'ports' in trigger ? (trigger.ports ?? []).filter((port) => matches(index, trigger, event, port)) : [],
  );
  return [...new Set(ports)];
}

/** The events that stand for all that triggers with these names can tell apart. An abstract signal is never sent. */
export function representatives(index: ModelIndex, names: string[]): string[] {
  const named = new Set(names);
  const specials = index.model.signals.filter(({ generals = [], abstract }) => {
    const matched = generals.filter((general) => named.has(general));
    return (
      !abstract && (matched.length > 1 || matched.some((general) => index.signalNamed(general)?.abstract))
    );
  });
  const isReplaced = (name: string): boolean =>
    !!index.signalNamed(name)?.abstract && specials.some(({ generals }) => generals!.includes(name));
  return [...new Set([...names.filter((name) => !isReplaced(name)), ...specials.map(({ name }) => name)])];
}
