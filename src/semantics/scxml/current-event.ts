import type { Statement } from '../../system/system';
import { not } from '../../system/term';
import type { Scope } from '../data/scope';
import { OTHER_EVENT } from '../objects/translator';
import { Slot } from '../data/slot';
import {
  compoundValue,
  fieldOf,
  hasTag,
  mapTags,
  select,
  symbolValue,
  textValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type SymbolicValue,
} from '../data/value';
import { UNDEFINED } from '../facts/symbols';
import type { ObjectInstance } from '../objects/instance';

export const PROCESSOR = 'http://www.w3.org/TR/scxml/#SCXMLEventProcessor';
const FIELDS = ['type', 'sendid', 'origin', 'origintype', 'invokeid'] as const;

export type EventFields = Partial<Record<(typeof FIELDS)[number], SymbolicValue>>;

export function addressOf(session: string): string {
  return `#_scxml_${session}`;
}

/** `_ioprocessors`. Whether a platform has the optional one for HTTP is not known. */
export function processorsOf({ context, name }: ObjectInstance): SymbolicValue {
  const own = compoundValue([['location', textValue(context.symbols, addressOf(name))]]);
  return compoundValue([
    [PROCESSOR, own],
    ['scxml', own],
    ['http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor', UNKNOWN_VALUE],
    ['basichttp', UNKNOWN_VALUE],
  ]);
}

/** No property can have this name, since it is kept beside the data's own. */
function keyOf(field: string): string {
  return `event's ${field}`;
}

/** The fields of an event that a receiver reads travel with its data. The type always does, and shows that the others are known. */
export function withEventFields(
  receivers: ObjectInstance[],
  data: SymbolicValue,
  fields: EventFields,
): SymbolicValue {
  const read = FIELDS.filter((field) => receivers.some(({ facts }) => facts.eventFields.has(field)));
  if (read.length === 0 || data.tags.length === 0) return data;
  const added = [...new Set(['type' as const, ...read])].map((field): [string, SymbolicValue] => [
    keyOf(field),
    fields[field] ?? UNDEFINED_VALUE,
  ]);
  return { ...data, fields: new Map([...data.fields, ...added]) };
}

/** The events that arrive are finitely many, even where their names are computed. */
class NameSlot extends Slot {
  override widened(value: SymbolicValue): SymbolicValue {
    return value;
  }
}

/** SCXML's `_event`. It is part of the state only where an eventless transition could read it in a later step. */
export class CurrentEvent {
  private readonly name: Slot;
  private readonly lasting: boolean;

  constructor(
    private readonly instance: ObjectInstance,
    private readonly hasEventless: boolean,
  ) {
    this.lasting = instance.facts.eventOutlastsStep.isSet;
    this.name = new NameSlot(instance, 'event name', this.lasting ? 'state' : 'scratch');
  }

  variables(): number[] {
    return this.name.variables();
  }

  unbound(): Statement[] {
    return [...this.name.write(UNDEFINED_VALUE), ...this.instance.eventData.write(UNDEFINED_VALUE)];
  }

  bind(event: string): Statement[] {
    const { symbols } = this.instance.context;
    return this.instance.facts.readsEvent.isSet ? this.name.write(textValue(symbols, event)) : [];
  }

  /** For when the next step can only begin with another event. */
  forget(): Statement[] {
    return this.lasting ? [...this.name.clear(), ...this.instance.eventData.clear()] : [];
  }

  read({ events, comparesEventName }: Scope): SymbolicValue {
    const { instance } = this;
    const { symbols } = instance.context;
    instance.facts.readsEvent.set();
    if (!events && this.hasEventless) instance.facts.eventOutlastsStep.set();
    const tags = events?.map((event) => symbols.text(event));
    const current = this.name.read();
    const name =
      tags?.length === 1 ? symbolValue(tags[0], events![0]) : { ...current, tags: tags ?? current.tags };
    const isOther = (tag: number): boolean => !comparesEventName && symbols.label(tag).endsWith(OTHER_EVENT);
    const shown = name.tags.some(isOther)
      ? mapTags(name, (single, tag) => (isOther(tag) ? UNKNOWN_VALUE : single))
      : name;
    const sent = instance.eventData.readFor(events);
    const data = {
      ...sent,
      fields: new Map([...sent.fields].filter(([key]) => !FIELDS.some((field) => key === keyOf(field)))),
    };
    const isKnown = not(hasTag(fieldOf(sent, keyOf('type')), UNDEFINED));
    const fields = FIELDS.map((field): [string, SymbolicValue] => [
      field,
      instance.facts.eventFields.has(field)
        ? select(isKnown, fieldOf(sent, keyOf(field)), UNKNOWN_VALUE)
        : UNKNOWN_VALUE,
    ]);
    const event = compoundValue([['name', shown], ['data', data], ['raw', UNKNOWN_VALUE], ...fields]);
    // Before the first event there is none. Its fields are undefined then already.
    const { tag, tags: kinds } = select(hasTag(name, UNDEFINED), UNDEFINED_VALUE, event);
    return { ...event, tag, tags: kinds };
  }
}
