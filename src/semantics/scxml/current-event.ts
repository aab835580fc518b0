import type { Statement } from '../../system/system';
import { Slot } from '../data/slot';
import { UNDEFINED } from '../data/symbols';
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
import type { Actor } from '../objects/actor';
import { readEventData } from '../objects/event-data';

const HOST_FIELDS = ['type', 'sendid', 'origin', 'origintype', 'invokeid', 'raw'];

/** SCXML's `_event`. It is part of the state only where an eventless transition could read it in a later step. */
export class CurrentEvent {
  private readonly name: Slot;
  private readonly lasting: boolean;

  constructor(
    private readonly actor: Actor,
    private readonly hasEventless: boolean,
  ) {
    this.lasting = actor.world.knowledge.knows('events outlast their step', actor.name);
    this.name = new Slot(actor.world, actor.name, 'event name', this.lasting ? 'state' : 'scratch');
  }

  variables(): number[] {
    return this.name.variables();
  }

  unbound(): Statement[] {
    return [...this.name.write(UNDEFINED_VALUE), ...this.actor.eventData.write(UNDEFINED_VALUE)];
  }

  bind(event: string): Statement[] {
    const { knowledge, symbols } = this.actor.world;
    return knowledge.knows('reads its event', this.actor.name)
      ? this.name.write(textValue(symbols, event))
      : [];
  }

  /** For when the next step can only begin with another event. */
  forget(): Statement[] {
    return this.lasting ? [...this.name.clear(), ...this.actor.eventData.clear()] : [];
  }

  /** `events` are those that it can be, where that is known. */
  read(events: string[] | undefined): Value {
    const { actor } = this;
    const { knowledge, symbols } = actor.world;
    knowledge.learn('reads its event', actor.name);
    if (!events && this.hasEventless) knowledge.learn('events outlast their step', actor.name);
    const tags = events?.map((event) => symbols.text(event));
    const current = this.name.read();
    const name =
      tags?.length === 1 ? symbolValue(tags[0], events![0]) : { ...current, tags: tags ?? current.tags };
    const unknown = HOST_FIELDS.map((field): [string, Value] => [field, UNKNOWN_VALUE]);
    const event = compoundValue([['name', name], ['data', readEventData(actor, events)], ...unknown]);
    // Before the first event there is none. Its fields are undefined then already.
    const { tag, tags: kinds } = select(hasTag(name, UNDEFINED), UNDEFINED_VALUE, event);
    return { ...event, tag, tags: kinds };
  }
}
