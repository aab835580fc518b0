import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import { assign } from '../../system/statement';
import { and, anyOf, FALSE, isFalse, not, read, TRUE, type Term } from '../../system/term';
import { isActive, type StateNode } from '../chart/tree';
import { isFree, type Condition } from '../data/guards';
import type { Actor } from '../objects/actor';
import { answerEvent } from '../objects/dispatch';

interface Change {
  trigger: Extract<Trigger, { kind: 'change' }>;
  sources: Set<StateNode>;
  /** The event has occurred and is yet to be handled. */
  pending: number;
}

/** Change events, each known by its label, such as `when x > 0`. */
export class Changes {
  private readonly byEvent = new Map<string, Change>();

  constructor(private readonly actor: Actor) {}

  add(source: StateNode, triggers: Trigger[]): void {
    const { name, world } = this.actor;
    for (const trigger of triggers.filter((candidate) => candidate.kind === 'change')) {
      const event = triggerLabel(trigger);
      const change = this.byEvent.get(event) ?? {
        trigger,
        sources: new Set(),
        pending: world.builder.flag(name, event),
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
    return this.actor.guards.compile(trigger.condition, { actor: this.actor });
  }

  /** When the outside world may make the condition true: only where the model cannot evaluate it. */
  fromOutside(event: string): Term | undefined {
    const change = this.byEvent.get(event);
    const condition = change && this.condition(change);
    return condition && (isFree(condition) ? and(condition.may, not(condition.must)) : FALSE);
  }

  /** An event occurs in whichever object's step makes its condition true while a state waits for it. */
  addCommands(mayHandle: Term): void {
    const { actor } = this;
    const { builder } = actor.world;
    for (const [event, change] of this.byEvent) {
      const { must } = this.condition(change);
      if (isFalse(must)) continue;
      builder.assume(actor.name, {
        id: 'change events',
        effect: 'reading',
        text: 'A "when" transition is triggered as its condition becomes true, and also when its state is entered with the condition true already.',
      });
      for (const source of change.sources) {
        builder.watches.push({
          owner: actor.name,
          condition: and(isActive(source), must),
          onRise: [assign(change.pending, TRUE)],
        });
      }
      // Another object may have made the change, at a time that this one's clock knows nothing of.
      const prelude = [assign(change.pending, FALSE), actor.guards.forget(), actor.clock.outsideEvent()];
      const guard = and(read(change.pending), mayHandle);
      answerEvent(
        actor,
        { name: event, guard, prelude, reactions: actor.conduct.reactions(event), unhandled: [] },
        { cause: 'internal' },
        event,
      );
    }
  }
}
