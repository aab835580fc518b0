import type { Trigger } from '../../model/action';
import { triggerLabel } from '../../model/labels';
import type { Statement } from '../../system/system';
import { and } from '../../system/term';
import type { Timer } from '../objects/clock';
import { parseDelay } from '../objects/delay';
import { answerEvent } from '../objects/dispatch';
import type { ObjectInstance } from '../objects/instance';
import type { Reaction } from '../objects/translator';
import type { StateNode } from './tree';

/** Time events: each runs while the source of its transition is active. */
export class StateTimers {
  private readonly byState = new Map<StateNode, Map<string, Timer>>();

  constructor(private readonly instance: ObjectInstance) {}

  add(state: StateNode, triggers: Trigger[]): void {
    for (const trigger of triggers) {
      const label = triggerLabel(trigger);
      const timers = this.byState.get(state) ?? new Map<string, Timer>();
      if (trigger.kind !== 'time' || timers.has(label)) continue;
      const delay = trigger.absolute ? undefined : parseDelay(trigger.delay.text);
      const timer = this.instance.clock.timer({
        name: `${state.name} ${label}`,
        label,
        delay,
        element: state.element.id,
      });
      this.byState.set(state, timers.set(label, timer));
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
            instance.clock.stop(timer),
            instance.freeGuards.forget(),
          ];
          const guard = and(instance.clock.isRunning(timer), instance.quiet());
          const event = { name: label, guard, prelude, reactions: reactions(state, label), unhandled: [] };
          answerEvent(instance, event, { cause: 'timer', timer: timer.index }, `timer ${timer.name}`);
        }
      }
    });
  }
}
