import { parseDuration } from '../../code/duration';
import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import type { Statement } from '../../system/system';
import { and } from '../../system/term';
import type { ObjectInstance } from '../objects/instance';
import type { Timer } from '../objects/clock';
import type { Reaction } from '../objects/translator';
import { answerEvent } from '../objects/dispatch';
import { canCoincide, type StateNode } from './tree';

/** Time events: each runs while the source of its transition is active. */
export class StateTimers {
  private readonly byState = new Map<StateNode, Map<string, Timer>>();
  private readonly states = new Map<Timer, StateNode>();

  constructor(private readonly instance: ObjectInstance) {}

  add(state: StateNode, triggers: Trigger[]): void {
    for (const trigger of triggers) {
      const label = triggerLabel(trigger);
      const timers = this.byState.get(state) ?? new Map<string, Timer>();
      if (trigger.kind !== 'time' || timers.has(label)) continue;
      const delay = trigger.absolute ? undefined : parseDuration(trigger.delay.text);
      const overlaps = (other: Timer): boolean =>
        !this.states.has(other) || canCoincide(state, this.states.get(other)!);
      const timer = this.instance.clock.timer(this.instance.name, `${state.name} ${label}`, delay, overlaps);
      this.byState.set(state, timers.set(label, timer));
      this.states.set(timer, state);
    }
  }

  start(state: StateNode): Statement[] {
    return [...(this.byState.get(state)?.values() ?? [])].map((timer) => this.instance.clock.start(timer));
  }

  stop(state: StateNode): Statement[] {
    return [...(this.byState.get(state)?.values() ?? [])].map((timer) => this.instance.clock.stop(timer));
  }

  /** `reactions` answers the expiry of the state's trigger with this label. */
  addCommands(reactions: (state: StateNode, label: string) => Reaction[]): void {
    const { instance } = this;
    const { builder } = instance;
    builder.later(() => {
      for (const [state, timers] of this.byState) {
        for (const [label, timer] of timers) {
          const prelude = [
            builder.mark({ kind: 'timedOut', object: instance.name, label }),
            instance.clock.fire(timer),
            instance.freeGuards.forget(),
          ];
          const guard = and(instance.clock.due(timer), instance.quiet());
          const event = { name: label, guard, prelude, reactions: reactions(state, label), unhandled: [] };
          answerEvent(instance, event, { cause: 'timer', delay: timer.delay }, `timer ${timer.name}`);
        }
      }
    });
  }
}
