import type { Trigger } from '../../model/action';
import type { Scope } from '../data/scope';
import { compoundValue, fieldOf, UNKNOWN_VALUE, type Value } from '../data/value';
import type { ObjectInstance } from '../objects/instance';
import { parametersOf } from '../objects/signals';

const NAMES_OF_THE_EVENT = /^(params?|_?event|evt?|e|msg|message|trigger|signal|sigdata)$/i;

/** For each parameter's name, its places among the arguments of the events that have it. */
type Positions = Map<string, Set<number>>;

/** The names by which guards and effects read the arguments of an event. */
export class Parameters {
  private readonly arities = new Map<string, number>();
  private readonly allPositions: Positions;

  constructor(
    private readonly instance: ObjectInstance,
    private readonly triggers: Trigger[],
  ) {
    this.allPositions = this.positionsIn(triggers);
    for (const trigger of triggers) {
      if (trigger.kind === 'event')
        this.arities.set(trigger.name, Math.max(this.arityOf(trigger.name), trigger.parameters?.length ?? 0));
    }
  }

  arityOf(event: string): number {
    return this.arities.get(event) ?? 0;
  }

  private positionsIn(triggers: Trigger[]): Positions {
    const positions: Positions = new Map();
    for (const trigger of triggers) {
      if (trigger.kind !== 'event') continue;
      const names = [
        parametersOf(this.instance, trigger.name).map(({ name }) => name),
        trigger.parameters ?? [],
      ];
      for (const list of names)
        list.forEach((name, index) => positions.set(name, (positions.get(name) ?? new Set()).add(index)));
    }
    return positions;
  }

  /** A name that two events give to different positions stands for an unknown value. */
  private named(triggers: Trigger[], positions = this.positionsIn(triggers)): Map<string, Value> {
    if (positions.size === 0) return new Map();
    const data = this.instance.eventData.readFor(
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
      ? { instance: this.instance, events, locals: this.named(triggers) }
      : { instance: this.instance };
  }

  /** Elsewhere, as in an entry action, a parameter is that of the last event. */
  valueOf(name: string, scope: Scope): Value | undefined {
    const isEvent = NAMES_OF_THE_EVENT.test(name) || scope.events?.includes(name);
    if (!scope.events && !isEvent && !this.allPositions.has(name)) return undefined;
    const all = scope.events ? scope.locals : this.named(this.triggers, this.allPositions);
    if (!all?.size) return undefined;
    const value = all.get(name) ?? (isEvent ? compoundValue([...all]) : undefined);
    if (value && !scope.events) this.instance.facts.eventOutlastsStep.set();
    return value;
  }
}
