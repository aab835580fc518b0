import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import type { Transition } from '../../model/state-machine';
import type { Statement } from '../../system/system';
import { assignValue } from '../data/block';
import { convert } from '../data/conversions';
import { typeOfAttribute } from '../data/data-type';
import type { Scope } from '../data/scope';
import { compoundValue, fieldOf, UNKNOWN_VALUE, type SymbolicValue } from '../data/value';
import { entryOf } from '../maps';
import type { ObjectInstance } from '../objects/instance';
import { parametersOf } from '../objects/signals';
import { withGenerals } from '../objects/triggers';

const NAMES_OF_THE_EVENT = /^(params?|_?event|evt?|e|msg|message|trigger|signal|sigdata)$/i;

/** For each parameter's name, its places among the arguments of the events that have it. */
type Positions = Map<string, Set<number>>;

/** The names by which guards and effects read the arguments of an event. */
export class Parameters {
  private readonly arities = new Map<string, number>();
  private readonly positions = new Map<Trigger[], Positions>();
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
    return Math.max(
      ...withGenerals(this.instance.context.index, event).map((name) => this.arities.get(name) ?? 0),
    );
  }

  private eventsOf(triggers: Trigger[]): string[] {
    const { index } = this.instance.context;
    return triggers.flatMap((trigger) =>
      trigger.kind === 'event' ? [trigger.name, ...index.specialsOf(trigger.name)] : [],
    );
  }

  private positionsIn(triggers: Trigger[]): Positions {
    return entryOf(this.positions, triggers, () => this.findPositions(triggers));
  }

  private findPositions(triggers: Trigger[]): Positions {
    const positions: Positions = new Map();
    for (const trigger of triggers) {
      if (trigger.kind !== 'event') continue;
      const namesIn = (event: string): string[] => parametersOf(this.instance, event).map(({ name }) => name);
      const declared = namesIn(trigger.name);
      for (const event of this.eventsOf([trigger])) {
        // A signal with several generals has their attributes in other places than they do.
        const own = namesIn(event);
        const place = (index: number): number =>
          own.includes(declared[index]) ? own.indexOf(declared[index]) : index;
        for (const list of [declared, trigger.parameters ?? []])
          list.forEach((name, index) =>
            positions.set(name, (positions.get(name) ?? new Set()).add(place(index))),
          );
      }
    }
    return positions;
  }

  /** A name that two events give to different positions stands for an unknown value. */
  private named(triggers: Trigger[], positions = this.positionsIn(triggers)): Map<string, SymbolicValue> {
    if (positions.size === 0) return new Map();
    const data = this.instance.eventData.readFor(this.eventsOf(triggers));
    const argument = ([index, ...others]: Set<number>): SymbolicValue =>
      others.length > 0 ? UNKNOWN_VALUE : fieldOf(data, String(index));
    const { context, store } = this.instance;
    const declared = this.eventsOf(triggers).flatMap((event) => parametersOf(this.instance, event));
    const typed = (name: string, value: SymbolicValue): SymbolicValue => {
      const [first, ...others] = declared.filter((parameter) => parameter.name === name);
      const agrees = first && others.every(({ type }) => type === first.type);
      return convert(
        { context, language: store.language },
        value,
        agrees ? typeOfAttribute(context, first, store.language) : undefined,
      );
    };
    return new Map([...positions].map(([name, indices]) => [name, typed(name, argument(indices))]));
  }

  /** On a transition, its own events' parameters hide the object's variables. */
  scopeFor(triggers: Trigger[]): Scope {
    const events = this.eventsOf(triggers);
    return events.length > 0
      ? { instance: this.instance, events, locals: this.named(triggers) }
      : { instance: this.instance };
  }

  /** `e(x)` assigns its argument to x, where that is an attribute (UML 2.5.1, 13.3.4). Programmers may mean a parameter. */
  storeArguments({ triggers, id, position }: Transition): Statement[] {
    const { instance } = this;
    const [first = [], ...others] = triggers.map((trigger) =>
      trigger.kind === 'event' ? (trigger.parameters ?? []) : [],
    );
    return first.flatMap((name) => {
      const slot = instance.store.declared.has(name) ? instance.store.find(name) : undefined;
      if (!slot || !others.every((names) => names.includes(name))) return [];
      const text = `${triggerLabel(triggers[0])} stores its argument in the attribute ${name}.`;
      if (
        instance.builder.otherReading({
          id: `argument ${id} ${name}`,
          kind: 'stored-argument',
          text,
          element: id,
          position,
        })
      )
        return [];
      return assignValue(instance, slot, this.named(triggers).get(name)!, { text: name, position });
    });
  }

  /** Elsewhere, as in an entry action, a parameter is that of the last event. */
  valueOf(name: string, scope: Scope): SymbolicValue | undefined {
    const isEvent = NAMES_OF_THE_EVENT.test(name) || scope.events?.includes(name);
    if (!scope.events && !isEvent && !this.allPositions.has(name)) return undefined;
    const all = scope.events ? scope.locals : this.named(this.triggers, this.allPositions);
    if (!all?.size) return undefined;
    const value = all.get(name) ?? (isEvent ? compoundValue([...all]) : undefined);
    if (value && !scope.events) this.instance.facts.eventOutlastsStep.set();
    return value;
  }
}
