import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import { assign, when } from '../../system/statement';
import { and, anyOf, FALSE, isFalse, not, read, TRUE, type Term } from '../../system/term';
import { isActive, type StateNode } from '../chart/tree';
import { isFree, type Condition } from '../data/condition';
import { compileGuard } from '../data/guards';
import type { CodeSite } from '../facts/solver';
import { answerEvent } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';

interface Change {
  trigger: Extract<Trigger, { kind: 'change' }>;
  sources: Set<StateNode>;
  /** The event has occurred and is yet to be handled. */
  pending: number;
}

/** Change events, each known by its label, such as `when x > 0`. */
export class Changes {
  private readonly byEvent = new Map<string, Change>();

  constructor(private readonly instance: ObjectInstance) {}

  add(source: StateNode, triggers: Trigger[]): void {
    const { name, builder } = this.instance;
    for (const trigger of triggers.filter((candidate) => candidate.kind === 'change')) {
      const event = triggerLabel(trigger);
      const change = this.byEvent.get(event) ?? {
        trigger,
        sources: new Set(),
        pending: builder.flag(name, event),
      };
      this.byEvent.set(event, change);
      change.sources.add(source);
    }
  }

  has(event: string): boolean {
    return this.byEvent.has(event);
  }

  anyPending(): Term {
    return anyOf([...this.byEvent.values()].map(({ pending }) => read(pending)));
  }

  private condition({ trigger }: Change): Condition {
    return compileGuard(trigger.condition, { instance: this.instance });
  }

  codeSites(): CodeSite[] {
    return [...this.byEvent.values()].map((change) => () => this.condition(change));
  }

  /** When the outside world may make the condition true: only where the model cannot evaluate it. */
  fromOutside(event: string): Term | undefined {
    const change = this.byEvent.get(event);
    const condition = change && this.condition(change);
    return condition && (isFree(condition) ? and(condition.may, not(condition.must)) : FALSE);
  }

  /** An event occurs in whichever object's step makes its condition true while a state waits for it. */
  addCommands(mayHandle: Term): void {
    const { instance } = this;
    const { builder } = instance;
    for (const [event, change] of this.byEvent) {
      const { must } = this.condition(change);
      if (isFalse(must)) continue;
      const onlyOnChange = builder.otherReading({
        id: `change ${instance.name} ${event}`,
        kind: 'when-on-entry',
        text: `"${event}" is also triggered when its state is entered with the condition true already.`,
        object: instance.name,
        position: change.trigger.condition.position,
      });
      const occur = [assign(change.pending, TRUE)];
      for (const source of change.sources) {
        builder.watches.push({
          owner: instance.name,
          condition: onlyOnChange ? must : and(isActive(source), must),
          onRise: onlyOnChange ? when(isActive(source), occur) : occur,
        });
      }
      // Another object may have made the change, at a time that this one's clock knows nothing of.
      const prelude = [
        assign(change.pending, FALSE),
        instance.freeGuards.forget(),
        instance.clock.outsideEvent(),
      ];
      const guard = and(read(change.pending), mayHandle);
      answerEvent(
        instance,
        { name: event, guard, prelude, reactions: instance.translator.reactions(event), unhandled: [] },
        { cause: 'internal' },
        event,
      );
    }
  }
}
