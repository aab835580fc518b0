import type { Statement } from '../../system/system';
import { constant, FALSE, type Term } from '../../system/term';
import { Slot } from '../data/slot';
import { NUMBER } from '../data/symbols';
import type { Value } from '../data/value';
import type { Actor } from './actor';

/** All of an object's events share the variables for their data. This slot only knows what one event puts there. */
function kindsOf({ world, name }: Actor, event: string): Slot {
  return world.builder.once(`data of ${name}\n${event}`, () => new Slot(world, name, `data of ${event}`));
}

/** The term for each variable of the object's event data. */
export function encodeEventData(actor: Actor, event: string, data: Value): Term[] {
  kindsOf(actor, event).admit(data);
  return actor.eventData.encode(data);
}

export function bindEventData(actor: Actor, event: string, data: Value): Statement[] {
  kindsOf(actor, event).admit(data);
  return actor.eventData.write(data);
}

function narrowed(value: Value, kinds: Slot[]): Value {
  const known = kinds.map((slot) => slot.possibilities());
  const tags = value.tags.filter((tag) => known.some((kind) => kind.tags.includes(tag)));
  const numbers =
    known.some((kind) => kind.numbers === 'many') || value.numbers === 'many'
      ? value.numbers
      : value.numbers.filter((number) => known.some((kind) => (kind.numbers as number[]).includes(number)));
  const names = new Set(kinds.flatMap((slot) => slot.fields().map(([name]) => name)));
  const fields = [...value.fields].filter(([name]) => names.has(name));
  return {
    tag: tags.length === 1 ? constant(tags[0]) : value.tag,
    number: tags.includes(NUMBER) ? value.number : FALSE,
    tags,
    numbers,
    boolean: known.every(({ boolean }) => boolean),
    sometimesBoolean: known.some(({ sometimesBoolean }) => sometimesBoolean),
    fields: new Map(
      fields.map(([name, field]) => [
        name,
        narrowed(
          field,
          kinds.map((slot) => slot.field(name)),
        ),
      ]),
    ),
  };
}

/** The data of the event under way, which is one of `events` where they are given. */
export function readEventData(actor: Actor, events?: string[]): Value {
  const value = actor.eventData.read();
  return events
    ? narrowed(
        value,
        events.map((event) => kindsOf(actor, event)),
      )
    : value;
}
