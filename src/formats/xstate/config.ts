// The shapes of XState 4 and 5 definitions: as written, and as `machine.definition` or an inspector gives them.
import type { Action } from '../../model/action';
import type { Code } from '../../model/element';

export type Config = Record<string, unknown>;

export function isConfig(value: unknown): value is Config {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

export function entriesOf(value: unknown): [string, unknown][] {
  return isConfig(value) ? Object.entries(value) : [];
}

/** The name of an action, guard, event or service: a string, or an object with a `name` or `type`. */
export function nameOf(value: unknown): string {
  const name = isConfig(value) ? (value.name ?? value.type) : value;
  return typeof name === 'string' ? name : '';
}

/** Whether a definition has a key that XState 5 dropped. The two differ on transitions to the same state. */
export function isVersion4(text: string): boolean {
  return (
    /"(cond|internal|onEntry|onExit|predictableActionArguments|preserveActionOrder)"\s*:/.test(text) &&
    !/"reenter"\s*:/.test(text)
  );
}

/** Each transition of a state, under the event that it is listed for. */
export function transitionsOf(config: Config): [event: string, transition: Config][] {
  const listed = Array.isArray(config.on)
    ? config.on.map((transition): [string, unknown] => [
        nameOf(isConfig(transition) && transition.event),
        transition,
      ])
    : entriesOf(config.on).sort(
        ([a], [b]) =>
          Number(a.endsWith('*')) - Number(b.endsWith('*')) || (a.endsWith('*') ? b.length - a.length : 0),
      );
  const delayed = Array.isArray(config.after)
    ? config.after.map((transition): [string, unknown] => [
        String(isConfig(transition) && transition.delay),
        transition,
      ])
    : entriesOf(config.after);
  const all: [string, unknown][] = [
    ...listOf(config.always).map((transition): [string, unknown] => ['', transition]),
    ...delayed.map(([delay, transition]): [string, unknown] => [`xstate.after(${delay})`, transition]),
    ...listed,
  ];
  return all.flatMap(([event, value]) =>
    candidates(value).map((transition): [string, Config] => [event, transition]),
  );
}

/** An event listed with nothing is forbidden: it is taken, and no ancestor sees it. */
export function candidates(value: unknown): Config[] {
  return [value].flat().map((transition) => (isConfig(transition) ? transition : { target: transition }));
}

export function delayIn(event: string): string | undefined {
  const match = /^xstate\.after(?:\((.*?)\)|\.([^.]+))/.exec(event);
  return match ? (match[1] ?? match[2]) : undefined;
}

export function literal(value: unknown): Code {
  return { text: JSON.stringify(value) };
}

/** Functions do not travel in JSON, so whatever may hold one is the host's. */
export function actionsOf(value: unknown): Action[] {
  return listOf(value).flatMap((action): Action[] => {
    const name = nameOf(isConfig(action) ? action.type : action) || 'action';
    const details = isConfig(action) ? action : {};
    const event = nameOf(details.event);
    // A definition spells out the sends and cancels behind `after`, and the starts and stops behind `invoke`.
    if (delayIn(event || nameOf(details.sendId)) !== undefined || /^xstate\.(start|stop|log)$/.test(name))
      return [];
    if (name === 'xstate.assign') {
      const constants = entriesOf(details.assignment).map(([key, constant]): Action => ({
        kind: 'assign',
        location: { text: key },
        value: literal(constant),
      }));
      return [...constants, { kind: 'foreign', text: 'assign' }];
    }
    if (name === 'xstate.cancel' && typeof details.sendId === 'string')
      return [{ kind: 'cancel', sendId: details.sendId }];
    if (event && (name === 'xstate.raise' || name === 'xstate.send')) {
      const delay =
        typeof details.delay === 'number'
          ? `${details.delay}ms`
          : typeof details.delay === 'string'
            ? { text: details.delay }
            : undefined;
      if (!delay && (name === 'xstate.raise' || details.to === '#_internal'))
        return [{ kind: 'raise', event }];
      if (details.to === undefined)
        return [{ kind: 'send', event, delay, id: nameOf(details.id) || undefined, payload: [] }];
    }
    return [{ kind: 'foreign', text: name }];
  });
}
