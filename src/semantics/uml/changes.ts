import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import { assign, when } from '../../system/statement';
import { and, anyOf, FALSE, isFalse, not, or, read, TRUE, type Term } from '../../system/term';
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

  /** `deferredIn` is true in the states that defer a change event, and have no transition for it. */
  constructor(
    private readonly instance: ObjectInstance,
    private readonly deferredIn: (event: string) => Term,
  ) {}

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
    return anyOf([...this.byEvent].map(([event, change]) => this.isDue(event, change)));
  }

  private isDue(event: string, { pending }: Change): Term {
    return and(read(pending), not(this.deferredIn(event)));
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

  /**
   * An event occurs in whichever object's step makes its condition true (UML 2.5.1, 13.3.3.3). It is kept if a state
   * waits for it, or might by the time of its dispatch: that is when the object is `busy` with other events.
   */
  addCommands(mayHandle: Term, busy: Term): void {
    const { instance } = this;
    const { builder, name: owner } = instance;
    for (const [event, change] of this.byEvent) {
      const { must } = this.condition(change);
      if (isFalse(must)) continue;
      const sources = [...change.sources].map(isActive);
      const alsoOnEntry = builder.otherReading({
        id: `change ${owner} ${event}`,
        kind: 'when-on-entry',
        text: `"${event}" is triggered only as its condition becomes true, and not when its state is entered with that true already.`,
        object: owner,
        mattersWhere: and(anyOf(sources), must, not(read(change.pending))),
        position: change.trigger.condition.position,
      });
      const occur = [assign(change.pending, TRUE)];
      const isKept = or(...sources, busy, this.deferredIn(event));
      builder.watches.push({ owner, condition: must, onRise: when(isKept, occur) });
      for (const active of alsoOnEntry ? sources : [])
        builder.watches.push({ owner, condition: and(active, must), onRise: occur, risesAtStart: true });
      const prelude = [assign(change.pending, FALSE), instance.freeGuards.forget()];
      const guard = and(this.isDue(event, change), mayHandle);
      answerEvent(
        instance,
        { name: event, guard, prelude, reactions: instance.translator.reactions(event), unhandled: [] },
        { cause: 'internal' },
        event,
      );
    }
  }
}
