// XState delivers an event by a call: an actor that is idle takes it at once, and one that is busy takes it afterwards.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { allOf, and, anyOf, FALSE, not, or, read, TRUE, type Term } from '../../system/term';
import type { ObjectInstance } from '../objects/instance';
import type { Dialect } from './dialect';

/** What a machine shows to its parent and its children. */
export interface Relative {
  /** It has no eventless transition, raised event or invocation left over from its last event. */
  settled(): Term;
  readonly turns: Turns;
}

function relative({ translator }: ObjectInstance): Relative {
  return translator as unknown as Relative;
}

/** The order in which a machine and its children take the events that they have sent one another. */
export class Turns {
  /** Set in the child whose timer or outside event began the exchange. It is busy until all the others are idle. */
  private readonly began?: number;

  constructor(private readonly dialect: Dialect) {
    const { instance, builder } = dialect;
    if (instance.parent) this.began = builder.flag(instance.name, 'began the exchange');
  }

  private hasBegun(): Term {
    return this.began === undefined ? FALSE : read(this.began);
  }

  private others(): ObjectInstance[] {
    const { instance } = this.dialect;
    return instance.family.filter((member) => member !== instance);
  }

  mayTakeMail(): Term {
    const { parent } = this.dialect.instance;
    const goesFirst = (other: ObjectInstance): Term =>
      parent ? this.hasBegun() : not(relative(other).turns.hasBegun());
    return allOf(
      this.others().map((other) =>
        and(relative(other).settled(), or(other.mailbox.isEmpty(), not(goesFirst(other)))),
      ),
    );
  }

  beforeOutsideEvent(): Statement[] {
    const flags = this.others().flatMap((other) => relative(other).turns.began ?? []);
    return [
      ...flags.map((flag) => assign(flag, FALSE)),
      ...(this.began === undefined ? [] : [assign(this.began, TRUE)]),
    ];
  }

  /** The sends of one step are made here all at once, and in XState each is answered before the next is made. */
  beforeMail(): Statement[] {
    const { instance, top } = this.dialect;
    const sendsToItself = instance.family.some(({ mailbox }) =>
      mailbox.messages.some(({ sender }) => sender === undefined),
    );
    if (this.others().length < (sendsToItself ? 1 : 2)) return [];
    const waiting = instance.family.map(({ mailbox }) => not(mailbox.isEmpty()));
    const text =
      'Events for several actors are under way at once. Children are taken to answer theirs first, in any order.';
    return when(anyOf(waiting), [this.dialect.assume(text, top.element)]);
  }
}
