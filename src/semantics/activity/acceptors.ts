import { parseDuration } from '../../code/duration';
import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, type Term } from '../../system/term';
import { assignValue } from '../data/assignment';
import type { Actor } from '../objects/actor';
import type { Timer } from '../objects/clock';
import type { Reaction } from '../objects/conduct';
import { parametersOf } from '../objects/signals';
import { insist } from './branches';

/** A token in an accept-event action. */
export interface Acceptor {
  name: string;
  /** The action holds a token. */
  held: Term;
  /** It may take an event now. */
  waiting(): Term;
  proceed(): Statement[];
  fairness: string;
}

/** The signals, times and changes that one accept-event action waits for. */
export class Acceptance {
  private readonly timers = new Map<Trigger, Timer>();

  constructor(
    private readonly actor: Actor,
    private readonly acceptor: Acceptor,
    private readonly triggers: Trigger[],
  ) {
    for (const trigger of triggers) {
      if (trigger.kind !== 'time') continue;
      const delay = trigger.absolute ? undefined : parseDuration(trigger.delay.text);
      this.timers.set(trigger, actor.clock.timer(actor.name, acceptor.name, delay));
    }
  }

  get isTimed(): boolean {
    return this.timers.size > 0;
  }

  startTimers(): Statement[] {
    return [...this.timers.values()].map((timer) => this.actor.clock.start(timer));
  }

  stopTimers(): Statement[] {
    return [...this.timers.values()].map((timer) => this.actor.clock.stop(timer));
  }

  private accept(): Statement[] {
    const { held, proceed } = this.acceptor;
    return [...this.stopTimers(), ...proceed(), ...when(held, this.startTimers())];
  }

  reactions(event: string): Reaction[] {
    const { actor, acceptor } = this;
    const trigger = this.triggers.find(
      (one) => one.kind === 'any' || (one.kind === 'event' && one.name === event),
    );
    if (!trigger) return [];
    const declared = parametersOf(actor, event).map(({ name }) => name);
    const names = trigger.kind === 'event' && trigger.parameters?.length ? trigger.parameters : declared;
    const keep = (): Statement[] =>
      names.flatMap((name, index) =>
        actor.store.declared.has(name)
          ? assignValue(actor, actor.store.findOrCreate(name), actor.eventData.field(String(index)).read(), {
              text: `${name} of ${event}`,
            })
          : [],
      );
    return [{ name: acceptor.name, guard: acceptor.waiting(), body: () => [...keep(), ...this.accept()] }];
  }

  build(): void {
    const { actor, acceptor } = this;
    const { builder } = actor.world;
    for (const trigger of this.triggers) {
      const label = triggerLabel(trigger);
      const timer = this.timers.get(trigger);
      if (timer) {
        const timedOut = builder.mark({ kind: 'timedOut', object: actor.name, label });
        const body = [actor.clock.fire(timer), timedOut, actor.guards.forget(), ...this.accept()];
        const meaning = { cause: 'timer', delay: timer.delay } as const;
        builder.later(() =>
          actor.command(
            label,
            and(acceptor.waiting(), actor.clock.due(timer)),
            body,
            meaning,
            acceptor.fairness,
          ),
        );
      } else if (trigger.kind === 'change') {
        const { open, take } = insist(actor.guards.compile(trigger.condition, { actor }));
        const body = [...take, actor.guards.forget(), ...this.accept()];
        // A condition that only the outside knows may never come true.
        const outside = take.some(({ kind }) => kind === 'assign');
        actor.command(
          label,
          and(acceptor.waiting(), open),
          body,
          { cause: outside ? 'environment' : 'free' },
          outside ? undefined : acceptor.fairness,
        );
      }
    }
  }
}
