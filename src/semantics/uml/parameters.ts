import type { Trigger } from '../../model/action';
import type { Scope } from '../data/evaluation';
import { compoundValue, fieldOf, UNKNOWN_VALUE, type Value } from '../data/value';
import type { Actor } from '../objects/actor';
import { readEventData } from '../objects/event-data';
import { parametersOf } from '../objects/signals';

const NAMES_OF_THE_EVENT = /^(params?|_?event|evt?|e|msg|message|trigger|signal|sigdata)$/i;

/** The names by which guards and effects read the arguments of an event. */
export class Parameters {
  constructor(
    private readonly actor: Actor,
    private readonly triggers: Trigger[],
  ) {
    for (const trigger of triggers) {
      if (trigger.kind === 'event' && trigger.parameters?.length) {
        actor.world.knowledge.learn(
          `arity of ${actor.name}\n${trigger.name}`,
          String(trigger.parameters.length),
        );
      }
    }
  }

  /** A name that two events give to different positions stands for an unknown value. */
  private named(triggers: Trigger[]): Map<string, Value> {
    const positions = new Map<string, Set<number>>();
    for (const trigger of triggers) {
      if (trigger.kind !== 'event') continue;
      const names = [
        parametersOf(this.actor, trigger.name).map(({ name }) => name),
        trigger.parameters ?? [],
      ];
      for (const list of names)
        list.forEach((name, index) => positions.set(name, (positions.get(name) ?? new Set()).add(index)));
    }
    const data = readEventData(
      this.actor,
      triggers.flatMap((trigger) => (trigger.kind === 'event' ? [trigger.name] : [])),
    );
    const argument = ([index, ...others]: Set<number>): Value =>
      others.length > 0 ? UNKNOWN_VALUE : fieldOf(data, String(index));
    return new Map([...positions].map(([name, indices]) => [name, argument(indices)]));
  }

  /** On a transition, its own events' parameters hide the object's variables. */
  scopeFor(triggers: Trigger[]): Scope {
    const events = triggers.flatMap((trigger) => (trigger.kind === 'event' ? [trigger.name] : []));
    return events.length > 0
      ? { actor: this.actor, events, locals: this.named(triggers) }
      : { actor: this.actor };
  }

  /** Elsewhere, as in an entry action, a parameter is that of the last event. */
  valueOf(name: string, scope: Scope): Value | undefined {
    const { world, name: object } = this.actor;
    const all = scope.events
      ? scope.locals
      : world.builder.once(`parameters ${object}`, () => this.named(this.triggers));
    if (!all?.size) return undefined;
    const isEvent = NAMES_OF_THE_EVENT.test(name) || scope.events?.includes(name);
    const value = all.get(name) ?? (isEvent ? compoundValue([...all]) : undefined);
    if (value && !scope.events) world.knowledge.learn('events outlast their step', object);
    return value;
  }
}
