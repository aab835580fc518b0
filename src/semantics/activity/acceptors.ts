import type { Trigger } from '../../model/action';
import type { Code } from '../../model/element';
import { triggerLabel } from '../../model/labels';
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, FALSE, read, TRUE, type Term } from '../../system/term';
import { assignValue } from '../data/block';
import { isFree } from '../data/condition';
import { compileGuard } from '../data/guards';
import type { CodeSite } from '../facts/solver';
import type { Timer } from '../objects/clock';
import { parseDelay } from '../objects/delay';
import type { ObjectInstance } from '../objects/instance';
import { parametersOf } from '../objects/signals';
import type { Reaction } from '../objects/translator';
import { matches } from '../objects/triggers';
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
  /** A condition that it waits for has become true. */
  private readonly changed?: number;

  constructor(
    private readonly instance: ObjectInstance,
    private readonly acceptor: Acceptor,
    private readonly triggers: Trigger[],
  ) {
    if (triggers.some(({ kind }) => kind === 'change'))
      this.changed = instance.builder.flag(instance.name, `${acceptor.name} has seen a change`);
    for (const trigger of triggers) {
      if (trigger.kind !== 'time') continue;
      const delay = trigger.absolute ? undefined : parseDelay(trigger.delay.text);
      this.timers.set(
        trigger,
        instance.clock.timer({ name: acceptor.name, label: triggerLabel(trigger), delay }),
      );
    }
  }

  startTimers(): Statement[] {
    return [...this.timers.values()].map((timer) => this.instance.clock.start(timer));
  }

  stop(): Statement[] {
    return [
      ...[...this.timers.values()].map((timer) => this.instance.clock.stop(timer)),
      ...(this.changed === undefined ? [] : [assign(this.changed, FALSE)]),
    ];
  }

  private accept(): Statement[] {
    const { held, proceed } = this.acceptor;
    return [...this.stop(), ...proceed(), ...when(held, this.startTimers())];
  }

  codeSites(): CodeSite[] {
    const { instance } = this;
    return [
      () => instance.facts.arrivingEvents.items().forEach((event) => this.keepArguments(event)),
      ...this.triggers.flatMap((trigger) =>
        trigger.kind === 'change' ? [() => compileGuard(trigger.condition, { instance })] : [],
      ),
    ];
  }

  /** With no `port`, any will do. */
  private triggerFor(event: string, port?: string): Trigger | undefined {
    const { index } = this.instance.context;
    return this.triggers.find((one) =>
      matches(index, one, event, port ?? ('ports' in one ? one.ports?.[0] : undefined)),
    );
  }

  reactions(event: string, port?: string): Reaction[] {
    const { name, waiting } = this.acceptor;
    if (!this.triggerFor(event, port)) return [];
    return [{ name, guard: waiting(), body: () => [...this.keepArguments(event), ...this.accept()] }];
  }

  /** Stores the arguments in the variables that are named like the parameters. */
  private keepArguments(event: string): Statement[] {
    const { instance } = this;
    const trigger = this.triggerFor(event);
    if (!trigger) return [];
    const declared = parametersOf(instance, event).map(({ name }) => name);
    const names = trigger.kind === 'event' && trigger.parameters?.length ? trigger.parameters : declared;
    return names.flatMap((name, index) =>
      instance.store.declared.has(name)
        ? assignValue(
            instance,
            instance.store.findOrCreate(name),
            instance.eventData.field(String(index)).read(),
            {
              text: `${name} of ${event}`,
            },
          )
        : [],
    );
  }

  build(): void {
    const { instance, acceptor } = this;
    const { builder } = instance;
    for (const trigger of this.triggers) {
      const label = triggerLabel(trigger);
      const timer = this.timers.get(trigger);
      if (timer) {
        const timedOut = builder.mark({ kind: 'timedOut', object: instance.name, label });
        const body = [instance.clock.stop(timer), timedOut, instance.freeGuards.forget(), ...this.accept()];
        const meaning = { cause: 'timer', timer: timer.index } as const;
        builder.later(() =>
          instance.command(
            label,
            and(acceptor.waiting(), instance.clock.isRunning(timer)),
            body,
            meaning,
            acceptor.fairness,
          ),
        );
      } else if (trigger.kind === 'change') this.buildChange(trigger.condition, label);
    }
  }

  private buildChange(code: Code, label: string): void {
    const { instance, acceptor } = this;
    const { builder, name: owner } = instance;
    const condition = compileGuard(code, { instance });
    const { open, take } = insist(condition);
    const proceed = [instance.freeGuards.forget(), ...this.accept()];
    // A condition that only the outside knows may never come true.
    if (isFree(condition))
      return instance.command(label, and(acceptor.waiting(), open), [...take, ...proceed], {
        cause: 'environment',
      });
    const alsoOnEntry = builder.otherReading({
      id: `change ${owner} ${label}`,
      kind: 'when-on-entry',
      text: `"${label}" waits for its condition to become true, even if that is true already.`,
      object: owner,
      position: code.position,
    });
    const changed = this.changed!;
    if (!alsoOnEntry)
      builder.watches.push({ owner, condition: open, onRise: when(acceptor.held, [assign(changed, TRUE)]) });
    const guard = and(acceptor.waiting(), alsoOnEntry ? open : read(changed));
    instance.command(label, guard, [...take, ...proceed], { cause: 'free' }, acceptor.fairness);
  }
}
