import type { Statement } from '../../system/system';
import { constant, FALSE, type Term } from '../../system/term';
import { Slot } from '../data/slot';
import { NO_VALUE, type SymbolicValue } from '../data/value';
import type { Owner } from '../emit/owner';
import { NUMBER } from '../facts/symbols';
import { entryOf } from '../maps';

function narrowed(value: SymbolicValue, kinds: Slot[]): SymbolicValue {
  const known = kinds.map((slot) => slot.possibilities());
  const tags = value.tags.filter((tag) => known.some((kind) => kind.tags.includes(tag)));
  const numbers =
    known.some((kind) => kind.numbers === 'many') || value.numbers === 'many'
      ? value.numbers
      : value.numbers.filter((number) => known.some((kind) => (kind.numbers as number[]).includes(number)));
  const fields = [...value.fields].filter(([name]) => kinds.some((slot) => slot.has(name)));
  return {
    ...NO_VALUE,
    tag: tags.length === 1 ? constant(tags[0]) : value.tag,
    number: tags.includes(NUMBER) ? value.number : FALSE,
    tags,
    numbers,
    boolean: known.every(({ boolean }) => boolean),
    sometimesBoolean: known.some(({ sometimesBoolean }) => sometimesBoolean),
    fields:
      fields.length === 0
        ? NO_VALUE.fields
        : new Map(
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

/** The data of the event under way, in variables that all of an object's events share. UML's arguments are its fields `0`, `1` and so on. */
export class EventData extends Slot {
  /** These slots have no variables. They only know what each event puts here. */
  private readonly kinds = new Map<string, Slot>();

  constructor(owner: Owner) {
    super(owner, 'event data', owner.facts.eventOutlastsStep.isSet ? 'state' : 'scratch');
  }

  private kindsOf(event: string): Slot {
    return entryOf(this.kinds, event, () => new Slot(this.owner, `data of ${event}`));
  }

  /** The term for each variable, when the event has this data. */
  encodeFor(event: string, data: SymbolicValue): Term[] {
    this.kindsOf(event).admit(data);
    return this.encode(data);
  }

  bind(event: string, data: SymbolicValue): Statement[] {
    this.kindsOf(event).admit(data);
    return this.write(data);
  }

  /** The event under way is one of `events`, where they are given. */
  readFor(events: readonly string[] | undefined): SymbolicValue {
    const kinds = events?.map((event) => this.kindsOf(event));
    return kinds ? narrowed(this.read(), kinds) : this.read();
  }
}
