import type { Statement } from '../../system/system';
import { Slot } from '../data/slot';
import {
  compoundValue,
  hasTag,
  select,
  symbolValue,
  textValue,
  UNDEFINED_VALUE,
  UNKNOWN_VALUE,
  type Value,
} from '../data/value';
import { UNDEFINED } from '../facts/symbols';
import type { ObjectInstance } from '../objects/instance';

const HOST_FIELDS = ['type', 'sendid', 'origin', 'origintype', 'invokeid', 'raw'];

/** SCXML's `_event`. It is part of the state only where an eventless transition could read it in a later step. */
export class CurrentEvent {
  private readonly name: Slot;
  private readonly lasting: boolean;

  constructor(
    private readonly instance: ObjectInstance,
    private readonly hasEventless: boolean,
  ) {
    this.lasting = instance.facts.eventOutlastsStep.isSet;
    this.name = new Slot(instance, 'event name', this.lasting ? 'state' : 'scratch');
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

  /** `events` are those that it can be, where that is known. */
  read(events: readonly string[] | undefined): Value {
    const { instance } = this;
    const { symbols } = instance.context;
    instance.facts.readsEvent.set();
    if (!events && this.hasEventless) instance.facts.eventOutlastsStep.set();
    const tags = events?.map((event) => symbols.text(event));
    const current = this.name.read();
    const name =
      tags?.length === 1 ? symbolValue(tags[0], events![0]) : { ...current, tags: tags ?? current.tags };
    const unknown = HOST_FIELDS.map((field): [string, Value] => [field, UNKNOWN_VALUE]);
    const event = compoundValue([['name', name], ['data', instance.eventData.readFor(events)], ...unknown]);
    // Before the first event there is none. Its fields are undefined then already.
    const { tag, tags: kinds } = select(hasTag(name, UNDEFINED), UNDEFINED_VALUE, event);
    return { ...event, tag, tags: kinds };
  }
}
